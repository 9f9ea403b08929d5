from datetime import datetime, timedelta

MAX_BAR = {"B1": 10, "B2": 10, "B3": 13, "B4": 16, "B5": 16, "B6": 8}
LOCKING = ["notify_production", "stop_burner", "lock_gas", "lock_electrical",
           "lock_steam", "lock_feed", "lock_chemical", "lock_blowdown"]
ENTRY = ["shell_entry", "furnace_entry"]
OUTSIDE = ["water_valve", "gas_line", "fan_drive"]
ROUTINE = ["sampling", "gauge_blow"]
WATER_SIDE = ["shell_entry", "water_valve"]
SUMMARIES = {
    "shell_entry": ["Open the manhole and enter the shell to inspect the tube plates. Water-side work.",
                    "Enter the shell through the top manhole to repair a feed baffle. Water-side work."],
    "furnace_entry": ["Open the front door and enter the furnace to repair refractory anchors. Fire side only; the water side stays closed.",
                      "Enter the furnace to inspect the burner throat. Fire side only; the water side stays closed."],
    "water_valve": ["Open and overhaul a shell-mounted valve below the water line. Water-side work; nobody enters.",
                    "Replace the lower water-column valve. Water-side work; nobody enters."],
    "gas_line": ["Open the burner gas line to replace a section of pipe. No water-side work; nobody enters.",
                 "Open the gas train to change the regulator. No water-side work; nobody enters."],
    "fan_drive": ["Open the forced-draught fan's electrical drive to change a bearing. No water-side work; nobody enters.",
                  "Open the fan's electrical drive and renew its mounting. No water-side work; nobody enters."],
    "sampling": ["Draw a routine boiler water sample through the cooler. Nothing is dismantled; nobody enters."],
    "gauge_blow": ["Blow through both gauge glasses. Nothing is dismantled; nobody enters."],
}
FIRST = ["Aled", "Bethan", "Callum", "Dina", "Emeka", "Fiona", "Gareth", "Hana", "Imran", "Joanne",
         "Kofi", "Lena", "Marek", "Nadia", "Owen", "Priya"]
LAST = ["Ainsley", "Brogan", "Chowdhury", "Dacre", "Eze", "Fenwick", "Gorski", "Hartley", "Irvine", "Jarvis",
        "Kaur", "Lomax", "Mensah", "Norcott", "Oduya", "Pryce"]
DAY = 1440


