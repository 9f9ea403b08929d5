import datetime
import re

# type: (residential minutes, commercial minutes, certification)
TABLE = {
    "footing": (30, 60, "Structural"),
    "rough_electrical": (45, 75, "Electrical"),
    "rough_plumbing": (45, 60, "Plumbing"),
    "rough_mechanical": (30, 60, "Mechanical"),
    "framing": (60, 90, "Structural"),
    "insulation": (30, 45, "Structural"),
    "fire": (30, 90, "Fire"),
    "final_building": (60, 120, "Structural"),
}
STAGE = {"footing": 0, "rough_electrical": 1, "rough_plumbing": 1, "rough_mechanical": 1,
         "framing": 2, "insulation": 3, "final_building": 4}
SESSIONS = [(480, 720), (780, 990)]
EPOCH = "2024-01-01"  # a Monday, so day % 7 is the weekday
DAILY_LIMIT = 7
MAX_STEPS = 20000


def day_of(text):
    return (datetime.date.fromisoformat(text[:10]) - datetime.date.fromisoformat(EPOCH)).days


def minute_of(text):
    return day_of(text) * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def stamp(minute):
    date = datetime.date.fromisoformat(EPOCH) + datetime.timedelta(days=minute // 1440)
    return date.isoformat() + "T" + str(minute % 1440 // 60).zfill(2) + ":" + str(minute % 60).zfill(2)


def is_business(day, holidays):
    return day % 7 < 5 and day not in holidays


def business_days_after(day, holidays):
    return [d for d in range(day + 1, day + 30) if is_business(d, holidays)]


def read_requests(call, status):
    first = call("list_requests", status=status, page=1)
    rows = list(first["requests"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_requests", status=status, page=page)["requests"])
    return rows


def visit(inspector_id, start, minutes, parcel_id, area):
    return {"inspector": inspector_id, "day": start // 1440, "start": start, "end": start + minutes,
            "parcel": parcel_id, "area": area}


def read_inspectors(call):
    inspectors = []
    for row in call("list_inspectors")["inspectors"]:
        schedule = call("get_schedule", inspector_id=row["id"])
        inspectors.append({
            "id": row["id"], "senior": row["senior"], "certifications": row["certifications"],
            "leave": [day_of(d) for d in schedule["leave"]],
            "blocks": [(minute_of(b["start"]), minute_of(b["start"]) + b["minutes"]) for b in schedule["blocks"]],
            "visits": [visit(row["id"], minute_of(a["start"]), a["minutes"], a["parcel_id"], a["area"])
                       for a in schedule["appointments"]]})
    return inspectors


def allowed_days(request, today, holidays, ignore):
    if request["office_cancelled_at"]:
        day = day_of(request["office_cancelled_at"])
    else:
        day = day_of(request["received_at"])
        late = request["received_at"][11:16] > "15:00" and "booking-period" not in ignore
        if late or not is_business(day, holidays):
            day = business_days_after(day, holidays)[0]
    return [d for d in business_days_after(day, holidays)[:4] if d > today]


def live_history(permit):
    replaced = [e["corrects"] for e in permit["history"] if e.get("corrects")]
    return [e for e in permit["history"] if e["id"] not in replaced]


def failures(history, kind, count_late, count_denied):
    total = 0
    for e in history:
        if e["type"] != kind:
            continue
        if e["event"] == "fail" or (e["event"] == "access_denied" and count_denied):
            total += 1
        elif e["event"] == "applicant_cancelled" and count_late:
            if minute_of(e["appointment_at"]) - minute_of(e["at"]) < 120:
                total += 1
    return total


def refusal(request, permit, parcel, history, first_day, assumed_passed, ignore):
    kind = request["type"]
    if any(order["lifted_on"] is None for order in parcel["stop_work_orders"]):
        return "stop_work"

    extending = ["pass", "fail"] if "permit-standing" in ignore else ["pass"]
    base = max([day_of(permit["issued_on"])] + [day_of(e["at"]) for e in history if e["event"] in extending])
    if base + 180 + (90 if permit["extension_granted_on"] else 0) < first_day:
        return "permit_expired"

    passed = [e["type"] for e in history if e["event"] == "pass"] + assumed_passed
    if kind == "fire":
        earlier = ["framing"]
    else:
        earlier = [t for t in STAGE if STAGE[t] < STAGE[kind]]
    if any(t in permit["required_inspections"] and t not in passed for t in earlier):
        return "stage_outstanding"

    due = 9500 * max(0, failures(history, kind, "reinspection-fee" not in ignore, True) - 1)
    paid = sum(p["amount_cents"] for p in permit["payments"] if p["type"] == kind and p["status"] == "paid")
    return "fee_unpaid" if paid < due else None


def same_shift(a, b):
    return a["inspector"] == b["inspector"] and a["day"] == b["day"]


def clash(a, b, area_gap):
    if not same_shift(a, b):
        return False
    if a["parcel"] == b["parcel"]:
        gap = 0
    else:
        gap = 15 if a["area"] == b["area"] else area_gap
    return a["start"] < b["end"] + gap and b["start"] < a["end"] + gap


def placements(request, permit, parcel, history, days, inspectors, area_gap, ignore):
    kind = request["type"]
    residential = permit["use"] in ["dwelling", "dwelling_garage"] and permit["units"] <= 2
    minutes = TABLE[kind][0 if residential else 1]
    senior_due = failures(history, kind, True, True) >= 3
    senior_only = failures(history, kind, True, "senior-inspector" not in ignore) >= 3
    options = []
    for inspector in inspectors:
        valid_to = inspector["certifications"].get(TABLE[kind][2])
        if not valid_to or (senior_only and not inspector["senior"]):
            continue
        for day in days:
            lapsed = day_of(valid_to) < day
            if day in inspector["leave"] or (lapsed and "inspector-eligibility" not in ignore):
                continue
            existing = [v for v in inspector["visits"] if v["day"] == day]
            if len(existing) >= DAILY_LIMIT:
                continue
            busy = [b for b in inspector["blocks"] if b[0] < (day + 1) * 1440 and b[1] > day * 1440]
            busy = busy + [(v["start"], v["end"]) for v in existing]
            for opens, closes in SESSIONS:
                for clock in range(opens, closes, 15):
                    overruns = clock + minutes > closes
                    if overruns and "duration-and-hours" not in ignore:
                        continue
                    start = day * 1440 + clock
                    if any(start < b[1] and b[0] < start + minutes for b in busy):
                        continue
                    option = visit(inspector["id"], start, minutes, permit["parcel_id"], parcel["area"])
                    if any(clash(option, v, area_gap) for v in existing):
                        continue
                    option["room"] = DAILY_LIMIT - len(existing)
                    # Only an ignored rule lets a faulty place through; it is then tried first.
                    faulty = (lapsed or overruns or (senior_due and not inspector["senior"])
                              or any(clash(option, v, 30) for v in existing))
                    option["order"] = 0 if faulty else 1
                    options.append(option)
    options = sorted(options, key=lambda o: (o["order"], o["start"], o["inspector"]))
    return list(reversed(options)) if "other-optimum" in ignore else options


def fits(option, chosen, area_gap):
    others = [c for c in chosen if same_shift(option, c)]
    return len(others) < option["room"] and not any(clash(option, c, area_gap) for c in others)


def arrange(domains, chosen, area_gap, budget):
    """The first arrangement that takes one option from every domain, or None."""
    if not domains:
        return chosen
    for option in domains[0]:
        if budget["steps"] <= 0:
            return None
        budget["steps"] = budget["steps"] - 1
        trial = chosen + [option]
        rest = [[o for o in domain if not same_shift(o, option) or fits(o, trial, area_gap)]
                for domain in domains[1:]]
        if all(len(domain) > 0 for domain in rest):
            found = arrange(rest, trial, area_gap, budget)
            if found is not None:
                return found
    return None


def priority(request, permit, ignore):
    if permit["emergency_repair"]:
        group = 0
    elif request["type"] == "footing" and "priority-order" not in ignore:
        group = 1
    else:
        group = 2
    return (group, request["received_at"], request["id"])


def solve(call, brief, ignore):
    calendar = call("get_calendar")
    today = day_of(calendar["now"])
    holidays = [day_of(d) for d in calendar["holidays"]]
    named = re.findall(r"RQ-[0-9]+", brief["scope"])
    targets = [r for r in read_requests(call, "pending") if not named or r["id"] in named]
    inspectors = read_inspectors(call)
    area_gap = 15 if "travel-gaps" in ignore else 30
    merely_booked = read_requests(call, "booked") if "stage-sequence" in ignore else []

    refused, eligible = [], []
    for request in targets:
        permit = call("get_permit", permit_id=request["permit_id"])
        parcel = call("get_parcel", parcel_id=permit["parcel_id"])
        history = live_history(permit)
        days = allowed_days(request, today, holidays, ignore)
        assumed_passed = [r["type"] for r in merely_booked if r["permit_id"] == request["permit_id"]]
        if "stage-sequence" in ignore and request["type"] == "framing":
            assumed_passed.append("rough_plumbing")
        reason = refusal(request, permit, parcel, history, days[0] if days else today + 1, assumed_passed, ignore)
        if reason:
            refused.append((request["id"], reason))
        else:
            eligible.append({
                "id": request["id"], "rank": priority(request, permit, ignore),
                "options": placements(request, permit, parcel, history, days, inspectors, area_gap, ignore)})

    kept, plan, referred = [], [], []
    for item in sorted(eligible, key=lambda e: e["rank"]):
        if "coupled-decisions" in ignore:
            free = [o for o in item["options"] if fits(o, plan, area_gap)]
            found = (plan + [free[0]]) if free else None
        else:
            found = arrange([k["options"] for k in kept] + [item["options"]], [], area_gap, {"steps": MAX_STEPS})
        if found is None:
            referred.append(item["id"])
        else:
            kept.append(item)
            plan = found

    for request_id, reason in refused:
        call("refuse_request", request_id=request_id, reason=reason)
    for item, option in zip(kept, plan):
        call("book_inspection", request_id=item["id"], inspector_id=option["inspector"],
             start=stamp(option["start"]), minutes=option["end"] - option["start"])
    for request_id in referred:
        call("refer_request", request_id=request_id)

    return {"booked": sorted([k["id"] for k in kept]), "refused": sorted([r[0] for r in refused]),
            "referred": sorted(referred), "total_minutes": sum(o["end"] - o["start"] for o in plan)}
