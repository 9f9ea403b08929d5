from datetime import datetime, timedelta

# residential minutes, commercial minutes, certification
TYPES = {
    "footing": (30, 60, "Structural"), "rough_electrical": (45, 75, "Electrical"),
    "rough_plumbing": (45, 60, "Plumbing"), "rough_mechanical": (30, 60, "Mechanical"),
    "framing": (60, 90, "Structural"), "insulation": (30, 45, "Structural"),
    "fire": (30, 90, "Fire"), "final_building": (60, 120, "Structural"),
}
ROUGHS = ["rough_electrical", "rough_plumbing", "rough_mechanical"]
TRADES = ["Electrical", "Plumbing", "Mechanical", "Fire"]
SESSIONS = [(480, 720), (780, 990)]
HOLIDAYS = ["2025-05-26", "2025-06-19", "2025-07-04", "2025-09-01", "2025-11-11", "2025-11-27", "2025-12-25",
            "2026-01-01", "2026-01-19", "2026-02-16", "2026-05-25", "2026-06-19", "2026-07-03", "2026-09-07",
            "2026-10-12", "2026-11-11", "2026-11-26", "2026-12-25"]
AREAS = ["Harbourside", "Northgate", "Millbrook"]
STREETS = ["Anchor Street", "Beacon Road", "Chandler Lane", "Dock Avenue", "Ferry Road", "Gull Court",
           "Heron Way", "Kiln Street", "Lantern Row", "Mariner Drive", "Osprey Lane", "Ropewalk Street"]
NAMES = ["Dana Whitcombe", "Luis Arriaga", "Priya Nair", "Tom Okonkwo", "Helen Vasko", "Marcus Bell",
         "Ingrid Solberg", "Yusuf Demir", "Carla Menezes", "Owen Pritchard"]
LONG = 99  # a certification that outlasts every booking period

# Planning uses business days counted from today (0) and minutes from midnight.
# Days 1-5 are closed to booking except in the planned gaps, at most one per inspector and day.


def ymd(day):
    return day.strftime("%Y-%m-%d")


