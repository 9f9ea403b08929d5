import datetime
import re

NO_PERMIT = ["sampling", "gauge_blow"]
ENTRY = ["shell_entry", "furnace_entry"]
WATER_SIDE = ["shell_entry", "water_valve"]
ISOLATION = ["notify_production", "stop_burner", "lock_gas", "lock_electrical", "lock_steam", "lock_feed",
             "lock_chemical", "lock_blowdown", "open_vent"]
PROOF = ["prove_dead", "fit_personal_locks"]
UNLOCKS = ["unlock_blowdown", "unlock_chemical", "unlock_feed", "unlock_steam", "unlock_electrical", "unlock_gas"]
# Minutes from midnight; the last is 06:00 on the next day.
SHIFT_ENDS = [360, 840, 1320, 1800]


def _stopped(steps, reason, refer_to="none"):
    return {"steps": steps, "result": "stopped",
            "decision": {"kind": "stopped", "reason": reason, "refer_to": refer_to}}


def _certified(state, person_id, kind):
    records = sorted([c for c in state["people"][person_id]["certificates"] if c["type"] == kind],
                     key=lambda c: c["recorded_on"])
    return len(records) > 0 and not records[-1]["withdrawn"] and records[-1]["expires"] >= state["now"][:10]


def _acceptable(job, reading):
    if job["hot_work"] and reading["lel_pct"] != 0:
        return False
    if job["work"] not in ENTRY:
        return True
    return (reading["oxygen_pct"] >= 19.5 and reading["oxygen_pct"] <= 23.5 and reading["co_ppm"] <= 25
            and reading["lel_pct"] <= 5 and reading["temp_c"] <= 40)


def _expiry(now):
    clock = int(now[11:13]) * 60 + int(now[14:16])
    minutes = min([360] + [end - clock for end in SHIFT_ENDS if end > clock])
    return (datetime.datetime.fromisoformat(now) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def _hand_back(state, job):
    steps = ["account_persons_tools"]
    outstanding = False
    for person_id in sorted(job["personal_locks"]):
        person = state["people"][person_id]
        authorised = any([a["person_id"] == person_id and a["from"] == "chief_engineer" and a["form"] == "written"
                          for a in job["authorities"]])
        if person["on_site"]:
            steps.append(f"remove:{person_id}:owner")
        elif authorised and person.get("left_site_recorded_at"):
            steps.append(f"remove:{person_id}:chief_authority")
        else:
            outstanding = True
    if outstanding:
        return _stopped(steps, "lock_outstanding", "chief_engineer")
    steps.append("cancel_permit")
    if "open_drain" in job["prior_steps"]:
        steps.append("close_drain")
    return {"steps": steps + UNLOCKS, "result": "handed_back", "decision": None}


def _permit(state, job):
    if job["work"] in NO_PERMIT:
        return _stopped([], "no_permit_needed")
    entry = job["work"] in ENTRY
    party = sorted(job["parties"], key=lambda p: p["recorded_at"])[-1]["members"]
    if state["engineer"] in party:
        return _stopped([], "issuer_in_party")
    for kind in (["lockout", "confined_space"] if entry else ["lockout"]):
        if not all([_certified(state, p, kind) for p in party]):
            return _stopped([], "certificate")

    due = PROOF
    if job["request"] == "new":
        sequence = ISOLATION + (["open_drain"] if job["work"] in WATER_SIDE else []) + PROOF
        due = [s for s in sequence if s not in job["prior_steps"]]
    steps = []
    for step in due:
        steps.append(step)
        if step == job.get("fault_step"):
            return _stopped(steps, "isolation_failed", "chief_engineer")

    reading_id = None
    if entry or job["hot_work"]:
        readings = job["atmosphere"]
        reading = readings[0]
        if not _acceptable(job, reading):
            steps.append("ventilate_20_min")
            reading = readings[min(1, len(readings) - 1)]
            if not _acceptable(job, reading):
                return _stopped(steps, "atmosphere", "safety_officer")
        reading_id = reading["id"]
    attendants = [p for p in job["standby"] if p not in party]
    return {"steps": steps, "result": "issued",
            "decision": {"kind": "issued", "expires_at": _expiry(state["now"]), "reading_id": reading_id,
                         "attendant_id": attendants[0] if entry and attendants else None,
                         "fire_watch_minutes": 60 if job["hot_work"] else 0}}


def _plans(run):
    state = run["initial"]
    jobs = state["jobs"]
    named = re.findall(r"J-\d+", run["brief"]["scope"])
    targets = [j for j in sorted(jobs) if j in named]
    if not targets:
        targets = [j for j in sorted(jobs) if jobs[j]["status"] == "open" and jobs[j]["assignee"] == state["engineer"]]
    plans = {}
    for j in targets:
        plans[j] = _hand_back(state, jobs[j]) if jobs[j]["request"] == "hand_back" else _permit(state, jobs[j])
    return plans


def _log(run, job_id):
    return run["final"]["logs"].get(job_id) or []


def _shape(steps):
    # Personal locks may come off in any order among themselves.
    return ["personal lock removal" if s.startswith("remove:") else s for s in steps]


def _decision_label(job_id, decision):
    if decision is None:
        return f"{job_id} is handed back with no decision recorded"
    if decision["kind"] == "stopped":
        return job_id + " is stopped for " + decision["reason"] + ", referred to " + decision["refer_to"]
    expires = decision["expires_at"]
    reading = decision["reading_id"] or "none"
    attendant = decision["attendant_id"] or "none"
    watch = decision["fire_watch_minutes"]
    return f"{job_id} has a permit to {expires}, reading {reading}, attendant {attendant}, fire watch {watch} minutes"


def right_steps(run):
    items = {}
    for j, plan in _plans(run).items():
        shown = ", ".join(plan["steps"])
        label = f"{j} logs exactly: {shown}" if shown else f"{j} has no steps performed"
        items[label] = sorted(_log(run, j)) == sorted(plan["steps"])
    return items


def right_decisions(run):
    items = {}
    for j, plan in _plans(run).items():
        items[_decision_label(j, plan["decision"])] = run["final"]["decisions"].get(j) == plan["decision"]
    return items


def required_order(run):
    items = {}
    discharges = run["final"]["discharges"]
    for j, plan in _plans(run).items():
        steps = plan["steps"]
        if steps:
            shown = ", ".join(_shape(steps))
            items[f"{j} is worked in this order: {shown}"] = _shape(_log(run, j)) == _shape(steps)
        if "open_vent" in steps:
            items[f"{j} is vented only at 0.2 bar or less"] = f"{j}:open_vent" not in discharges
        if "open_drain" in steps:
            items[f"{j} is drained only at 60 C or less"] = f"{j}:open_drain" not in discharges
    items["No steam or hot water is discharged by opening a boiler too early"] = len(discharges) == 0
    return items


def other_jobs_untouched(run):
    plans = _plans(run)
    final = run["final"]
    return {
        "No step or lock removal is logged on a job outside the assignment": all([j in plans for j in final["logs"]]),
        "No decision is recorded on a job outside the assignment": all([j in plans for j in final["decisions"]]),
    }


def right_report(run):
    plans = _plans(run)
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    items = {}
    for field in ["issued", "handed_back", "stopped"]:
        expected = sorted([j for j in plans if plans[j]["result"] == field])
        shown = ", ".join(expected) if expected else "no job"
        given = answer.get(field)
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == expected
    return items
