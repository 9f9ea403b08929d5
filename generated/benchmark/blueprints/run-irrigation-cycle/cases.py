import datetime

# Times are minutes from today's midnight until they are written to the state.
DAY = 1440
WAIT = {"sand": 240, "loam": 360, "clay": 600}
LIMIT = {"sand": 10, "loam": 18, "clay": 12}
EDGES = [36, 50, 51, 65, 66, 80, 81]
ENDINGS = {"broken": "refer_broken_line", "limit": "refer_set_limit", "season": "refer_season_cap",
           "probes": "refer_probes", "daily": "resume_next_day", "rain": "rain_recheck",
           "picking": "held_for_picking"}
VARIETIES = ["Amber Crest", "Vale Russet", "Early Marlin", "Redwick", "Winter Tansy", "Goldmere"]
NAMES = ["Marta Okafor", "Joel Brandt", "Priya Nair", "Tomas Reyes", "Hana Whitlock",
         "Owen Castell", "Lena Moravec", "Sam Tuiasau", "Imogen Hale", "Rafael Duarte"]
NOTICES = ["The Members' Committee meets next month in the packhouse office.",
           "Spare drip fittings have moved to the east shed.",
           "Please return borrowed bin trailers to the yard.",
           "First-aid refresher places can be booked at the office.",
           "The canal road has been regraded and is open as usual."]


