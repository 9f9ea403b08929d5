import datetime

SLOTS = ["morning", "afternoon", "evening"]
ROOM_ORDER = ["Great Hall", "Sayer Gymnasium", "Linden Theatre", "North Laboratory", "Library Annex"]
# Seats, computers, invigilators
ROOMS = {"Great Hall": [240, 0, 6], "Sayer Gymnasium": [160, 0, 4], "Linden Theatre": [90, 0, 3],
         "North Laboratory": [48, 48, 2], "Library Annex": [30, 24, 2]}
SUITE = "Access Suite"
MAX_STEPS = 200000


def parse(date):
    return datetime.date.fromisoformat(date)


def working_days(first, last, closures):
    days = [parse(first) + datetime.timedelta(days=n) for n in range((parse(last) - parse(first)).days + 1)]
    return [d.isoformat() for d in days if d.weekday() < 5 and d.isoformat() not in closures]


def sitting_number(date, slot):
    # Three to a calendar day, so an evening and the next morning are consecutive.
    return 3 * (parse(date) - parse("2000-01-01")).days + SLOTS.index(slot)


def effective(request, calendar, ignore):
    filed = request["filed_date"]
    notice = [d for d in working_days(filed, calendar["period_start"], calendar["closures"]) if d > filed]
    if len(notice) >= 10 or "late-accommodation" in ignore:
        return True
    decisions = request["coordinator_decisions"]
    return len(decisions) > 0 and decisions[-1]["decision"] == "approved"


def usable_offers(availability, calendar, ignore):
    days = working_days(calendar["period_start"], calendar["period_end"], calendar["closures"])
    offers = {}
    for row in availability:
        date, slot = row["date"], row["slot"]
        evening = slot == "evening"
        if date not in days or (evening and parse(date).weekday() == 4 and "valid-sittings" not in ignore):
            continue
        n = sitting_number(date, slot)
        for room in row["rooms"]:
            if room not in ROOMS or (evening and room == "Sayer Gymnasium" and "room-capacity" not in ignore):
                continue
            offer = {"date": date, "slot": slot, "room": room, "n": n, "day": days.index(date) + 1}
            offers[n * 10 + ROOM_ORDER.index(room)] = offer
    return [offers[key] for key in sorted(offers)]


