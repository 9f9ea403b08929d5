import datetime

# opens, closes (minutes after midnight), maximum cargo, groups accepted
DOORS = {
    "D1": (360, 1320, 24000, ["general"]),
    "D2": (360, 1320, 24000, ["general"]),
    "D3": (360, 1080, 30000, ["general"]),
    "D4": (300, 1020, 26000, ["chilled", "general"]),
    "D5": (600, 1320, 26000, ["chilled"]),
    "D6": (480, 960, 22000, ["dangerous"]),
}
GROUPS = ["chilled", "dangerous", "general"]
TARE = {"40DV": 3700, "40HC": 3800, "40RF": 4400, "20TK": 3600}
CUSTOMERS = ["Ashcombe Trading", "Bellmoor Supply", "Carrick & Dunn", "Dovetail Distribution",
             "Eastmarsh Wholesale", "Fenwick Imports", "Greyling Partners", "Holloway Group",
             "Ironbridge Merchants", "Juniper Logistics", "Kingsmead Depot", "Larchfield Ltd",
             "Marram Brothers", "Northolt Traders", "Orwell Sourcing", "Pendle & Co"]
NAMES = ["Ana Ribeiro", "Bill Okoro", "Cheng Wu", "Dara Quinn", "Emil Novak", "Farah Aziz",
         "Gus Lindgren", "Hana Sato", "Ivan Petrov", "Jo Mbeki", "Kit Harlow", "Luz Ortega"]
CARRIERS = ["Redline Haulage", "Coastway Freight", "Tern Transport", "Moss Lane Carriers"]
NOTES = ["", "", "", "Customer asks for a call on departure.", "Deliver to the rear gate.",
         "Sales promised this customer first priority.", "Key account; customer has chased twice.",
         "Quote the booking number at goods-in."]
BUDGET = 12000  # search steps allowed in each option order
ATTEMPTS = 12


