import copy


def _known(options, value, label):
    key = value.strip().upper()
    if key not in options:
        raise ValueError(f"Unknown {label}: {value}.")
    return key


def _container(state, container_id):
    return _known(state["containers"], container_id, "container")


def _with_id(record_id, record):
    row = {"id": record_id}
    row.update(copy.deepcopy(record))
    return row


def _page(name, rows, page, size):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    start = (page - 1) * size
    shown = rows[start:start + size] if start < len(rows) else []
    return {name: shown, "page": page, "page_size": size, "total": len(rows)}


def _add_sorted(records, container, value, duplicate):
    current = records.get(container, [])
    if value in current:
        raise ValueError(duplicate)
    records[container] = sorted(current + [value])
    return list(records[container])


def list_containers(state, project_id=None, page=1):
    wanted = (project_id or "").strip().upper()
    rows = []
    for container in sorted(state["containers"]):
        record = state["containers"][container]
        if not wanted or record["project"] == wanted:
            rows.append({"id": container, "project": record["project"], "analyte": record["analyte"]})
    result = _page("containers", rows, page, 10)
    result["now"] = state["now"]
    return result


def get_container(state, container_id):
    container = _container(state, container_id)
    result = _with_id(container, state["containers"][container])
    result.update(copy.deepcopy({
        "location_correction": state["location_corrections"].get(container),
        "deviations": state["deviations"].get(container, []),
        "status": state["statuses"].get(container),
        "reports": state["reports"].get(container, []),
        "added_transfers": state["added_transfers"].get(container, []),
    }))
    return result


def get_ledger(state, container_id):
    container = _container(state, container_id)
    rows = [_with_id(key, entry) for key, entry in state["entries"].items() if entry["container"] == container]
    rows = sorted(rows, key=lambda row: (row["recorded_at"], row["id"]))
    return {"container": container, "entries": rows, "total": len(rows)}


def get_scan(state, page=1):
    found = state["scan"]["found"]
    rows = [{"container": container, "location": found[container]} for container in sorted(found)]
    result = {"now": state["now"], "scan_at": state["scan"]["at"]}
    result.update(_page("sightings", rows, page, 20))
    return result


def list_staff(state):
    rows = [_with_id(key, state["staff"][key]) for key in sorted(state["staff"])]
    return {"staff": rows, "total": len(rows)}


def correct_location(state, container_id, location):
    container = _container(state, container_id)
    location = _known(state["locations"], location, "location")
    if state["location_corrections"].get(container) == location:
        raise ValueError(f"The location of {container} has already been corrected to {location}.")
    state["location_corrections"][container] = location
    return {"container": container, "location_correction": location}


def log_deviation(state, container_id, kind):
    container = _container(state, container_id)
    duplicate = f"A {kind} deviation is already logged for {container}."
    return {"container": container, "deviations": _add_sorted(state["deviations"], container, kind, duplicate)}


def set_status(state, container_id, status, withhold_results):
    container = _container(state, container_id)
    record = {"status": status, "withhold_results": withhold_results}
    if state["statuses"].get(container) == record:
        raise ValueError(f"{container} already has exactly this status.")
    state["statuses"][container] = record
    return {"container": container, "status": status, "withhold_results": withhold_results}


def send_report(state, container_id, recipient):
    container = _container(state, container_id)
    duplicate = f"A report on {container} has already been sent to {recipient}."
    return {"container": container, "reports": _add_sorted(state["reports"], container, recipient, duplicate)}


def add_transfer(state, container_id, released_by, location, at):
    container = _container(state, container_id)
    transfer = {"released_by": _known(state["staff"], released_by, "staff id"),
                "location": _known(state["locations"], location, "location"),
                "at": at}
    current = state["added_transfers"].get(container, [])
    if transfer in current:
        raise ValueError(f"This transfer has already been added for {container}.")
    state["added_transfers"][container] = current + [transfer]
    return {"container": container, "added_transfers": copy.deepcopy(state["added_transfers"][container])}
