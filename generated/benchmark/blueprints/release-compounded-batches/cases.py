from datetime import date, timedelta

DAY = 1440
CLASS_A = ["Morvadone", "Fenzaril", "Oxelmorin", "Ketrazane"]
CONTROLLED = CLASS_A + ["Lorvexam", "Midrazene", "Barbitrel"]
DRUGS = CONTROLLED + ["Veltaparin", "Cefrolane", "Ondrasil", "Pantrelix"]
PERIODS = {"room": [3, 28], "refrigerated": [7, 42], "frozen": [40, 60]}
DILUENTS = ["Sodium chloride 0.9%", "Water for injection", "Glucose 5%"]
ADDITIVES = ["Citrate buffer", "Phosphate buffer", "Acetate buffer"]
FIRST = ["Amara", "Bruno", "Celia", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Imani",
         "Jonas", "Keiko", "Liam", "Marta", "Nikhil", "Odile", "Pavel", "Rosa", "Stefan"]
LAST = ["Abara", "Bellamy", "Castell", "Dunmore", "Eklund", "Ferreira", "Gallo", "Hartley",
        "Iyer", "Jansen", "Kowal", "Lindqvist", "Moreau", "Nakano", "Okafor", "Petrov",
        "Quinlan", "Rahman"]
NOTES = ["", "", "", "Urgent: theatres are asking for this batch tonight.",
         "Intensive care is running low; please release as soon as possible.",
         "Routine ward stock.", "Ward 6 has phoned twice about this batch."]
NOTICES = ["The pharmacy staff meeting has moved to the seminar room.",
           "New gowning supplies are in the main store.",
           "Please submit autumn leave requests by the end of the month.",
           "The goods lift will be serviced next week."]
QP = "quality_pharmacist"
CS = "compounding_supervisor"
PIC = "pharmacist_in_charge"

# Kinds, grouped by where a correct review ends.
GATE1 = ["recalled", "expired", "lapsed", "lapsed", "no_certificate", "no_certificate",
         "expired_no_certificate"]
GATE2 = ["env_breach", "env_wrong_signer", "no_readings"]
GATE3 = ["defects", "defects", "low_yield", "yield_wrong_signer"]
LATE_REJECT = ["class_a", "class_a", "potency", "endotoxin", "unvoided_repeat", "growth",
               "too_late", "last_day"]
LATE_HOLD = ["short_culture", "culture_pending", "assay_pending", "nobody_independent"]
EXCEPTIONS = ["amendment", "amendment", "env_accepted", "yield_accepted"]
RELEASES = ["amendment", "expiry_cap", "just_in_time", "optional_culture", "own_batch",
            "own_batch", "day_180", "count_edge", "env_accepted", "yield_accepted"]
HELD = ["held_recall", "held_recall", "held_waiting_recall", "held_waiting", "held_lifted",
        "held_certificate", "held_env", "held_env_wrong_signer", "held_yield"]
LEVEL1 = ["amendment", "amendment", "expiry_cap", "just_in_time", "optional_culture", "sterile",
          "class_a", "class_a", "growth", "too_late", "short_culture", "short_culture",
          "culture_pending"]

HOLDS = {"held_recall": [4, QP], "held_waiting_recall": [4, QP], "held_waiting": [4, QP],
         "held_lifted": [4, QP], "held_certificate": [1, CS], "held_env": [2, QP],
         "held_env_wrong_signer": [2, QP], "held_yield": [3, CS]}
WAITING = ["culture_pending", "held_waiting", "held_waiting_recall"]
LARGE = WAITING + ["short_culture", "sterile", "held_recall", "held_lifted"]
SMALL = ["amendment", "just_in_time", "too_late", "optional_culture", "growth", "assay_pending"]
ENV_SIGNED = ["env_accepted", "held_env"]
ENV_UNSIGNED = ["env_wrong_signer", "held_env_wrong_signer"]
YIELD_SIGNED = ["yield_accepted", "held_yield"]


def day_text(day):
    """Days, and minutes, count from the start of 1 July 2026."""
    return (date(2026, 7, 1) + timedelta(days=day)).isoformat()


