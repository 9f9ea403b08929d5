import datetime
import re

# residential minutes, commercial minutes, certification
TABLE = {
    "footing": [30, 60, "Structural"],
    "rough_electrical": [45, 75, "Electrical"],
    "rough_plumbing": [45, 60, "Plumbing"],
    "rough_mechanical": [30, 60, "Mechanical"],
    "framing": [60, 90, "Structural"],
    "insulation": [30, 45, "Structural"],
    "fire": [30, 90, "Fire"],
    "final_building": [60, 120, "Structural"],
}
STAGE = {"footing": 1, "rough_electrical": 2, "rough_plumbing": 2, "rough_mechanical": 2,
         "framing": 3, "insulation": 4, "final_building": 5}
SESSIONS = [[480, 720], [780, 990]]
DAILY_LIMIT = 7


def _add_days(day, days):
    return (datetime.date.fromisoformat(day) + datetime.timedelta(days=days)).isoformat()


def _add_minutes(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def _clock(time):
    return int(time[11:13]) * 60 + int(time[14:16])


def _business(state, day):
    return datetime.date.fromisoformat(day).weekday() < 5 and day not in state["holidays"]


def _next_business(state, day):
    day = _add_days(day, 1)
    while not _business(state, day):
        day = _add_days(day, 1)
    return day


def _allowed_days(state, request):
    day = request["received_at"][:10]
    if request.get("office_cancelled_at"):
        day = request["office_cancelled_at"][:10]
    elif not _business(state, day) or _clock(request["received_at"]) > 900:
        day = _next_business(state, day)
    days = []
    for i in range(4):
        day = _next_business(state, day)
        if day > state["now"][:10]:
            days.append(day)
    return days


def _failed(event):
    if event["event"] == "applicant_cancelled":
        return _add_minutes(event["at"], 120) > event["appointment_at"]
    return event["event"] in ["fail", "access_denied"]


def _refusal(state, permit, kind, history, failures, days):
    if any([o["lifted_on"] is None for o in state["parcels"][permit["parcel_id"]]["stop_work_orders"]]):
        return "stop_work"
    passes = [e for e in history if e["event"] == "pass"]
    base = max([permit["issued_on"]] + [e["at"][:10] for e in passes])
    expiry = _add_days(base, 270 if permit["extension_granted_on"] else 180)
    if expiry < (days[0] if days else state["now"][:10]):
        return "permit_expired"
    passed = [e["type"] for e in passes]
    earlier = ["framing"] if kind == "fire" else [t for t in STAGE if STAGE[t] < STAGE[kind]]
    if any([t in permit["required_inspections"] and t not in passed for t in earlier]):
        return "stage_outstanding"
    paid = sum([p["amount_cents"] for p in permit["payments"] if p["type"] == kind and p["status"] == "paid"])
    if paid < 9500 * max(0, failures - 1):
        return "fee_unpaid"
    return None


def _job(state, request_id):
    request = state["requests"][request_id]
    permit = state["permits"][request["permit_id"]]
    kind = request["type"]
    replaced = [e.get("corrects") for e in permit["history"]]
    history = [e for e in permit["history"] if e["id"] not in replaced]
    failures = len([e for e in history if e["type"] == kind and _failed(e)])
    days = _allowed_days(state, request)
    residential = permit["use"] in ["dwelling", "dwelling_garage"] and permit["units"] <= 2
    group = 1 if kind == "footing" else 2
    if permit["emergency_repair"]:
        group = 0
    return {"parcel": permit["parcel_id"], "days": days, "minutes": TABLE[kind][0 if residential else 1],
            "certification": TABLE[kind][2], "senior": failures >= 3,
            "rank": str(group) + request["received_at"],
            "reason": _refusal(state, permit, kind, history, failures, days)}


def _slot(state, inspector_id, day, start, minutes, parcel_id):
    return {"diary": inspector_id + " " + day, "start": start, "end": start + minutes,
            "parcel": parcel_id, "area": state["parcels"][parcel_id]["area"]}


def _slot_of(state, a):
    return _slot(state, a["inspector_id"], a["start"][:10], _clock(a["start"]), a["minutes"], a["parcel_id"])


def _visits(state, appointments, inspector_id, day):
    return [_slot_of(state, a) for a in appointments if a["inspector_id"] == inspector_id and a["start"][:10] == day]


def _blocks(inspector, day):
    return [[_clock(b["start"]), _clock(b["start"]) + b["minutes"]]
            for b in inspector["blocks"] if b["start"][:10] == day]


def _qualified(inspector, job, day):
    valid_to = inspector["certifications"].get(job["certification"]) or ""
    return valid_to >= day and day not in inspector["leave"] and (inspector["senior"] or not job["senior"])


def _in_hours(slot):
    return slot["start"] % 15 == 0 and any([s[0] <= slot["start"] and slot["end"] <= s[1] for s in SESSIONS])


def _fits(slot, visits, blocks):
    # Every visit lasts at least the longest gap, so testing all pairs equals testing neighbours.
    if len(visits) >= DAILY_LIMIT:
        return False
    for block in blocks:
        if slot["start"] < block[1] and block[0] < slot["end"]:
            return False
    for other in visits:
        gap = 15 if other["area"] == slot["area"] else 30
        if other["parcel"] == slot["parcel"]:
            gap = 0
        if slot["start"] < other["end"] + gap and other["start"] < slot["end"] + gap:
            return False
    return True


def _options(state, job):
    existing = list(state["appointments"].values())
    found = []
    for inspector_id, inspector in state["inspectors"].items():
        for day in job["days"]:
            if not _qualified(inspector, job, day):
                continue
            visits = _visits(state, existing, inspector_id, day)
            blocks = _blocks(inspector, day)
            for opens, closes in SESSIONS:
                for start in range(opens, closes - job["minutes"] + 1, 15):
                    slot = _slot(state, inspector_id, day, start, job["minutes"], job["parcel"])
                    if _fits(slot, visits, blocks):
                        slot["load"] = len(visits)
                        found.append(slot)
    return found


def _placeable(option_lists, chosen):
    if len(chosen) == len(option_lists):
        return True
    for slot in option_lists[len(chosen)]:
        same_day = [c for c in chosen if c["diary"] == slot["diary"]]
        if slot["load"] + len(same_day) < DAILY_LIMIT and _fits(slot, same_day, []):
            if _placeable(option_lists, chosen + [slot]):
                return True
    return False


def _targets(run):
    requests = run["initial"]["requests"]
    named = re.findall(r"RQ-\d+", run["brief"]["scope"])
    return [r for r in sorted(requests) if requests[r]["status"] == "pending" and (not named or r in named)]


def _plan(run):
    state = run["initial"]
    jobs = {r: _job(state, r) for r in _targets(run)}
    kept = []
    for r in sorted(jobs, key=lambda k: jobs[k]["rank"]):
        job = jobs[r]
        if job["reason"]:
            job["status"] = "refused"
            continue
        trial = kept + [_options(state, job)]
        if _placeable(sorted(trial, key=lambda options: len(options)), []):
            kept = trial
            job["status"] = "booked"
        else:
            job["status"] = "referred"
    return jobs


def right_dispositions(run):
    items = {}
    for r, job in _plan(run).items():
        expected = dict(run["initial"]["requests"][r])
        expected["status"] = job["status"]
        label = r + " is " + job["status"]
        if job["reason"]:
            expected["reason"] = job["reason"]
            label = label + " for " + job["reason"]
        items[label] = run["final"]["requests"].get(r) == expected
    return items


def _judge(run, request_id, job):
    state = run["initial"]
    appointments = run["final"]["appointments"]
    key = "AP-" + request_id
    made = appointments.get(key)
    if not made or made.get("inspector_id") not in state["inspectors"]:
        return [False, False, False, False]
    inspector = state["inspectors"][made["inspector_id"]]
    day = made["start"][:10]
    slot = _slot_of(state, made)
    others = _visits(state, [appointments[k] for k in appointments if k != key], made["inspector_id"], day)
    return [made["request_id"] == request_id and made["parcel_id"] == job["parcel"]
            and made["minutes"] == job["minutes"],
            day in job["days"] and _in_hours(slot),
            bool(_qualified(inspector, job, day)),
            _fits(slot, others, _blocks(inspector, day))]


def valid_appointments(run):
    items = {}
    for r, job in _plan(run).items():
        if job["status"] != "booked":
            continue
        exact, timely, qualified, fits = _judge(run, r, job)
        minutes = job["minutes"]
        parcel = job["parcel"]
        days = ", ".join(job["days"])
        who = ("senior " if job["senior"] else "") + job["certification"]
        items[f"{r} has a {minutes}-minute appointment at {parcel}"] = exact
        items[f"{r} starts on a quarter hour and lies within working hours on one of {days}"] = timely
        items[f"{r} has an inspector ({who}) who is certified that day and not on leave"] = qualified
        items[f"{r} respects its inspector's blocks, other visits, travel gaps and daily limit"] = fits
    return items


def nothing_else_changed(run):
    initial = run["initial"]
    final = run["final"]
    jobs = _plan(run)
    allowed = ["AP-" + r for r in jobs if jobs[r]["status"] == "booked"]
    return {
        "Existing appointments are unchanged": all(
            [final["appointments"].get(k) == initial["appointments"][k] for k in initial["appointments"]]),
        "Requests outside the assignment are unchanged": all(
            [final["requests"].get(r) == initial["requests"][r] for r in initial["requests"] if r not in jobs]),
        "Only requests that must be booked get a new appointment": all(
            [k in initial["appointments"] or k in allowed for k in final["appointments"]]),
    }


def right_report(run):
    jobs = _plan(run)
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    items = {}
    for field in ["booked", "refused", "referred"]:
        expected = sorted([r for r in jobs if jobs[r]["status"] == field])
        shown = ", ".join(expected) if expected else "no request"
        given = answer.get(field)
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == expected
    total = sum([jobs[r]["minutes"] for r in jobs if jobs[r]["status"] == "booked"])
    items[f"total_minutes is {total}"] = answer.get("total_minutes") == total
    return items
