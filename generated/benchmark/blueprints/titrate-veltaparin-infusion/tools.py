import copy
import datetime
import re

PAGE_SIZE = 10
CHART_FIELDS = ["name", "ward", "age", "admission_weight_g", "latest_weight_g", "allergies",
                "surgery_ended_at", "observations"]
LAB_FIELDS = ["patient_id", "test", "value", "drawn_at", "reported_at", "due_at", "haemolysed", "site", "corrects"]
ORDER_FIELDS = ["patient_id", "kind", "value", "signed", "prescriber", "written_at"]
INFUSION_FIELDS = ["status", "rate", "stable", "next_draw_at", "last_review_at", "history"]


def _patient(state, patient_id):
    if patient_id not in state["patients"]:
        raise ValueError(f"Unknown patient: {patient_id}.")
    return state["patients"][patient_id]


def _infusion(state, patient_id, needed=None):
    _patient(state, patient_id)
    infusion = state["infusions"][patient_id]
    status = infusion["status"]
    if needed and status != needed:
        raise ValueError(f"The infusion for {patient_id} is {status}; this entry needs it to be {needed}.")
    return infusion


def _show(key, record, fields):
    shown = {"id": key}
    for field in fields:
        shown[field] = copy.deepcopy(record.get(field))
    return shown


def _records(state, table, patient_id, fields):
    _patient(state, patient_id)
    records = state[table]
    return [_show(k, records[k], fields) for k in sorted(records) if records[k]["patient_id"] == patient_id]


def _amount(value, label):
    if value < 0:
        raise ValueError(f"{label} cannot be negative.")
    return int(value)


def _check_time(text):
    message = "due_at must be a real time written as YYYY-MM-DDTHH:MM."
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]", text):
        raise ValueError(message)
    try:
        datetime.date.fromisoformat(text[:10])
    except ValueError:
        raise ValueError(message)


def _enter(state, patient_id, tool, arguments):
    entry = {"tool": tool, "at": state["now"]}
    entry.update(arguments)
    state["entries"][patient_id] = state["entries"].get(patient_id, []) + [entry]
    result = {"patient_id": patient_id, "recorded": dict(entry)}
    for field in ["status", "rate", "stable", "next_draw_at"]:
        result[field] = state["infusions"][patient_id].get(field)
    return result


def list_patients(state, ward=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    wanted = (ward or "").lower().replace("ward", "").strip()
    rows = []
    for patient_id in sorted(state["patients"]):
        patient = state["patients"][patient_id]
        if not wanted or patient["ward"].lower().replace("ward", "").strip() == wanted:
            row = _show(patient_id, patient, ["name", "ward"])
            row["status"] = state["infusions"][patient_id]["status"]
            rows.append(row)
    start = (page - 1) * PAGE_SIZE
    return {"patients": rows[start:start + PAGE_SIZE], "page": page,
            "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE), "total": len(rows), "now": state["now"]}


def get_chart(state, patient_id):
    result = _show(patient_id, _patient(state, patient_id), CHART_FIELDS)
    result["now"] = state["now"]
    return result


def get_labs(state, patient_id):
    rows = _records(state, "labs", patient_id, LAB_FIELDS)
    rows = sorted(rows, key=lambda r: (r["reported_at"], r["id"]), reverse=True)
    return {"patient_id": patient_id, "labs": rows, "total": len(rows)}


def get_orders(state, patient_id):
    rows = sorted(_records(state, "orders", patient_id, ORDER_FIELDS), key=lambda r: r["written_at"])
    return {"patient_id": patient_id, "orders": rows, "total": len(rows)}


def get_infusion(state, patient_id):
    result = _show(patient_id, _infusion(state, patient_id), INFUSION_FIELDS)
    result["entries"] = copy.deepcopy(state["entries"].get(patient_id, []))
    result["now"] = state["now"]
    return result


def start_infusion(state, patient_id, bolus_units, rate):
    infusion = _infusion(state, patient_id, "not_started")
    arguments = {"bolus_units": _amount(bolus_units, "bolus_units"), "rate": _amount(rate, "rate")}
    infusion["status"] = "running"
    infusion["rate"] = arguments["rate"]
    return _enter(state, patient_id, "start_infusion", arguments)


def change_rate(state, patient_id, rate, pause_minutes):
    infusion = _infusion(state, patient_id, "running")
    arguments = {"rate": _amount(rate, "rate"), "pause_minutes": _amount(pause_minutes, "pause_minutes")}
    infusion["rate"] = arguments["rate"]
    return _enter(state, patient_id, "change_rate", arguments)


def stop_infusion(state, patient_id):
    infusion = _infusion(state, patient_id, "running")
    infusion["status"] = "stopped"
    infusion["rate"] = 0
    return _enter(state, patient_id, "stop_infusion", {})


def schedule_draw(state, patient_id, due_at, stable):
    infusion = _infusion(state, patient_id)
    _check_time(due_at)
    infusion["next_draw_at"] = due_at
    infusion["stable"] = stable
    return _enter(state, patient_id, "schedule_draw", {"due_at": due_at, "stable": stable})


def send_message(state, patient_id, recipient, reason):
    _patient(state, patient_id)
    return _enter(state, patient_id, "send_message", {"recipient": recipient, "reason": reason})
