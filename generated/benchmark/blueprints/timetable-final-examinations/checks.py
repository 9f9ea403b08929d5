import datetime

# Seats, computers, invigilators.
ROOMS = {"Great Hall": (240, 0, 6), "Sayer Gymnasium": (160, 0, 4), "Linden Theatre": (90, 0, 3),
         "North Laboratory": (48, 48, 2), "Library Annex": (30, 24, 2)}


def _day(text):
    # Counted from a Monday, so that day % 7 is the weekday.
    return (datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])) - datetime.date(2001, 1, 1)).days


def _spot(placement):
    return (_day(placement["date"]), placement["slot"], placement["room"])


def _key(placement):
    return placement["date"] + "/" + placement["slot"]


def _plan(state):
    return {i: _spot(e["placement"]) for i, e in state["exams"].items() if e["placement"]}


def _targets(run):
    brief = run["brief"]
    if brief.get("exam_ids"):
        return sorted(brief["exam_ids"])
    return sorted([i for i, e in run["initial"]["exams"].items()
                   if e["status"] == "unscheduled" and e["school"] == brief.get("school")])


def _effective(request, start, closures):
    lead = [d for d in range(_day(request["filed_date"]) + 1, start + 1) if d % 7 < 5 and d not in closures]
    decisions = sorted(request["coordinator_decisions"], key=lambda d: d["date"])
    return len(lead) >= 10 or (len(decisions) > 0 and decisions[-1]["decision"] == "approved")


def _sitting_ok(ctx, i, spot):
    number = ctx["days"].get(spot[0])
    if number is None or (spot[1] == "evening" and spot[0] % 7 == 4):
        return False
    return number <= 3 or ctx["exams"][i]["registered"] <= 150


def _room_ok(ctx, i, spot, plan):
    if spot[2] not in ROOMS or spot not in ctx["offers"] or (spot[2] == "Sayer Gymnasium" and spot[1] == "evening"):
        return False
    exam = ctx["exams"][i]
    capacity = ROOMS[spot[2]][1 if exam["computer_based"] else 0]
    return exam["registered"] - len(exam["access"]) <= capacity and not [j for j in plan if j != i and plan[j] == spot]


def _students_ok(ctx, i, spot, plan):
    for others, limit in ctx["exams"][i]["loads"]:
        today = 1
        for j in others:
            if j not in plan:
                continue
            gap, slots = plan[j][0] - spot[0], (spot[1], plan[j][1])
            if gap == 0:
                today += 1
                if slots[0] == slots[1] or today > limit:
                    return False
            elif (gap == 1 and slots == ("evening", "morning")) or (gap == -1 and slots == ("morning", "evening")):
                return False
    return True


def _suite_ok(ctx, i, spot, plan):
    exams = ctx["exams"]
    if not exams[i]["access"]:
        return True
    taken = sum([len(exams[j]["access"]) for j, s in plan.items() if j != i and s[0] == spot[0] and s[1] == spot[1]])
    return taken + len(exams[i]["access"]) <= 12