def stamp(t, minutes=0):
    return (t + timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M")


def expiry(t):
    """Minutes for which a permit issued at t runs."""
    return min(360, 480 - (t.hour * 60 + t.minute - 360) % 480)


def spec(request, work, size, changes=None):
    s = {"request": request, "work": work, "size": size, "hot": False, "air": "pass", "fault": None,
         "refusal": None, "amended": False, "renewed": False, "away": None, "stages": 3, "locked": False}
    s.update(changes or {})
    return s


def certificates(rng, now, kind, status):
    """A person's records of one type, from (days since recorded, days to expiry, withdrawn)."""
    soonest = 0 if stamp(now, expiry(now))[:10] == stamp(now)[:10] else 1
    good = (rng.randint(70, 330), rng.randint(20, 400), False)
    lapsed = rng.choice([1, 1, rng.randint(2, 30)])
    rows = {
        "valid": [rng.choice([good, good, (rng.randint(350, 365), soonest, False)])],
        "renewed": rng.choice([[(365 + lapsed, -lapsed, False), (rng.randint(8, 40), rng.randint(320, 360), False)],
                               [(good[0], good[1], True), (rng.randint(8, 40), rng.randint(320, 360), False)]]),
        "expired": [(365 + lapsed, -lapsed, False)],
        "withdrawn": [good, (rng.randint(8, 40), good[1], True)],
        "shortened": [good, (rng.randint(35, 60), -lapsed, False)],
        "missing": [],
    }[status]
    return [{"type": kind, "recorded_on": stamp(now, -r[0] * DAY)[:10], "expires": stamp(now, r[1] * DAY)[:10],
             "withdrawn": r[2]} for r in rows]


def add_person(rng, world, now, entry, status="valid"):
    """status applies to one certificate that the work requires."""
    held = {"lockout": "valid", "confined_space": "valid" if entry else rng.choice(["valid", "expired", "missing"]),
            "first_aid": rng.choice(["valid", "expired", "missing", "missing"])}
    held[rng.choice(["confined_space", "confined_space", "lockout"]) if entry else "lockout"] = status
    records = [c for kind in held for c in certificates(rng, now, kind, held[kind])]
    rng.shuffle(records)
    person_id, n = "P-" + str(world["person_ids"].pop()), world["names"].pop()
    world["people"][person_id] = {"name": FIRST[n // 16] + " " + LAST[n % 16], "on_site": True,
                                  "left_site_recorded_at": None, "certificates": records}
    return person_id


def reading(rng, world, hot, ok=True):
    r = {"id": "R-" + str(world["reading_ids"].pop()),
         "oxygen_pct": rng.choice([195, 235, 209, 208, rng.randint(198, 212), rng.randint(198, 212)]) / 10,
         "co_ppm": rng.choice([25, rng.randint(0, 24), rng.randint(0, 8)]),
         "lel_pct": 0 if hot else rng.choice([0, 5, rng.randint(1, 4)]),
         "temp_c": rng.choice([40, rng.randint(24, 39), rng.randint(24, 39)])}
    if not ok:
        bad = {"oxygen_pct": rng.choice([194, 236, rng.randint(180, 193)]) / 10,
               "co_ppm": rng.choice([26, rng.randint(27, 60)]),
               "lel_pct": rng.randint(1, 5) if hot else rng.choice([6, rng.randint(7, 12)]),
               "temp_c": rng.choice([40.1, 41, rng.randint(42, 48)])}
        key = rng.choice(sorted(bad) + (["lel_pct"] * 4 if hot else []))
        r[key] = bad[key]
    return r


def make_cooling(rng, boiler, s):
    if s["request"] != "new":
        return [{"pressure_bar": 0.0, "water_c": rng.randint(22, 36)}]
    bar = MAX_BAR[boiler] * rng.randint(60, 90) // 10
    steaming = {"pressure_bar": bar / 10, "water_c": 140 + bar * 45 // 100}
    middle = rng.choice([{"pressure_bar": 0.2, "water_c": rng.randint(85, 104)},
                         {"pressure_bar": 0.1, "water_c": rng.choice([61, rng.randint(62, 85)])},
                         {"pressure_bar": rng.choice([0.3, 0.3, 0.6]), "water_c": rng.randint(107, 112)}])
    cooled = {"pressure_bar": rng.choice([0.1, 0.1, middle["pressure_bar"] if middle["pressure_bar"] <= 0.2 else 0.2]),
              "water_c": rng.choice([60, rng.randint(42, 59)])}
    return {1: [cooled], 2: [steaming, cooled], 3: [steaming, middle, cooled]}[s["stages"]]


def make_parties(rng, world, now, s, assignee):
    entry = s["work"] in ENTRY
    members = [add_person(rng, world, now, entry, "renewed" if s["renewed"] and i == 0 else "valid")
               for i in range(s["size"] - 1)]
    if s["refusal"] == "issuer":
        last = assignee
    else:
        last = add_person(rng, world, now, entry, s["refusal"] or "valid")
    place = rng.randint(0, len(members))
    rng.shuffle(members)
    versions = [last]
    if s["amended"]:  # the replaced list would have led to the opposite decision
        if s["refusal"]:
            versions.insert(0, add_person(rng, world, now, entry))
        elif rng.random() < 0.3:
            versions.insert(0, assignee)
        else:
            versions.insert(0, add_person(rng, world, now, entry, rng.choice(["expired", "missing"])))
    ages = [rng.randint(900, 2800), rng.randint(20, 400)]
    return [{"recorded_at": stamp(now, -ages[i]), "members": members[:place] + [p] + members[place:]}
            for i, p in enumerate(versions)]


def make_job(rng, world, now, s, boiler, assignee, status="open"):
    work, entry = s["work"], s["work"] in ENTRY
    parties = make_parties(rng, world, now, s, assignee)
    members = parties[-1]["members"]
    standby = []
    if entry or (work in OUTSIDE and rng.random() < 0.4):
        standby = [add_person(rng, world, now, True) for _ in range(rng.randint(1, 2))]
        if rng.random() < 0.65:
            standby.insert(rng.choice([0, 0, 0, 1]), rng.choice([m for m in members if m != assignee]))
    note = rng.choice([" Welding is required.", " Includes grinding and welding."]) if s["hot"] else " No welding or grinding."
    job = {"boiler": boiler, "assignee": assignee, "status": status, "request": s["request"], "work": work,
           "summary": rng.choice(SUMMARIES[work]) + note, "hot_work": s["hot"], "parties": parties,
           "standby": standby, "prior_steps": list(LOCKING) if s["locked"] else [], "previous_permit": None,
           "personal_locks": [], "authorities": [], "old_reading": None, "atmosphere": [], "fault_step": s["fault"]}

    tested = None  # minutes since the reading on file
    if s["locked"] and rng.random() < 0.7:
        tested = rng.choice([31, rng.randint(32, 90)])
    if s["request"] != "new":
        job["prior_steps"] = (LOCKING + ["open_vent"] + (["open_drain"] if work in WATER_SIDE else [])
                              + ["prove_dead", "fit_personal_locks"])
        into = world["into"]
        ago = into + rng.randint(100, 450) if s["request"] == "renewal" else rng.randint(50, min(into - 5, 330))
        issued = now - timedelta(minutes=ago)
        job["previous_permit"] = {"issued_at": stamp(issued), "expires_at": stamp(issued, expiry(issued))}
        parties[0]["recorded_at"] = stamp(issued, -rng.randint(300, 1500))
        tested = ago + rng.randint(5, 20)
        if s["request"] == "renewal" and rng.random() < 0.5:
            tested = rng.choice([31, rng.randint(32, 55)])
    if entry or s["hot"]:
        failures = {"pass": 0, "retest": 1, "fail": 2}[s["air"]]
        job["atmosphere"] = [reading(rng, world, s["hot"], i >= failures) for i in range(3)]
        if tested:
            job["old_reading"] = reading(rng, world, s["hot"])
            job["old_reading"]["taken_at"] = stamp(now, -tested)

    if s["request"] == "hand_back":
        job["personal_locks"] = list(members)
    if s["away"]:
        absent = rng.choice(members)
        world["people"][absent].update({"on_site": False, "left_site_recorded_at": stamp(now, -rng.randint(25, 40))})
        weak = [(absent, "chief_engineer", "verbal"), (absent, "production_supervisor", "written")]
        if s["away"] == "authorised":
            rows = rng.sample(weak, rng.randint(0, 1)) + [(absent, "chief_engineer", "written")]
        else:
            rows = rng.sample(weak, rng.choice([0, 1, 1, 1, 2]))
        job["authorities"] = [{"person_id": r[0], "from": r[1], "form": r[2], "at": stamp(now, 9 * i - rng.randint(15, 21))}
                              for i, r in enumerate(rows)]
    return job


def refused(rng, size, amended):
    why = rng.choice(["issuer", "issuer", "expired", "expired", "missing", "withdrawn", "shortened"])
    return spec("new", rng.choice(ENTRY + ENTRY + OUTSIDE), size,
                {"refusal": why, "amended": amended, "hot": rng.random() < 0.25})


def target_specs(rng, level):
    """Party sizes, cooling stages and faults are combined so as to stay within the call ranges."""
    hot = rng.random() < 0.45
    if level == 1:
        fault = "prove_dead" if rng.random() < 0.28 else None
        work = "water_valve" if fault else rng.choice(OUTSIDE + ["water_valve"])
        return [spec("new", work, 2, {"hot": hot, "fault": fault, "locked": True, "stages": 1})]
    if level == 2:
        air = rng.choice(["pass", "pass", "retest", "retest", "fail"])
        main = spec("new", rng.choice(ENTRY), 2, {"hot": hot, "air": air, "stages": 2, "renewed": rng.random() < 0.3})
        if air == "pass":
            main.update({"size": rng.randint(2, 3), "stages": 3, "fault": rng.choice([None, None, "prove_dead"])})
        return [main, refused(rng, 2, False) if rng.random() < 0.65 else spec("new", rng.choice(ROUTINE), 2)]

    short = rng.choice(["new", "hand_back", "hand_back", "hand_back", None, None, None])  # which ends early
    new = spec("new", rng.choice(ENTRY + ENTRY + ([] if short == "hand_back" else OUTSIDE)),
               3 if short else rng.randint(2, 3), {"hot": hot, "stages": rng.choice([2, 3, 3]), "amended": rng.random() < 0.6})
    renewal = spec("renewal", rng.choice(ENTRY + ENTRY + ([] if short == "new" else OUTSIDE)), rng.randint(2, 3),
                   {"hot": rng.random() < 0.4})
    if short == "new":
        new["fault"] = rng.choice(LOCKING[4:] + ["prove_dead"])
    elif rng.random() < 0.18:
        renewal["fault"] = "prove_dead"
    for s in (new, renewal):
        if s["work"] in ENTRY and not s["fault"]:
            s["air"] = rng.choice(["pass", "pass", "retest", "retest", "retest", "fail"])
    rng.choice([new, renewal])["renewed"] = True
    away = "unauthorised" if short == "hand_back" else rng.choice(["authorised", "authorised", None])
    back = spec("hand_back", rng.choice(ENTRY + OUTSIDE), 3 if short else rng.randint(2, 3), {"away": away})
    return [new, renewal, back, refused(rng, rng.randint(2, 3), not new["amended"] or rng.random() < 0.4)]


def make_case(rng, level):
    specs = target_specs(rng, level)
    # Up to two hours into a shift the six-hour limit governs; after that the shift's end does.
    if level == 1 and not specs[0]["fault"]:
        into = 5 * rng.randint(25, 84)  # with no fault, the shift's end must decide the case
    else:
        into = 5 * rng.choice([rng.randint(12 if level == 3 else 6, 23), rng.randint(24, 84)])
    now = datetime(2026, 1, 12) + timedelta(days=rng.randint(0, 330), minutes=rng.choice([360, 360, 840, 840, 1320]) + into)
    world = {"people": {}, "into": into, "person_ids": rng.sample(range(11, 100), 80),
             "names": rng.sample(range(256), 80), "reading_ids": rng.sample(range(1000, 10000), 50)}
    engineers = [add_person(rng, world, now, True) for _ in range(3)]
    engineer = engineers[0]
    names = rng.sample(sorted(MAX_BAR), 6)
    boilers = {b: {"cooling": make_cooling(rng, b, spec("new", "sampling", 2))} for b in sorted(MAX_BAR)}

    count = len(specs)
    for _ in range(rng.randint(1, 2)):
        specs.append(spec(rng.choice(["new", "new", "renewal"]), rng.choice(ENTRY + OUTSIDE), 2, {"hot": rng.random() < 0.3}))
    jobs = []
    for i, s in enumerate(specs):
        jobs.append(make_job(rng, world, now, s, names[i], engineer if i < count else rng.choice(engineers[1:])))
        boilers[names[i]] = {"cooling": make_cooling(rng, names[i], s)}
    for i in range(rng.randint(1, level)):
        s = refused(rng, 2, False) if rng.random() < 0.6 else spec("new", rng.choice(ROUTINE), 2)
        jobs.append(make_job(rng, world, now - timedelta(days=rng.randint(3, 9)), s, rng.choice(names),
                             engineer if i == 0 else rng.choice(engineers), "closed"))

    ids = ["J-" + str(n) for n in rng.sample(range(101, 400), len(jobs))]
    by_id = dict(zip(ids, jobs))
    state = {"now": stamp(now), "engineer": engineer, "jobs": {k: by_id[k] for k in sorted(by_id)},
             "people": {k: world["people"][k] for k in sorted(world["people"])}, "boilers": boilers,
             "waits": {b: 0 for b in boilers}, "logs": {}, "decisions": {}, "discharges": []}
    scope = "job " + ids[0] if level == 1 else "every open job assigned to you"
    return {"state": state, "brief": {"engineer": engineer, "now": stamp(now), "scope": scope}}
