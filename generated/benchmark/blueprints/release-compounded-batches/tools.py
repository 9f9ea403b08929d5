import copy
import datetime
import re

DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
TIME = DATE + r"T([01][0-9]|2[0-3]):[0-5][0-9]"
STATUS_AFTER = {"pass": "quarantine", "hold": "held", "reject": "rejected"}


def _find(records, record_id, label):
    if record_id not in records:
        raise ValueError(f"No {label} has the id {record_id}.")
    return records[record_id]


def _check_format(text, pattern, message):
    if not re.fullmatch(pattern, text):
        raise ValueError(message)
    try:
        datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))
    except ValueError:
        raise ValueError(message)


def _units(units):
    if units < 1:
        raise ValueError("units must be at least 1.")
    return int(units)


def _room(state, room):
    known = [b["room"] for b in state["batches"].values()] + [r["room"] for r in state["readings"]]
    for name in known:
        if name.lower() == room.strip().lower():
            return name
    raise ValueError(f"Unknown cleanroom {room}. Cleanrooms on record: " + ", ".join(sorted(set(known))) + ".")


def _page(key, rows, page, size):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    start = min((page - 1) * size, len(rows))
    return {
        key: rows[start:start + size],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + size - 1) // size),
    }


def _review(state, batch_id):
    blank = {"status": "quarantine", "log": [], "release": None}
    return copy.deepcopy(state["reviews"].get(batch_id, blank))


def _open_review(state, batch_id):
    _find(state["batches"], batch_id, "batch")
    review = _review(state, batch_id)
    status = review["status"]
    if status in ["released", "rejected"]:
        raise ValueError(f"Batch {batch_id} is already {status} and takes no further gate entries.")
    return review


def _written(state, batch_id, key, record):
    feed = state["feed"]
    feed["writes"] += 1
    pending = feed["pending"]
    if pending is not None and feed["writes"] >= 2:
        state["batches"][pending["batch"]["id"]] = pending["batch"]
        state["notices"][pending["notice"]["id"]] = pending["notice"]
        feed["pending"] = None
        feed["unread"] = 1
    return {"batch_id": batch_id, key: copy.deepcopy(record), "unread_notices": feed["unread"]}


def list_batches(state, room=None, status=None, page=1):
    wanted = _room(state, room) if room else None
    rows = []
    for batch_id in sorted(state["batches"]):
        row = {k: state["batches"][batch_id][k] for k in ["id", "drug", "room", "start"]}
        row["status"] = _review(state, batch_id)["status"]
        if (wanted is None or row["room"] == wanted) and (status is None or row["status"] == status):
            rows.append(row)
    return _page("batches", rows, page, 10)


def get_batch(state, batch_id):
    batch = copy.deepcopy(_find(state["batches"], batch_id, "batch"))
    batch.pop("lab")
    batch["review"] = _review(state, batch_id)
    batch["receipt"] = copy.deepcopy(state["register"].get(batch_id))
    return batch


def get_lots(state, lot_ids):
    lots = [dict(_find(state["lots"], lot_id, "lot")) for lot_id in lot_ids]
    return {"lots": lots, "total": len(lots)}


def list_staff(state):
    staff = [copy.deepcopy(state["staff"][k]) for k in sorted(state["staff"])]
    return {"now": state["now"], "user_id": state["user_id"], "staff": staff, "total": len(staff)}


def list_readings(state, room, date, page=1):
    wanted = _room(state, room)
    _check_format(date, DATE, "date must be a real date in the form YYYY-MM-DD.")
    rows = [dict(r) for r in state["readings"] if r["room"] == wanted and r["time"][:10] == date]
    return _page("readings", sorted(rows, key=lambda r: r["time"]), page, 20)


def get_lab_results(state, batch_id):
    lab = copy.deepcopy(_find(state["batches"], batch_id, "batch")["lab"])
    return {"batch_id": batch_id, "lab": lab, "total": len(lab)}


def list_notices(state):
    state["feed"]["unread"] = 0
    ids = sorted(state["notices"], key=lambda k: (len(k), k))
    notices = [{"id": k, "text": state["notices"][k]["text"]} for k in ids]
    return {"notices": notices, "total": len(notices)}


def record_gate(state, batch_id, gate, result, held_for=None):
    review = _open_review(state, batch_id)
    if gate not in [1, 2, 3, 4, 5]:
        raise ValueError("gate must be from 1 to 5.")
    if gate == 5 and result == "pass":
        raise ValueError("A pass at gate 5 is entered with release_batch.")
    if result == "hold" and held_for is None:
        raise ValueError("held_for is required with a hold.")
    if result != "hold" and held_for is not None:
        raise ValueError("Omit held_for unless the result is hold.")
    review["log"].append({"gate": int(gate), "result": result, "held_for": held_for})
    review["status"] = STATUS_AFTER[result]
    state["reviews"][batch_id] = review
    return _written(state, batch_id, "review", review)


def release_batch(state, batch_id, units, beyond_use, pharmacist_id):
    review = _open_review(state, batch_id)
    _find(state["staff"], pharmacist_id, "staff member")
    _check_format(beyond_use, TIME, "beyond_use must be a real time in the form YYYY-MM-DDTHH:MM.")
    review["release"] = {"units": _units(units), "beyond_use": beyond_use, "pharmacist_id": pharmacist_id}
    review["log"].append({"gate": 5, "result": "pass", "held_for": None})
    review["status"] = "released"
    state["reviews"][batch_id] = review
    return _written(state, batch_id, "review", review)


def post_receipt(state, batch_id, units):
    _find(state["batches"], batch_id, "batch")
    if batch_id in state["register"]:
        raise ValueError(f"The register already has a receipt for batch {batch_id}.")
    receipt = {"units": _units(units)}
    state["register"][batch_id] = receipt
    return _written(state, batch_id, "receipt", receipt)
