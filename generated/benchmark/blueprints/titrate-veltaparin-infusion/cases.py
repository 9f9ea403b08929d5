from datetime import datetime, timedelta

FIRST = ["Alma", "Bruno", "Carys", "Dev", "Edith", "Farid", "Greta", "Hugo", "Imani", "Jonas",
         "Keiko", "Lionel", "Marta", "Nikhil", "Odile", "Pavel", "Rosa", "Samir", "Thea", "Wendell"]
LAST = ["Abara", "Bellamy", "Castell", "Dunmore", "Eriksen", "Farrow", "Galvez", "Hartig", "Iqbal", "Jessop",
        "Kovac", "Lindo", "Moreau", "Nwosu", "Ostrow", "Pereira", "Quill", "Rahman", "Sato", "Tennant"]
DOCTORS = ["Dr Adeyemi", "Dr Brandt", "Dr Chaudhry", "Dr Delacroix", "Dr Halloran", "Dr Mori", "Dr Voss"]
WARDS = ["2A", "3C", "4B", "5A", "6D", "7B"]
ROUTINE = ["Comfortable at rest; vital signs unremarkable.", "Cannula site clean and dry.",
           "Eating and drinking normally.", "Sat out in chair with assistance."]
NO_BLEEDING = ["Skin and gums checked; no bleeding.", "Old bruise on forearm unchanged; no bleeding.",
               "Urine clear; no sign of bleeding."]
BLEEDING = ["Active nosebleed, continuing despite pressure.", "Active bleeding from the cannula site.",
            "Fresh blood in urine; active bleeding confirmed."]
BANDS = {"vlow": (28, 44), "low": (45, 59), "target": (60, 85), "high": (86, 100),
         "pause": (101, 130), "over": (131, 165)}
STEPS = {"vlow": 3, "low": 2, "high": -2, "pause": -3}
UP = ["vlow", "low"]
OFF = ["vlow", "low", "high", "pause"]
SPECIAL_STARTS = ["start_old", "start_surgery", "start_renal", "start_renal", "start_cap"]
STOPS = ["bleeding", "platelets", "failure", "over", "floor"]
LIMITS = ["renal_step", "renal_new", "renal_cut", "cap_step", "at_cap", "rate_order"]
OTHERS = ["step", "pause", "unstable", "first_target", "run_allowed", "unsigned_cap", "half_platelets"]

# Patients are built on a clock of whole minutes, then shifted so that their "now" is the case's.


def stepped(rate, step, grams):
    return (rate * 1000 + step * min(grams, 120000) + 5000) // 10000 * 10