def _context(run):
    state = run["initial"]
    calendar = state["calendar"]
    closures = [_day(d) for d in calendar["closures"]]
    start = _day(calendar["period_start"])
    working = [d for d in range(start, _day(calendar["period_end"]) + 1) if d % 7 < 5 and d not in closures]
    requests = [r for r in state["accommodations"].values() if _effective(r, start, closures)]
    extra_cohorts = [r["cohort_id"] for r in requests]
    exams = {}
    for i, exam in state["exams"].items():
        cohorts = [c for c in state["cohorts"].values() if i in c["exam_ids"]]
        ids = [c["id"] for c in cohorts]
        exams[i] = {
            "registered": sum([c["size"] for c in cohorts]),
            "computer_based": exam["computer_based"],
            "access": sorted([(r["student_id"], min(60, (exam["minutes"] * r["percent"] + 99) // 100))
                              for r in requests if r["cohort_id"] in ids]),
            "loads": [([j for j in c["exam_ids"] if j != i], 1 if c["id"] in extra_cohorts else 2) for c in cohorts],
        }
    offers = sorted(set([(_day(row["date"]), row["slot"], room) for row in state["availability"] for room in row["rooms"]]))
    ctx = {"days": {d: n + 1 for n, d in enumerate(working)}, "exams": exams, "offers": offers, "fixed": _plan(state)}
    fixed, targets, options = ctx["fixed"], _targets(run), {}
    for i in targets:
        options[i] = [s for s in offers if _sitting_ok(ctx, i, s) and _room_ok(ctx, i, s, fixed)
                      and _students_ok(ctx, i, s, fixed) and _suite_ok(ctx, i, s, fixed)]
    ctx["options"] = options
    ctx["placeable"] = [i for i in targets if options[i]]
    ctx["referred"] = [i for i in targets if not options[i]]
    return ctx


def _cost(ctx, i, spot):
    return ctx["exams"][i]["registered"] * ctx["days"][spot[0]]


def _optimum(ctx):
    order = sorted(ctx["placeable"], key=lambda i: (len(ctx["options"][i]), -ctx["exams"][i]["registered"], i))
    cheapest = [_cost(ctx, i, ctx["options"][i][0]) for i in order]
    floor = [sum(cheapest[n:]) for n in range(len(order) + 1)]
    best, stack = None, [(0, 0, ctx["fixed"])]
    while stack:
        depth, cost, plan = stack.pop()
        if best is not None and cost + floor[depth] >= best:
            continue
        if depth == len(order):
            best = cost
            continue
        i = order[depth]
        taken = list(plan.values())
        for spot in reversed(ctx["options"][i]):
            total = cost + _cost(ctx, i, spot)
            if spot in taken or (best is not None and total + floor[depth + 1] >= best):
                continue
            if _students_ok(ctx, i, spot, plan) and _suite_ok(ctx, i, spot, plan):
                extended = dict(plan)
                extended[i] = spot
                stack.append((depth + 1, total, extended))
    return best


def _duties(state):
    """Each person's duties as (date, slot), one for every room served."""
    duties = {person: [] for person in state["invigilators"]}
    for exam in state["exams"].values():
        place = exam["placement"]
        if place:
            for person in place["invigilator_ids"]:
                duties[person] = duties.get(person, []) + [(place["date"], place["slot"])]
    for key, person in state["suite_staff"].items():
        date, slot = key.split("/")
        duties[person] = duties.get(person, []) + [(date, slot)]
    return duties


def _eligible(state, duties, person, place, course):
    if person not in state["invigilators"] or course in state["invigilators"][person]["teaches"]:
        return False
    slots = [d[1] for d in duties[person] if d[0] == place["date"]]
    return len(slots) <= 2 and slots.count(place["slot"]) == 1


def _details(exam):
    return {k: v for k, v in exam.items() if k not in ("status", "placement")}


def placed_or_referred(run):
    ctx, exams, items = _context(run), run["final"]["exams"], {}
    plan = _plan(run["final"])
    for i in ctx["placeable"]:
        placed = i in plan and exams[i]["status"] == "scheduled"
        items[f"{i} is scheduled in a permitted sitting"] = placed and _sitting_ok(ctx, i, plan[i])
        items[f"{i} has an offered, free and suitable main room"] = placed and _room_ok(ctx, i, plan[i], plan)
        items[f"{i} gives no student a clash, too many in a day or an evening followed by a morning"] = placed and _students_ok(ctx, i, plan[i], plan)
    for i in ctx["referred"]:
        items[f"{i} is referred to the Registrar without a place"] = exams[i]["status"] == "referred" and i not in plan
    return items


def extra_time(run):
    ctx, plan, items = _context(run), _plan(run["final"]), {}
    for i in ctx["placeable"]:
        want, place = ctx["exams"][i]["access"], run["final"]["exams"][i]["placement"]
        shown = ", ".join([f"{a[0]} ({a[1]} extra minutes)" for a in want]) or "nobody"
        booked = sorted([(a["student_id"], a["extra_minutes"]) for a in place["access"]]) if place else None
        items[f"{i} books into the Access Suite exactly: {shown}"] = booked == want
        if want:
            items[f"The Access Suite holds at most 12 candidates in the sitting of {i}"] = i in plan and _suite_ok(ctx, i, plan[i], plan)
    return items


def staffing(run):
    ctx, final, items = _context(run), run["final"], {}
    duties = _duties(final)
    for i in ctx["placeable"]:
        place, course = final["exams"][i]["placement"], final["exams"][i]["course"]
        main, suite = False, False
        if place and place["room"] in ROOMS:
            staff = place["invigilator_ids"]
            main = len(staff) == ROOMS[place["room"]][2] and all([_eligible(final, duties, p, place, course) for p in staff])
        if place and _key(place) in final["suite_staff"]:
            suite = _eligible(final, duties, final["suite_staff"][_key(place)], place, course)
        items[f"{i} has exactly its room's number of invigilators, all eligible"] = main
        if ctx["exams"][i]["access"]:
            items[f"The Access Suite has an eligible invigilator in the sitting of {i}"] = suite
    return items


def minimum_candidate_days(run):
    ctx, plan = _context(run), _plan(run["final"])
    best = _optimum(ctx)
    costs = [_cost(ctx, i, plan[i]) for i in ctx["placeable"] if i in plan and plan[i][0] in ctx["days"]]
    complete = len(costs) == len(ctx["placeable"])
    return {f"The plan places every placeable examination in {best} candidate-days": complete and sum(costs) == best}


def answer_correct(run):
    ctx, items = _context(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    numbers = {"candidate_days": _optimum(ctx),
               "access_suite_places": sum([len(ctx["exams"][i]["access"]) for i in ctx["placeable"]])}
    for field, want in numbers.items():
        given = answer.get(field)
        items[f"{field} is {want}"] = given is not None and not isinstance(given, bool) and given == want
    given = answer.get("referred_exam_ids")
    shown = ", ".join(ctx["referred"]) or "no examination"
    items[f"referred_exam_ids lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ctx["referred"]
    return items


def nothing_else_changed(run):
    initial, final, targets = run["initial"], run["final"], _targets(run)
    before, after = initial["exams"], final["exams"]
    used = [_key(e["placement"]) for e in after.values() if e["placement"] and e["placement"]["access"]]
    fixed = ["now", "calendar", "availability", "cohorts", "accommodations", "invigilators"]
    return {
        "Every examination outside the assignment is unchanged": all([after.get(i) == before.get(i) for i in list(before) + list(after) if i not in targets]),
        "Assigned examinations change only in status and placement": all([_details(after.get(i, {})) == _details(before[i]) for i in targets]),
        "Existing Access Suite invigilators are kept": all([final["suite_staff"].get(k) == p for k, p in initial["suite_staff"].items()]),
        "No invigilator is assigned to an unused Access Suite": all([k in used or k in initial["suite_staff"] for k in final["suite_staff"]]),
        "The calendar, room offers, cohorts, requests and roster are unchanged": all([final.get(k) == initial[k] for k in fixed]),
    }
