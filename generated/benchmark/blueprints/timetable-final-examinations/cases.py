from datetime import date, timedelta

# Cases are built from roles, so the guarantees hold without a search.
#   big, large: need a hall, and compete for the few hall offers.
#   hub, left, right: fit Linden Theatre, which is offered twice on day 1. The hub shares an
#     extra-time student with each of the others, so it cannot share their day. Greedy gives day 1
#     to the hub; every optimum gives it to left and right (together larger), in either order.
#     These three always need three new suite invigilators.
#   lab, small_lab: computer-based, and fit only North Laboratory.
#   refer: fits no room offered on a permitted sitting.
#   annex, evening, booked: already published.
# The product of the option counts is at most 2 * 3 * 6**3 * 9 = 11,664.

HALL, GYM, LINDEN, LAB, ANNEX = "Great Hall", "Sayer Gymnasium", "Linden Theatre", "North Laboratory", "Library Annex"
ROOMS = [HALL, GYM, LINDEN, LAB, ANNEX]
STAFF = {HALL: 6, GYM: 4, LINDEN: 3, LAB: 2, ANNEX: 2}
SLOTS = ["morning", "afternoon", "evening"]
SCHOOLS = {"Humanities": ["HIS", "PHI", "LIT"], "Social Sciences": ["PSY", "SOC", "POL"],
           "Education": ["EDU", "CUR", "LRN"], "Business": ["ACC", "FIN", "MKT"],
           "Natural Sciences": ["BIO", "CHM", "PHY"], "Engineering": ["MEC", "CIV", "ELE"],
           "Fine Arts": ["ART", "MUS", "DES"]}
FIRST = ["Alice", "Bruno", "Chloe", "Daniel", "Esther", "Femi", "Greta", "Hassan", "Imogen", "Jun"]
LAST = ["Ashby", "Banerjee", "Costa", "Dunne", "Eriksen", "Farrow", "Gill", "Hoang", "Irwin", "Jansen"]
DECISIONS = {"timely": [], "edge": [], "approved": ["approved"], "reinstated": ["refused", "approved"],
             "late": [], "refused": ["refused"], "revoked": ["approved", "refused"]}
EFFECTIVE = ["timely", "edge", "approved", "reinstated"]


def shift(day, n):
    return day + timedelta(days=n)


def make_calendar(rng):
    """Returns the period's working days, the working days counted back from its start, and the closures."""
    start = shift(rng.choice([date(2026, 12, 7), date(2027, 5, 3)]), rng.choice([0, 1, 2, 3, 3, 4, 4]))
    closures = [rng.choice([shift(start, -n) for n in range(5, 12) if shift(start, -n).weekday() < 5])]
    if rng.random() < 0.4:
        closures.append(rng.choice([shift(start, n) for n in range(1, 4) if shift(start, n).weekday() < 5]))
    days = [d for d in [shift(start, n) for n in range(14)] if d.weekday() < 5 and d not in closures]
    back = [d for d in [shift(start, -n) for n in range(50)] if d.weekday() < 5 and d not in closures]
    return days[:rng.randint(4, 5)], back, closures


def make_offers(rng, level, days, twist, referral):
    """Returns the availability rows, and each published role's (working day index, slot index, room)."""
    eve = 1 if days[0].weekday() == 4 else 0
    first = 1 if level == 1 else rng.randint(0, 1)
    slot, linden_slot = rng.randint(0, 1), rng.randint(0, 1)
    offers = [(first, rng.randint(0, 1) if first else 0, GYM if referral == "late" else HALL),
              (rng.randint(first + 1, 2), slot, GYM), (3 if referral == "late" else 2, 1 - slot, HALL),
              (0, 0, LINDEN), (0, 1, LINDEN), (rng.randint(1, 2), linden_slot, LINDEN), (eve, 2, GYM)]
    if twist == "clash":
        labs = [(0, 0), (0, 1), (rng.randint(1, 3), rng.randint(0, 1))]
    elif twist == "suite":
        labs = [(eve, 2), (eve + 1, rng.randint(0, 1)), (eve + 2, rng.randint(0, 1))]
    else:
        labs = [(eve + 1, 0), (eve + 2, 0), (eve + 2, 1)]
    published = {"annex": (0, 1, ANNEX), "evening": (eve, 2, LINDEN), "booked": (1, 1 - linden_slot, LINDEN)}
    offers += [(d, s, LAB) for d, s in labs] + list(published.values())
    table = {}
    for d, s, room in offers:
        table.setdefault((days[d].isoformat(), s), []).append(room)

    # No target fits the Annex, so these offers add no options.
    for d in range(len(days)):
        for s in (0, 1):
            key = (days[d].isoformat(), s)
            rooms = table.get(key, [])
            if len(rooms) < 3 and ANNEX not in rooms and (d == 0 or rng.random() < 0.4):
                table[key] = rooms + [ANNEX]
    # Offers that the handbook forbids: Friday evenings, Saturdays and closures.
    for n in range((days[-1] - days[0]).days + 1):
        day = shift(days[0], n)
        if day in days:
            if day.weekday() == 4:
                table[(day.isoformat(), 2)] = [HALL] + rng.sample([LINDEN, LAB], rng.randint(1, 2))
        elif day.weekday() < 6:
            table[(day.isoformat(), rng.randint(0, 1))] = [HALL, rng.choice([LINDEN, LAB])]
    rows = [{"date": k[0], "slot": SLOTS[k[1]], "rooms": [r for r in ROOMS if r in table[k]]} for k in sorted(table)]
    return rows, published


