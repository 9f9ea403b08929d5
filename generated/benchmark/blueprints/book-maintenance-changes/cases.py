import datetime

DAY = 1440
TIERS = {"gateway": 1, "identity": 1, "ledger": 1, "object-store": 2, "search": 2,
         "notifications": 3, "reporting": 3}
# weekday (Monday is 0): opens, closes, lowest tier number admitted
WINDOWS = {1: (120, 300, 2), 2: (780, 960, 3), 3: (120, 300, 2), 6: (60, 360, 1)}
NOTICE = {"standard": DAY, "normal": 3 * DAY}
# Months of 2026 whose last two days hold a window
MONTH_ENDS = [(3, 31), (4, 30), (5, 31), (6, 30), (7, 31), (8, 31), (9, 30), (11, 30)]
QUEUES = ["Core Platform", "Infrastructure", "Data Services", "Site Reliability"]
NAMES = ["Adaeze Obi", "Bram Visser", "Chloe Marsh", "Diego Ruiz", "Elif Demir", "Finn Gallagher",
         "Gauri Nair", "Henrik Dahl", "Isla Munro", "Jun Park", "Kofi Asante", "Lena Vogel",
         "Mateo Rossi", "Nina Sokolova", "Omar Khalil", "Petra Horak"]
WORK = ["Resize connection pools", "Move to the new host group", "Update log shipping settings",
        "Tune cache settings", "Upgrade the metrics agent", "Rebalance replicas across zones",
        "Retire unused feature flags", "Update health check settings"]
PATCHES = ["TLS library", "container runtime", "kernel", "HTTP parser", "base image"]
PLANS = ["Redeploy the previous release from the pipeline and run the smoke tests.",
         "Restore the saved configuration, restart replicas one at a time and confirm health.",
         "Switch traffic back to the unchanged replica set and confirm the error rate."]
COMMENTS = ["Tested in staging without problems.", "Support has been told about this work.",
            "The requester would like this done as soon as possible."]
LABELS = {"implementation_minutes": "Implementation time", "deadline": "Deadline",
          "rollback_estimate_minutes": "Rollback estimate", "rollback_plan": "Rollback plan"}
RETURNS = ["no_plan", "no_owner", "no_manager", "self", "chat", "revoked"]
ATTEMPTS = 30

# Times are minutes from midnight at the start of today. A case grows one scene at a
# time, and a scene is kept only if every request still has its intended outcome.


def chance(rng, p):
    return rng.random() < p


def stamp(world, minute):
    return (world["base"] + datetime.timedelta(minutes=minute)).isoformat()[:16]


def make_windows(base, now):
    windows = []
    for d in range(20):
        date = base + datetime.timedelta(days=d)
        rule = WINDOWS.get(date.weekday())
        if rule and d * DAY + rule[0] > now:
            windows.append({"day": d, "open": d * DAY + rule[0], "close": d * DAY + rule[1],
                            "tier": rule[2], "early": date.day <= 3,
                            "frozen": (date + datetime.timedelta(days=2)).month != date.month})
    return windows


def related(world, a, b):
    return a == b or a in world["deps"][b] or b in world["deps"][a]