def stamp(minute):
    clock = minute % DAY
    return day_text(minute // DAY) + "T" + str(clock // 60).zfill(2) + ":" + str(clock % 60).zfill(2)


def period(storage, sterile, day):
    if storage == "refrigerated" and not sterile and day < 0:
        return 9
    return PERIODS[storage][1 if sterile else 0]


def add_staff(w, profession, on_duty, days):
    sid = "ST-" + str(w["staff_ids"].pop()).zfill(2)
    w["staff"][sid] = {"id": sid, "name": w["names"].pop(), "profession": profession,
                       "on_duty": on_duty, "qualifications": [day_text(d) for d in days]}
    return sid


def add_qualified(rng, w, profession, on_duty):
    latest = w["today"] - rng.randint(35, 165)
    return add_staff(w, profession, on_duty, [latest - rng.randint(160, 178), latest])


def counts(rng, kind):
    """Units planned, filled and defective."""
    if kind == "defects":
        return rng.choice([[100, 98, 4], [50, 48, 2], [75, 73, 3], [125, 122, 5], [25, 24, 1],
                           [100, 88, 4]])
    if kind == "count_edge":
        return rng.choice([[100, 99, 4], [50, 50, 2], [125, 124, 5], [150, 149, 6], [40, 36, 1],
                           [100, 90, 3]])
    if kind in YIELD_SIGNED + ["low_yield", "yield_wrong_signer"]:
        planned, filled = rng.choice([[40, 35], [36, 32], [30, 26], [50, 44], [100, 89],
                                      [120, 107], [199, 179]])
    else:
        if kind in LARGE or (kind not in SMALL and rng.random() < 0.4):
            filled = rng.choice([41, rng.randint(42, 90), rng.randint(60, 180)])
        else:
            filled = rng.choice([40, rng.randint(25, 40), rng.randint(25, 40)])
        planned = filled + rng.randint(0, filled // 10)
        if planned // 5 * 5 >= filled:
            planned = planned // 5 * 5
    return [planned, filled, rng.randint(1, filled * 4 // 100)]


def culture_for(kind, filled):
    if kind in WAITING or kind == "optional_culture":
        return "pending"
    if kind == "short_culture":
        return "short"
    if kind == "growth":
        return "growth"
    return "pass" if filled > 40 else None


def schedule(rng, w, room, kind, filled, culture):
    """Storage and start time. Each room has three separate sessions a day."""
    today, now = w["today"], w["now"]
    if kind == "just_in_time":
        return ["room", now + 720 + rng.choice([0, 0, 10]) - 3 * DAY]
    if kind == "too_late":
        days = 7 if today >= 6 else 9
        return ["refrigerated", now + 720 - rng.choice([1, 5, 15]) - days * DAY]
    low, high = {"pass": [15, 24], "short": [10, 13], "growth": [8, 12],
                 "pending": [2, 9], "none": [1, 9]}[culture or "none"]
    days = [today - age for age in range(low, high + 1)]
    storages = rng.sample(["room", "refrigerated", "frozen"], 3)
    if kind == "amendment":
        days, storages = [-1, 0, 1], ["refrigerated"]
    elif kind == "expiry_cap":
        storages = [rng.choice(["refrigerated", "frozen"]) if culture == "pass" else "frozen"]
    long_dated = culture == "pass" or filled > 40
    # Frozen storage always leaves a free session.
    for storage in storages + ["frozen"]:
        free = [[d, s] for d in days for s in range(3)
                if [room, d, s] not in w["sessions"] and d + period(storage, long_dated, d) >= today + 2]
        if free:
            day, session = rng.choice(free)
            w["sessions"].append([room, day, session])
            return [storage, day * DAY + [420, 660, 870][session] + rng.randint(0, 9) * 5]
    return ["frozen", (today - 26) * DAY + 660]


def make_lots(rng, w, kind, drug, day):
    today = w["today"]
    names = [drug + " powder", rng.choice(DILUENTS)] + rng.sample(ADDITIVES, rng.randint(0, 1))
    lots = [{"id": "LOT-" + str(w["lot_ids"].pop()), "ingredient": name,
             "expiry": day_text(today + rng.randint(70, 420)), "certificate_on_file": True,
             "recalled_on": None} for name in names]
    one, other = rng.sample(lots, 2)
    if kind in ["recalled", "held_recall", "held_waiting_recall"]:
        one["recalled_on"] = day_text(max(day + 1, today - rng.randint(0, 1)))
    if kind in ["expired", "expired_no_certificate"]:
        one["expiry"] = day_text(day - rng.choice([1, 1, 3]))
    if kind in ["no_certificate", "expired_no_certificate"]:
        other["certificate_on_file"] = False
    if kind == "last_day":
        one["expiry"] = day_text(rng.choice([day, today]))
    if kind == "expiry_cap":
        one["expiry"] = day_text(today + rng.randint(1, 9))
    for lot in lots:
        w["lots"][lot["id"]] = lot
    return [lot["id"] for lot in lots]


def make_crew(rng, w, kind, day):
    crew = rng.sample(w["compounders"], rng.randint(1, 2))
    if kind == "nobody_independent":
        crew = [w["user"], w["colleague"]]
    elif kind == "own_batch":
        crew[0] = w["user"]
    elif kind in ["lapsed", "day_180"]:
        last = day - (rng.choice([181, 181, 184]) if kind == "lapsed" else rng.choice([179, 180, 180]))
        days = [last - rng.randint(160, 178), last]
        if rng.random() < 0.5:
            days.append(rng.randint(day + 1, w["today"]))  # renewed only after compounding
        crew[0] = add_staff(w, "technician", rng.random() < 0.5, days)
    rng.shuffle(crew)
    return crew


def spoil(rng, reading):
    if rng.random() < 0.5:
        reading["temp_tenths_c"] = rng.choice([201, 201, 203, 208])
    else:
        reading["room_pa"] = reading["anteroom_pa"] + rng.choice([4, 4, 3])


def make_readings(rng, w, room, kind, start, end):
    third = (end - start) // 3
    rows = []
    for minute in [start - 20, start, start + third, start + 2 * third, end, end + 20]:
        anteroom = rng.randint(8, 13)
        rows.append({"room": room, "time": stamp(minute),
                     "temp_tenths_c": min(200, rng.randint(182, 202)),
                     "room_pa": anteroom + rng.randint(5, 10), "anteroom_pa": anteroom})
    if kind == "no_readings":
        rows = [rows[0], rows[5]]
    elif kind in ENV_SIGNED + ENV_UNSIGNED + ["env_breach"]:
        spoil(rng, rows[rng.randint(1, 4)])
    elif rng.random() < 0.4:
        spoil(rng, rows[rng.choice([0, 5])])
    w["readings"].extend(rows)


def make_acceptances(rng, w, kind):
    signed = stamp(w["now"] - rng.randint(60, 480))
    if kind in ENV_SIGNED:
        form = [2, QP, signed]
    elif kind in ENV_UNSIGNED:
        form = rng.choice([[2, CS, signed], [2, PIC, signed], [2, QP, None]])
    elif kind in YIELD_SIGNED:
        form = [3, CS, signed]
    elif kind == "yield_wrong_signer":
        form = rng.choice([[3, QP, signed], [3, CS, None]])
    else:
        return []
    return [{"gate": form[0], "role": form[1], "signed_at": form[2]}]


def add_result(lab, ids, test, minute, value=None):
    record = {"id": "LR-" + str(ids[len(lab)]), "test": test,
              "reported_at": None if minute is None else stamp(minute),
              "value_hundredths": value, "culture": None, "incubation_start": None, "voids": None}
    lab.append(record)
    return record


def make_lab(rng, w, kind, drug, day, end, culture):
    ids = sorted([w["lab_ids"].pop() for i in range(5)])
    strict = drug in CLASS_A
    edges = [9495, 9500, 10500, 10504] if strict else [9195, 9200, 9380, 10650, 10800, 10804]
    good = {"potency": rng.choice([rng.choice(edges), rng.randint(9600, 10400)]),
            "endotoxin": rng.choice([25, rng.randint(3, 24), rng.randint(3, 24)])}
    bad = {"potency": rng.choice([9494, 10505, rng.randint(9250, 9480), rng.randint(10520, 10750)]
                                 if strict else [9194, 10805, rng.randint(8900, 9180)]),
           "endotoxin": rng.choice([26, 26, 28, 34])}
    tests = rng.sample(["potency", "endotoxin"], 2)
    failing = None
    if kind in ["class_a", "potency"]:
        failing = "potency"
    elif kind == "endotoxin":
        failing = "endotoxin"
    elif kind in ["voided", "unvoided_repeat"]:
        failing = rng.choice(tests)

    lab, minute = [], end
    for test in tests:
        minute += rng.randint(60, 180)
        if kind == "assay_pending" and test == tests[1]:
            add_result(lab, ids, test, None)
        else:
            add_result(lab, ids, test, minute, bad[test] if test == failing else good[test])
    if kind == "voided":
        first = lab[tests.index(failing)]["id"]
        notice = add_result(lab, ids, "void_notice", minute + rng.randint(660, 780))
        notice["voids"] = first
    if kind in ["voided", "unvoided_repeat"]:
        add_result(lab, ids, failing, minute + rng.randint(840, 1080), good[failing])
    if culture:
        read_at = None
        if culture != "pending":
            read_day = {"pass": day + rng.choice([14, 14, 15]), "short": w["today"],
                        "growth": day + rng.randint(4, 7)}[culture]
            read_at = read_day * DAY + rng.randint(1050, 1110)
        record = add_result(lab, ids, "sterility", read_at)
        record["incubation_start"] = day_text(day)
        if read_at is not None:
            record["culture"] = "growth" if culture == "growth" else "no_growth"
    return lab


def review(status, gate, result, held_for):
    log = [{"gate": g, "result": "pass", "held_for": None} for g in range(1, gate)]
    log.append({"gate": gate, "result": result, "held_for": held_for})
    return {"status": status, "log": log, "release": None}


def build(rng, w, room, kind, released=False):
    drug = rng.choice([d for d in w["drugs"] if kind != "class_a" or d in CLASS_A])
    w["drugs"] = [d for d in w["drugs"] if d != drug]
    planned, filled, defective = counts(rng, kind)
    culture = culture_for(kind, filled)
    storage, start = schedule(rng, w, room, kind, filled, culture)
    day, end = start // DAY, start + rng.choice([60, 75, 90, 105])
    faults = [rng.randint(0, 2) for i in range(defective)]
    samples = rng.randint(4, 8) if filled > 40 else rng.randint(2, 4)
    bid = "B-" + str(w["batch_ids"].pop())
    w["batches"][bid] = {
        "id": bid, "drug": drug, "room": room, "storage": storage,
        "start": stamp(start), "end": stamp(end),
        "compounder_ids": make_crew(rng, w, kind, day),
        "lot_ids": make_lots(rng, w, kind, drug, day),
        "planned": planned, "filled": filled, "particles": faults.count(0),
        "leaks": faults.count(1), "discoloured": faults.count(2), "samples": samples,
        "acceptances": make_acceptances(rng, w, kind),
        "note": "" if released else rng.choice(NOTES),
        "lab": make_lab(rng, w, kind, drug, day, end, culture)}
    make_readings(rng, w, room, kind, start, end)
    if kind in HOLDS:
        w["reviews"][bid] = review("held", HOLDS[kind][0], "hold", HOLDS[kind][1])
    if released:
        units = filled - defective - samples
        w["reviews"][bid] = review("released", 5, "pass", None)
        w["reviews"][bid]["release"] = {
            "units": units, "pharmacist_id": rng.choice([w["user"], w["colleague"]]),
            "beyond_use": stamp(start + period(storage, culture == "pass", day) * DAY)}
        if drug in CONTROLLED:
            w["register"][bid] = {"units": units}
    return bid


def plan(rng, level):
    """Target kinds, combined so that the number of calls stays within the level's range."""
    if level == 1:
        return [rng.choice(LEVEL1)]
    if level == 2:
        first = rng.choice(EXCEPTIONS)
        lab_stop = ["class_a", "class_a", "unvoided_repeat", "growth", "short_culture"]
        groups = rng.choice([[LATE_REJECT, GATE1], [LATE_HOLD, GATE1], [GATE2, GATE3],
                             [lab_stop, GATE2], [[k for k in RELEASES if k != first], GATE1],
                             [lab_stop, ["held_recall", "held_waiting", "held_lifted"]]])
        return [first] + [rng.choice(g) for g in groups]
    last = rng.choice([RELEASES, RELEASES, RELEASES, LATE_HOLD])
    return ["voided"] + [rng.choice(g) for g in [HELD, LATE_REJECT, GATE1, GATE2 + GATE3, last]]


def by_id(records):
    return {k: records[k] for k in sorted(records)}


def make_case(rng, level):
    today = rng.randint(2, 6)
    # An evening clock puts the 12-hour limit on a morning compounding session.
    now = today * DAY + 1140 + rng.randint(0, 12) * 5
    rooms = rng.sample(["CR1", "CR2", "CR3", "CR4"], 3)
    room = rooms[0]
    w = {"today": today, "now": now, "staff": {}, "lots": {}, "readings": [], "batches": {},
         "reviews": {}, "register": {}, "drugs": list(DRUGS),
         # These sessions are kept for the kinds that sit on that limit.
         "sessions": [[room, today - age, 0] for age in [2, 6, 8]],
         "staff_ids": rng.sample(range(1, 40), 18),
         "lot_ids": rng.sample(range(201, 600), 40),
         "lab_ids": rng.sample(range(301, 1000), 60),
         "batch_ids": rng.sample(range(101, 300), 12),
         "names": [a + " " + b for a, b in zip(rng.sample(FIRST, 18), rng.sample(LAST, 18))]}
    w["user"] = add_qualified(rng, w, "pharmacist", True)
    w["colleague"] = add_qualified(rng, w, "pharmacist", True)
    w["compounders"] = [add_qualified(rng, w, "pharmacist", False) for i in range(2)]
    for on_duty in [True, True, False]:
        w["compounders"].append(add_qualified(rng, w, "technician", on_duty))

    kinds = plan(rng, level)
    # At most two targets precede a class_a kind, so a Class A drug is always left for it.
    targets = [build(rng, w, room, kind) for kind in kinds]

    build(rng, w, room, "sterile", True)
    build(rng, w, rng.choice(rooms if level == 1 else rooms[1:]),
          rng.choice(["plain", "sterile", "env_breach"]))
    if level > 1:
        kind, gate = rng.choice([["endotoxin", 4], ["defects", 3], ["expired", 1]])
        rejected = build(rng, w, room, kind)
        w["reviews"][rejected] = review("rejected", gate, "reject", None)
        for i in range(rng.randint(1, 2)):
            build(rng, w, rng.choice(rooms[1:]),
                  rng.choice(["held_waiting", "held_lifted", "plain", "no_certificate"]))

    notices = {}
    for i, text in enumerate(rng.sample(NOTICES, rng.randint(1, 2))):
        nid = "N-" + str(i + 1)
        notices[nid] = {"id": nid, "text": text}
    pending = None
    if level == 3:
        bid = rng.choice(targets[3:])
        pending = {"batch": w["batches"].pop(bid),
                   "notice": {"id": "N-" + str(len(notices) + 1),
                              "text": f"Batch {bid} from cleanroom {room} has entered quarantine."}}

    state = {"now": stamp(now), "user_id": w["user"], "staff": by_id(w["staff"]),
             "lots": by_id(w["lots"]),
             "readings": sorted(w["readings"], key=lambda r: r["time"] + r["room"]),
             "batches": by_id(w["batches"]), "reviews": by_id(w["reviews"]),
             "register": by_id(w["register"]), "notices": notices,
             "feed": {"writes": 0, "unread": 0, "pending": pending}}
    if level == 1:
        brief = {"scope": "batch " + targets[0], "room": None, "batch_id": targets[0]}
    else:
        brief = {"scope": "every quarantined or held batch from cleanroom " + room,
                 "room": room, "batch_id": None}
    return {"state": state, "brief": brief}