def main_counts(rng, referral):
    """Candidates in the main room, by role. Suite students come on top."""
    late = referral == "late"
    return {"big": rng.choice([151, 155, 160, 160] if late else [240, rng.randint(165, 235), rng.randint(165, 200)]),
            "large": rng.randint(100, 148) if late else rng.choice([149, 150, 151, 160, 160]),
            "hub": rng.choice([90, 90, rng.randint(84, 89)]),
            "left": rng.randint(52, 75), "right": rng.randint(52, 75),
            "lab": rng.choice([48, 48, rng.randint(36, 47)]), "small_lab": rng.choice([25, 25, 26, 28, 30]),
            "refer": {"late": 161, "seats": 241, "computers": 49}[referral] + rng.choice([0, 0, 0, 1, 3]),
            "annex": rng.randint(20, 30), "evening": rng.randint(50, 85), "booked": rng.randint(50, 88)}


def make_groups(rng, level, roles, counts, twist):
    """Returns cohorts as (roles, size, kinds of request)."""
    link = "reinstated" if level == 3 else rng.choice(["edge", "approved"])
    shared = [(["hub", "left"], [link]), (["hub", "right"], [rng.choice(["edge", "timely"])]),
              (["big", "large"], rng.choice([[], ["refused"]]))]
    if twist == "clash":
        shared.append((["small_lab", "annex"], []))
    if twist == "overnight":
        shared.append((["lab", "evening"], []))
    own = {"big": rng.choice([[], ["timely"]]), "large": rng.choice([["edge"], ["timely", "approved"], ["late"]]),
           "hub": ["late"] + rng.choice([[], ["timely"]]), "left": rng.choice([[], ["timely"], ["refused"]]),
           "right": rng.choice([[], ["approved"], ["revoked"]]), "lab": ["timely", rng.choice(["edge", "approved"])],
           "small_lab": [rng.choice(["edge", "timely"]), rng.choice(["late", "refused"])],
           "refer": ["timely", rng.choice(["revoked", "late"])],
           "evening": ["timely"] * (11 if twist == "suite" else rng.randint(1, 3))}
    groups, left = [], dict(counts)
    for members, kinds in shared:
        members = [r for r in members if r in roles]
        if members:
            size = rng.randint(8, 14)
            groups.append((members, size, kinds))
            for role in members:
                left[role] -= size
    groups += [([r], left[r], own.get(r, [])) for r in roles]
    if level == 1:
        return [(g[0], g[1], []) for g in groups]
    return [(g[0], g[1] + len([k for k in g[2] if k in EFFECTIVE]), g[2]) for g in groups]


def target_roles(rng, level):
    if level == 1:
        first = rng.choice(["big", "large"])
        return [first, rng.choice([r for r in ["big", "large", "hub", "lab", "small_lab"] if r != first])]
    if level == 2:
        return ["hub", "left"] + rng.choice([["big", "large"], ["lab", "small_lab"], ["big", "small_lab"],
                                             ["large", "lab"], ["large", "small_lab"], ["big", "lab"]])
    return ["big", "large", "hub", "left", "right", "lab", "small_lab", "refer"]