def slots(world, r, placed, first_only):
    """Legal starts for r. placed is a list of (request, start, end)."""
    earliest = max([r["submitted"] + NOTICE[r["class"]]]
                   + [p[2] + 30 for p in placed if p[0]["id"] in r["after"]])
    found = []
    for w in world["windows"]:
        if w["open"] >= r["deadline"]:
            break
        shift = world["shifts"].get((r["person"], w["day"]))
        frozen = w["frozen"] or (w["early"] and r["service"] == "ledger")
        if shift is None or TIERS[r["service"]] < w["tier"] or (frozen and r["rating"] != "critical"):
            continue
        here = [p for p in placed if p[1] // DAY == w["day"]]
        if r["length"] + sum([p[2] - p[1] for p in here if p[0]["person"] == r["person"]]) > 240:
            continue
        low = (max(w["open"], shift[0], earliest) + 14) // 15 * 15
        for start in range(low, min(w["close"], shift[1], r["deadline"]) - r["length"] + 1, 15):
            live = [p for p in here if p[1] < start + r["length"] and start < p[2]]
            if any([p[0]["person"] == r["person"] or related(world, p[0]["service"], r["service"])
                    for p in live]):
                continue
            if any([a[1] < b[2] and b[1] < a[2] for i, a in enumerate(live) for b in live[:i]]):
                continue
            found.append(start)
            if first_only:
                return found
    return found


def valid(world):
    fixed = world["fixed"]
    for p in fixed:
        if p[1] not in slots(world, p[0], [q for q in fixed if q[0]["id"] != p[0]["id"]], False):
            return False
    placed = list(fixed)
    for r in sorted(world["targets"], key=lambda x: (0 if x["rating"] else 1, x["deadline"], x["id"])):
        if r["rival"]:  # both rivals are confined to a window that cannot hold the two
            starts = slots(world, r, fixed, False)
            if not starts or any([s // DAY != r["day"] for s in starts]):
                return False
        if r["want"] == "book":
            starts = slots(world, r, placed, True)
            if not starts or (r["pinned"] and starts[0] // DAY != r["day"]):
                return False
            placed.append((r, starts[0], starts[0] + r["length"]))
        elif not r["rival"] and bool(slots(world, r, fixed, True)) != (r["want"] == "return"):
            return False
    return True


def admitted(w):
    return [s for s in TIERS if TIERS[s] >= w["tier"] and not (s == "ledger" and w["early"])]


def full_shift(w):
    start = w["day"] * DAY + (540 if w["tier"] == 3 else 0)
    return (start, start + 480)


def pick_person(rng, world, w):
    used = [r["person"] for r in world["targets"]]
    fresh = [p for p in world["team"] if p not in used]
    busy = [key[0] for key in world["shifts"] if key[1] < w["day"]]
    free = [p for p in world["team"] if p not in busy]
    return rng.choice(fresh or (free if free and chance(rng, 0.7) else world["team"]))


def set_length(rng, r, length, by_half):
    """by_half: half the implementation time, not the estimate, sets the rollback time."""
    r["length"] = length
    if by_half:
        r["work"] = 2 * length // 3
        r["estimate"] = max(5, (length - r["work"] - rng.choice([10, 15, 20])) // 5 * 5)
    else:
        r["work"] = length * 3 // 25 * 5
        r["estimate"] = length - r["work"]


def next_id(world):
    world["used"] += 1
    return world["ids"][world["used"]]


def request(rng, world, w, length, person=None, service=None):
    """A sound request aimed at window w, whose implementer is rostered for it."""
    person = person or pick_person(rng, world, w)
    service = service or rng.choice([s for s in admitted(w) if world["owners"][s] != person])
    if (person, w["day"]) not in world["shifts"]:
        world["shifts"][(person, w["day"])] = full_shift(w)
    normal = world["owners"][service] != person and chance(rng, 0.6)
    r = {"id": next_id(world), "service": service, "person": person, "day": w["day"],
         "class": "normal" if normal else "standard", "rating": None, "after": [], "want": "book",
         "submitted": min(world["now"] - 180, w["open"] - 3 * DAY) - rng.randint(0, 3000),
         "deadline": w["close"] + rng.choice([0, 60, 180, 420]),
         "flaw": None, "was": None, "pinned": False, "rival": False}
    set_length(rng, r, length, length % 15 != 0 or chance(rng, 0.6))
    return r


def add_booking(rng, world, w, start, length, person=None, service=None):
    b = request(rng, world, w, length, person or rng.choice(world["others"]), service)
    world["fixed"].append((b, start, start + length))
    return b


def pick_window(rng, world, kind):
    windows = world["windows"]
    if kind == "notice":
        return windows[0]
    if kind in ("critical", "freeze"):
        pool = [w for w in windows
                if w["frozen"] or (kind == "freeze" and w["early"] and w["tier"] == 1)]
        return rng.choice(pool)
    pool = [w for w in windows if not w["frozen"]]
    if kind in ("daily", "no_manager"):
        pool = [w for w in pool if w["tier"] == 1]
    elif kind == "tier":
        pool = [w for w in pool if w["tier"] > 1]
    elif kind == "self":
        pool = [w for w in pool if any([world["owners"][s] in world["team"] for s in admitted(w)])]
    return rng.choice(pool[:4] if world["level"] == 1 else pool)


def amend(rng, world, r, w):
    # Old enough that notice has run out even when counted from the amendment.
    r["submitted"] = world["now"] - 4 * DAY - rng.randint(0, 4000)
    set_length(rng, r, r["length"], True)
    what = rng.choice(["longer", "longer", "estimate", "extended", "advanced", "plan"])
    if what == "longer":
        r["was"] = ("implementation_minutes", r["work"] - rng.choice([20, 25, 30]))
        if chance(rng, 0.5):
            r.update({"deadline": w["open"] + r["length"] - 15, "want": "escalate"})
    elif what == "estimate":
        set_length(rng, r, r["length"], False)
        r["was"] = ("rollback_estimate_minutes", rng.choice([10, 15, 20]))
    elif what == "extended":
        r.update({"was": ("deadline", w["open"] + 30), "pinned": True})
    elif what == "advanced":
        r.update({"was": ("deadline", r["deadline"]), "deadline": w["open"] + r["length"] - 15,
                  "want": "escalate"})
    else:
        r["was"] = ("rollback_plan", None)


def add_scene(rng, world, kind):
    w = pick_window(rng, world, kind)
    span = w["close"] - w["open"]
    length = rng.choice([75, 90, 105, 120])
    miss = 15 if chance(rng, 0.6) else 0  # just fails, or just fits
    edge = {"want": "escalate" if miss else "book", "pinned": True}
    targets = world["targets"]

    if kind == "rivals":
        winner = request(rng, world, w, span // 2 + 15)
        targets.append(winner)
        loser = request(rng, world, w, span // 2 + rng.choice([0, 15]), None, winner["service"])
        targets.append(loser)
        if chance(rng, 0.75):
            winner.update({"rating": rng.choice(["low", "medium", "high"]), "deadline": w["close"] + 420})
            loser["deadline"] = w["close"] + rng.choice([0, 60])
        else:
            winner["deadline"] = w["close"] + 60
            loser["deadline"] = w["close"] + 240
        winner["rival"] = True
        loser.update({"rival": True, "want": "escalate"})
        return
    if kind == "chain":
        first = request(rng, world, w, rng.choice([45, 60]))
        targets.append(first)
        second = request(rng, world, w, rng.choice([53, 60, 68, 75]))
        targets.append(second)
        first.update({"deadline": w["open"] + 120, "pinned": True})
        second.update({"after": [first["id"]], "deadline": w["close"]})
        return

    person, service = None, None
    if kind == "self":
        service = rng.choice([s for s in admitted(w) if world["owners"][s] in world["team"]])
        person = world["owners"][service]
    elif kind == "no_manager":
        service = rng.choice([s for s in admitted(w) if TIERS[s] == 1])
    elif kind == "tier":
        service = rng.choice([s for s in TIERS if TIERS[s] == w["tier"] - 1])
    elif kind == "freeze" and not w["frozen"]:
        service = "ledger"
    elif kind in ("easy", "length") or kind in RETURNS:
        length = rng.choice([53, 60, 68, 83, 90, 113, 135])
    r = request(rng, world, w, length, person, service)
    targets.append(r)

    if kind in RETURNS:
        r.update({"want": "return", "flaw": kind})
        if kind != "no_plan":
            r["class"] = "normal"
        if chance(rng, 0.25):
            r["rating"] = rng.choice(["medium", "high", "critical"])
    elif kind == "easy":
        set_length(rng, r, length, True)
        r["deadline"] = min(r["deadline"] + DAY * rng.randint(0, 4), 20 * DAY)
        if chance(rng, 0.25):
            r["rating"] = rng.choice(["low", "medium", "high"])
    elif kind == "exact":
        r.update({"deadline": w["open"] + length, "pinned": True})
    elif kind == "length":
        set_length(rng, r, length, True)
        r.update({"deadline": (w["open"] + length - 1) // 5 * 5, "want": "escalate"})
    elif kind == "notice":
        lapses = w["close"] - length + miss
        short = lapses - DAY <= world["now"] - 150 and chance(rng, 0.4)
        r["class"] = "standard" if short else "normal"
        r["submitted"] = lapses - NOTICE[r["class"]]
        r.update(edge)
    elif kind == "tier":
        r["want"] = "escalate"
    elif kind == "critical":
        r.update({"rating": "critical", "pinned": True})
    elif kind == "freeze":
        r.update({"rating": rng.choice([None, "high", "medium"]), "want": "escalate"})
    elif kind == "roster":
        if chance(rng, 0.5):
            shift = (w["close"] - length + miss, w["close"] - length + miss + 480)
        else:
            shift = (w["open"] + length - miss - 360, w["open"] + length - miss)
        world["shifts"][(r["person"], w["day"])] = shift
        r.update(edge)
    elif kind == "dependency":
        near = [s for s in admitted(w) if s != r["service"] and related(world, s, r["service"])]
        taken = span - length + miss
        start = rng.choice([w["open"], w["close"] - taken])
        add_booking(rng, world, w, start, taken, None, rng.choice(near or [r["service"]]))
        r.update(edge)
    elif kind == "daily":
        add_booking(rng, world, w, w["open"], 240 - length + miss, r["person"])
        r.update(edge)
    elif kind == "prerequisite":
        before = add_booking(rng, world, w, w["open"], span - length - 30 + miss)
        r["after"] = [before["id"]]
        r.update(edge)
    else:
        amend(rng, world, r, w)


def trial(world):
    copy = dict(world)
    copy.update({"targets": list(world["targets"]), "fixed": list(world["fixed"]),
                 "shifts": dict(world["shifts"])})
    return copy


def grow(rng, world, kind):
    for _ in range(ATTEMPTS):
        new = trial(world)
        add_scene(rng, new, kind)
        if valid(new):
            return new
    # Sure fallback: a bookable request's twin without a rollback plan takes no space.
    new = trial(world)
    twin = dict([r for r in world["targets"] if r["want"] == "book"][0])
    twin.update({"id": next_id(new), "want": "return", "flaw": "no_plan", "rival": False,
                 "submitted": twin["submitted"] - rng.randint(30, 900)})
    new["targets"].append(twin)
    return new


def plan(rng, level):
    """Scenes, and spares to fill up with. The first always succeeds on an empty calendar."""
    if level == 1:
        return [rng.choice(["easy", "easy", "exact"]),
                rng.choice(["notice", "notice", "length", "tier", "easy"]),
                rng.choice(["no_plan", "no_owner", "no_manager"])], []
    if level == 2:
        return (["critical", "freeze", "dependency", "roster", rng.choice(["self", "chat"]), "easy"],
                [rng.choice(["easy", "exact", "notice", "length", "no_plan", "no_manager"])])
    scenes = ["rivals", "daily", "critical", "freeze", "dependency", "amended", "chain", "revoked",
              rng.choice(["self", "chat", "no_plan", "no_manager"])]
    spares = [rng.choice(["notice", "roster", "prerequisite"]),
              rng.choice(["amended", "amended", "easy", "length", "tier"]),
              rng.choice(["easy", "easy", "exact", "no_plan", "no_owner"])]
    return scenes, spares


def make_world(rng, level):
    month, last = rng.choice(MONTH_ENDS)
    base = datetime.datetime(2026, month, last - rng.randint(6, 11))
    now = 480 + 5 * rng.randint(0, 48)
    size = [2, rng.randint(3, 4), rng.randint(5, 6)][level - 1]
    people = ["P-" + str(n).zfill(2) for n in rng.sample(range(1, 40), size + 6)]
    team, others = people[:size], people[size:-1]
    # At most one service each for the team, so a request always has a service with another owner.
    owners = dict(zip(rng.sample(sorted(TIERS), 7),
                      (others[:2] if level == 1 else team[:2]) + others))
    deps = {"gateway": ["identity"], "identity": [], "ledger": ["identity"], "object-store": [],
            "search": ["object-store"], "notifications": [], "reporting": ["notifications"]}
    for a, b in rng.sample([("gateway", "search"), ("reporting", "ledger"), ("object-store", "identity"),
                            ("notifications", "identity"), ("reporting", "object-store")], 2):
        deps[a].append(b)
    return {"level": level, "base": base, "now": now, "windows": make_windows(base, now),
            "team": team, "others": others, "manager": people[-1], "owners": owners, "deps": deps,
            "ids": ["CHG-" + str(n) for n in rng.sample(range(1001, 1400), 60)], "used": 0,
            "targets": [], "fixed": [], "shifts": {}}


def ticket(rng, world, r, queue, status):
    fields = {"implementation_minutes": r["work"], "rollback_estimate_minutes": r["estimate"],
              "deadline": stamp(world, r["deadline"]),
              "rollback_plan": None if r["flaw"] == "no_plan" else rng.choice(PLANS)}
    owner, flaw = world["owners"][r["service"]], r["flaw"]
    events = []  # author, kind, field, value, text
    if r["was"]:
        field, old = r["was"]
        value = fields[field]
        fields[field] = stamp(world, old) if field == "deadline" else old
        text = "Rollback plan added." if field == "rollback_plan" else (
            LABELS[field] + " changed to " + str(value) + ("." if field == "deadline" else " minutes."))
        events.append((r["person"], "amendment", field, value, text))
    if chance(rng, 0.35):
        events.append((r["person"], "comment", None, None, rng.choice(COMMENTS)))
    if r["class"] == "normal":
        approvers = [] if flaw in ("no_owner", "chat") else [owner]
        if flaw == "no_owner" and chance(rng, 0.6):
            approvers.append(rng.choice([p for p in world["others"] if p != owner]))
        if TIERS[r["service"]] == 1 and flaw != "no_manager":
            approvers.append(world["manager"])
        rng.shuffle(approvers)
        for person in approvers:
            events.append((person, "approval", None, None, rng.choice(["Approved.", "Reviewed and approved."])))
        if flaw == "chat":
            author = rng.choice([p for p in world["team"] if p != owner]) if r["person"] == owner else r["person"]
            events.append((author, "comment", None, None, world["names"][owner] + " approved this in chat."))
        if flaw == "revoked":
            events.append((rng.choice(approvers), "revocation", None, None,
                           "I withdraw my approval until the staging results have been reviewed."))
    history, time = [], r["submitted"]
    for e in events:
        time += rng.randint(6, 28)
        history.append({"time": stamp(world, time), "author": e[0], "kind": e[1], "field": e[2],
                        "value": e[3], "text": e[4]})
    title = "Apply " + rng.choice(PATCHES) + " security patch" if r["rating"] else rng.choice(WORK)
    fields.update({"title": title + " (" + r["service"] + ")", "queue": queue, "service": r["service"],
                   "class": r["class"], "security_rating": r["rating"],
                   "submitted_at": stamp(world, r["submitted"]), "implementer": r["person"],
                   "prerequisites": list(r["after"]), "history": history, "status": status,
                   "return_reason": None, "escalated_to": None, "note": None})
    return fields


def make_case(rng, level):
    world = make_world(rng, level)
    scenes, spares = plan(rng, level)
    for kind in scenes + spares + ["easy"] * 2:
        if len(world["targets"]) < [3, 7, 14][level - 1]:
            world = grow(rng, world, kind)

    # Background bookings and shifts, each kept only if no outcome changes.
    for i in range(8):
        if i < level or not world["fixed"]:
            new = trial(world)
            w = rng.choice([x for x in world["windows"] if not x["frozen"]])
            add_booking(rng, new, w, w["open"] + 15 * rng.randint(0, 6), rng.choice([45, 60, 75]))
            if valid(new):
                world = new
    for person in world["team"]:
        for w in rng.sample(world["windows"], 6 if level == 1 else 3):
            if (person, w["day"]) not in world["shifts"]:
                new = trial(world)
                new["shifts"][(person, w["day"])] = full_shift(w)
                if valid(new):
                    world = new

    everyone = sorted(world["team"] + world["others"] + [world["manager"]])
    world["names"] = dict(zip(everyone, rng.sample(NAMES, len(everyone))))
    queues = rng.sample(QUEUES, 3)
    changes, bookings = {}, {}
    for r in world["targets"]:
        changes[r["id"]] = ticket(rng, world, r, queues[0], "pending")
    for r, start, end in world["fixed"]:
        changes[r["id"]] = ticket(rng, world, r, rng.choice(queues), "booked")
        bookings[r["id"]] = {"start": stamp(world, start), "end": stamp(world, end)}
    for i in range(1 if level == 1 else rng.randint(3, 5)):
        r = request(rng, world, rng.choice(world["windows"]), rng.choice([60, 75, 90]),
                    rng.choice(world["others"]))
        if i % 2:
            changes[r["id"]] = ticket(rng, world, r, queues[0], "withdrawn")
        else:
            changes[r["id"]] = ticket(rng, world, r, rng.choice(queues[1:]), "pending")

    people = {}
    for person in everyone:
        shifts = [s for key, s in world["shifts"].items() if key[0] == person]
        # Office hours on Mondays and Fridays, which have no window and touch no other shift
        for d in range(1, 21):
            if (world["base"].weekday() + d) % 7 in (0, 4) and chance(rng, 0.4):
                shifts.append((d * DAY + 540, d * DAY + 1020))
        people[person] = {"name": world["names"][person],
                          "role": "change_manager" if person == world["manager"] else "engineer",
                          "shifts": [{"start": stamp(world, s[0]), "end": stamp(world, s[1])}
                                     for s in sorted(shifts)]}

    scope = "all pending requests"
    if level == 1:
        named = sorted([r["id"] for r in world["targets"]])
        scope = "requests " + ", ".join(named[:2]) + " and " + named[2]
    state = {"now": stamp(world, world["now"]),
             "services": {s: {"owner": world["owners"][s], "dependencies": sorted(world["deps"][s])}
                          for s in TIERS},
             "people": people, "changes": {k: changes[k] for k in sorted(changes)},
             "bookings": {k: bookings[k] for k in sorted(bookings)}}
    return {"state": state, "brief": {"queue": queues[0], "scope": scope}}