def read_exam(call, exam_id, calendar, offers, ignore):
    record = call("get_exam", exam_id=exam_id)
    cohorts = call("list_cohorts", exam_id=exam_id)["cohorts"]
    requests = call("list_accommodations", exam_id=exam_id)["accommodations"]
    requests = [r for r in requests if effective(r, calendar, ignore)]
    access = [{"student_id": r["student_id"], "extra_minutes": min(60, (record["minutes"] * r["percent"] + 99) // 100)}
              for r in requests]
    extra_time_cohorts = [r["cohort_id"] for r in requests]
    registered = sum([c["size"] for c in cohorts])
    main = registered - len(access)
    computers = main if record["computer_based"] and "computer-examinations" not in ignore else 0
    early = registered > 150 and "large-examinations-early" not in ignore

    options = []
    for offer in offers:
        room = ROOMS[offer["room"]]
        if main <= room[0] and computers <= room[1] and not (early and offer["day"] > 3):
            option = dict(offer)
            option.update({"suite": len(access), "cost": registered * offer["day"]})
            options.append(option)
    loads = [{"others": [e for e in c["exam_ids"] if e != exam_id], "daily": 1 if c["id"] in extra_time_cohorts else 2}
             for c in cohorts]
    return {"id": exam_id, "registered": registered, "access": access, "loads": loads, "options": options}


def fits(exam, option, booked, ignore):
    n = option["n"]
    suite = option["suite"]
    for other in booked.values():
        if other["n"] == n:
            if other["room"] == option["room"]:
                return False
            suite += other["suite"]
    if suite > 12 and "extra-time-placement" not in ignore:
        return False
    for load in exam["loads"]:
        times = [booked[e]["n"] for e in load["others"] if e in booked]
        if n in times or len([t for t in times if t // 3 == n // 3]) >= load["daily"]:
            return False
        overnight = (n % 3 == 2 and n + 1 in times) or (n % 3 == 0 and n - 1 in times)
        if overnight and "student-load" not in ignore:
            return False
    return True


def greedy(exams, fixed, ignore):
    booked, plan = dict(fixed), {}
    for exam in sorted(exams, key=lambda e: (-e["registered"], e["id"])):
        free = [o for o in exam["options"] if fits(exam, o, booked, ignore)]
        if free:
            booked[exam["id"]] = free[0]
            plan[exam["id"]] = free[0]
    return plan


def search(exams, i, cost, booked, best, ignore):
    if i == len(exams):
        best["plan"] = {e["id"]: booked[e["id"]] for e in exams}
        # Letting ties through leaves the last optimal plan instead of the first.
        best["limit"] = cost if "other-optimum" in ignore else cost - 1
        return
    exam = exams[i]
    for option in exam["options"]:
        # Options are in date order, so later ones cost at least as much.
        if cost + option["cost"] + best["floor"][i + 1] > best["limit"] or best["steps"] >= MAX_STEPS:
            break
        best["steps"] += 1
        if fits(exam, option, booked, ignore):
            booked[exam["id"]] = option
            search(exams, i + 1, cost + option["cost"], booked, best, ignore)
            booked.pop(exam["id"])


def make_plan(targets, fixed, ignore):
    for exam in targets:
        exam["options"] = [o for o in exam["options"] if fits(exam, o, fixed, ignore)]
    exams = [e for e in targets if e["options"]]
    if "coupled-decisions" in ignore:
        return greedy(exams, fixed, ignore)
    floor = [sum([e["options"][0]["cost"] for e in exams[i:]]) for i in range(len(exams) + 1)]
    best = {"plan": None, "limit": sum([e["options"][-1]["cost"] for e in exams]), "floor": floor, "steps": 0}
    search(exams, 0, 0, dict(fixed), best, ignore)
    return greedy(exams, fixed, ignore) if best["plan"] is None else best["plan"]


def displace(call, targets, fixed, calendar, offers, ignore):
    # The move-or-refer mistake: find a published examination to move out of a target's way.
    for exam_id in sorted(fixed):
        spot = fixed[exam_id]
        rest = {k: fixed[k] for k in fixed if k != exam_id}
        wanted = []
        for target in targets:
            for option in target["options"]:
                if option["n"] == spot["n"] and option["room"] == spot["room"] and fits(target, option, rest, ignore):
                    wanted.append([target["id"], option])
        if wanted:
            rest[wanted[0][0]] = wanted[0][1]
            exam = read_exam(call, exam_id, calendar, offers, ignore)
            free = [o for o in exam["options"] if fits(exam, o, rest, ignore)]
            if free:
                return {"exam": exam, "option": free[0]}
    return None


def take_staff(roster, duties, n, courses, count, ignore):
    ranked = []
    for person in roster:
        today = [t for t in duties[person["id"]] if t // 3 == n // 3]
        teaches = any([course in person["teaches"] for course in courses])
        if n not in today and len(today) < 2 and (not teaches or "invigilator-staffing" in ignore):
            ranked.append((0 if teaches else 1, len(today), person["id"]))
    chosen = [row[2] for row in sorted(ranked)[:count]]
    for person_id in chosen:
        duties[person_id].append(n)
    return chosen


def enter_plan(call, plan, exams, fixed, courses, roster, ignore):
    duties, staffed = {}, []
    for person in roster:
        duties[person["id"]] = [sitting_number(d["date"], d["slot"]) for d in person["duties"]]
        staffed.extend([sitting_number(d["date"], d["slot"]) for d in person["duties"] if d["room"] == SUITE])
    booked = dict(fixed)
    booked.update(plan)
    for n in sorted(set([option["n"] for option in plan.values()])):
        here = [e for e in sorted(plan) if plan[e]["n"] == n]
        date, slot = plan[here[0]]["date"], plan[here[0]]["slot"]
        for exam_id in here:
            room = plan[exam_id]["room"]
            staff = take_staff(roster, duties, n, [courses[exam_id]], ROOMS[room][2], ignore)
            call("place_exam", exam_id=exam_id, date=date, slot=slot, room=room,
                 invigilator_ids=staff, access=exams[exam_id]["access"])
        in_suite = [courses[e] for e in booked if booked[e]["n"] == n and booked[e]["suite"]]
        if in_suite and n not in staffed:
            for person_id in take_staff(roster, duties, n, in_suite, 1, ignore):
                call("staff_access_suite", date=date, slot=slot, invigilator_id=person_id)


def all_exams(call):
    first = call("list_exams", page=1)
    rows = list(first["exams"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_exams", page=page)["exams"])
    return rows


def solve(call, brief, ignore):
    calendar = call("get_calendar")["calendar"]
    offers = usable_offers(call("list_room_availability")["availability"], calendar, ignore)
    rows = all_exams(call)
    roster = call("list_invigilators")["invigilators"]

    fixed = {}
    for row in rows:
        place = row["placement"]
        if place:
            n = sitting_number(place["date"], place["slot"])
            fixed[row["id"]] = {"n": n, "room": place["room"], "suite": len(place["access"])}
    ids = brief["exam_ids"] or [r["id"] for r in rows if r["school"] == brief["school"] and r["status"] == "unscheduled"]
    targets = [read_exam(call, exam_id, calendar, offers, ignore) for exam_id in sorted(ids)]
    exams = {exam["id"]: exam for exam in targets}

    entries = {}
    moved = displace(call, targets, fixed, calendar, offers, ignore) if "move-or-refer" in ignore else None
    if moved:
        moved_id = moved["exam"]["id"]
        exams[moved_id] = moved["exam"]
        fixed[moved_id] = moved["option"]
        entries[moved_id] = moved["option"]

    plan = make_plan(targets, fixed, ignore)
    entries.update(plan)
    enter_plan(call, entries, exams, fixed, {r["id"]: r["course"] for r in rows}, roster, ignore)
    referred = [exam["id"] for exam in targets if exam["id"] not in plan]
    for exam_id in referred:
        call("refer_exam", exam_id=exam_id)
    return {
        "candidate_days": sum([option["cost"] for option in plan.values()]),
        "referred_exam_ids": referred,
        "access_suite_places": sum([option["suite"] for option in plan.values()]),
    }
