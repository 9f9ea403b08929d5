import copy
import datetime
import re

PAGE_SIZE = 10
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
REQUEST_FIELDS = ["permit_id", "type", "received_at", "office_cancelled_at", "status", "reason"]
PERMIT_FIELDS = ["parcel_id", "use", "units", "emergency_repair", "issued_on", "extension_granted_on",
                 "required_inspections", "history", "payments"]
APPOINTMENT_FIELDS = ["request_id", "inspector_id", "parcel_id", "start", "minutes"]


def _find(state, kind, key):
    records = state[kind + "s"]
    if key not in records:
        raise ValueError(f"Unknown {kind}: {key}.")
    return records[key]


def _show(state, kind, key, fields):
    record = _find(state, kind, key)
    shown = {"id": key}
    for field in fields:
        shown[field] = copy.deepcopy(record.get(field))
    return shown


def _appointment(state, appointment_id):
    shown = _show(state, "appointment", appointment_id, APPOINTMENT_FIELDS)
    shown["area"] = state["parcels"][shown["parcel_id"]]["area"]
    return shown


def _pending(state, request_id):
    request = _find(state, "request", request_id)
    status = request["status"]
    if status != "pending":
        raise ValueError(f"{request_id} is not pending: its status is {status}.")
    return request


def _check_time(text):
    message = "start must be a real time written as YYYY-MM-DDTHH:MM."
    if not re.fullmatch(r"2[0-9]{3}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]", text):
        raise ValueError(message)
    try:
        datetime.date.fromisoformat(text[:10])
    except ValueError:
        raise ValueError(message)


def list_requests(state, status=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    ids = [r for r in sorted(state["requests"]) if status is None or state["requests"][r]["status"] == status]
    first = (page - 1) * PAGE_SIZE
    return {"requests": [_show(state, "request", r, REQUEST_FIELDS) for r in ids[first:first + PAGE_SIZE]],
            "page": page, "pages": max(1, (len(ids) + PAGE_SIZE - 1) // PAGE_SIZE), "total": len(ids)}


def get_permit(state, permit_id):
    return _show(state, "permit", permit_id, PERMIT_FIELDS)


def get_parcel(state, parcel_id):
    return _show(state, "parcel", parcel_id, ["address", "area", "stop_work_orders"])


def get_calendar(state):
    today = datetime.date.fromisoformat(state["now"][:10])
    return {"now": state["now"], "weekday": WEEKDAYS[today.weekday()], "holidays": sorted(state["holidays"])}


def list_inspectors(state):
    rows = [_show(state, "inspector", i, ["name", "senior", "certifications"]) for i in sorted(state["inspectors"])]
    return {"inspectors": rows, "total": len(rows)}


def get_schedule(state, inspector_id):
    inspector = _find(state, "inspector", inspector_id)
    rows = [_appointment(state, a) for a in sorted(state["appointments"])
            if state["appointments"][a]["inspector_id"] == inspector_id]
    return {"inspector_id": inspector_id, "leave": sorted(inspector["leave"]),
            "blocks": sorted(copy.deepcopy(inspector["blocks"]), key=lambda b: b["start"]),
            "appointments": sorted(rows, key=lambda a: a["start"]), "total": len(rows)}


def book_inspection(state, request_id, inspector_id, start, minutes):
    request = _pending(state, request_id)
    _find(state, "inspector", inspector_id)
    _check_time(start)
    appointment_id = "AP-" + request_id
    state["appointments"][appointment_id] = {
        "request_id": request_id, "inspector_id": inspector_id,
        "parcel_id": state["permits"][request["permit_id"]]["parcel_id"],
        "start": start, "minutes": int(minutes)}
    request["status"] = "booked"
    return {"request_id": request_id, "status": "booked", "appointment": _appointment(state, appointment_id)}


def refuse_request(state, request_id, reason):
    request = _pending(state, request_id)
    request["status"] = "refused"
    request["reason"] = reason
    return {"request_id": request_id, "status": "refused", "reason": reason}


def refer_request(state, request_id):
    request = _pending(state, request_id)
    request["status"] = "referred"
    return {"request_id": request_id, "status": "referred"}
