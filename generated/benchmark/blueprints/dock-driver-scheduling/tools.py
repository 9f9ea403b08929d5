import copy
import re

PAGE_SIZE = 8


def _row(state, table, record_id):
    if record_id not in state[table]:
        raise ValueError(f"Unknown id '{record_id}' in {table}.")
    row = {"id": record_id}
    row.update(copy.deepcopy(state[table][record_id]))
    return row


def _rows(state, table):
    return [_row(state, table, i) for i in sorted(state[table])]


def _require_live(state, load_id):
    if _row(state, "loads", load_id)["status"] == "cancelled":
        raise ValueError(f"Load {load_id} is cancelled.")


def list_loads(state, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    rows = [{"id": r["id"], "customer": r["customer"], "date": r["date"], "status": r["status"]}
            for r in _rows(state, "loads")]
    first = min((page - 1) * PAGE_SIZE, len(rows))
    return {"page": page, "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
            "total": len(rows), "loads": rows[first:first + PAGE_SIZE]}


def get_load(state, load_id):
    load = _row(state, "loads", load_id)
    load["route"] = dict(state["routes"][load["route_id"]])
    return load


def get_yard_record(state, load_id):
    if load_id not in state["yard"]:
        raise ValueError(f"No yard record for '{load_id}'.")
    record = {"load_id": load_id}
    record.update(copy.deepcopy(state["yard"][load_id]))
    return record


def list_permits(state):
    return {"total": len(state["permits"]), "permits": _rows(state, "permits")}


def list_drivers(state):
    return {"total": len(state["drivers"]), "drivers": _rows(state, "drivers")}


def get_duty_log(state, driver_id):
    _row(state, "drivers", driver_id)
    entries = sorted(copy.deepcopy(state["duty_logs"].get(driver_id, [])), key=lambda e: e["start"])
    return {"driver_id": driver_id, "total": len(entries), "entries": entries}


def get_board(state):
    return {key: copy.deepcopy(state[key]) for key in ["now", "plan_date", "shed", "jobs", "referrals"]}


def book_load(state, load_id, driver_id, start, door):
    _require_live(state, load_id)
    _row(state, "drivers", driver_id)
    if not re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9]", start):
        raise ValueError("start must be a 24-hour time in the form HH:MM, such as 07:45.")
    job = {"driver_id": driver_id, "start": start, "door": door}
    state["jobs"][load_id] = job
    state["referrals"].pop(load_id, None)
    return {"load_id": load_id, "job": dict(job)}


def refer_load(state, load_id, to):
    _require_live(state, load_id)
    state["referrals"][load_id] = to
    state["jobs"].pop(load_id, None)
    return {"load_id": load_id, "referred_to": to}