def clock(minute):
    return str(minute // 60).zfill(2) + ":" + str(minute % 60).zfill(2)


def day(date, offset):
    return (date + datetime.timedelta(days=offset)).isoformat()[:10]


def stamp(date, offset, minute):
    return day(date, offset) + "T" + clock(minute)


def chance(rng, p):
    return rng.random() < p


def door_time(pallets, dangerous):
    return 30 * min(4, (pallets + 7) // 8) + (30 if dangerous else 0)


def crew(pallets):
    return 1 if pallets <= 8 else 2 if pallets <= 24 else 3


def job_length(load):
    drive = load["out"] + load["back"]
    return 15 + load["dock"] + drive + load["stop"] + (30 if drive > 300 else 0)


# An appointment is (door, start, end, handlers, food).
def fits(new, others, handlers):
    live = []
    for o in others:
        if o[0] == new[0] and o[1] < new[2] + 15 and new[1] < o[2] + 15:
            return False
        if o[1] < new[2] and new[1] < o[2]:
            if (new[0] == "D5" and new[4] and o[0] == "D6") or (o[0] == "D5" and o[4] and new[0] == "D6"):
                return False
            live.append(o)
    for t in [new[1]] + [o[1] for o in live if o[1] > new[1]]:
        if new[3] + sum([o[3] for o in live if o[1] <= t < o[2]]) > handlers:
            return False
    return True


def doors_for(load):
    return [d for d in sorted(DOORS) if load["group"] in DOORS[d][3] and load["cargo"] <= DOORS[d][2]]


def is_open(door, start, length):
    return DOORS[door][0] <= start and start + length <= DOORS[door][1]


def nearest_slot(rng, world, doors, wanted, length, hands, food, latest):
    for t in sorted(range(360, latest + 1, 15), key=lambda m: abs(m - wanted)):
        slots = [(d, t, t + length, hands, food) for d in doors if is_open(d, t, length)]
        slots = [s for s in slots if fits(s, world["planted"], world["handlers"])]
        if slots:
            return rng.choice(slots)
    return None


def set_weights(rng, load, kind, level):
    heavy = kind in ("permit", "overweight")
    flaw = rng.choice(["none", "expired", "route", "axles", "ceiling", "figure"])
    load["axles"] = 3 if heavy and not (kind == "overweight" and flaw == "axles") else 2
    load["tractor"] = rng.randint(620, 680) * 10
    load["chassis"] = rng.randint(220, 270) * 10 + (600 if load["axles"] == 3 else 0)
    rig = load["tractor"] + load["chassis"] + TARE[load["equipment"]]
    cargo, first, permit = rng.randint(900, 2050) * 10, None, None
    if kind == "permit":
        figure = rng.choice([38500, 39000, 40000, 42000])
        top = min(figure, 40000) - rig
        cargo = rng.choice([top, rng.randint(24001, top)])
        permit = {"max_kg": figure, "from": -rng.randint(0, 9), "to": rng.choice([0, 0, 3, 14]),
                  "same_route": True}
        if level == 3 and chance(rng, 0.5):
            first = top + rng.randint(40, 400)
    elif kind == "overweight":
        figure = {"ceiling": 42000, "figure": 38000}.get(flaw, rng.choice([39000, 40000]))
        limit = {"ceiling": 40000, "figure": 38000}.get(flaw, 36000)
        cargo = limit - rig + rng.choice([1, 20, rng.randint(30, 600)])
        if flaw != "none":
            permit = {"max_kg": figure, "from": -rng.randint(5, 20),
                      "to": -1 if flaw == "expired" else rng.randint(0, 10),
                      "same_route": flaw != "route"}
        if level == 3:
            first = limit - rig - rng.randint(20, 400)
    elif kind == "too_heavy":  # legal on the road, but over the limit of D6
        cargo, first = 22000 + rng.choice([1, 40, 250]), 22000 - rng.randint(30, 400)
    elif kind == "dangerous" and not load["chilled"] and chance(rng, 0.4):
        cargo = 22000 - rng.choice([0, 10, 150])
        if level == 3:
            first = 22000 + rng.randint(40, 300)
    elif kind in ("general", "direct", "long") and chance(rng, 0.3):
        cargo = 36000 - rig - rng.choice([0, 0, 30])
    elif level == 3 and chance(rng, 0.2):
        first = cargo + rng.choice([-1, 1]) * rng.randint(60, 400)
    load.update({"cargo": cargo, "first": first, "permit": permit})


def make_load(rng, world, kind, plant):
    """With plant set, the load's appointment joins a shed plan known to be feasible."""
    level, tight = world["level"], world["tight"]
    hazard = kind in ("dangerous", "too_heavy") or (kind == "tank" and not tight and chance(rng, 0.5))
    chilled = kind in ("chilled", "warm") or (kind == "dangerous" and level > 1 and chance(rng, 0.3))
    direct = kind == "direct" or (kind == "long" and (tight or chance(rng, 0.3)))
    pallets = rng.choice([6, 8, 9, 12, 16, 17, 20, 24])
    if kind in ("permit", "overweight"):
        pallets = rng.choice([20, 24, 25, 26])
    if kind == "long":
        out = rng.choice([150, 165, 180])
        back = rng.choice([165, 180])
    else:
        out = 15 * rng.randint(3, 8)
        back = out + rng.choice([-15, 0, 0, 15])
    load = {
        "id": world["ids"].pop(), "kind": kind, "status": "open", "offset": 0,
        "equipment": "20TK" if kind == "tank" else "40RF" if chilled else rng.choice(["40DV", "40HC"]),
        "pallets": 0 if kind == "tank" else pallets, "chilled": chilled, "direct": direct,
        "food": not hazard and chance(rng, 0.8 if chilled else 0.2),
        "hazard": rng.choice(["3", "5.1", "6.1", "8", "9"]) if hazard else None,
        "group": "dangerous" if hazard else "chilled" if chilled else "general",
        "dock": 0 if direct or kind == "tank" else door_time(pallets, hazard),
        "out": out, "stop": rng.choice([30, 45, 60]), "back": back, "unplug": None,
    }
    set_weights(rng, load, kind, level)

    spread = 4 if kind in ("chilled", "dangerous", "warm", "too_heavy") or level == 1 else 8
    start = world["centre"] + 15 * rng.randint(-spread, spread) - 15
    if plant and load["dock"]:
        slot = nearest_slot(rng, world, doors_for(load), start + 15, load["dock"], crew(pallets),
                            load["food"], 1380 - job_length(load))
        if slot is None:
            load.update({"direct": True, "dock": 0})
        else:
            world["planted"].append(slot)
            start = slot[1] - 15
    if kind == "tank":  # two starts that both work, so the best plan is never unique
        before, after = 1, 0
    else:
        spare = 0 if tight else rng.choice([0, 0, 1, 1, 2] if level == 3 else [1, 2, 3, 4])
        before = rng.randint(0, spare)
        after = spare - before
    load["ready"] = start - 15 * before
    load["last_start"] = start + 15 * after
    load["deadline"] = load["last_start"] + 15 + load["dock"] + out
    load["end"] = start + job_length(load)
    if chilled and load["dock"]:
        load["unplug"] = start + 15 - rng.choice([0, 30, 60, 105, 120, 120])
    if kind == "warm":  # ready just too late to reach a door after unplugging
        load["unplug"] = load["ready"] - 120
    return load


def needs(load):
    return (["hazmat"] if load["hazard"] else []) + (["tank"] if load["equipment"] == "20TK" else [])


def make_driver(rng, load, also, flaw):
    """A driver rostered for load and for those in also; a flaw then rules out the load."""
    covered = [load] + also
    sign_on = max(240, min([x["ready"] for x in covered]) - rng.choice([0, 0, 15, 30, 60]))
    end = max([x["end"] for x in covered])
    if flaw == "rest":
        sign_on = min(sign_on, 480)
    week = 3600 - (end - sign_on) - rng.choice([0, 15, 120, 450, 900])
    if flaw == "hours":  # 15 minutes short, even at the earliest start
        week = 3600 - (load["ready"] + job_length(load) - sign_on) + 15
    return {"sign_on": sign_on, "roster_end": min(1425, end + rng.choice([0, 15, 30, 60, 90])),
            "week": week, "flaw": flaw, "endorsements": needs(load)}


def can_drive(driver, load, start):
    end = start + job_length(load)
    duty = end - driver["sign_on"]
    return (driver["flaw"] in (None, "hours") and driver["sign_on"] <= start
            and end <= driver["roster_end"] and duty <= 840 and driver["week"] + duty <= 3600
            and all([e in driver["endorsements"] for e in needs(load)]))


def options(world, load):
    """(driver index, appointment or None), by driver, start and door."""
    slots = []
    for start in range(load["ready"], load["last_start"] + 1, 15):
        t = start + 15
        if not load["dock"]:
            slots.append((start, None))
        elif load["unplug"] is None or load["unplug"] <= t <= load["unplug"] + 120:
            for door in doors_for(load):
                slot = (door, t, t + load["dock"], crew(load["pallets"]), load["food"])
                if is_open(door, t, load["dock"]) and fits(slot, world["fixed"], world["handlers"]):
                    slots.append((start, slot))
    return [(i, s[1]) for i, driver in enumerate(world["drivers"]) for s in slots
            if can_drive(driver, load, s[0])]


def ranked(loads):
    return sorted(loads, key=lambda x: (GROUPS.index(x["group"]), x["deadline"], x["id"]))


def search(lists, used, slots, handlers, steps):
    if len(used) == len(lists):
        return True
    for driver, slot in lists[len(used)]:
        steps[0] += 1
        if steps[0] > BUDGET:
            return False
        if driver not in used and (slot is None or fits(slot, slots, handlers)):
            if search(lists, used + [driver], slots if slot is None else slots + [slot], handlers, steps):
                return True
    return False


def optimum(world, lists):
    """Positions in the ranking that are kept, or None if the search is too long."""
    kept, steps = [], [0]
    for i in range(len(lists)):
        if search([lists[k] for k in kept + [i]], [], world["fixed"], world["handlers"], steps):
            kept.append(i)
        if steps[0] > BUDGET:
            return None
    return kept


def greedy(world, lists):
    kept, used, slots = [], [], list(world["fixed"])
    for i, choices in enumerate(lists):
        for driver, slot in choices:
            if driver not in used and (slot is None or fits(slot, slots, world["handlers"])):
                kept.append(i)
                used.append(driver)
                if slot is not None:
                    slots.append(slot)
                break
    return kept


def acceptable(world):
    order = ranked(world["competing"])
    lists = [options(world, x) for x in order]
    best = optimum(world, lists)
    if not best:
        return False
    quick = greedy(world, lists)
    if world["level"] == 3:
        kinds = [order[i]["kind"] for i in best]
        if quick == best or "permit" not in kinds or "tank" not in kinds:
            return False
        # Two starts for the tank with any driver who can take it give a second optimal plan.
        tank = [o[0] for i in best if order[i]["kind"] == "tank" for o in lists[i]]
        if len(tank) != 2 * len(set(tank)):
            return False
    elif quick != best:
        return False
    return optimum(world, [list(reversed(x)) for x in lists]) == best


def add_confirmed(rng, world, count):
    for i in range(count):
        door = rng.choice(["D1", "D2"] if i == 0 else sorted(DOORS))
        pallets = rng.choice([6, 8, 12, 16, 20, 26])
        slot = nearest_slot(rng, world, [door], world["centre"] + 15 * rng.randint(-4, 6),
                            door_time(pallets, door == "D6"), crew(pallets),
                            door in ("D4", "D5") and chance(rng, 0.8), 1200)
        if slot is not None:
            world["planted"].append(slot)
            world["fixed"].append(slot)
            world["confirmed"].append({"carrier": rng.choice(CARRIERS), "door": door,
                                       "start": clock(slot[1]), "end": clock(slot[2]),
                                       "pallets": pallets, "food": slot[4]})


def draft(rng, level, tight):
    """A tight draft has single starts and few doors, and keeps the guarantees by construction."""
    world = {"level": level, "tight": tight, "centre": 15 * rng.randint(36, 46),
             "handlers": 6 if tight else rng.randint(4, 5), "planted": [], "fixed": [], "confirmed": [],
             "ids": ["BK-" + str(n) for n in rng.sample(range(1001, 1400), 16)]}
    flaw = rng.choice(["licence", "medical", "rest", "rest", "hours", "hours", "hours"])
    if level == 1:
        kinds = rng.choice([["dangerous", "chilled"], ["dangerous", "general"], ["tank", "chilled"]])
        loads = [make_load(rng, world, k, True) for k in kinds]
        drivers = [make_driver(rng, loads[0], [loads[1]], None),
                   make_driver(rng, loads[1], [loads[0]], None)]
        if loads[0]["kind"] == "dangerous" and chance(rng, 0.5):
            drivers[1]["endorsements"] = ["tank"]
        elif loads[0]["kind"] == "tank" and loads[0]["hazard"]:
            drivers[1]["endorsements"] = [rng.choice(["tank", "hazmat"])]
        rng.shuffle(drivers)
        screened = []
    elif level == 2:
        kinds = ["dangerous", "general", "tank", "direct"]
        if not tight:
            kinds = [rng.choice(["dangerous", "chilled"]), rng.choice(["general", "chilled", "permit"]),
                     rng.choice(["tank", "tank", "direct"]), rng.choice(["long", "general", "permit"])]
        loads = ranked([make_load(rng, world, k, True) for k in kinds])
        spoiled = rng.randint(0, 3) if not tight and chance(rng, 0.7) else -1
        drivers = [make_driver(rng, x, [], flaw if i == spoiled else None) for i, x in enumerate(loads)]
        if not tight:
            rng.shuffle(drivers)
        screened = [rng.choice(["hold", "overweight"])]
    else:
        kinds = ["long", "dangerous", "chilled", "permit", "tank", "direct"]
        loads = [make_load(rng, world, k, True) for k in kinds]
        last = "too_heavy" if tight else rng.choice(["too_heavy", "warm", "direct", "general", "chilled"])
        loads.append(make_load(rng, world, last, last in ("general", "chilled")))
        # The dangerous load's driver can also take the chilled load, which ranks higher.
        key = make_driver(rng, loads[1], [loads[2]], None)
        drivers = [key, make_driver(rng, loads[0], [], "hours" if not tight and chance(rng, 0.35) else None)]
        drivers.extend([make_driver(rng, x, [], None) for x in loads[2:5]])
        drivers.append(make_driver(rng, loads[5], [], flaw if chance(rng, 0.75) else None))
        if drivers[-1]["flaw"] in ("licence", "medical", "rest") and chance(rng, 0.6):
            drivers[-1]["endorsements"] = ["hazmat"]
        key["key"] = True
        rng.shuffle(drivers)
        screened = ["hold", "overweight"]
    add_confirmed(rng, world, rng.randint(level, level + 1))
    world["drivers"] = drivers
    world["competing"] = loads
    if level == 3:  # make that driver the first one a greedy planner would try
        at = [i for i, d in enumerate(drivers) if d.get("key")][0]
        first = min([o[0] for o in options(world, loads[2])] + [at])
        drivers[at] = drivers[first]
        drivers[first] = key
    others = [make_load(rng, world, k, False) for k in screened]
    for i in range(1 if level == 1 else rng.randint(3, level + 2)):
        decoy = make_load(rng, world, rng.choice(["general", "chilled", "dangerous", "direct", "tank"]), False)
        if i == 0 or (i > 1 and chance(rng, 0.4)):
            decoy["status"] = "cancelled"
        else:
            decoy["offset"] = rng.choice([1, 1, 7])
        others.append(decoy)
    world["loads"] = loads + others
    return world


def duty_log(rng, date, driver, outside):
    count = 6 if driver["week"] > 3000 else 5
    days = [1] + rng.sample([2, 3, 4, 5, 6], count - 1)
    units = driver["week"] // 15
    lengths = [15 * (units // count + (1 if i < units % count else 0)) for i in range(count)]
    for i in (0, 2):
        shift = rng.choice([0, 15, 30])
        lengths[i] -= shift
        lengths[i + 1] += shift
    elsewhere = rng.sample(days, rng.randint(1, 2)) if outside else []
    if driver["week"] <= 3480 and chance(rng, 0.6):  # just outside the seven days that count
        days.append(7)
        lengths.append(min(480, 3600 - driver["week"]))
    rows = []
    for ago, minutes in zip(days, lengths):
        start = rng.choice([360, 375, 390, 420])
        if ago == 1 and driver["flaw"] == "rest":
            start = driver["sign_on"] + 840 + rng.choice([15, 30]) - minutes
        elif ago == 1 and driver["sign_on"] <= 525 and chance(rng, 0.35):
            start = driver["sign_on"] + 840 - minutes  # exactly ten hours of rest
        rows.append({"start": stamp(date, -ago, start), "end": stamp(date, -ago, start + minutes),
                     "minutes": minutes,
                     "employer": rng.choice(CARRIERS) if ago in elsewhere else "Saltwick Reach Terminal"})
    return sorted(rows, key=lambda r: r["start"])


def expiry(rng, date, expired):
    if expired:
        return day(date, -rng.choice([1, 1, 3]))
    return day(date, 0 if chance(rng, 0.15) else rng.randint(10, 700))


def yard_record(rng, date, load, level):
    weighings = [{"at": stamp(date, -1, 15 * rng.randint(40, 76)), "cargo_kg": load["cargo"]}]
    if load["first"] is not None:
        weighings.insert(0, {"at": stamp(date, -2, 15 * rng.randint(32, 72)), "cargo_kg": load["first"]})
    held = load["kind"] == "hold"
    customs = [{"at": stamp(date, -1, 15 * rng.randint(77, 84)), "status": "hold" if held else "cleared"}]
    if level > 1 and chance(rng, 0.6 if held else 0.3):
        customs.insert(0, {"at": stamp(date, -3, 15 * rng.randint(36, 68)),
                           "status": "cleared" if held else "hold"})
    return {"weighings": weighings, "tractor_kg": load["tractor"], "chassis_kg": load["chassis"],
            "tare_kg": TARE[load["equipment"]], "axles": load["axles"],
            "unplug": None if load["unplug"] is None else clock(load["unplug"]), "customs": customs}


def choose_world(rng, level):
    if level == 1:
        return draft(rng, level, False)
    for _ in range(ATTEMPTS):
        world = draft(rng, level, False)
        if acceptable(world):
            return world
    return draft(rng, level, True)


def make_case(rng, level):
    world = choose_world(rng, level)
    # A Tuesday, Wednesday or Thursday
    date = datetime.date(2026, 3, 3) + datetime.timedelta(days=7 * rng.randint(0, 30) + rng.randint(0, 2))
    rows = sorted(world["loads"], key=lambda x: x["id"])
    customers = rng.sample(CUSTOMERS, len(rows))
    route_ids = ["RT-" + str(n) for n in rng.sample(range(1, 60), len(rows))]
    permit_ids = ["PM-" + str(n) for n in rng.sample(range(1, 90), len(rows))]
    loads, routes, yard, permits = {}, {}, {}, {}
    for i, x in enumerate(rows):
        loads[x["id"]] = {
            "customer": customers[i], "date": day(date, x["offset"]), "status": x["status"],
            "equipment": x["equipment"], "pallets": x["pallets"], "chilled": x["chilled"],
            "food": x["food"], "hazard_class": x["hazard"], "direct": x["direct"],
            "route_id": route_ids[i], "ready": clock(x["ready"]), "deadline": clock(x["deadline"]),
            "note": rng.choice(NOTES)}
        routes[route_ids[i]] = {"out": x["out"], "stop": x["stop"], "back": x["back"]}
        yard[x["id"]] = yard_record(rng, date, x, level)
        permit = x["permit"]
        if permit:
            permits[permit_ids[i]] = {
                "load_id": x["id"], "route_id": route_ids[i if permit["same_route"] else (i + 1) % len(rows)],
                "valid_from": day(date, permit["from"]), "valid_to": day(date, permit["to"]),
                "max_kg": permit["max_kg"]}

    count = len(world["drivers"])
    numbers = sorted(rng.sample(range(1, 40), count))
    names = rng.sample(NAMES, count)
    moonlighter = rng.randint(0, count - 1)
    drivers, logs = {}, {}
    for i, d in enumerate(world["drivers"]):
        driver_id = "DR-" + str(numbers[i]).zfill(2)
        drivers[driver_id] = {
            "name": names[i], "licence_expiry": expiry(rng, date, d["flaw"] == "licence"),
            "medical_expiry": expiry(rng, date, d["flaw"] == "medical"),
            "endorsements": d["endorsements"], "sign_on": clock(d["sign_on"]),
            "roster_end": clock(d["roster_end"])}
        outside = level > 1 and (d["flaw"] == "hours" or i == moonlighter or chance(rng, 0.25))
        logs[driver_id] = duty_log(rng, date, d, outside)

    scope = "all open loads"
    if level == 1:
        scope = "loads " + " and ".join(sorted([x["id"] for x in world["competing"]]))
    state = {
        "now": stamp(date, -1, 1380), "plan_date": day(date, 0), "loads": loads, "routes": routes,
        "yard": yard, "permits": permits, "drivers": drivers, "duty_logs": logs,
        "shed": {"handlers": world["handlers"], "working_day": True,
                 "confirmed": sorted(world["confirmed"], key=lambda c: (c["start"], c["door"]))},
        "jobs": {}, "referrals": {},
    }
    return {"state": state, "brief": {"scope": scope, "plan_date": state["plan_date"]}}
