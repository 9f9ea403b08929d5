import copy

PAGE_SIZE = 10
ROW_FIELDS = ["id", "parcel_id", "status", "assigned_to", "filed_on"]


def _find(records, record_id, label):
    if record_id not in records:
        raise ValueError(f"No {label} has the id {record_id}.")
    return records[record_id]


def _check_person(state, person_id):
    known = [state["technician"]["id"]]
    for app in state["applications"].values():
        known.extend([app["assigned_to"], app["applicant_id"]])
    known.extend([p["owner_id"] for p in state["parcels"].values()])
    known.extend([p["owner_id"] for p in state["permits"].values()])
    if person_id not in known:
        raise ValueError(f"No person or organisation has the id {person_id}. Ids look like PER-401.")


def _notes(state, subject_id):
    notes = [n for n in state["notes"].values() if n["subject_id"] == subject_id]
    return sorted(notes, key=lambda n: (n["date"], n["id"]))


def _register_entry(state, table, record_id, label):
    entry = copy.deepcopy(_find(state[table], record_id, label))
    entry["note_count"] = len(_notes(state, record_id))
    return entry


def _decide(state, application_id, outcome, reasons):
    app = _find(state["applications"], application_id, "application")
    status = app["status"]
    if status != "pending":
        raise ValueError(f"Application {application_id} is {status}; only a pending application can take an entry.")
    decision = {"outcome": outcome, "reasons": sorted(set(reasons))}
    state["decisions"][application_id] = decision
    app["status"] = "decided"
    return {"application_id": application_id, "status": "decided", "decision": copy.deepcopy(decision)}


def list_applications(state, status=None, assigned_to=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    if assigned_to:
        _check_person(state, assigned_to)
    rows = []
    for app_id in sorted(state["applications"]):
        app = state["applications"][app_id]
        if status and app["status"] != status:
            continue
        if assigned_to and app["assigned_to"] != assigned_to:
            continue
        rows.append({k: app[k] for k in ROW_FIELDS})
    start = min((page - 1) * PAGE_SIZE, len(rows))
    return {
        "applications": rows[start:start + PAGE_SIZE],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
    }


def get_application(state, application_id):
    app = copy.deepcopy(_find(state["applications"], application_id, "application"))
    app["decision"] = copy.deepcopy(state["decisions"].get(application_id))
    return app


def get_parcel(state, parcel_id):
    return _register_entry(state, "parcels", parcel_id, "parcel")


def get_contractor(state, contractor_id):
    return _register_entry(state, "contractors", contractor_id, "contractor")


def get_account(state, application_id):
    account = _find(state["accounts"], application_id, "application")
    return {
        "application_id": application_id,
        "fee_lines": copy.deepcopy(account["fee_lines"]),
        "payments": copy.deepcopy(account["payments"]),
    }


def list_owner_permits(state, owner_id):
    _check_person(state, owner_id)
    permits = [dict(p) for p in state["permits"].values() if p["owner_id"] == owner_id]
    permits = sorted(permits, key=lambda p: (p["issued_on"], p["id"]))
    return {"owner_id": owner_id, "permits": permits, "total": len(permits)}


def list_correspondence(state, subject_id):
    if subject_id not in state["parcels"] and subject_id not in state["contractors"]:
        raise ValueError(f"No parcel or contractor has the id {subject_id}.")
    notes = [{"id": n["id"], "date": n["date"], "text": n["text"]} for n in _notes(state, subject_id)]
    return {"subject_id": subject_id, "notes": notes, "total": len(notes)}


def record_decision(state, application_id, outcome, reasons=None):
    return _decide(state, application_id, outcome, reasons or [])


def issue_permit(state, application_id):
    return _decide(state, application_id, "issued", [])