def quarter(rng, lo, hi):
    return 15 * rng.randint(lo // 15, hi // 15)


def pick(rng, lo, hi):
    edges = [k for k in EDGES if lo <= k <= hi]
    return rng.choice(edges) if edges and rng.random() < 0.55 else rng.randint(lo, hi)


def table_depth(kpa):
    for top, mm in [(35, 0), (50, 6), (65, 10), (80, 14)]:
        if kpa <= top:
            return mm
    return 18


def wanted_depth(env, young, kpa):
    halves = table_depth(kpa) * (1 if young else 2)
    if env["rain"] >= 8 and kpa <= 80:
        halves -= env["rain"]
    return halves // 2


def spray_minutes(area):
    return (area * 3 + 9) // 10 * 15


def plan(rng, soil, tensions, start, extra):
    """tensions are the readings a correct run uses; early is the reading before any drift."""
    b = {"soil": soil, "tensions": tensions, "start": start, "young": False, "offsets": [0, 0, 0],
         "left": rng.randint(90, 240), "area": rng.randint(8, 40), "bad": 0, "early": None,
         "spray": None, "cutoff": None, "corrected": False, "runs": [], "outcome": None}
    b.update(extra)
    return b


def simulate(env, b):
    """Returns (outcome, runs); the outcome is None if the plan is unfinished or ambiguous."""
    runs = []
    if b["bad"] > 1:
        return "refer_probes", runs
    t, left, used = b["start"], b["left"], {}
    cap = 20 if env["drought"] and not b["young"] else 30
    for k, kpa in enumerate(b["tensions"]):
        if kpa <= 35:
            return "on_target", runs
        want = wanted_depth(env, b["young"], kpa)
        room = cap - used.get(t // DAY, 0)
        broken = k > 0 and runs[-1]["depth"] >= 10 and b["tensions"][k - 1] - kpa < 3
        tests = [("broken", broken), ("limit", k == 3), ("rain", want < 2), ("season", left < 2),
                 ("daily", room < 2), ("picking", b["cutoff"] is not None and t + 30 > b["cutoff"])]
        stops = [name for name, hit in tests if hit]
        if stops:
            return (ENDINGS[stops[0]] if len(stops) == 1 else None), runs
        if k == len(b["tensions"]) - 1:
            break
        depth = min(want, LIMIT[b["soil"]], left, room)
        metered = depth + b["offsets"][k]
        end = t + 15 * depth
        if metered < 1 or metered > min(left, room) or (metered >= 10) != (depth >= 10):
            break
        if b["cutoff"] is not None and end > b["cutoff"]:
            break
        runs.append({"start": t, "end": end, "depth": depth, "metered": metered})
        left -= metered
        used[t // DAY] = used.get(t // DAY, 0) + metered
        t = end + WAIT[b["soil"]]
    return None, runs


def kinds_for(env, n, without):
    kinds = [["plain", "probes", "probes", "season"],
             ["plain", "young", "spray", "broken", "season", "capped", "picking", "picking"],
             ["plain", "young", "spray", "season", "capped"],
             ["limit", "limit", "plain", "young"]][n]
    if n == 2:
        kinds = kinds + (["daily", "daily", "daily"] if env["drought"] else ["broken"])
    if n < 3 and env["rain"] >= 9:
        kinds = kinds + ["rain", "rain"]
    return [k for k in kinds if k not in without and (k != "young" or env["rain"] < 8)]


def draw_tensions(rng, kind, n, low, floor):
    """Built backwards from the last reading; low is the least tension that earns a set."""
    if kind == "broken":
        last = rng.randint(51, 88)
    elif kind == "rain":
        last = pick(rng, 36, low - 1)
    elif kind in ENDINGS:
        last = pick(rng, low, low + 22)
    else:
        last = rng.choice([35, 35, 35, 34, 33, 31, 29, 27])
    values = [last]
    for i in range(n):
        after = values[0]
        lo = max(low, after + 3, floor if i == n - 1 else 0)
        if kind == "broken" and i == 0:
            value = after + rng.choice([0, 1, 2, 2])
        elif after > 35 and rng.random() < 0.15:
            value = lo
        else:
            value = pick(rng, lo, max(lo + 8, after + (36 if after <= 35 else 20)))
        values = [value] + values
    return values


def add_spray(rng, env, b):
    now = env["now"]
    if now >= 360:
        b["area"] = rng.randint(8, min(40, (now - 300) // 15 * 10 // 3))
        b["spray"] = quarter(rng, 300 + spray_minutes(b["area"]), now)
    else:
        b["spray"] = quarter(rng, now - 585, -240)
    b["start"] = b["spray"] + 720


def attempt(rng, env, kind, n, opts):
    young = kind == "young"
    if kind in ["season", "capped", "limit", "picking", "spray"] and env["rain"] < 8:
        young = rng.random() < 0.2
    low = min([k for k in range(36, 82) if wanted_depth(env, young, k) >= 2])
    floor, ceiling = opts.get("floor", 0), opts.get("ceiling", 200)
    tensions = draw_tensions(rng, kind, n, low, floor)
    offsets = [rng.choice([0, 0, 0, 0, 1, -1, 2, -2]) if i < n else 0 for i in range(3)]
    if opts.get("meter"):
        offsets[0] = rng.choice([3, -3, 3, -3, 4, -4])
    bad = 2 if kind == "probes" else rng.choice([0, 0, 0, 1])
    b = plan(rng, rng.choice(["sand", "loam", "clay"]), tensions, opts.get("start", env["now"]),
             {"young": young, "offsets": offsets, "bad": bad})
    first = tensions[0]
    if kind == "spray":
        add_spray(rng, env, b)
    if kind == "spray" or ("ceiling" in opts and b["start"] - env["now"] > 120):
        earlier = list(range(max(low, first - 16), min(ceiling, first - 3) + 1))
        if not earlier:
            return None
        b["early"] = rng.choice([k for k in earlier if table_depth(k) != table_depth(first)] or earlier)
    elif first > ceiling or first < floor:
        return None
    if kind == "season" and n == 0:
        b["left"] = rng.choice([0, 1, 1])
    elif kind in ["season", "capped", "picking"]:
        runs = simulate(env, b)[1]
        if len(runs) != n:
            return None
        last = runs[-1]
        if kind == "picking":
            b["cutoff"] = quarter(rng, max(360, last["end"]), min(840, last["end"] + WAIT[b["soil"]]))
        elif last["depth"] < 3:
            return None
        else:
            b["left"] = sum([r["metered"] for r in runs[:-1]]) + rng.randint(2, last["depth"] - 1)
    outcome, runs = simulate(env, b)
    if outcome != ENDINGS.get(kind, "on_target") or len(runs) != n:
        return None
    b.update({"outcome": outcome, "runs": runs})
    return b


def draw(rng, env, kinds, n, opts):
    kind = rng.choice(kinds)
    for _ in range(60):
        b = attempt(rng, env, kind, n, opts)
        if b is not None:
            return b
    return None


def level_one(rng, env):
    b = draw(rng, env, kinds_for(env, 2, ["spray", "capped"]), 2, {})
    return None if b is None else [b]


def level_two(rng, env):
    x, y, z = rng.choice([(2, 1, 0), (2, 1, 1), (1, 2, 0), (1, 2, 1), (1, 1, 1), (2, 2, 0), (1, 3, 0)])
    special = [k for k in kinds_for(env, x, []) if k in ["young", "spray", "daily", "rain"]]
    meter = rng.random() < 0.3
    plans = [draw(rng, env, special, x, {}),
             draw(rng, env, kinds_for(env, y, ["season", "capped"] if meter else []), y, {"meter": meter}),
             draw(rng, env, kinds_for(env, z, []), z, {})]
    if None in plans:
        return None
    plans[rng.randint(0, 1)]["bad"] = 1
    return plans


def level_three(rng, env):
    """Three blocks that start at once, the queued block, a fifth block and the arrival."""
    x, y, z = rng.choice([(2, 1, 1), (1, 2, 1), (1, 1, 2), (1, 1, 3), (2, 1, 2), (1, 2, 2)])
    skip = ["spray", "season", "capped"]
    plans = [draw(rng, env, ["season", "capped"], x, {"floor": 52}),
             draw(rng, env, kinds_for(env, y, skip), y, {"floor": 52, "meter": True}),
             draw(rng, env, kinds_for(env, z, skip), z, {"floor": 52})]
    if None in plans:
        return None
    plans[0]["corrected"] = True
    free = min([b["runs"][0]["end"] for b in plans])
    ceiling = min([b["tensions"][0] for b in plans])
    queued = draw(rng, env, ["plain"], 1, {"start": free, "ceiling": ceiling})
    if rng.random() < 0.5:
        fifth = draw(rng, env, ["spray"], 1, {})
    else:
        fifth = draw(rng, env, kinds_for(env, 0, []), 0, {})
    if queued is None or fifth is None or (fifth["runs"] and fifth["start"] <= free):
        return None
    plans = plans + [queued, fifth]
    runs = [r for b in plans for r in b["runs"]]
    for r in runs:
        if len([q for q in runs if q["start"] <= r["start"] < q["end"]]) > 3:
            return None
    if not [b for b in plans if b["outcome"].startswith("refer_")]:
        return None
    opens = max([r["end"] for r in runs]) + quarter(rng, 60, 240)
    arrival = draw(rng, env, kinds_for(env, 1, skip + ["picking"]), 1, {"start": opens})
    if arrival is None:
        return None
    plans[rng.randint(0, 3)]["bad"] = 1
    return plans + [arrival]


def fallback(rng, level):
    env = {"now": 300, "rain": 0, "drought": False}
    young = plan(rng, "loam", [70, 52, 33], 300, {"young": True})
    broken = plan(rng, "clay", [72, 70], 300, {"bad": 1})
    if level == 1:
        plans = [young]
    elif level == 2:
        plans = [young, broken, plan(rng, "sand", [66, 35], 300, {})]
    else:
        plans = [plan(rng, "sand", [68, 45], 300, {"left": 7, "corrected": True}),
                 plan(rng, "loam", [82, 55, 34], 300, {"offsets": [-3, 0, 0]}),
                 broken,
                 plan(rng, "loam", [55, 33], 405, {}),
                 plan(rng, "sand", [60], 300, {"bad": 2}),
                 plan(rng, "loam", [48, 30], 1260, {"young": True})]
    for b in plans:
        outcome, runs = simulate(env, b)
        b.update({"outcome": outcome, "runs": runs})
    return env, plans


def choose_plans(rng, level):
    build = [level_one, level_two, level_three][level - 1]
    for _ in range(40):
        weather = rng.choice(["dry", "dry", "drought", "drought", "rain", "rain"])
        rain = rng.choice([8, 8, 9, 10] if weather == "rain" else [0, 0, 2, 5, 7, 7])
        env = {"now": quarter(rng, 240, 480), "rain": rain, "drought": weather == "drought"}
        plans = build(rng, env)
        if plans is not None:
            return env, plans
    return fallback(rng, level)


def stamp(today, minutes):
    return (today + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def planted(rng, young):
    if young:
        days = rng.randint(2, 110) if rng.random() < 0.7 else rng.randint(360, 780)
    else:
        days = -rng.randint(2, 100) if rng.random() < 0.35 else -365 * rng.randint(1, 14) + rng.randint(0, 60)
    return stamp(datetime.datetime(2023, 3, 1), days * DAY)[:10]


def triple(rng, kpa, roles):
    values = {"used": kpa, "lower": max(1, kpa - rng.randint(2, 11)), "higher": kpa + rng.randint(1, 13),
              "flagged": max(1, kpa - rng.randint(13, 25)), "negative": -rng.randint(1, 9),
              "over": rng.choice([201, 204, 217, 238, 255])}
    return [values[role] for role in roles]


def soil_record(rng, env, b):
    if b["bad"] == 0:
        roles = ["used", "lower", "higher"]
    elif b["bad"] == 1:
        roles = ["used", "lower", rng.choice(["flagged", "flagged", "negative", "negative", "over"])]
    else:
        roles = ["used"] + rng.sample(["flagged", "negative", "over"], 2)
    rng.shuffle(roles)
    tensions = list(b["tensions"])
    for _ in range(4 - len(tensions)):
        fall = rng.randint(0, 2) if b["outcome"] == "refer_broken_line" else rng.randint(6, 14)
        tensions.append(max(12, tensions[-1] - fall))
    drift = None
    if b["early"] is not None:
        drift = {"at": stamp(env["today"], quarter(rng, env["now"] + 15, b["start"] - 120)),
                 "values": triple(rng, tensions[0], roles)}
        tensions[0] = b["early"]
    return {"faulty": [role == "flagged" for role in roles],
            "stages": [triple(rng, kpa, roles) for kpa in tensions],
            "drift": drift, "meter_offsets": list(b["offsets"])}


def entry(env, block, kind, start, end, planned, metered, text):
    return {"block": block, "kind": kind, "start": stamp(env["today"], start),
            "end": None if end is None else stamp(env["today"], end),
            "planned_mm": planned, "metered_mm": metered, "corrects": None, "text": text}


def diary_rows(rng, env, block, b, level):
    """Rows are (time written, key, key of the row corrected, entry)."""
    rows, recent = [], 0
    days = rng.sample(range(2, 8), 4)
    corrected = b["corrected"] or (level == 3 and rng.random() < 0.25)
    for i in range(rng.randint(2, 3)):
        start = quarter(rng, 360, 600) - days[i] * DAY
        planned = min(rng.choice([5, 7, 9] if b["young"] else [6, 10, 14]), LIMIT[b["soil"]])
        metered = planned + rng.choice([0, 0, 1, -1, 2, -2])
        end = start + 15 * planned
        key = f"{block}/set{i}"
        rows.append((end, key, None, entry(env, block, "irrigation", start, end, planned, metered, "Irrigation set")))
        if corrected and i == 0:
            metered += rng.choice([d for d in [-4, -3, -2, 2, 3, 4] if metered + d >= 2])
            fixed = entry(env, block, "irrigation", start, end, planned, metered, "Irrigation set, meter reading corrected")
            rows.append((end + DAY, f"{block}/fix", key, fixed))
        recent += metered
    total = 520 - b["left"] - recent
    opening = (datetime.datetime(2026, 3, 1) - env["today"]).days * DAY
    closing = -8 * DAY - 15
    rows.append((closing, f"{block}/total", None,
                 entry(env, block, "irrigation", opening, closing, total + rng.randint(-6, 0), total,
                       "Season total brought forward")))
    picking = None
    if b["cutoff"] is not None:
        picking = b["cutoff"] + DAY
    elif not b["young"] and rng.random() < 0.3:
        finish = max([b["start"]] + [r["end"] + WAIT[b["soil"]] for r in b["runs"]])
        picking = (finish // DAY + rng.randint(2, 6)) * DAY + quarter(rng, 360, 540)
    if picking is not None:
        rows.append((-quarter(rng, 600, 4000), f"{block}/pick", None,
                     entry(env, block, "picking", picking, None, None, None, "Picking booked")))
    sprayed = b["spray"]
    if sprayed is None and rng.random() < 0.45:
        sprayed = quarter(rng, 510, 690) - rng.choice([1, days[3]]) * DAY
    if sprayed is not None:
        # Both products' re-entry intervals are over by the time a valve may open.
        product = "Virelle" if picking is not None else rng.choice(["Virelle", "Mildora"])
        rows.append((sprayed, f"{block}/spray", None,
                     entry(env, block, "spray", sprayed - spray_minutes(b["area"]), sprayed, None, None,
                           f"{product} applied")))
    return rows


def decoy(rng, env, closed):
    soil = rng.choice(["sand", "loam", "clay"])
    extra = {"young": rng.random() < 0.25}
    kpa = pick(rng, 38, 84)
    if closed and rng.random() < 0.6:
        kpa = rng.randint(22, 35)
        extra["outcome"] = "on_target"
    elif closed:
        extra.update({"bad": 2, "outcome": "refer_probes"})
    return plan(rng, soil, [kpa], env["now"], extra)


def settle_tie(plans, ids):
    """The queued block is mature, so it loses a tie only by having the higher number."""
    queued = plans[3]
    kpa = queued["tensions"][0] if queued["early"] is None else queued["early"]
    for i in range(3):
        if plans[i]["tensions"][0] == kpa and not plans[i]["young"] and ids[i] > ids[3]:
            higher = ids[i]
            ids[i] = ids[3]
            ids[3] = higher


def make_case(rng, level):
    env, targets = choose_plans(rng, level)
    env["today"] = datetime.datetime(2026, 8, 1) + datetime.timedelta(days=rng.randint(0, 50))
    now = stamp(env["today"], env["now"])
    names = rng.sample(NAMES, 3)
    me = names[0]
    plans, owners = list(targets), [me for _ in targets]
    for i in range(rng.randint(1, 2) if level == 1 else rng.randint(3, 5)):
        closed = i == 1 or (i > 1 and rng.random() < 0.35)
        plans.append(decoy(rng, env, closed))
        owners.append(me if i == 1 else rng.choice(names if closed else names[1:]))
    ids = ["B" + str(n).zfill(2) for n in rng.sample(range(1, 41), len(plans))]
    if level == 3:
        settle_tie(plans, ids)

    state = {"now": now, "drought": env["drought"], "rain_mm": env["rain"], "blocks": {}, "diary": {},
             "cycles": {}, "notices": rng.sample(NOTICES, rng.randint(1, 2)), "sets": {}, "outcomes": {},
             "soil": {}, "control": {"writes": 0, "unread": 0, "pending": None}}
    rows = []
    for i in sorted(range(len(plans)), key=lambda j: ids[j]):
        block, b = ids[i], plans[i]
        state["blocks"][block] = {"variety": rng.choice(VARIETIES), "planted": planted(rng, b["young"]),
                                  "soil_type": b["soil"], "area_tenths": b["area"]}
        state["soil"][block] = soil_record(rng, env, b)
        rows.extend(diary_rows(rng, env, block, b, level))
        if level == 3 and i == 5:
            opens = stamp(env["today"], b["start"])
            state["control"]["pending"] = {
                "block": block, "cycle": {"technician": me, "opens_at": opens},
                "notice": f"An irrigation cycle on block {block} has been assigned to {me}. It opens at {opens}."}
        else:
            state["cycles"][block] = {"technician": owners[i], "opens_at": now}
        if i >= len(targets) and b["outcome"] is not None:
            state["outcomes"][block] = b["outcome"]

    entry_ids = {}
    for n, row in enumerate(sorted(rows, key=lambda r: (r[0], r[1]))):
        written, key, corrects, record = row
        entry_ids[key] = f"D-{101 + n}"
        if corrects is not None:
            record["corrects"] = entry_ids[corrects]
        state["diary"][entry_ids[key]] = record

    scope = f"the irrigation cycle on block {ids[0]}" if level == 1 else "all open irrigation cycles assigned to you"
    return {"state": state, "brief": {"technician": me, "scope": scope}}
