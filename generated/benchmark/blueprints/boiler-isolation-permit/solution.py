import datetime
import re

ENTRY = ["shell_entry", "furnace_entry"]
WATER_SIDE = ["shell_entry", "water_valve"]
NO_PERMIT = ["sampling", "gauge_blow"]
PROOF = ["prove_dead", "fit_personal_locks"]
SHIFT_ENDS = [360, 840, 1320, 1800]  # minutes from today's midnight
MAX_WAITS = 10


def target_ids(call, brief):
    named = re.findall(r"J-\d+", brief["scope"])
    if named:
        return named
    first = call("list_jobs", page=1)
    rows = list(first["jobs"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_jobs", page=page)["jobs"])
    return [r["id"] for r in rows if r["status"] == "open" and r["assignee"] == brief["engineer"]]


def person(call, people, person_id):
    if person_id not in people:
        people[person_id] = call("get_person", person_id=person_id)
    return people[person_id]


def perform(call, job, step):
    return call("perform_step", job_id=job["id"], step=step)["result"]


def stop(call, job, reason, refer_to):
    call("record_no_permit", job_id=job["id"], reason=reason, refer_to=refer_to)
    return "stopped"


def certified(record, kinds, today, ignore):
    for kind in kinds:
        held = sorted([c for c in record["certificates"] if c["type"] == kind], key=lambda c: c["recorded_on"])
        if not held or held[-1]["withdrawn"]:
            return False
        overlooked = kind == "confined_space" and "party-eligibility" in ignore
        if held[-1]["expires"] < today and not overlooked:
            return False
    return True


def steps_due(job, ignore):
    if job["request"] == "renewal":
        return list(PROOF)
    pair = ["lock_steam", "lock_electrical"] if "isolation-order" in ignore else ["lock_electrical", "lock_steam"]
    steps = ["notify_production", "stop_burner", "lock_gas"] + pair
    steps = steps + ["lock_feed", "lock_chemical", "lock_blowdown", "open_vent"]
    if job["work"] in WATER_SIDE:
        steps.append("open_drain")
    return [s for s in steps + PROOF if s not in job["prior_steps"]]


def cool(call, job, gauges, field, limit):
    if gauges is None:
        gauges = call("read_boiler", boiler_id=job["boiler"])
    for _ in range(MAX_WAITS):
        if gauges[field] <= limit:
            break
        gauges = call("wait_for_cooling", boiler_id=job["boiler"])
    return gauges


def unlock_plant(call, job, done):
    for step in reversed(done):
        if step.startswith("lock_"):
            perform(call, job, "un" + step)


def isolate(call, job, ignore):
    """Performs the outstanding steps and says whether the isolation held."""
    gauges = None
    done = list(job["prior_steps"])
    for step in steps_due(job, ignore):
        if step == "open_vent":
            gauges = cool(call, job, gauges, "pressure_bar", 0.2)
        elif step == "open_drain" and "vent-and-drain" not in ignore:
            gauges = cool(call, job, gauges, "water_c", 60)
        result = perform(call, job, step)
        done.append(step)
        if "passing" in result or (step == "prove_dead" and result != "0.0 bar; nothing ran"):
            if "prove-isolation" in ignore:
                unlock_plant(call, job, done)
            return False
    return True


def acceptable(reading, job, ignore):
    lel_limit = 0 if job["hot_work"] and "hot-work" not in ignore else 5
    if reading["lel_pct"] > lel_limit:
        return False
    if job["work"] not in ENTRY:
        return True
    return 19.5 <= reading["oxygen_pct"] <= 23.5 and reading["co_ppm"] <= 25 and reading["temp_c"] <= 40


def passing_reading(call, job, ignore):
    if "entry-conditions" in ignore and job["work"] in ENTRY and job["old_reading"]:
        return job["old_reading"]["id"]
    for attempt in range(3 if "ventilate-once" in ignore else 2):
        if attempt > 0:
            perform(call, job, "ventilate_20_min")
        reading = call("test_atmosphere", job_id=job["id"])
        if acceptable(reading, job, ignore):
            return reading["id"]
    return None


def expiry(now, ignore):
    minute = int(now[11:13]) * 60 + int(now[14:16])
    end = minute + 360
    if "permit-expiry" not in ignore:
        end = min(end, min([e for e in SHIFT_ENDS if e > minute]))
    date = datetime.date.fromisoformat(now[:10]) + datetime.timedelta(days=end // 1440)
    return date.isoformat() + "T" + str(end % 1440 // 60).zfill(2) + ":" + str(end % 60).zfill(2)


def permit(call, job, engineer, people, ignore):
    if job["work"] in NO_PERMIT:
        return stop(call, job, "no_permit_needed", "none")
    party = sorted(job["parties"], key=lambda p: p["recorded_at"])[-1]["members"]
    if engineer in party:
        return stop(call, job, "issuer_in_party", "none")
    entry = job["work"] in ENTRY
    kinds = ["lockout", "confined_space"] if entry else ["lockout"]
    members = [person(call, people, p) for p in party]
    if not all(certified(m, kinds, job["now"][:10], ignore) for m in members):
        return stop(call, job, "certificate", "none")

    if not isolate(call, job, ignore):
        return stop(call, job, "isolation_failed", "none" if "prove-isolation" in ignore else "chief_engineer")

    reading_id = None
    if entry or job["hot_work"]:
        reading_id = passing_reading(call, job, ignore)
        if reading_id is None:
            return stop(call, job, "atmosphere", "safety_officer")

    outside = [p for p in job["standby"] if p not in party]
    call("issue_permit", job_id=job["id"], expires_at=expiry(job["now"], ignore), reading_id=reading_id,
         attendant_id=outside[0] if entry and outside else None,
         fire_watch_minutes=60 if job["hot_work"] else 0)
    return "issued"


def removal_basis(job, owner, ignore):
    if owner["on_site"]:
        return "owner"
    for authority in job["authorities"]:
        if authority["person_id"] != owner["id"] or not owner["left_site_recorded_at"]:
            continue
        if authority["from"] == "chief_engineer" and authority["form"] == "written":
            return "chief_authority"
        if authority["form"] == "verbal" and "hand-back" in ignore:
            return "chief_authority"
    return None


def hand_back(call, job, people, ignore):
    perform(call, job, "account_persons_tools")
    outstanding = False
    for owner_id in job["personal_locks"]:
        basis = removal_basis(job, person(call, people, owner_id), ignore)
        if basis:
            call("remove_personal_lock", job_id=job["id"], person_id=owner_id, basis=basis)
        else:
            outstanding = True
    if outstanding:
        return stop(call, job, "lock_outstanding", "chief_engineer")
    perform(call, job, "cancel_permit")
    if "open_drain" in job["prior_steps"]:
        perform(call, job, "close_drain")
    unlock_plant(call, job, job["prior_steps"])
    return "handed_back"


def solve(call, brief, ignore):
    answer = {"issued": [], "handed_back": [], "stopped": []}
    people = {}
    for job_id in target_ids(call, brief):
        job = call("get_job", job_id=job_id)
        if job["request"] == "hand_back":
            outcome = hand_back(call, job, people, ignore)
        else:
            outcome = permit(call, job, brief["engineer"], people, ignore)
        answer[outcome].append(job_id)
    return answer