def make_case(rng, level):
    days, back, closures = make_calendar(rng)
    twist = rng.choice(["clash", "overnight"] if level == 1 else ["clash", "overnight", "suite"])
    referral = rng.choice(["late", "late", "seats", "computers"])
    availability, published = make_offers(rng, level, days, twist, referral)
    targets = target_roles(rng, level)
    others = [f"other{i}" for i in range(rng.randint(1, 2) if level == 1 else rng.randint(2, 5))]
    roles = targets + list(published) + others
    counts = main_counts(rng, referral)
    for role in others:
        counts[role] = rng.randint(18, 140)

    schools = rng.sample(sorted(SCHOOLS), 4)
    exam_numbers = rng.sample(range(101, 400), len(roles))
    course_numbers = rng.sample(range(101, 400), len(roles))
    exams = {}
    for i, role in enumerate(roles):
        school = schools[0] if role in targets or role == "annex" else rng.choice(schools if role in published else schools[1:])
        exams[role] = {
            "id": f"EX-{exam_numbers[i]}", "course": f"{rng.choice(SCHOOLS[school])}-{course_numbers[i]}",
            "school": school, "minutes": rng.choice([75, 90, 110, 120, 135, 150, 180]),
            "computer_based": role in ("lab", "small_lab") or (role == "refer" and referral == "computers"),
            "preferred_date": rng.choice(days).isoformat() if rng.random() < 0.6 else None,
            "status": "unscheduled", "placement": None}

    groups = make_groups(rng, level, roles, counts, twist)
    rng.shuffle(groups)
    request_numbers = rng.sample(range(201, 400), 50)
    student_numbers = rng.sample(range(3001, 4000), 50)
    cohorts, requests, suite = {}, {}, {r: [] for r in roles}
    for i, (members, size, kinds) in enumerate(groups):
        cid = f"CO-{i + 1:02d}"
        cohorts[cid] = {"id": cid, "size": size, "exam_ids": sorted(exams[r]["id"] for r in members)}
        for kind in kinds:
            notice = rng.randint(11, 24) if kind == "timely" else (10 if kind == "edge" else rng.choice([9, 9, 8]))
            rid = f"AR-{request_numbers.pop()}"
            requests[rid] = {
                "id": rid, "student_id": f"S-{student_numbers.pop()}", "cohort_id": cid,
                "filed_date": back[notice].isoformat(), "percent": rng.choice([10, 15, 25, 25, 33, 50]),
                "coordinator_decisions": [{"date": back[7 - n].isoformat(), "decision": d}
                                          for n, d in enumerate(DECISIONS[kind])]}
            if kind in EFFECTIVE:
                for role in members:
                    suite[role].append(requests[rid])

    ids = [f"IV-{n:02d}" for n in range(1, 31)]
    names = rng.sample([f"{a} {b}" for a in FIRST for b in LAST], 30)
    invigilators = {v: {"id": v, "name": name, "teaches": []} for v, name in zip(ids, names)}
    # Low ids teach the targets, so taking the first names on the roster tends to break the rule.
    for role in targets:
        invigilators[rng.choice(ids[:6])]["teaches"].append(exams[role]["course"])
    free = rng.sample(ids[6:], 24)
    for role in list(published) + others:
        invigilators[free.pop()]["teaches"].append(exams[role]["course"])

    suite_staff = {}
    for role in published:
        d, s, room = published[role]
        exam = exams[role]
        access = [{"student_id": r["student_id"], "extra_minutes": min(60, (exam["minutes"] * r["percent"] + 99) // 100)}
                  for r in sorted(suite[role], key=lambda r: r["student_id"])]
        exam["status"] = "published"
        exam["placement"] = {"date": days[d].isoformat(), "slot": SLOTS[s], "room": room,
                             "invigilator_ids": sorted([free.pop() for _ in range(STAFF[room])]), "access": access}
        if access:
            suite_staff[f"{days[d].isoformat()}/{SLOTS[s]}"] = free.pop()

    today = back[rng.randint(22, 26) if level == 1 else rng.randint(3, 5)]
    state = {"now": today.isoformat() + rng.choice(["T09:00", "T10:30", "T14:15"]),
             "calendar": {"period_start": days[0].isoformat(), "period_end": days[-1].isoformat(),
                          "closures": [c.isoformat() for c in closures]},
             "availability": availability,
             "exams": {e["id"]: e for e in sorted(exams.values(), key=lambda e: e["id"])},
             "cohorts": cohorts, "accommodations": {k: requests[k] for k in sorted(requests)},
             "invigilators": invigilators, "suite_staff": suite_staff}
    if level == 1:
        named = sorted(exams[r]["id"] for r in targets)
        brief = {"scope": f"examinations {named[0]} and {named[1]}", "school": None, "exam_ids": named}
    else:
        brief = {"scope": f"all unscheduled examinations of the School of {schools[0]}",
                 "school": schools[0], "exam_ids": []}
    return {"state": state, "brief": brief}
