import datetime

DAY = 1440
# rating kg/h, maximum pressure (tenths), TDS limit
BOILERS = {"B1": (6000, 100, 3500), "B2": (6000, 100, 3500), "B3": (9000, 130, 3000),
           "B4": (12000, 160, 2500), "B5": (12000, 160, 2500), "B6": (3000, 80, 3200)}
# pump, step if low, step if high, maximum stroke, settling minutes
DOSING = {"ph": ("caustic", 3, 4, 60, 40), "sulphite": ("scavenger", 5, 5, 80, 20),
          "phosphate": ("phosphate", 4, 2, 70, 30)}
CHEMICALS = ["ph", "sulphite", "phosphate"]
NOTES = ["Gauge glasses blown through; both clear.", "Low-water cut-out proved; operated correctly.",
         "Dosing tank levels checked; all adequate."]

# Readings are worked back from the number of steps each is to take, so the length of the
# correct path is known: 9-11, 20-25 or 38-57 calls, and at most 320 minutes of waits.


def chance(rng, p):
    return rng.random() < p


def stamp(now, ago):
    return (now - datetime.timedelta(minutes=ago)).isoformat()[:16]


def way(rng):
    return rng.choice(["low", "low", "high"])


def spec(faults):
    """faults: reading -> (low or high, steps that would bring it into range)."""
    return {"faults": faults, "relit": False, "upset": None, "capped": None, "prior": None,
            "correction": None, "hot": False, "firing": True}


def two_faults(rng, steps):
    first, second = rng.sample(["tds", "tds"][:1] + CHEMICALS, 2)
    share = rng.randint(1, steps - 1)
    return spec({first: (rng.choice(["high", "high", "low"]) if first == "tds" else way(rng), share),
                 second: ("high" if second == "tds" else way(rng), steps - share)})


def out_of_travel(rng, steps):
    s = spec({})
    s["capped"] = (rng.choice(CHEMICALS), steps)
    return s


def out_of_steps(rng, reading, prior):
    """One step more than the Operator has left would have cleared the reading."""
    s = spec({reading: ("low" if reading == "ph" else way(rng), 5 - prior)})
    s["prior"] = (reading, prior)
    return s


def plan(rng, level, amended_b3):
    """Boiler specs, the hardness story and the temperature story."""
    if level == 1:
        s = out_of_travel(rng, 2) if chance(rng, 0.3) else two_faults(rng, rng.randint(2, 3))
        return [s], "sound", "sound"
    if level == 2:
        share = rng.randint(1, 2)
        if amended_b3:
            first = spec({"tds": ("high", share), rng.choice(CHEMICALS): (way(rng), 3 - share)})
        else:
            first = spec({rng.choice(["ph", "phosphate"]): (way(rng), share),
                          rng.choice(["sulphite", "sulphite", "tds"]): ("low", 3 - share)})
            first["relit"] = True
        second = rng.choice([two_faults(rng, 2), two_faults(rng, 3),
                             out_of_travel(rng, rng.randint(2, 3)),
                             out_of_steps(rng, rng.choice(CHEMICALS), rng.randint(1, 2))])
        if chance(rng, 0.5):
            return [first, second], "recovers", "sound"
        return [first, second], "sound", "recovers"

    other = rng.choice(["sound", "recovers", "recovers"])
    if chance(rng, 0.5):
        hardness, heat = rng.choice(["no_standby", "persists"]), other
        blocked, free = "phosphate", "sulphite"
    else:
        hardness, heat = other, rng.choice(["persists", "persists", "full_open"])
        blocked, free = "sulphite", "phosphate"

    blow = rng.randint(2, 3)
    upset = spec({"tds": ("high", blow), "ph": (way(rng), rng.randint(1, 2)),
                  free: ("low", 2 if blow == 2 else rng.randint(1, 2))})
    upset["upset"] = free
    if chance(rng, 0.2) and free == "sulphite":
        upset["faults"][blocked] = (way(rng), 1)

    correction = rng.choice(["adds", "removes"])
    limited = out_of_steps(rng, rng.choice(["ph", free]),
                           rng.randint(1, 2) if correction == "adds" else 1)
    limited["faults"]["tds"] = ("high", rng.randint(1, 2))
    limited["correction"] = correction

    share = rng.randint(1, 2)
    third = spec({"tds": (rng.choice(["high", "low"]), share),
                  "ph": (way(rng), 2 if share == 1 else rng.randint(1, 2))})
    if chance(rng, 0.75):
        third["faults"][blocked] = (way(rng), rng.randint(1, 2))
        if blocked == "sulphite":  # a later reading that a suspended cycle must not move on to
            third["faults"]["phosphate"] = (way(rng), 1)

    specs = [upset, limited, third]
    order = rng.sample(specs, 3)
    order[0]["firing"] = False
    order[1]["relit"] = chance(rng, 0.75)
    rng.choice(specs)["hot"] = True
    return specs, hardness, heat


