from datetime import datetime, timedelta

HOURS = {"nitrate": 48, "orthophosphate": 48, "ammonia": 672, "chloride": 672, "sulfate": 672,
         "lead": 4320, "copper": 4320}
VOLUME = {"nitrate": 100, "orthophosphate": 50, "ammonia": 250, "chloride": 50, "sulfate": 75,
          "lead": 200, "copper": 200}
SHORT = ["nitrate", "orthophosphate"]
METALS = ["lead", "copper"]
COOLED = SHORT + ["ammonia", "sulfate"]
PLACES = ["Ashcombe", "Birch Hollow", "Calder Vale", "Dunlin Bay", "Elmstead", "Foxley", "Greywater", "Harrow Mill"]
BUSINESSES = ["Water District", "Environmental", "Utilities", "Quarries", "Farms", "Engineering"]

# A container is built sound, then altered by a list of tags. A cooler is cold, warm, plan (cold, with
# signed holding times) or strict (too warm only for the client's signed temperature limit).
FAULTS = ["warm", "expired", "ph", "acid_late"]
CUSTODY = [["physical"], ["physical", "seal"], ["seal"], ["seal", "paperwork"], ["paperwork"]]
WARM_FAULTS = [["warm"], ["warm"], ["warm", "expired"], ["warm", "ph"]]
COLD_FAULTS = [["expired"], ["ph"], ["ph", "expired"], ["acid_late"]]
EXCEPTIONS = {"cold": [["composite"], ["acid"]], "warm": [["iced"], ["exempt"], ["acid"]],
              "plan": [["planned", "band"], ["planned", "urgent"], ["composite"]]}


def has(tags, names):
    return any(n in tags for n in names)


def stamp(now, minutes):
    return (now + timedelta(minutes=minutes)).isoformat()[:16]


def new_id(pools, prefix):
    return f"{prefix}-{pools[prefix].pop()}"


def message(text, kind, form_id, analyte, value):
    return {"text": text, "effect": {"kind": kind, "form_id": form_id, "analyte": analyte, "value": value}}


def pick_analyte(rng, tags, cooler):
    if has(tags, ["acid", "acid_late"]):
        return rng.choice(METALS)
    if "exempt" in tags:
        return rng.choice(METALS + ["chloride", "chloride"])
    if "ph" in tags:
        return "ammonia"
    if "planned" in tags:
        return cooler["planned"]
    if has(tags, ["amended", "loose"]):
        return cooler["loose"]
    return rng.choice(SHORT if has(tags, ["urgent", "composite", "corrected", "expired"]) else COOLED)


def pick_age(rng, tags, limit):
    """Minutes from collection to receipt. Unexpired samples keep at least 150 minutes of holding time."""
    if "expired" in tags:
        return limit + rng.choice([5, 15, 40, rng.randint(60, 300)])
    if "urgent" in tags:
        return limit - rng.randint(150, 179)
    if "band" in tags:
        return limit - rng.choice([480, 520, 539])
    if has(tags, ["composite", "corrected"]):
        return limit - rng.randint(40, 140) * 5
    if "acid" in tags:
        return rng.choice([336 * 60, 335 * 60, rng.randint(20, 300) * 60])
    if "acid_late" in tags:
        return 336 * 60 + rng.choice([10, 60, 1500])
    if "iced" in tags:
        return rng.choice([240, 240, 235, 180, 150])
    if "warm" in tags:
        return rng.choice([245, 255, rng.randint(60, 240) * 5])
    if "clean" in tags:
        if limit <= 48 * 60:
            return limit - rng.choice([480, 520, 539, 540, 555, 900])
        return limit - rng.choice([48 * 60 + 45, 49 * 60, 240 * 60 + 50, 241 * 60, 640 * 60])
    return rng.randint(60, 240) * 5