def stamp(day, minutes):
    return (day + timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M")


def is_open(day):
    return day.weekday() < 5 and ymd(day) not in HOLIDAYS


def shift(day, n):
    step = timedelta(days=1 if n > 0 else -1)
    for _ in range(abs(n)):
        day = day + step
        while not is_open(day):
            day = day + step
    return day


def snap(day, direction):
    return day if is_open(day) else shift(day, direction)


def types_for(cert):
    return [t for t in TYPES if TYPES[t][2] == cert]


def travel(a, b):
    return 15 if a == b else 30


def want(rng, today, slot, kind, commercial, d, mode="plain", fails=0, emergency=False):
    """A request whose period runs from day d. Its slot is the receipt's last digit, so receipts differ."""
    minute = 900 if slot == 0 else 10 * rng.randint(49, 89) + slot
    day, cancelled = shift(today, d), None
    if mode == "cancel":
        cancelled = stamp(day, rng.randint(500, 880))
        day = shift(day, -rng.randint(2, 3))
    elif mode == "late":
        eve = day - timedelta(days=1)
        if d <= 0 and not is_open(eve) and rng.random() < 0.5:
            day = eve
        else:
            day, minute = shift(day, -1), 901 if slot == 1 else 10 * rng.randint(91, 99) + slot
    return {"type": kind, "commercial": commercial, "minutes": TYPES[kind][1 if commercial else 0],
            "cert": TYPES[kind][2], "d": d, "received": stamp(day, minute), "cancelled": cancelled,
            "fails": fails, "emergency": emergency, "area": rng.choice(AREAS), "flags": []}


def any_want(rng, today, slot, kind, modes):
    mode = rng.choice(modes)
    d = rng.choice({"plain": [-3, -2, -1, -1, 0, 0], "late": [-2, -1, 0, 1, 1], "cancel": [-2, -1, 0]}[mode])
    return want(rng, today, slot, kind, rng.random() < 0.5, d, mode, rng.choice([0, 0, 0, 1, 1, 2]), rng.random() < 0.15)


def allowed(w):
    return list(range(max(1, w["d"] + 1), w["d"] + 5))


def make_crew(rng, size, trades, extras):
    numbers, crew = rng.sample(range(1, 10), size), []
    for i, main in enumerate(["Structural", trades[0], "Structural", trades[1]][:size]):
        certs = {main: LONG}
        if extras and rng.random() < 0.65:
            certs[rng.choice([c for c in TRADES + ["Structural"] if c != main])] = rng.choice([LONG, LONG, 0, 1, 2])
        crew.append({"id": "IN-" + str(numbers[i]), "main": main, "certs": certs,
                     "senior": i == 0 or (i != 2 and rng.random() < 0.4)})
    return crew


def add_gap(rng, gaps, crew, who, day, length, area=None):
    """Leave `length` usable minutes; given an area, the gap may adjoin an existing appointment."""
    if (who, day) in gaps:
        return
    side = rng.choice([None, "before", "after"]) if area else None
    near, kind = rng.choice(AREAS), rng.choice(types_for(crew[who]["main"]))
    visit = TYPES[kind][0] if side else 0
    total = length + visit + (travel(area, near) if side else 0)
    session = rng.choice([s for s in SESSIONS if s[1] - s[0] >= total])
    start = session[0] + 15 * rng.randint(0, (session[1] - session[0] - total) // 15)
    gaps[(who, day)] = {"session": session, "start": start, "end": start + total,
                        "side": side, "area": near, "type": kind, "visit": visit}


def placements(w, crew, gaps):
    out = []
    for key, g in gaps.items():
        person, day = crew[key[0]], key[1]
        if day not in allowed(w) or person["certs"].get(w["cert"], -1) < day or (w["fails"] >= 3 and not person["senior"]):
            continue
        taken = g["visit"] + travel(w["area"], g["area"])
        low = g["start"] + (taken if g["side"] == "before" else 0)
        high = g["end"] - (taken if g["side"] == "after" else 0)
        out += [(day, s, person["id"], s + w["minutes"], w["area"]) for s in range(low, high - w["minutes"] + 1, 15)]
    return sorted(out)


def fits(p, chosen):
    for q in chosen:
        if p[0] == q[0] and p[2] == q[2] and max(p[1] - q[3], q[1] - p[3]) < travel(p[4], q[4]):
            return False
    return True


def acceptable(level, wants, crew, gaps):
    ranked = sorted(wants, key=lambda w: (0 if w["emergency"] else 1 if w["type"] == "footing" else 2, w["received"]))
    options = [placements(w, crew, gaps) for w in ranked]
    if max([len(o) for o in options]) > (5 if level == 3 else 12):
        return False
    plans, best, greedy, greedy_set = [[]], [], [], []
    for i, choices in enumerate(options):
        grown = [plan + [p] for plan in plans for p in choices if fits(p, plan)]
        if len(grown) > 400:
            return False
        if grown:
            plans = grown
            best.append(i)
        free = [p for p in choices if fits(p, greedy)]
        if free:
            greedy.append(free[0])
            greedy_set.append(i)
    if level < 3:
        return len(best) >= 1 and greedy_set == best
    return greedy_set != best and 3 <= len(best) <= 5 and len(plans) >= 2


def attempt(rng, level, today, slots, count):
    crew = make_crew(rng, level + 1, rng.sample(TRADES, 2), True)
    wants, gaps = [], {}
    if level == 3:
        # The higher request's earliest place is the only one that suits the lower request.
        commercial, kind = rng.random() < 0.5, rng.choice(["footing", "footing", "insulation", "framing"])
        high = want(rng, today, slots[0], kind, commercial, rng.randint(-1, 0),
                    rng.choice(["plain", "late", "cancel"]), rng.choice([0, 0, 1]), kind != "footing")
        why = rng.choice(["deadline", "senior", "senior", "length"])
        kind = rng.choice(["framing", "final_building"] + ([] if why == "length" else ["insulation"]))
        low = want(rng, today, slots[1], kind, commercial, -3 if why == "deadline" else rng.randint(-2, 0),
                   "plain", 3 if why == "senior" else rng.choice([0, 1, 2]))
        first = 1 if why == "deadline" else rng.randint(1, 2)
        add_gap(rng, gaps, crew, 0, first, max(high["minutes"], low["minutes"]), low["area"])
        add_gap(rng, gaps, crew, 2, rng.randint(first + 1, high["d"] + 4), high["minutes"], high["area"])
        wants = [high, low]
    held = [c for p in crew for c in p["certs"] if p["certs"][c] == LONG]
    if level == 3:
        held = [c for c in held if c != "Structural"] * 2 + ["Structural"]
    for i in range(len(wants), count):
        modes = ["late", "cancel"] if level == 2 and i == 0 else ["plain", "plain", "plain", "late"]
        w = any_want(rng, today, slots[i], rng.choice(types_for(rng.choice(held))), modes + (["cancel"] if level > 1 else []))
        hosts = [j for j, p in enumerate(crew) if p["certs"].get(w["cert"]) == LONG]
        seniors = [j for j in hosts if crew[j]["senior"]]
        if level > 1 and seniors and rng.random() < 0.15:
            w["fails"], hosts = 3, seniors
        if rng.random() < 0.78:
            day = rng.choice(allowed(w) + [w["d"] + 4] * 2)
            add_gap(rng, gaps, crew, rng.choice(hosts), day, w["minutes"] + rng.choice([0, 0, 15]), w["area"])
        # Near misses: outside the period, too short, or with an inspector who may not qualify.
        if w["d"] == 1 or rng.random() < 0.5:
            who = rng.choice([j for j, p in enumerate(crew) if w["cert"] in p["certs"]])
            day = 1 if w["d"] == 1 else rng.choice([w["d"] + 5, rng.randint(1, 5)])
            short = 15 if day in allowed(w) and rng.random() < 0.6 else 0
            add_gap(rng, gaps, crew, who, day, w["minutes"] - short, w["area"])
        wants.append(w)
    return wants, crew, gaps


def fallback(rng, level, today, slots):
    crew, gaps = make_crew(rng, level + 1, ["Electrical", "Plumbing"], False), {}
    wants = [want(rng, today, slots[0], "footing", False, 0, "late"),
             want(rng, today, slots[1], "rough_electrical", False, -1)]
    add_gap(rng, gaps, crew, 0, 1, 60)
    add_gap(rng, gaps, crew, 1, 2, 60)
    if level > 1:
        wants.append(want(rng, today, slots[2], "final_building", True, -1))
    if level == 3:
        wants += [want(rng, today, slots[3], "framing", False, -1, "plain", 3),
                  want(rng, today, slots[4], "rough_plumbing", False, 0),
                  want(rng, today, slots[5], "rough_plumbing", False, -1)]
        add_gap(rng, gaps, crew, 2, 3, 30)
        add_gap(rng, gaps, crew, 3, 2, 45)
    return wants, crew, gaps


def draw_layout(rng, level, today, slots):
    count = {1: rng.choice([1, 2, 2]), 2: rng.choice([3, 4]), 3: 6}[level]
    for _ in range(80):
        wants, crew, gaps = attempt(rng, level, today, slots, count)
        if acceptable(level, wants, crew, gaps):
            return wants, crew, gaps
    return fallback(rng, level, today, slots)


def refusal(rng, today, slot, ground):
    kinds = [t for t in TYPES if t != "footing" or ground not in ("stage", "corrected")]
    w = any_want(rng, today, slot, rng.choice(kinds), ["plain", "plain", "late"])
    w["flags"] = [ground]
    if ground in ("stop", "expired") and rng.random() < 0.3:
        w["flags"].append(rng.choice(["fee", "expired"]) if ground == "stop" else "fee")
    if ground in ("stage", "corrected"):
        w["fails"] = 0
    if "expired" in w["flags"]:
        w["fails"], w["emergency"] = 1, False
    if "fee" in w["flags"]:
        w["fails"] = rng.choice([2, 2, 3])
    return w


def new_id(pools, prefix):
    return prefix + "-" + str(pools[prefix].pop())


def add_parcel(rng, state, pools, area):
    parcel_id = new_id(pools, "PC")
    state["parcels"][parcel_id] = {"address": str(pools["house"].pop()) + " " + rng.choice(STREETS),
                                   "area": area, "stop_work_orders": []}
    return parcel_id


def event(rng, kind, what, day):
    start, notice = rng.choice([480, 510, 540, 600, 780, 810, 870]), 0
    if what in ("late", "timely"):
        start = rng.choice([600, 780, 810, 840, 870])
        notice = rng.choice([119, rng.randint(20, 115)] if what == "late" else [120, rng.randint(121, 200)])
        what = "applicant_cancelled"
    return {"type": kind, "event": what, "appointment_at": stamp(day, start), "at": stamp(day, start - notice), "was": None}


def payment(kind, day, status):
    return {"type": kind, "on": ymd(day), "amount_cents": 9500, "status": status}


def make_permit(rng, today, w, parcel_id, pools):
    kind, flags = w["type"], w["flags"]
    picked = rng.sample(ROUGHS, rng.randint(1, 3)) + [kind]
    roughs = [t for t in ROUGHS if t in picked]
    fire = ["fire"] if w["commercial"] or kind == "fire" else []
    required = ["footing"] + roughs + ["framing", "insulation"] + fire + ["final_building"]
    before = required[:required.index(kind)]
    if kind in ROUGHS:
        before = ["footing"]
    elif kind == "fire":
        before = ["footing"] + roughs + ["framing"]
    elif kind == "framing":
        before = ["footing"] + rng.sample(roughs, len(roughs))
    elif kind == "final_building" and fire:
        before = before[:-2] + ["fire", "insulation"]

    # The history is built backwards, from before the earliest possible receipt.
    events, payments, day = [], [], shift(today, -7)
    own = [rng.choice(["fail", "fail", "access_denied", "late"]) for _ in range(w["fails"])]
    if w["fails"] >= 2:
        own[0], own[1] = rng.choice(["access_denied", "late"]), "fail"
    if w["fails"] in (1, 2) and rng.random() < 0.5:
        own.append("timely")
    rng.shuffle(own)
    left = w["fails"]
    for what in own:
        events.append(event(rng, kind, what, day))
        if what != "timely":
            status = rng.choice(["pending", "returned", None]) if "fee" in flags and left == w["fails"] else "paid"
            if left >= 2 and status:
                payments.append(payment(kind, shift(day, 1), status))
            left -= 1
        day = shift(day, -rng.randint(3, 4))
    if "stage" in flags or "corrected" in flags:
        missing = before.pop()
        if "corrected" in flags or rng.random() < 0.6:
            events.append(event(rng, missing, "fail", day))
            events[-1]["was"] = "pass" if "corrected" in flags else None
            day = shift(day, -3)

    age = "normal" if w["emergency"] or flags else rng.choice(["normal", "normal", "normal", "edge", "extended"])
    extension = None
    if "expired" in flags:
        day = snap(today - timedelta(days=rng.randint(181, 184)), -1)
    elif age == "edge":
        day = snap(shift(today, w["d"] + 4) - timedelta(days=180), 1)
    elif age == "extended":
        day = snap(today - timedelta(days=rng.randint(185, 235)), -1)
        extension = ymd(snap(day + timedelta(days=rng.randint(160, 178)), -1))
    else:
        day = shift(day, -rng.randint(0, 4 if w["emergency"] else 25))
    for i, earlier in enumerate(before[::-1]):
        events.append(event(rng, earlier, "pass", day))
        if i == 0 and "cleared" in flags:
            events[-1]["was"] = "fail"
        else:
            for n in range(rng.choice([0, 0, 0, 0, 0, 1, 2]), 0, -1):
                day = shift(day, -3)
                events.append(event(rng, earlier, "fail", day))
                if n == 2:
                    payments.append(payment(earlier, shift(day, 1), "paid"))
        day = shift(day, -rng.randint(3, 8))
    if before and not w["emergency"]:
        day = snap(day - timedelta(days=rng.choice([rng.randint(0, 25), rng.randint(90, 140)])), -1)
    if w["cancelled"]:
        events.insert(0, {"type": kind, "event": "office_cancelled", "at": w["cancelled"], "was": None,
                          "appointment_at": stamp(shift(today, w["d"] + 1), rng.choice([480, 540, 780, 840]))})

    history, number = [], pools["EV"].pop()
    for e in events[::-1]:
        corrects = None
        for what in ([e["was"]] if e["was"] else []) + [e["event"]]:
            number += 1
            history.append({"id": "EV-" + str(number), "type": e["type"], "event": what,
                            "appointment_at": e["appointment_at"], "at": e["at"], "corrects": corrects})
            corrects = history[-1]["id"]
    if w["commercial"]:
        use, units = rng.choice([("apartment", rng.randint(3, 24)), ("dwelling", 3), ("dwelling_garage", rng.randint(3, 4)),
                                 ("office", 0), ("retail", 0), ("warehouse", 0)])
    else:
        use, units = rng.choice(["dwelling", "dwelling", "dwelling_garage"]), rng.randint(1, 2)
    return {"parcel_id": parcel_id, "use": use, "units": units, "emergency_repair": w["emergency"],
            "issued_on": ymd(day), "extension_granted_on": extension, "required_inspections": required,
            "history": history, "payments": payments[::-1]}


def add_request(rng, state, pools, today, w, status, parcel_id=None):
    parcel_id = parcel_id or add_parcel(rng, state, pools, w["area"])
    orders = state["parcels"][parcel_id]["stop_work_orders"]
    if "stop" in w["flags"]:
        orders.append({"issued_on": ymd(shift(today, -rng.randint(3, 6))), "lifted_on": None, "appealed": rng.random() < 0.6})
    elif not w["cancelled"] and rng.random() < 0.25:
        orders.append({"issued_on": ymd(shift(today, -6)), "lifted_on": ymd(shift(today, -rng.randint(1, 4))),
                       "appealed": rng.random() < 0.4})
    permit_id, request_id = new_id(pools, "BP"), new_id(pools, "RQ")
    state["permits"][permit_id] = make_permit(rng, today, w, parcel_id, pools)
    state["requests"][request_id] = {"permit_id": permit_id, "type": w["type"], "received_at": w["received"],
                                     "office_cancelled_at": w["cancelled"], "status": status,
                                     "reason": "stop_work" if status == "refused" else None}
    return request_id


def fill_day(rng, person, gap, full):
    """One working day: visits as (start, type, area) and office blocks as (start, end)."""
    if full:  # seven short visits, then free time that cannot be used
        area = rng.choice(AREAS)
        return ([(s, rng.choice(["footing", "insulation"]), area) for s in (480, 525, 570, 615, 660, 780, 825)],
                [(690, 720)])
    visits, blocks = [], []
    for session in SESSIONS:
        if gap and gap["session"] == session:
            blocks += [(session[0], gap["start"]), (gap["end"], session[1])]
            if gap["side"]:
                visits.append((gap["start"] if gap["side"] == "before" else gap["end"] - gap["visit"], gap["type"], gap["area"]))
            continue
        at, last = session[0], None
        for _ in range(rng.choice([0, 1, 1, 2])):
            kind, area = rng.choice(types_for(person["main"])), rng.choice(AREAS)
            at += travel(last, area) if last else 0
            visits.append((at, kind, area))
            at, last = at + TYPES[kind][0], area
        blocks.append((at, session[1]))
    return visits, [b for b in blocks if b[1] > b[0]]


def add_calendars(rng, state, pools, today, crew, gaps):
    names, existing = rng.sample(NAMES, len(crew)), []
    for who, person in enumerate(crew):
        leave, blocks = [], []
        closed = [k for k in range(1, 6) if (who, k) not in gaps]
        away = rng.sample(closed, min(len(closed), rng.randint(0, 2)))
        working = [k for k in closed if k not in away]
        full = rng.choice(working) if working and person["main"] == "Structural" and rng.random() < 0.5 else None
        for k in range(1, 6):
            day = shift(today, k)
            if k in away:
                leave.append(ymd(day))
                continue
            visits, duties = fill_day(rng, person, gaps.get((who, k)), k == full)
            blocks += [{"start": stamp(day, b[0]), "minutes": b[1] - b[0]} for b in duties]
            for start, kind, area in visits:
                appointment = {"request_id": None, "inspector_id": person["id"], "start": stamp(day, start),
                               "parcel_id": add_parcel(rng, state, pools, area), "minutes": TYPES[kind][0]}
                state["appointments"][new_id(pools, "AP")] = appointment
                if k <= 4:
                    existing.append((appointment, kind))
        certs = {c: ymd(today + timedelta(days=rng.randint(40, 700)) if person["certs"][c] == LONG
                        else shift(today, person["certs"][c])) for c in sorted(person["certs"])}
        state["inspectors"][person["id"]] = {"name": names[who], "senior": person["senior"],
                                             "certifications": certs, "leave": leave, "blocks": blocks}
    return existing


def make_case(rng, level):
    today = datetime(2026, 4, 1) + timedelta(days=rng.randint(0, 250))
    if rng.random() < 0.45:
        today = datetime.fromisoformat(rng.choice(HOLIDAYS[10:17])) - timedelta(days=rng.randint(-2, 5))
    today = snap(today, -1)
    pools = {"RQ": rng.sample(range(101, 200), 20), "BP": rng.sample(range(201, 300), 20),
             "PC": rng.sample(range(301, 500), 120), "AP": rng.sample(range(501, 800), 100),
             "EV": rng.sample(range(400, 4000, 40), 20), "house": rng.sample(range(2, 900), 120)}
    state = {"now": stamp(today, 1005), "holidays": list(HOLIDAYS), "requests": {}, "permits": {},
             "parcels": {}, "inspectors": {}, "appointments": {}}

    slots = rng.sample(range(10), 10)
    wants, crew, gaps = draw_layout(rng, level, today, slots)
    grounds = rng.sample(["stop", "expired", "stage", "fee"], {1: 2, 2: 5, 3: 10}[level] - len(wants))
    if level == 3:
        if rng.random() < 0.6:
            grounds = ["corrected" if g == "stage" else g for g in grounds]
        else:
            rng.choice([w for w in wants if w["type"] != "footing"])["flags"].append("cleared")
    for ground in grounds:
        wants.append(refusal(rng, today, slots[len(wants)], ground))
    targets = [add_request(rng, state, pools, today, w, "pending") for w in wants]

    existing = add_calendars(rng, state, pools, today, crew, gaps)
    for appointment, kind in rng.sample(existing, min(len(existing), rng.randint(1, level))):
        w = want(rng, today, rng.randint(2, 9), kind, False, 0)
        appointment["request_id"] = add_request(rng, state, pools, today, w, "booked", appointment["parcel_id"])
    for status in rng.sample(["withdrawn", "withdrawn", "refused", "referred"], rng.randint(1, level + 1)):
        w = want(rng, today, rng.randint(2, 9), rng.choice(list(TYPES)), rng.random() < 0.5, rng.randint(-3, -1))
        w["flags"] = ["stop"] if status == "refused" else []
        add_request(rng, state, pools, today, w, status)

    for name in ("requests", "permits", "parcels", "inspectors", "appointments"):
        state[name] = {k: state[name][k] for k in sorted(state[name])}
    scope = "inspection requests " + " and ".join(sorted(targets)) if level == 1 else "every pending inspection request"
    return {"state": state, "brief": {"scope": scope}}