def blowdown_path(excess, gain):
    path = []
    while excess > 0 and len(path) < 6:
        path.append(2 if excess <= 200 else 5 if excess <= 500 else 8 if excess <= 1000 else 12)
        excess -= gain * path[-1]
    return path


def high_tds(rng, steps, upsets):
    """(excess, gain, points opened in all) for an excess that takes this many steps."""
    found = []
    for gain in (30, 40, 50, 60, 80, 100):
        for excess in [200, 201, 500, 501, 1000, 1001, rng.randint(20, 190), rng.randint(210, 490),
                       rng.randint(510, 980)]:
            path = blowdown_path(excess, gain)
            if len(path) != steps or sum(path) > 21:
                continue
            # Unequal first steps, so that resending the first never matches the correct path.
            if not upsets or (sum(path) >= 7 and path[0] != path[1]):
                found.append((excess, gain, sum(path)))
    return rng.choice(found)


def gap(rng, move, steps):
    """A distance from the range that this many moves will just close."""
    least, most = (steps - 1) * move + 1, steps * move
    return rng.choice([least, most, rng.randint(least, most)])


def make_model(rng, limit, s):
    faults = s["faults"]
    ranges = {"ph": (105, 118), "sulphite": (50, 90) if s["relit"] else (30, 60), "phosphate": (20, 40)}
    settings = {"blowdown": rng.randint(8, 14), "caustic": rng.randint(22, 38),
                "scavenger": rng.randint(25, 50), "phosphate": rng.randint(22, 45)}
    gain, opened = rng.choice([40, 50, 60]), 0
    base = {"tds": limit - rng.choice([0, 1000, rng.randint(50, 950), rng.randint(50, 950)])}
    if "tds" in faults and faults["tds"][0] == "high":
        excess, gain, opened = high_tds(rng, faults["tds"][1], s["upset"] is not None)
        base["tds"] = limit + excess
    elif "tds" in faults:
        base["tds"] = limit - 1000 - gap(rng, 3 * gain, faults["tds"][1])
        settings["blowdown"] = rng.randint(16, 24)
    gains = {"blowdown": {"tds": -gain}}

    for reading in CHEMICALS:
        pump, up, down, top, _ = DOSING[reading]
        low, high = ranges[reading]
        gain = 1
        if s["capped"] and s["capped"][0] == reading:
            travel = up * (s["capped"][1] - 1) + rng.randint(1, up - 1)
            settings[pump] = top - travel
            value = low - travel - rng.randint(1, 3)
        elif s["upset"] == reading:  # in range at first, and low once blowdown has opened
            value = low - min(opened, gap(rng, up, faults[reading][1])) + opened
            gains["blowdown"][reading] = -1
        elif reading in faults:
            side, steps = faults[reading]
            if reading != "ph" and steps <= 2:
                gain = rng.randint(1, 2)
            if side == "low":
                value = low - gap(rng, up * gain, steps)
            else:
                value = high + gap(rng, down * gain, steps)
        elif reading == "sulphite":  # acceptable only under the range that really applies
            value = rng.choice([90, rng.randint(62, 89)] if s["relit"] else [30, rng.randint(31, 49)])
        else:
            value = rng.choice([low, high, rng.randint(low + 1, high - 1), rng.randint(low + 1, high - 1)])
        base[reading] = value
        gains[pump] = {reading: gain}

    bias = {"tds": rng.choice([-1, 1]) * rng.randint(210, 340), "ph": rng.randint(1, 3),
            "sulphite": rng.randint(5, 9), "phosphate": rng.randint(3, 6)}
    return {"initial": settings, "base": base, "gains": gains, "bias": bias,
            "hot_draws": 1 if s["hot"] else 0}