def weight(rng, low, high):
    unit = rng.choice([100, 100, 500, 2500])  # the coarser units land on rounding halves
    return unit * rng.randint((low * 1000 + unit - 1) // unit, high * 1000 // unit)


def index_value(rng, band):
    low, high = BANDS[band]
    return rng.choice([low, high, rng.randint(low, high), rng.randint(low, high)])


def new_record(rng, grams, begin):
    patient = {"age": rng.choice([79, rng.randint(34, 78), rng.randint(50, 78)]), "admission_weight_g": grams,
               "latest_weight_g": grams + rng.choice([-1, 1]) * 100 * rng.randint(12, 45),
               "allergies": rng.sample(["Morvadone", "Lorvexam", "Barbitrel", "Fenzaril"], rng.choice([0, 0, 1, 2])),
               "surgery_ended_at": None,
               "observations": [{"at": begin - rng.randint(100, 300), "kind": "routine", "text": rng.choice(ROUTINE)}]}
    if rng.random() < 0.6:
        patient["observations"].append({"at": begin - rng.randint(10, 90), "kind": "no_bleeding",
                                        "text": rng.choice(NO_BLEEDING)})
    infusion = {"status": "not_started", "rate": 0, "stable": False, "next_draw_at": None,
                "last_review_at": None, "history": []}
    return {"patient": patient, "labs": {}, "orders": [], "infusion": infusion, "now": 0}


def add_lab(rec, ids, test, value, drawn, reported, due=None, flaw=None, corrects=None):
    lab_id = "L-" + str(ids.pop())
    rec["labs"][lab_id] = {"test": test, "value": value, "drawn_at": drawn, "reported_at": reported, "due_at": due,
                           "haemolysed": flaw == "haemolysed",
                           "site": "infusion_line" if flaw == "line" else "venepuncture", "corrects": corrects}
    return lab_id


def add_order(rec, kind, value, signed, at):
    rec["orders"].append({"kind": kind, "value": value, "signed": signed, "written_at": at})


def waiting_patient(rng, kind, ids):
    why = None
    if kind == "refuse":
        why = rng.choice(["allergy", "failure", "low_platelets"])
    if kind == "missing":
        why = rng.choice(["stale", "stale", "unsigned", "unsigned", "no_weight", "no_clearance", "no_platelets"])
    grams = weight(rng, 52, 138)
    if kind == "start" and rng.random() < 0.5:
        grams = weight(rng, 102, 142)
    if kind == "start_cap":
        grams = weight(rng, 72, 130)
    rec = new_record(rng, grams, 0)
    patient = rec["patient"]
    if kind == "start_old":
        patient["age"] = rng.choice([80, 80, rng.randint(81, 92)])
    if kind == "start_surgery":
        patient["surgery_ended_at"] = -rng.choice([2880, rng.randint(2760, 2879), rng.randint(900, 2700)])
    elif rng.random() < 0.35:
        patient["surgery_ended_at"] = -rng.choice([rng.randint(2885, 2990), rng.randint(3000, 9000)])
    if why == "allergy":
        patient["allergies"].insert(rng.randint(0, len(patient["allergies"])), "Veltaparin")
    if why == "no_weight":
        patient["admission_weight_g"], patient["latest_weight_g"] = None, None

    written = -rng.randint(15, 80)
    add_order(rec, "protocol", None, why != "unsigned", written)
    if kind == "start_cap":
        add_order(rec, "cap", stepped(0, 14, grams) - 10 * rng.randint(3, 20), True, written + 2)

    if why != "no_platelets":
        age = rng.randint(1500, 1900) if why == "stale" else rng.choice([1440, rng.randint(1300, 1439), rng.randint(120, 1200)])
        value = rng.choice([100, rng.randint(101, 380), rng.randint(150, 380)])
        if why == "low_platelets":
            value = rng.choice([99, rng.randint(62, 98)])
        add_lab(rec, ids, "platelets", value, -age, rng.randint(25, 50) - age)
    if why != "no_clearance":
        value = rng.choice([30, rng.randint(31, 105), rng.randint(45, 105)])
        if kind in ("start_renal", "start_corrected"):
            value = rng.choice([15, 29, rng.randint(16, 28)])
        if why == "failure":
            value = rng.choice([14, rng.randint(8, 13)])
        drawn, original = -rng.randint(150, 600), None
        if kind == "start_corrected":
            original = add_lab(rec, ids, "clearance", value + rng.randint(20, 45), drawn, drawn + rng.randint(25, 45))
        elif rng.random() < 0.6:
            old = drawn - rng.randint(700, 1800)
            add_lab(rec, ids, "clearance", value + rng.randint(5, 22), old, old + rng.randint(25, 60))
        add_lab(rec, ids, "clearance", value, drawn, drawn + rng.randint(50, 90), corrects=original)
    return rec


def script(rng, kind):
    """past: earlier indexes by band ("bad" is invalid); new: the band of the index awaiting action."""
    s = {"kg": (52, 134), "renal": False, "cap": None, "flaw": None, "was": None, "new": rng.choice(OFF),
         "past": rng.choice([[], ["low"], ["vlow"], ["high"], ["target"], ["pause"], ["low", "target"]])}
    up = rng.choice(UP)
    if kind == "pause":
        s["new"] = "pause"
    elif kind == "over":
        s["new"] = "over"
    elif kind == "unstable":
        s["past"] = rng.choice([[], [up]]) + ["target", "target"]
    elif kind == "first_target":
        s.update({"past": rng.choice([[up], ["high", "bad"], ["target", up], [up, "bad"]]), "new": "target"})
    elif kind == "stable":
        s.update({"past": rng.choice([[], [up], ["pause"]]) + rng.choice([["target"], ["target", "bad"]]), "new": "target"})
    elif kind == "fourth":
        past = [rng.choice(UP) for _ in range(3)]
        if rng.random() < 0.6:
            past.insert(rng.randint(1, 3), "bad")
        s.update({"past": past, "new": up, "kg": (52, 92)})
    elif kind == "run_allowed":
        s.update({"past": rng.choice([[up, "low"], [up, "bad", "low"], [up, "low", "target", "low"]]),
                  "new": rng.choice(UP), "kg": (52, 84)})
    elif kind == "invalid":
        s.update({"flaw": rng.choice(["haemolysed", "line", "early", "early"]), "new": rng.choice(OFF + ["over", "target"])})
        if rng.random() < 0.25:
            s["past"] = ["target", "target"]
    elif kind == "corrected":
        s["new"] = rng.choice(OFF + ["target", "over"])
        s["was"] = rng.choice([b for b in BANDS if b != s["new"] and not (b in UP and s["new"] in UP)])
    elif kind == "renal_step":
        s.update({"renal": True, "kg": (66, 130), "past": rng.choice([[], [up], ["high"], ["target"]]),
                  "new": rng.choice(UP + UP + ["high"])})
    elif kind == "renal_new":
        s.update({"kg": (55, 84), "past": rng.choice([[], [up], ["target"]]), "new": rng.choice(UP)})
    elif kind == "renal_cut":
        s.update({"kg": (110, 136), "past": rng.choice([[], [up], ["target"]]), "new": None})
    elif kind in ("cap_step", "at_cap") and rng.random() < 0.35:
        s.update({"kg": (120, 140), "past": ["vlow"] + (["low"] if kind == "at_cap" else []), "new": up})
    elif kind in ("cap_step", "at_cap", "unsigned_cap"):
        s.update({"kg": (62, 115), "cap": "unsigned" if kind == "unsigned_cap" else "signed", "new": up,
                  "past": [rng.choice(UP)] if kind == "at_cap" else rng.choice([[], ["target"]])})
    elif kind == "floor":
        s.update({"renal": True, "kg": (46, 55), "past": ["pause"], "new": rng.choice(["high", "pause"])})
    elif kind in ("bleeding", "platelets", "failure"):
        s.update({"renal": kind == "failure", "kg": (66, 125), "new": rng.choice(["target", "target", None]),
                  "past": rng.choice([[up], ["high"], [up, "target"]])})
    elif kind == "rate_order":
        s.update({"renal": rng.random() < 0.5, "kg": (85, 130), "past": [up], "new": None})
    elif kind == "quiet":
        s.update({"new": None, "past": rng.choice([[up], ["high"], ["pause"], [up, "target"], ["target", "target"]])})
    return s


def replay(rng, rec, ids, s, grams, rate, cap):
    """Start at minute 0 and handle each earlier index as the manual requires."""
    history = [{"at": 0, "kind": "start", "rate": rate, "pause_minutes": 0, "lab_id": None}]
    due, review, streak, replacing = 360, 0, 0, False
    for band in s["past"]:
        drawn = due + rng.randint(-12, 0 if replacing else 15)
        reported = drawn + rng.randint(25, 50)
        review = reported + rng.randint(4, 20)
        replacing = band == "bad"
        if replacing:
            value = index_value(rng, rng.choice(["high", "pause"] if streak else ["target", "target", "high"]))
            add_lab(rec, ids, "clotting_index", value, drawn, reported, due, rng.choice(["haemolysed", "line"]))
            due = reported + 45
            continue
        lab_id = add_lab(rec, ids, "clotting_index", index_value(rng, band), drawn, reported, due)
        if band == "target":
            streak += 1
            due = drawn + (1440 if streak >= 2 else 360)
            continue
        streak, pause = 0, 60 if band == "pause" else 0
        rate = min(cap, stepped(rate, 1 if s["renal"] and band in UP else STEPS[band], grams))
        history.append({"at": review, "kind": "change", "rate": rate, "pause_minutes": pause, "lab_id": lab_id})
        due = review + (300 if pause else 360)
    rec["infusion"] = {"status": "running", "rate": rate, "stable": streak >= 2, "next_draw_at": due,
                       "last_review_at": review, "history": history}
    return due, review, replacing


def running_patient(rng, kind, ids):
    s = script(rng, kind)
    grams = weight(rng, s["kg"][0], s["kg"][1])
    rec = new_record(rng, grams, 0)
    patient = rec["patient"]
    if rng.random() < 0.2:
        patient["age"] = rng.randint(80, 90)
    if rng.random() < 0.25:
        patient["surgery_ended_at"] = -rng.randint(1500, 8000)
    rate, cap = stepped(0, 10 if s["renal"] else 14, grams), 1500 if s["renal"] else 2200
    written = -rng.randint(15, 60)
    add_order(rec, "protocol", None, True, written)
    if s["cap"]:
        ordered = rate + 10 * rng.randint(3, 10)
        add_order(rec, "cap", ordered, s["cap"] == "signed", written + 2)
        if s["cap"] == "signed":
            cap = ordered
    baseline, drawn = 2 * rng.randint(112, 195), -rng.randint(130, 500)
    add_lab(rec, ids, "platelets", baseline, drawn, drawn + rng.randint(25, 60))
    clearance = rng.choice([30, rng.randint(31, 100), rng.randint(45, 100)])
    if s["renal"]:
        clearance = rng.choice([15, 29, rng.randint(16, 28)])
    if kind in ("renal_new", "renal_cut"):
        clearance = rng.randint(32, 48)
    add_lab(rec, ids, "clearance", clearance, drawn, drawn + rng.randint(25, 60))

    due, review, replacing = replay(rng, rec, ids, s, grams, rate, cap)
    if s["new"] is None:
        now = rng.randint(review + 75, due - 70)
    else:
        if s["flaw"] == "early":
            drawn = due - rng.choice([61, rng.randint(62, 75), rng.randint(76, 130)])
        elif replacing:
            drawn = due - rng.randint(0, 12)
        else:
            drawn = due + rng.choice([-60, rng.randint(-59, -20), rng.randint(-15, 25), rng.randint(-15, 25)])
        now, original = drawn + rng.randint(38, 62), None
        if s["was"]:
            original = add_lab(rec, ids, "clotting_index", index_value(rng, s["was"]), drawn, now - rng.randint(6, 10), due)
        add_lab(rec, ids, "clotting_index", index_value(rng, s["new"]), drawn,
                now - rng.randint(1, 4 if original else 8), due, s["flaw"], original)
    rec["now"] = now

    if now > 1440 or (kind == "platelets" and now > 600):
        add_lab(rec, ids, "platelets", baseline * rng.randint(68, 96) // 100, now // 2, now // 2 + rng.randint(25, 50))
    drawn, reported = now - rng.randint(40, 65), now - rng.randint(9, 10)
    if kind == "platelets":
        add_lab(rec, ids, "platelets", rng.choice([baseline // 2 - 1, rng.randint(100, baseline // 2 - 1)]), drawn, reported)
    elif kind == "half_platelets":
        add_lab(rec, ids, "platelets", baseline // 2 + rng.choice([0, 0, 1, 6]), drawn, reported)
    elif kind == "failure":
        add_lab(rec, ids, "clearance", rng.choice([14, rng.randint(9, 13)]), drawn, reported)
    elif kind in ("renal_new", "renal_cut"):
        add_lab(rec, ids, "clearance", rng.choice([15, 29, rng.randint(20, 28)]), drawn, reported)
    elif kind == "rate_order":
        add_order(rec, "rate", cap + rng.choice([10, 50, 100, 200, 300]), True, now - rng.randint(3, 25))
    elif kind == "quiet" and rng.random() < 0.5:
        add_order(rec, "rate", rec["infusion"]["rate"] + rng.choice([-100, 100, 200]), False, now - rng.randint(3, 50))
    if kind == "bleeding":
        patient["observations"].append({"at": now - rng.randint(2, 10), "kind": "active_bleeding", "text": rng.choice(BLEEDING)})
    elif rng.random() < 0.6:
        note = rng.choice([("routine", ROUTINE), ("no_bleeding", NO_BLEEDING)])
        patient["observations"].append({"at": now - rng.randint(2, 60), "kind": note[0], "text": rng.choice(note[1])})
    return rec


def dated(value, origin):
    """Replace every minute offset with a clock time."""
    if isinstance(value, list):
        return [dated(v, origin) for v in value]
    if not isinstance(value, dict):
        return value
    out = {}
    for key, v in value.items():
        if (key == "at" or key.endswith("_at")) and v is not None:
            out[key] = (origin + timedelta(minutes=v)).strftime("%Y-%m-%dT%H:%M")
        else:
            out[key] = dated(v, origin)
    return out


def target_kinds(rng, level):
    if level == 1:
        return ["start", rng.choice(["step", "step", "pause"])]
    if level == 2:
        return [rng.choice(SPECIAL_STARTS + ["missing", "refuse"]), "invalid", rng.choice(LIMITS),
                rng.choice(OTHERS + STOPS + ["stable", "quiet", "start", "start_old", "start_surgery"])]
    return ["corrected", rng.choice(["stable", "fourth"]), rng.choice(STOPS + ["refuse"]), "quiet",
            rng.choice(SPECIAL_STARTS + ["start_corrected"]), rng.choice(LIMITS),
            rng.choice(["invalid", "invalid", "invalid", "missing", "missing"]),
            rng.choice(OTHERS + LIMITS + ["pause", "start", "start_surgery", "refuse", "platelets", "fourth", "stable"])]


def make_case(rng, level):
    now = datetime(2026, 4, 15) + timedelta(days=rng.randint(0, 170), minutes=rng.randint(7 * 60, 22 * 60))
    kinds = target_kinds(rng, level)
    count = len(kinds)
    kinds += [rng.choice(["start", "start_old", "missing", "step", "quiet", "quiet", "invalid", "stable"])
              for _ in range(rng.randint(level + 1, level + 3))]
    wards = rng.sample(WARDS, 3)
    patient_ids = ["PT-" + str(n) for n in rng.sample(range(101, 990), len(kinds))]
    lab_ids, order_ids = rng.sample(range(1001, 9999), 220), rng.sample(range(201, 999), 50)
    firsts, lasts = rng.sample(FIRST, len(kinds)), rng.sample(LAST, len(kinds))

    tables = {"patients": {}, "labs": {}, "orders": {}, "infusions": {}, "entries": {}}
    for i, kind in enumerate(kinds):
        if kind.startswith("start") or kind in ("refuse", "missing"):
            rec = waiting_patient(rng, kind, lab_ids)
        else:
            rec = running_patient(rng, kind, lab_ids)
        rec = dated(rec, now - timedelta(minutes=rec["now"]))
        pid, doctor = patient_ids[i], rng.choice(DOCTORS)
        ward = rng.choice(wards) if level == 1 else (wards[0] if i < count else rng.choice(wards[1:]))
        patient = {"name": firsts[i] + " " + lasts[i], "ward": ward}
        patient.update(rec["patient"])
        tables["patients"][pid] = patient
        tables["infusions"][pid] = rec["infusion"]
        tables["entries"][pid] = []
        for lab_id, lab in rec["labs"].items():
            lab["patient_id"] = pid
            tables["labs"][lab_id] = lab
        for order in rec["orders"]:
            order.update({"patient_id": pid, "prescriber": doctor})
            tables["orders"]["O-" + str(order_ids.pop())] = order

    state = {"now": now.strftime("%Y-%m-%dT%H:%M")}
    for name, table in tables.items():
        state[name] = {k: table[k] for k in sorted(table)}
    scope = "every patient listed on ward " + wards[0]
    if level == 1:
        scope = "patients " + " and ".join(sorted(patient_ids[:count]))
    return {"state": state, "brief": {"scope": scope}}
