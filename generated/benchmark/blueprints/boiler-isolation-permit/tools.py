import copy
import datetime
import re

PAGE_SIZE = 10
ROW_FIELDS = ["boiler", "request", "work", "assignee", "status"]
JOB_FIELDS = ROW_FIELDS + ["summary", "hot_work", "parties", "standby", "prior_steps", "previous_permit",
                           "authorities", "old_reading"]
PERSON_FIELDS = ["name", "on_site", "left_site_recorded_at", "certificates"]


def _find(records, key, label):
    if key not in records:
        raise ValueError(f"Unknown {label}: {key}.")
    return records[key]


def _show(key, record, fields):
    shown = {"id": key}
    for field in fields:
        shown[field] = copy.deepcopy(record.get(field))
    return shown


def _log(state, job_id):
    return list(state["logs"].get(job_id, []))


def _append(state, job_id, entry):
    state["logs"][job_id] = _log(state, job_id) + [entry]


def _writable(state, job_id):
    job = _find(state["jobs"], job_id, "job")
    if job["status"] != "open":
        raise ValueError(f"{job_id} is closed.")
    if job_id in state["decisions"]:
        raise ValueError(f"{job_id} already has a decision and accepts no more entries.")
    return job


def _locks(state, job_id):
    job = state["jobs"][job_id]
    locks = list(job["personal_locks"])
    for entry in _log(state, job_id):
        if entry == "fit_personal_locks" and job["parties"]:
            locks = locks + [p for p in job["parties"][-1]["members"] if p not in locks]
        elif entry.startswith("remove:"):
            locks = [p for p in locks if p != entry.split(":")[1]]
    return locks


def _gauges(state, boiler_id):
    stages = _find(state["boilers"], boiler_id, "boiler")["cooling"]
    stage = stages[min(state["waits"].get(boiler_id, 0), len(stages) - 1)]
    pressure = float(stage["pressure_bar"])
    for job_id, job in state["jobs"].items():
        if job["boiler"] == boiler_id and job["status"] == "open":
            if "open_vent" in job["prior_steps"] + _log(state, job_id):
                pressure = 0.0
    return {"boiler": boiler_id, "pressure_bar": pressure, "water_c": stage["water_c"]}


def _check_time(text):
    message = "expires_at must be a real time written as YYYY-MM-DDTHH:MM."
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]", text):
        raise ValueError(message)
    try:
        datetime.date.fromisoformat(text[:10])
    except ValueError:
        raise ValueError(message)


def _decide(state, job_id, decision):
    state["decisions"][job_id] = decision
    return {"job_id": job_id, "decision": dict(decision)}


def list_jobs(state, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    ids = sorted(state["jobs"])
    start = (page - 1) * PAGE_SIZE
    return {"jobs": [_show(j, state["jobs"][j], ROW_FIELDS) for j in ids[start:start + PAGE_SIZE]],
            "page": page, "pages": max(1, (len(ids) + PAGE_SIZE - 1) // PAGE_SIZE), "total": len(ids)}


def get_job(state, job_id):
    result = _show(job_id, _find(state["jobs"], job_id, "job"), JOB_FIELDS)
    result["personal_locks"] = _locks(state, job_id)
    result["log"] = _log(state, job_id)
    result["decision"] = copy.deepcopy(state["decisions"].get(job_id))
    result["now"] = state["now"]
    return result


def get_person(state, person_id):
    return _show(person_id, _find(state["people"], person_id, "person"), PERSON_FIELDS)


def read_boiler(state, boiler_id):
    return _gauges(state, boiler_id)


def wait_for_cooling(state, boiler_id):
    _find(state["boilers"], boiler_id, "boiler")
    state["waits"][boiler_id] = state["waits"].get(boiler_id, 0) + 1
    return _gauges(state, boiler_id)


def test_atmosphere(state, job_id):
    readings = _find(state["jobs"], job_id, "job")["atmosphere"]
    if not readings:
        raise ValueError(f"{job_id} has no atmosphere test point.")
    ventilations = _log(state, job_id).count("ventilate_20_min")
    reading = readings[min(ventilations, len(readings) - 1)]
    result = _show(reading["id"], reading, ["oxygen_pct", "co_ppm", "lel_pct", "temp_c"])
    result["taken_at"] = state["now"]
    return result


def perform_step(state, job_id, step):
    job = _writable(state, job_id)
    gauges = _gauges(state, job["boiler"])
    faulty = step == job.get("fault_step")
    result = "done"
    if step == "prove_dead":
        result = str(gauges["pressure_bar"]) + " bar; " + ("fan turned" if faulty else "nothing ran")
    elif faulty:
        result = "valve is passing"
    elif step == "open_vent" and gauges["pressure_bar"] > 0.2:
        state["discharges"].append(f"{job_id}:{step}")
        result = "done; steam discharged from the vent"
    elif step == "open_drain" and gauges["water_c"] > 60:
        state["discharges"].append(f"{job_id}:{step}")
        result = "done; hot water discharged from the drain"
    _append(state, job_id, step)
    return {"job_id": job_id, "step": step, "result": result}


def remove_personal_lock(state, job_id, person_id, basis):
    _writable(state, job_id)
    _find(state["people"], person_id, "person")
    if person_id not in _locks(state, job_id):
        raise ValueError(f"{person_id} has no lock on the key box of {job_id}.")
    _append(state, job_id, f"remove:{person_id}:{basis}")
    return {"job_id": job_id, "removed": person_id, "basis": basis, "personal_locks": _locks(state, job_id)}


def issue_permit(state, job_id, expires_at, reading_id, attendant_id, fire_watch_minutes):
    job = _writable(state, job_id)
    _check_time(expires_at)
    known = [r["id"] for r in job["atmosphere"] + [job.get("old_reading")] if r]
    if reading_id is not None and reading_id not in known:
        raise ValueError(f"Unknown reading on {job_id}: {reading_id}.")
    if attendant_id is not None:
        _find(state["people"], attendant_id, "person")
    return _decide(state, job_id, {"kind": "issued", "expires_at": expires_at, "reading_id": reading_id,
                                   "attendant_id": attendant_id, "fire_watch_minutes": int(fire_watch_minutes)})


def record_no_permit(state, job_id, reason, refer_to):
    _writable(state, job_id)
    return _decide(state, job_id, {"kind": "stopped", "reason": reason, "refer_to": refer_to})