def make_feedwater(rng, hardness, heat):
    duty, spare = rng.sample(["S1", "S2"], 2)
    softeners = {
        duty: {"status": "duty",
               "outlet_hardness": rng.choice([0, 1, 2, 2] if hardness == "sound" else [3, 3, 4, 6])},
        spare: {"status": "out_of_service" if hardness == "no_standby" else "standby",
                "outlet_hardness": rng.choice([3, 3, 4] if hardness == "persists" else [0, 1, 2, 2])},
    }
    valve, temp = 5 * rng.randint(8, 14), rng.choice([85, rng.randint(86, 92)])
    if heat == "recovers":
        temp = 85 - gap(rng, 5, rng.randint(1, 2))
    elif heat == "persists":
        temp = 85 - rng.randint(16, 18)
    elif heat == "full_open":
        valve, temp = 90, 85 - rng.randint(11, 14)
    return ({k: softeners[k] for k in sorted(softeners)},
            {"base_temp": temp, "gain": 1, "initial_valve": valve})


def add_entry(rows, ago, unit, kind, text, extra=None):
    row = {"ago": ago, "key": len(rows), "unit": unit, "kind": kind, "control": None, "points": None,
           "relit_from": None, "corrects": None, "text": text}
    row.update(extra or {})
    rows.append(row)
    return row["key"]


def describe(move):
    control, points = move
    if control == "blowdown":
        return "blowdown valve opened by " + str(points) + " points"
    verb = "raised" if points > 0 else "lowered"
    return control + " pump stroke " + verb + " by " + str(abs(points)) + " points"


def add_step(rows, ago, boiler, move):
    return add_entry(rows, ago, boiler, "step", "Step on " + boiler + ": " + describe(move) + ".",
                     {"control": move[0], "points": move[1]})


def log_steps(rng, rows, elapsed, boiler, s):
    """Steps made before the Operator took over; this shift's have settled by minute 86."""
    blow = ("blowdown", 2)
    if not s["prior"]:
        if "tds" in s["faults"] and chance(rng, 0.5):
            add_step(rows, elapsed + rng.randint(45, 140), boiler, blow)
        return
    reading, count = s["prior"]
    pump, up, down, _, settle = DOSING[reading]
    move = (pump, up if s["faults"][reading][0] == "low" else -down)
    for before in [rng.randint(45, 70), rng.randint(115, 140)][:rng.randint(1, 2)]:
        add_step(rows, elapsed + before, boiler, move)
    steps = [(move, move)] * count  # (as logged, as made)
    if s["correction"] == "adds":
        steps[rng.randint(0, count - 1)] = (blow, move)
    elif s["correction"] == "removes":
        steps.insert(0, (move, blow))
    minute = rng.randint(2, 4)
    for logged, made in steps:
        key = add_step(rows, elapsed - minute, boiler, logged)
        if logged != made:
            add_entry(rows, rng.randint(2, 25), boiler, "correction",
                      "the step was entered wrongly and should read: " + describe(made) + ".",
                      {"control": made[0], "points": made[1], "corrects": key})
        minute += max(settle, 30) + 2


def log_relight(rng, rows, boiler, s, level):
    source = rng.choice(["storage", "drained"])
    if s["relit"]:
        ago = rng.randint(300, 840)
    elif level == 1 or chance(rng, 0.5):
        return
    elif chance(rng, 0.5):
        source, ago = "hot_standby", rng.randint(300, 840)
    else:
        ago = rng.randint(31 * 60, 60 * 60)
    words = {"storage": "from wet storage", "drained": "after being drained and refilled",
             "hot_standby": "from hot standby"}
    add_entry(rows, ago, boiler, "relight", boiler + " relit " + words[source] + ".", {"relit_from": source})


