import copy
import datetime
import re

PAGE_SIZE = 10
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
TIME_PATTERN = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}"
CHANGE_FIELDS = [
    "title", "queue", "service", "class", "security_rating", "submitted_at", "deadline",
    "implementer", "implementation_minutes", "rollback_estimate_minutes", "rollback_plan",
    "prerequisites", "status", "return_reason", "escalated_to", "note",
]


def _parse(text):
    if not re.fullmatch(TIME_PATTERN, text):
        raise ValueError(f"'{text}' is not in the form YYYY-MM-DDTHH:MM.")
    try:
        return datetime.datetime(int(text[:4]), int(text[5:7]), int(text[8:10]), int(text[11:13]), int(text[14:16]))
    except ValueError:
        raise ValueError(f"'{text}' is not a real date and time.")


def _with_clock(state, data):
    result = {"now": state["now"], "weekday": WEEKDAYS[_parse(state["now"]).weekday()]}
    result.update(data)
    return result


def _paged(state, key, rows, page):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    first = min((page - 1) * PAGE_SIZE, len(rows))
    return _with_clock(state, {
        "page": page,
        "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
        "total": len(rows),
        key: rows[first:first + PAGE_SIZE],
    })


def _name(state, person_id):
    return state["people"].get(person_id, {}).get("name")


def _change(state, change_id, status=None):
    if change_id not in state["changes"]:
        raise ValueError(f"Unknown change '{change_id}'.")
    change = state["changes"][change_id]
    if status is not None and change["status"] != status:
        raise ValueError(f"{change_id} is {change['status']}, not {status}.")
    return change


def list_changes(state, queue=None, status=None, page=1):
    rows = []
    for change_id in sorted(state["changes"]):
        c = state["changes"][change_id]
        if queue and c["queue"].lower() != queue.strip().lower():
            continue
        if status and c["status"] != status:
            continue
        rows.append({"id": change_id, "title": c["title"], "queue": c["queue"],
                     "service": c["service"], "class": c["class"], "status": c["status"]})
    return _paged(state, "changes", rows, page)


def get_change(state, change_id):
    change = _change(state, change_id)
    view = {"id": change_id}
    for field in CHANGE_FIELDS:
        view[field] = copy.deepcopy(change.get(field))
    view["implementer_name"] = _name(state, change["implementer"])
    view["history"] = [
        {"time": h["time"], "author": h["author"], "author_name": _name(state, h["author"]),
         "kind": h["kind"], "field": h.get("field"), "value": h.get("value"), "text": h.get("text")}
        for h in sorted(change["history"], key=lambda entry: entry["time"])
    ]
    view["booking"] = copy.deepcopy(state["bookings"].get(change_id))
    return _with_clock(state, {"change": view})


def get_registry(state):
    services = []
    for name in sorted(state["services"]):
        s = state["services"][name]
        services.append({"name": name, "owner": s["owner"], "owner_name": _name(state, s["owner"]),
                         "dependencies": list(s["dependencies"])})
    people = [{"id": i, "name": _name(state, i), "role": state["people"][i]["role"]}
              for i in sorted(state["people"])]
    return _with_clock(state, {"services": services, "people": people})


def list_bookings(state, page=1):
    rows = []
    for change_id, slot in state["bookings"].items():
        c = state["changes"][change_id]
        rows.append({"change_id": change_id, "service": c["service"], "implementer": c["implementer"],
                     "start": slot["start"], "end": slot["end"]})
    return _paged(state, "bookings", sorted(rows, key=lambda r: (r["start"], r["change_id"])), page)


def get_roster(state, person_id):
    if person_id not in state["people"]:
        raise ValueError(f"Unknown person '{person_id}'.")
    person = state["people"][person_id]
    shifts = sorted(copy.deepcopy(person["shifts"]), key=lambda s: s["start"])
    return _with_clock(state, {"person_id": person_id, "name": person["name"],
                               "total": len(shifts), "shifts": shifts})


def book_change(state, change_id, start, end):
    change = _change(state, change_id, "pending")
    if _parse(start) >= _parse(end):
        raise ValueError("The end must be after the start.")
    change["status"] = "booked"
    state["bookings"][change_id] = {"start": start, "end": end}
    return {"change_id": change_id, "status": "booked", "start": start, "end": end}


def cancel_booking(state, change_id):
    change = _change(state, change_id, "booked")
    change["status"] = "pending"
    slot = state["bookings"].pop(change_id, None)
    return {"change_id": change_id, "status": "pending", "cancelled": slot}


def return_change(state, change_id, reason, note=None):
    change = _change(state, change_id, "pending")
    change.update({"status": "returned", "return_reason": reason, "note": note})
    return {"change_id": change_id, "status": "returned", "return_reason": reason}


def escalate_change(state, change_id, recipient, note=None):
    change = _change(state, change_id, "pending")
    change.update({"status": "escalated", "escalated_to": recipient, "note": note})
    return {"change_id": change_id, "status": "escalated", "escalated_to": recipient}