def add_container(rng, state, pools, now, cooler, tags):
    """Returns the container, its minutes of holding time left at receipt, and any messages about it."""
    analyte = pick_analyte(rng, tags, cooler)
    limit = cooler["hours"][analyte] * 60
    age = pick_age(rng, tags, limit)
    collected = cooler["at"] - age
    cid, fid, number = new_id(pools, "CTR"), new_id(pools, "COC"), pools["S"].pop()
    form = {"id": fid, "sample_id": f"S-{number}", "signed": True,
            "permit_compliance": "permit" in tags or (not has(tags, FAULTS) and rng.random() < 0.5),
            "sample_type": "grab", "collected_at": stamp(now, collected), "composite_start": None, "composite_end": None}
    if "composite" in tags:
        form.update({"sample_type": "composite", "collected_at": None,
                     "composite_start": stamp(now, collected - 1440), "composite_end": stamp(now, collected)})
    ph = rng.choice([12, 15, 18, 20, 20]) if analyte in METALS + ["ammonia"] else rng.randint(62, 81)
    if has(tags, ["ph", "acid", "acid_late"]):
        ph = rng.choice([21, 22, 28, 40, 63])
    container = {"id": cid, "delivery_id": cooler["id"], "form_id": fid, "bench": cooler["bench"],
                 "status": "awaiting", "analyte": analyte, "label_id": form["sample_id"], "condition": "sound",
                 "seal": "broken" if "seal" in tags else "intact",
                 "volume_ml": VOLUME[analyte] + rng.choice([0, 0, 5, 25, 50, 150]), "ph_tenths": ph}
    if "physical" in tags:
        defect = rng.choice(["short", "short", "short", "leaking", "unlabelled"] + (["frozen"] * 2 if cooler["temp"] <= 15 else []))
        if defect == "short":
            container["volume_ml"] = VOLUME[analyte] - rng.choice([1, 5, 10, 20])
        elif defect == "unlabelled":
            container["label_id"] = None
        else:
            container["condition"] = defect
    if "paperwork" in tags:
        defect = rng.choice(["unsigned", "untimed", "mismatch"])
        if defect == "unsigned":
            form["signed"] = False
        elif defect == "untimed":
            form["collected_at"] = None
        else:
            container["label_id"] = f"S-{number + rng.choice([1, 9, 18, 27])}"

    notes = []
    if "given" in tags or ("withdrawn" in tags and rng.random() < 0.3):
        notes.append(message(f"We consent in writing to analysis, with qualifiers, of the sample on form {fid}, "
                             + "whatever its holding time, temperature or preservation.", "consent_given", fid, None, None))
    if "withdrawn" in tags:
        notes.append(message(f"We withdraw any consent to qualified analysis of the sample on form {fid}.",
                             "consent_withdrawn", fid, None, None))
    if "corrected" in tags:
        # One time is inside the holding time and the other outside; either may be the true one.
        times = [form["collected_at"], stamp(now, cooler["at"] - limit - rng.randint(6, 60) * 5)]
        rng.shuffle(times)
        form["collected_at"] = times[0]
        notes.append(message(f"Signed correction from the sampler: the sample on form {fid} was collected at {times[1]}.",
                             "collection_time", fid, None, times[1]))
    state["containers"][cid] = container
    state["forms"][fid] = form
    return container, limit - age, notes


def look_alike(rng, container, consent):
    fid, analyte = container["form_id"], container["analyte"]
    n = 24 if analyte in SHORT else 168
    options = [message(f"Please rush the results for form {fid}.", "none", fid, None, None),
               message(f"Unsigned draft for discussion: a holding time for {analyte} of {n} hours.", "none", None, analyte, n)]
    if not consent:
        options += [message(f"We are considering consent to qualified analysis for form {fid} and will confirm later.",
                            "none", fid, None, None)] * 2
    return rng.choice(options)