def number_log(rng, now, rows):
    first = rng.randint(1, 600)
    ordered = sorted(rows, key=lambda r: -r["ago"])
    ids = {r["key"]: "LOG-" + str(first + i).zfill(3) for i, r in enumerate(ordered)}
    log = {}
    for row in ordered:
        row["time"] = stamp(now, row.pop("ago"))
        if row["corrects"] is not None:
            row["corrects"] = ids[row["corrects"]]
            row["text"] = "Correction to " + row["corrects"] + ": " + row["text"]
        log[ids[row.pop("key")]] = row
    return log


def make_case(rng, level):
    month = rng.choice([3, 4, 5, 6, 6, 7, 8])
    elapsed = rng.randint(90, 120)
    now = (datetime.datetime(2026, month, rng.randint(3, 28), rng.choice([6, 14]))
           + datetime.timedelta(minutes=elapsed))
    names = sorted(BOILERS)
    order = rng.sample(names, 6)
    amended_b3 = level > 1 and month >= 5 and chance(rng, 0.6)
    if amended_b3:
        order = [b for b in order if b != "B3"]
        order.insert(0 if level == 2 else rng.randint(0, 2), "B3")
    planned, hardness, heat = plan(rng, level, amended_b3)
    targets, idle = order[:level], order[level:]
    specs = dict(zip(targets, planned))

    served = {b: "AN-" + str(i // 2 + 1) for i, b in enumerate(rng.sample(names, 6))}
    lapsed = served[rng.choice(targets)] if level > 1 else None
    in_use = [served[b] for b in targets]
    analysers = {}
    for analyser in ("AN-1", "AN-2", "AN-3"):
        if analyser == lapsed or (analyser not in in_use and chance(rng, 0.6)):
            age = rng.choice([8, 8, 9, 12])
        else:
            age = rng.choice([7, 7, rng.randint(1, 6)])
        analysers[analyser] = {"calibrated_on": stamp(now, age * DAY)[:10]}

    boilers, models, rows = {}, {}, []
    for b in names:
        rating, top, limit = BOILERS[b]
        steaming = b in specs
        s = specs[b] if steaming else two_faults(rng, 2)
        models[b] = make_model(rng, 2800 if b == "B3" and month >= 5 else limit, s)
        boilers[b] = {"firing": steaming and s["firing"], "on_main": steaming,
                      "level_mm": rng.randint(110, 170),
                      "pressure_tenths": top - rng.randint(4, 14) if steaming else 0,
                      "analyser_id": served[b],
                      "output_limit": rating * 7 // 10 if s["relit"] else rating,
                      "settings": dict(models[b]["initial"])}
        if steaming:
            log_relight(rng, rows, b, s, level)
            log_steps(rng, rows, elapsed, b, s)
    for b in idle[:2]:
        add_entry(rows, rng.randint(2 * DAY, 9 * DAY), b, "note",
                  b + " taken off the main and burner stopped; not needed for present demand.")
    b = rng.choice(targets)
    add_entry(rows, elapsed - rng.randint(8, 50), b, "note", b + ": " + rng.choice(NOTES))

    softeners, feedwater = make_feedwater(rng, hardness, heat)
    for softener in softeners:
        if softeners[softener]["status"] == "out_of_service":
            add_entry(rows, rng.randint(600, 2 * DAY), "feedwater", "note",
                      "Softener " + softener + " out of service awaiting a valve repair.")

    faults = []
    if level == 3:
        # Only moves that the correct path does not repeat at once, so a blind retry always shows.
        choices = [(targets[0], "blowdown")]
        for i in (0, 2):
            if planned[i]["faults"]["ph"][1] == 1:
                choices.append((targets[i], "caustic"))
        for i in (1, 2):
            if planned[i]["faults"]["tds"][1] == 1:
                choices.append((targets[i], "blowdown"))
        unit, control = rng.choice(choices)
        faults.append({"unit": unit, "control": control, "fired": False})

    state = {"now": stamp(now, 0), "boilers": boilers, "analysers": analysers, "softeners": softeners,
             "deaerator": {"valve": feedwater["initial_valve"]}, "log": number_log(rng, now, rows),
             "model": {"boilers": models, "feedwater": feedwater},
             "adjustments": [], "escalations": {}, "cycles": {}, "draws": {}, "faults": faults}
    scope = "boiler " + targets[0] if level == 1 else "every steaming boiler"
    return {"state": state, "brief": {"scope": scope}}
