from datetime import datetime, timedelta

PROVISIONS = []

NOW = datetime(2026, 6, 10, 15, 0)
HOLIDAYS = ["2026-01-01", "2026-04-03", "2026-05-01", "2026-05-25"]
SITES = ["North", "South", "East", "West", "Central"]
# Remarks are drawn blind to the outcome, so they tell nothing.
REMARKS = [None, None, "Looked fine to the person on duty.", "Queried by a colleague.", "Entered on a busy day."]
MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10080}
TARGETS = {1: 4, 2: 6, 3: 7}


def is_working(moment):
    return moment.weekday() < 5 and moment.isoformat()[:10] not in HOLIDAYS


def shifted(moment, amount, unit):
    if unit != "business days":
        return moment + timedelta(minutes=round(amount * MINUTES[unit]))
    left = abs(amount)
    while left > 0:
        moment = moment + timedelta(days=1 if amount > 0 else -1)
        if is_working(moment):
            left -= 1
    return moment


def stamp(moment, unit):
    return moment.isoformat()[: 16 if unit in ["minutes", "hours"] else 10]


def period(rng, provision, elapsed):
    # Prefer working days throughout: documents differ on what a weekend does to a deadline.
    unit = provision["unit"]
    for _ in range(60):
        end = NOW - timedelta(days=rng.randint(8, 60), minutes=rng.randint(0, 300))
        start = shifted(end, -elapsed, unit)
        if is_working(end) and is_working(start) and is_working(shifted(start, provision["bounds"][0][1], unit)):
            break
    return {"clock_started": stamp(start, unit), "completed": stamp(end, unit)}


def observe(rng, provision, value):
    if provision["kind"] == "deadline":
        return period(rng, provision, value)
    return {"entered" if provision["kind"] == "entry" else "measured": value, "unit": provision["unit"]}


def draw(rng, provision, complies, level):
    # Each list starts with the value nearest the boundary.
    values = provision["inside" if complies else "outside"]
    if level > 1 and rng.random() < 0.5:
        return values[0]
    return rng.choice(values[1:] or values)


def new_id(rng, prefix, taken):
    while True:
        key = f"{prefix}-{rng.randint(1000, 9999)}"
        if key not in taken:
            return key


def add_record(rng, state, provision, site, observation):
    key = new_id(rng, "R", state["records"])
    state["records"][key] = {
        "id": key,
        "site": site,
        "status": "submitted",
        "section": provision["section"],
        "clause": rng.choice(provision["clauses"]),
        "observation": observation,
        "attachment_id": None,
        "remark": rng.choice(REMARKS),
    }
    return state["records"][key]


def add_observed(rng, state, provision, site, complies, level):
    return add_record(rng, state, provision, site, observe(rng, provision, draw(rng, provision, complies, level)))


def attach(rng, state, record):
    key = new_id(rng, "A", state["attachments"])
    state["attachments"][key] = {"id": key, "record_id": record["id"], "observation": record["observation"]}
    record["observation"] = None
    record["attachment_id"] = key


def correct(rng, state, record, provision):
    # The true observation moves into a correction. What was first logged may lie on either side.
    first = observe(rng, provision, draw(rng, provision, rng.random() < 0.5, 1))
    if first != record["observation"]:
        state["corrections"].append({"record_id": record["id"], "observation": record["observation"]})
        record["observation"] = first


def add_open(rng, state, provision, site):
    # Never on the deadline itself, when the item could still be completed in time.
    waiting = [value for value in provision["inside"] if value != provision["bounds"][0][1]]
    elapsed = rng.choice(waiting if waiting and rng.random() < 0.5 else provision["outside"])
    started = stamp(shifted(NOW, -elapsed, provision["unit"]), provision["unit"])
    add_record(rng, state, provision, site, {"clock_started": started, "completed": None})


def add_decoys(rng, state, site, elsewhere):
    for number in range(6):
        record = add_observed(rng, state, rng.choice(PROVISIONS), elsewhere, rng.random() < 0.5, 2)
        if number < 2:
            record["site"] = site
            record["status"] = "void"


def add_complications(rng, state, site, records, provisions):
    for index in rng.sample(range(len(records)), 3):
        if records[index]["observation"] is not None:
            correct(rng, state, records[index], provisions[index])
    deadlines = [provision for provision in PROVISIONS if provision["kind"] == "deadline"]
    for _ in range(2 if deadlines else 0):
        add_open(rng, state, rng.choice(deadlines), site)
    add_record(rng, state, rng.choice(PROVISIONS), site, None)


def choose_provisions(rng, level):
    plain = [p for p in PROVISIONS if p["kind"] != "deadline" or p["unit"] != "business days"]
    pool = list(plain if level == 1 and len(plain) > 1 else PROVISIONS)
    rng.shuffle(pool)
    return [pool[index % len(pool)] for index in range(TARGETS[level])]


def make_case(rng, level):
    state = {"now": stamp(NOW, "hours"), "holidays": HOLIDAYS}
    state.update({"records": {}, "attachments": {}, "corrections": [], "findings": {}})
    site, elsewhere = rng.sample(SITES, 2)
    provisions = choose_provisions(rng, level)
    outcomes = [True, False] + [rng.random() < 0.5 for _ in provisions[2:]]
    rng.shuffle(outcomes)
    records = [add_observed(rng, state, provisions[i], site, outcomes[i], level) for i in range(len(provisions))]
    if level == 1:
        add_observed(rng, state, rng.choice(provisions), elsewhere, rng.random() < 0.5, level)
        return {"state": state, "brief": {"site": site, "named": ", ".join(sorted([r["id"] for r in records]))}}
    for record in rng.sample(records, 2):
        attach(rng, state, record)
    add_decoys(rng, state, site, elsewhere)
    if level == 3:
        add_complications(rng, state, site, records, provisions)
    return {"state": state, "brief": {"site": site}}