def process(state, container, tags, left, now, at):
    cid = container["id"]
    outcome = "reject" if "physical" in tags else ("hold_quality_manager" if "seal" in tags else "accept")
    container["status"] = "processed"
    state["dispositions"][cid] = {"disposition": outcome, "qualifiers": []}
    if outcome == "accept":
        band = len([edge for edge in (8, 48, 240) if left // 60 > edge])
        state["queue"][cid] = {"priority": band + 1, "start_by": stamp(now, at + min(left, [3, 8, 48, 168][band] * 60))}
    else:
        state["notifications"][cid] = {"at": stamp(now, at + 45)}


def add_delivery(rng, state, pools, now, level, bench, kind, consent, specs, role):
    """Returns the container ids and the client's messages."""
    at = -rng.randint(4, 18) * 5 - (1440 if role == "processed" else 0)
    planned, loose = rng.sample(SHORT, 2)
    hours, plan = dict(HOURS), None
    temp = rng.choice([8, 15, 32, 44, 59, 60, 60])
    if kind == "warm":
        temp = rng.choice([61, 61, 63, 74, 88])
        if level > 1 and rng.random() < 0.4:
            plan = {"signed": True, "holding_hours": {}, "max_temp_tenths": 100}
    elif kind == "strict":
        temp = rng.choice([41, 45, 52, 60])
        plan = {"signed": True, "holding_hours": {}, "max_temp_tenths": 40}
    elif kind == "plan":
        hours[planned] = rng.choice([24, 30, 36])
        plan = {"signed": True, "holding_hours": {planned: hours[planned], loose: 72}, "max_temp_tenths": None}
    elif level > 1 and rng.random() < 0.3:
        plan = {"signed": False, "holding_hours": {planned: 24}, "max_temp_tenths": None}

    client, did = new_id(pools, "CL"), new_id(pools, "DEL")
    state["clients"][client] = {"id": client, "name": pools["places"].pop() + " " + rng.choice(BUSINESSES),
                                "standing_consent": consent, "plan": plan,
                                "updated_at": stamp(now, -rng.randint(35, 70) * 1440 - rng.randint(0, 90))}
    state["deliveries"][did] = {"id": did, "client_id": client, "received_at": stamp(now, at), "temp_tenths": temp,
                                "on_ice": any("iced" in s for s in specs) or temp <= 15 or rng.random() < 0.75}
    mail = []
    if any("amended" in s for s in specs):
        hours[loose] = rng.choice([24, 30, 36])
        note = message(f"Signed project plan amendment, effective immediately: the holding time for {loose} is {hours[loose]} hours.",
                       "holding_hours", None, loose, hours[loose])
        mail.append((-rng.randint(6, 12) * 1440 + rng.randint(0, 90), client, note))

    cooler = {"id": did, "bench": bench, "at": at, "temp": temp, "hours": hours, "planned": planned, "loose": loose}
    containers, notes = [], []
    for tags in specs:
        container, left, about = add_container(rng, state, pools, now, cooler, tags)
        containers.append(container)
        notes += about
        if role == "processed":
            process(state, container, tags, left, now, at)
    if level == 3 and role == "target":
        noise = look_alike(rng, rng.choice(containers), consent)
        # A client would not still be "considering" after giving its answer.
        notes.insert(0 if noise["text"].startswith("We are") else rng.randint(0, len(notes)), noise)
    times = sorted(rng.sample(range(at - 55, 0), len(notes)))
    mail += [(t, client, note) for t, note in zip(times, notes)]
    return [c["id"] for c in containers], mail


def coin(rng):
    return rng.random() < 0.5


def faults_for(kind):
    return WARM_FAULTS if kind in ("warm", "strict") else COLD_FAULTS


def level_one(rng):
    kind = rng.choice(["cold", "cold", "warm"])
    good = [rng.choice(["clean", "clean", "urgent"] if kind == "cold" else ["iced", "exempt"])]
    consent = coin(rng)
    if coin(rng):
        bad = rng.choice(CUSTODY)
    else:
        bad = rng.choice(faults_for(kind)) + (["permit"] if consent or coin(rng) else [])
    return [(kind, consent, [good, bad])]


def level_two(rng):
    first = rng.choice(["cold", "warm", "plan"])
    second = rng.choice([k for k in ["cold", "warm", "strict"] if k != first])
    fault, custody = rng.choice(faults_for(second)), rng.choice(CUSTODY)
    if second == "strict" and coin(rng):
        fault, custody = ["warm", "permit"], rng.choice(CUSTODY[2:])
    options = faults_for(first) + [f + ["permit"] for f in faults_for(first)] + EXCEPTIONS[first]
    if first == "plan":
        options = options + [["planned", "expired"], ["planned", "expired", "permit"], ["loose", "expired"]]
    return [(first, rng.random() < 0.3, [rng.choice(EXCEPTIONS[first]), rng.choice(options)]),
            (second, True, [fault, custody])]


def level_three(rng):
    withdrawal = coin(rng)
    consent = withdrawal or coin(rng)
    warm = [rng.choice(WARM_FAULTS) + ([] if consent else ["given"]),
            rng.choice([["iced"], ["exempt"], ["warm", "permit"], ["warm", "permit", "paperwork"]])]
    plan = [rng.choice([["planned", "band"], ["planned", "expired"], ["planned", "expired", "permit"],
                        ["loose", "expired", "permit"], ["composite"]])]
    cold = [rng.choice([["urgent"], ["urgent", "composite"]])]
    if withdrawal:
        warm.append(rng.choice(WARM_FAULTS) + ["withdrawn"])
    else:
        cold.append(["corrected"])
    extra = rng.choice(["given", "amended", "amended"] + (["corrected"] if withdrawal else []))
    if extra == "given":
        cold.append(rng.choice(COLD_FAULTS) + ["given"])
    elif extra == "corrected":
        cold.append(["corrected"])
    else:
        plan.append(["amended"] + rng.choice([["band"], ["expired"], ["expired", "permit"]]))
    floating = [["acid"], ["physical", rng.choice(["seal", "paperwork"])],
                ["seal"] + rng.choice([["paperwork"], ["ph", "permit"]])]
    rng.shuffle(floating)
    for tags in floating:
        min([warm, cold, plan], key=lambda specs: len(specs)).append(tags)
    return [("warm", consent, warm), ("cold", False, cold), ("plan", coin(rng), plan)]


def make_case(rng, level):
    now = datetime(2026, 7, 6, rng.randint(10, 15), rng.randint(0, 11) * 5)
    now += timedelta(days=7 * rng.randint(0, 7) + rng.randint(1, 4))
    bench, other = rng.sample(["A", "B"], 2)
    pools = {"CTR": rng.sample(range(1001, 2000), 22), "COC": rng.sample(range(3001, 4000), 22),
             "DEL": rng.sample(range(201, 300), 6), "CL": rng.sample(range(41, 100), 6),
             "S": rng.sample(range(40013, 89000, 37), 22), "places": rng.sample(PLACES, 6)}
    tables = ["containers", "deliveries", "forms", "clients", "messages", "dispositions", "acidifications",
              "queue", "notifications"]
    state = {name: {} for name in tables}

    deliveries = level_one(rng) if level == 1 else (level_two(rng) if level == 2 else level_three(rng))
    targets, mail = [], []
    for kind, consent, specs in deliveries:
        ids, notes = add_delivery(rng, state, pools, now, level, bench, kind, consent, specs, "target")
        targets += ids
        mail += notes

    decoys = [(other, "awaiting", rng.randint(1, 2) if level == 1 else rng.randint(3, 4))]
    if level > 1:
        decoys += [(bench, "processed", rng.randint(3, 4)), (rng.choice(["A", "B"]), "processed", rng.randint(2, 3))]
    for place, role, count in decoys:
        options = [["clean"], ["clean"], ["clean"], ["physical"], ["seal"]]
        if role == "awaiting":
            options = options + COLD_FAULTS + [["paperwork"]]
        specs = [rng.choice(options) for _ in range(count)]
        add_delivery(rng, state, pools, now, level, place, "cold", coin(rng), specs, role)

    number = rng.randint(500, 800)
    for at, client, note in sorted(mail, key=lambda m: m[0]):
        number += rng.randint(1, 7)
        mid = f"MSG-{number}"
        state["messages"][mid] = {"id": mid, "client_id": client, "sent_at": stamp(now, at),
                                  "text": note["text"], "effect": note["effect"]}
    for name in tables:
        state[name] = {k: state[name][k] for k in sorted(state[name])}
    state["now"] = stamp(now, 0)
    targets = sorted(targets)
    scope = f"containers {targets[0]} and {targets[1]}" if level == 1 else "every container awaiting disposition at your bench"
    return {"state": state, "brief": {"bench": bench, "now": state["now"], "scope": scope}}
