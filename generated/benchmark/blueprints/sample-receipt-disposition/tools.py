import copy
import datetime
import re

PAGE_SIZE = 10
ROW_FIELDS = ["id", "delivery_id", "bench", "analyte", "status"]
ENTRY_TABLES = {
    "disposition": "dispositions",
    "queue_entry": "queue",
    "acidification": "acidifications",
    "notification": "notifications",
}


def _copy_of(state, table, record_id, label):
    if record_id not in state[table]:
        raise ValueError(f"No {label} has the id {record_id}.")
    return copy.deepcopy(state[table][record_id])


def _decimal(tenths):
    return None if tenths is None else tenths / 10


def _messages(state, client_id):
    messages = [m for m in state["messages"].values() if m["client_id"] == client_id]
    return sorted(messages, key=lambda m: (m["sent_at"], m["id"]))


def _check_time(text):
    message = "start_by must be a real time in the form YYYY-MM-DDTHH:MM."
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]", text):
        raise ValueError(message)
    try:
        datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))
    except ValueError:
        raise ValueError(message)


def _enter(state, kind, container_id, entry):
    if container_id not in state["containers"]:
        raise ValueError(f"No container has the id {container_id}.")
    table = state[ENTRY_TABLES[kind]]
    if container_id in table:
        label = kind.replace("_", " ")
        raise ValueError(f"The {label} for {container_id} is already recorded and cannot be changed or repeated.")
    table[container_id] = entry
    return {"container_id": container_id, kind: copy.deepcopy(entry)}


def list_containers(state, bench=None, status=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    rows = []
    for container_id in sorted(state["containers"]):
        container = state["containers"][container_id]
        if bench and container["bench"] != bench:
            continue
        if status and container["status"] != status:
            continue
        rows.append({k: container[k] for k in ROW_FIELDS})
    start = min((page - 1) * PAGE_SIZE, len(rows))
    return {
        "containers": rows[start:start + PAGE_SIZE],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
    }


def get_container(state, container_id):
    container = _copy_of(state, "containers", container_id, "container")
    container["ph"] = _decimal(container.pop("ph_tenths"))
    for kind, table in ENTRY_TABLES.items():
        container[kind] = copy.deepcopy(state[table].get(container_id))
    return container


def get_delivery(state, delivery_id):
    delivery = _copy_of(state, "deliveries", delivery_id, "delivery")
    delivery["temp_c"] = _decimal(delivery.pop("temp_tenths"))
    return delivery


def get_custody_form(state, form_id):
    return _copy_of(state, "forms", form_id, "custody form")


def get_client(state, client_id):
    client = _copy_of(state, "clients", client_id, "client")
    plan = client["plan"]
    if plan is not None:
        plan["max_temp_c"] = _decimal(plan.pop("max_temp_tenths"))
    client["message_count"] = len(_messages(state, client_id))
    return client


def list_correspondence(state, client_id):
    if client_id not in state["clients"]:
        raise ValueError(f"No client has the id {client_id}.")
    rows = [{"id": m["id"], "sent_at": m["sent_at"], "text": m["text"]} for m in _messages(state, client_id)]
    return {"client_id": client_id, "messages": rows, "total": len(rows)}


def record_disposition(state, container_id, disposition, qualifiers=None):
    entry = {"disposition": disposition, "qualifiers": sorted(set(qualifiers or []))}
    result = _enter(state, "disposition", container_id, entry)
    state["containers"][container_id]["status"] = "processed"
    result["status"] = "processed"
    return result


def acidify_container(state, container_id):
    return _enter(state, "acidification", container_id, {"at": state["now"]})


def queue_container(state, container_id, priority, start_by):
    if priority not in [1, 2, 3, 4]:
        raise ValueError("priority must be 1, 2, 3 or 4.")
    _check_time(start_by)
    return _enter(state, "queue_entry", container_id, {"priority": int(priority), "start_by": start_by})


def notify_client(state, container_id):
    return _enter(state, "notification", container_id, {"at": state["now"]})
