import datetime

# class, mg per unit, reorder point, full level, cents per unit
DRUGS = {
    "Morvadone": ("A", 10, 20, 60, 480),
    "Fenzaril": ("A", 2, 15, 50, 725),
    "Oxelmorin": ("A", 5, 25, 80, 310),
    "Ketrazane": ("A", 50, 8, 24, 1850),
    "Lorvexam": ("B", 4, 12, 40, 240),
    "Midrazene": ("B", 5, 18, 48, 365),
    "Barbitrel": ("B", 30, 10, 30, 590),
}
CLASS_A = ["Morvadone", "Fenzaril", "Oxelmorin", "Ketrazane"]
CLASS_B = ["Lorvexam", "Midrazene", "Barbitrel"]
POOLS = {
    "adjust": CLASS_B, "repeat": CLASS_B, "settled": CLASS_B, "large_b": CLASS_B,
    "class_a": CLASS_A, "costly": ["Ketrazane", "Fenzaril", "Morvadone", "Barbitrel"],
}
WARDS = ["Alder Ward", "Birch Ward", "Cedar Ward", "Hawthorn Ward", "Linden Ward",
         "Maple Ward", "Rowan Ward", "Willow Ward"]
FIRST = ["Amara", "Ben", "Carys", "Dev", "Elena", "Farid", "Grace", "Hugo", "Ines",
         "Jonas", "Keiko", "Liam", "Mina", "Noor"]
LAST = ["Abbott", "Banerjee", "Costa", "Doyle", "Eze", "Fischer", "Guzman", "Haddad",
        "Ivanov", "Jensen", "Kaur", "Lindqvist", "Mensah", "Novak"]
UNQUALIFIED = ["pharmacy_technician", "student_nurse", "physician"]
WASTE_FAULTS = ["late", "unbalanced", "no_witness", "self", "role"]
DAY = 1440

# Times are built as minutes before now. Open counts are 5-55 minutes old and
# movements 61-700, so a movement falls between the baseline and the open count.


def stamp(now, ago):
    return (now - datetime.timedelta(minutes=ago)).isoformat()[:16]


def plan(rng, level):
    """For each target cabinet, a list of (kind, stock is low)."""
    if level == 1:
        kind = rng.choice(["adjust", "adjust", "class_a", "large_b"])
        low = kind == "adjust" and rng.random() < 0.6
        return [[(kind, low), ("clean", not low)]]
    if level == 2:
        kinds = [rng.choice(["repeat", "repeat", "settled"]),
                 rng.choice(["adjust", "adjust", "class_a", "large_b"]),
                 rng.choice(["clean", "clean", "class_a", "large_b"])]
        items = [(k, k == "adjust" and rng.random() < 0.65) for k in kinds]
        items.append(("clean", True))
        rng.shuffle(items)
        return [items[:2], items[2:]]
    locked = [(rng.choice(["tampered", "costly"]), False), ("clean", True)]
    items = [("cleared", rng.random() < 0.5), ("repeat", False), ("clean", True),
             ("adjust", rng.random() < 0.7), (rng.choice(["class_a", "large_b"]), False)]
    if rng.random() < 0.4:
        locked.append(("clean", rng.random() < 0.3))
    else:
        items.append((rng.choice(["settled", "class_a", "large_b", "adjust"]), False))
    rng.shuffle(items)
    return [locked, items[:3], items[3:]]


def draw_variance(rng, kind, drug):
    limit = 5000 // DRUGS[drug][4]  # largest shortage that does not lock
    near = [-limit] if limit <= 10 else []
    if kind in ("adjust", "repeat"):
        return rng.choice([-2, -2, -1, 1, 2])
    if kind == "class_a":
        return rng.choice([-2, -1, -1, 1, 3] + near + near)
    if kind == "large_b":
        return rng.choice([-3, -3, -4, 3] + near)
    if kind == "costly":
        return -limit - 1
    if kind == "tampered":
        return rng.choice([0, 0, 0, -1])
    return 0


def make_pair(rng, cabinet, drug, kind, low):
    grade, _, reorder, full, _ = DRUGS[drug]
    variance = draw_variance(rng, kind, drug)
    if low:
        final = reorder - rng.choice([0, 0, 1, 2, 4])
    else:
        final = reorder + rng.choice([1, rng.randint(2, (full - reorder) // 3)])
        if kind != "adjust":
            final += max(0, variance)
    book = final - variance
    first = final
    if kind == "cleared":
        first += rng.choice([-3, -2, -1, 1, 2])
    elif variance and rng.random() < 0.4:
        first = rng.choice([q for q in (final - 1, final + 1) if q != book])
    ago = rng.randint(5, 55)
    return {"cabinet": cabinet, "drug": drug, "kind": kind, "low": low, "book": book,
            "first": first, "final": final, "ago": ago,
            "period": 720 if grade == "A" else DAY, "moves": []}


def make_pairs(rng, cabinet, items):
    pairs, used = [], []
    # Kinds tied to particular drugs choose first, so a drug is always left.
    for kind, low in sorted(items, key=lambda item: 0 if item[0] in POOLS else 1):
        drug = rng.choice([d for d in POOLS.get(kind, CLASS_A + CLASS_B) if d not in used])
        used.append(drug)
        pairs.append(make_pair(rng, cabinet, drug, kind, low))
    return pairs


def add_entry(raw, pair, ago, kind, quantity, effect, voided=False, corrects=None):
    key = len(raw["entries"])
    raw["entries"].append({"key": key, "cabinet_id": pair["cabinet"], "drug": pair["drug"],
                           "ago": ago, "kind": kind, "quantity": quantity,
                           "voided": voided, "corrects": corrects})
    if effect:
        pair["moves"].append((ago, effect))
    return key


def add_dispense(raw, pair, ago, quantity):
    add_entry(raw, pair, ago, "dispense", quantity, -quantity)


def add_order(rng, raw, pair, quantity, status):
    days = 1 if status == "open" else rng.randint(2, 4)
    raw["orders"].append({"cabinet_id": pair["cabinet"], "drug": pair["drug"],
                          "quantity": quantity, "status": status,
                          "ago": days * DAY + rng.randint(0, 180)})


def add_special(rng, raw, pair, what):
    """Adds at most two register entries."""
    ago = rng.randint(200, 690)
    later = ago - rng.randint(15, 110)
    if what in ("return_intact", "return_damaged"):
        quantity = rng.randint(1, 2)
        add_dispense(raw, pair, ago, quantity + rng.randint(0, 1))
        add_entry(raw, pair, later, what, quantity, quantity if what == "return_intact" else 0)
    elif what == "expired_removal":
        quantity = rng.randint(1, 3)
        add_entry(raw, pair, ago, what, quantity, -quantity)
    elif what == "receipt":
        quantity = rng.randint(4, 8)
        add_entry(raw, pair, ago, what, quantity, quantity)
        add_order(rng, raw, pair, quantity, "delivered")
    elif what == "void":
        kind = rng.choice(["dispense", "dispense", "receipt"])
        quantity = rng.randint(1, 3) if kind == "dispense" else rng.randint(4, 8)
        add_entry(raw, pair, ago, kind, quantity, 0, True)
    elif what == "fix_dispense":
        wrong, right = rng.sample([1, 2, 3, 4], 2)
        key = add_entry(raw, pair, ago, "dispense", wrong, -right)
        add_entry(raw, pair, later, "correction", right, 0, False, key)
    else:
        wrong, right = rng.sample([4, 5, 6, 8, 10], 2)
        key = add_entry(raw, pair, ago, "receipt", wrong, right)
        add_entry(raw, pair, later, "correction", right, 0, False, key)
        add_order(rng, raw, pair, right, "delivered")


def add_adjustment(rng, raw, pair, recent):
    days = rng.choice([29, 28, rng.randint(3, 27)] if recent else [32, 33, rng.randint(34, 60)])
    add_entry(raw, pair, days * DAY + rng.randint(-120, 120), "adjustment",
              rng.choice([-2, -1, -1, 1, 2]), 0)


def add_waste(rng, raw, pair, kind, staff):
    content = DRUGS[pair["drug"]][1]
    given = rng.randint(1, content - 1)
    wasted = content - given
    giver = rng.choice([s for s in staff if staff[s]["role"] == "registered_nurse"])
    witness = rng.choice([s for s in staff if s != giver and staff[s]["role"] not in UNQUALIFIED])
    delay = rng.choice([60, 59, rng.randint(5, 55), rng.randint(5, 55)])
    if kind == "edge":
        delay = 60
    elif kind == "late":
        delay = rng.choice([61, 62, 65, 75, 90])
    elif kind == "unbalanced":
        wasted += -1 if wasted > 1 else 1
    elif kind == "no_witness":
        witness = None
    elif kind == "self":
        witness = giver
    elif kind == "role":
        witness = rng.choice([s for s in staff if staff[s]["role"] in UNQUALIFIED])
    ago = rng.randint(160, 680)
    add_dispense(raw, pair, ago + rng.randint(3, 12), 1)
    raw["waste"].append({"cabinet_id": pair["cabinet"], "drug": pair["drug"], "given_mg": given,
                         "wasted_mg": wasted, "ago": ago, "recorded": ago - delay,
                         "given_by": giver, "witness": witness})


def add_transfer(rng, raw, pairs, pair, other, kind):
    taken = rng.choice([120, 119, rng.randint(15, 110)])
    if kind == "overdue":
        sent, signed = rng.choice([121, 125, 135, rng.randint(140, 400)]), None
    elif kind in ("pending_in", "pending_out"):
        sent, signed = rng.randint(70, 115), None
    elif kind == "straddle":  # dispatched before the baseline, signed for after it
        sent = pair["ago"] + pair["period"] + rng.randint(3, 10)
        signed = sent - taken
    else:
        sent = rng.randint(200, 690)
        signed = sent - taken
    source, dest = other, pair["cabinet"]
    if kind in ("signed_out", "pending_out"):
        source, dest = dest, source
    quantity = rng.randint(2, 5)
    raw["transfers"].append({"from_cabinet": source, "to_cabinet": dest, "drug": pair["drug"],
                             "quantity": quantity, "ago": sent, "signed": signed})
    for p in pairs:
        if p["drug"] == pair["drug"]:
            if p["cabinet"] == source:
                p["moves"].append((sent, -quantity))
            if p["cabinet"] == dest and signed is not None:
                p["moves"].append((signed, quantity))


def baseline(pair):
    return pair["book"] - sum([m[1] for m in pair["moves"]])


def add_verified(raw, pair, ago, quantity):
    raw["counts"].append({"cabinet_id": pair["cabinet"], "drug": pair["drug"], "ago": ago,
                          "quantity": quantity, "recount_quantity": quantity, "seal": "intact",
                          "status": "verified", "book_balance": quantity,
                          "final_quantity": quantity})


def settle(rng, raw, pair):
    """Works back from the book balance to a plausible baseline, and writes the counts."""
    _, _, reorder, full, _ = DRUGS[pair["drug"]]
    add_dispense(raw, pair, rng.randint(65, 700), rng.randint(1, 3))
    start = baseline(pair)
    if start <= reorder:
        need = reorder - start + rng.randint(2, 4)
        for quantity in (need // 2, need - need // 2):
            add_dispense(raw, pair, rng.randint(65, 700), quantity)
    elif start > full:
        quantity = start - full + rng.randint(1, 4)
        add_entry(raw, pair, rng.randint(65, 200), "receipt", quantity, quantity)
        add_order(rng, raw, pair, quantity, "delivered")
    running = baseline(pair)
    lowest = running
    for move in sorted(pair["moves"], key=lambda m: (-m[0], m[1])):
        running += move[1]
        lowest = min(lowest, running)
    if lowest < 0:  # a last dispense lifts every earlier balance
        add_dispense(raw, pair, 61, -lowest)
    start = baseline(pair)
    base_ago = pair["ago"] + pair["period"]
    add_verified(raw, pair, base_ago, start)
    used = rng.randint(1, 3)
    if start + used <= full and rng.random() < 0.7:
        add_entry(raw, pair, base_ago + rng.randint(2, 300), "dispense", used, 0)
        add_verified(raw, pair, base_ago + pair["period"], start + used)
    raw["counts"].append({"cabinet_id": pair["cabinet"], "drug": pair["drug"], "ago": pair["ago"],
                          "quantity": pair["first"], "recount_quantity": pair["final"],
                          "seal": "tampered" if pair["kind"] == "tampered" else "intact",
                          "status": "open", "book_balance": None, "final_quantity": None})


def number(rng, rows, prefix, field, now):
    """Gives ids in time order, and turns each row's age into a timestamp."""
    rng.shuffle(rows)
    first = rng.randint(1, 400)
    table = {}
    for i, row in enumerate(sorted(rows, key=lambda r: -r["ago"])):
        row[field] = stamp(now, row.pop("ago"))
        table[prefix + "-" + str(first + i).zfill(3)] = row
    return table


def make_staff(rng):
    roles = ["registered_nurse"] * 4 + ["pharmacist"] * 2 + UNQUALIFIED
    rng.shuffle(roles)
    first, last = rng.sample(FIRST, len(roles)), rng.sample(LAST, len(roles))
    return {"STF-" + str(i + 1).zfill(2): {"name": first[i] + " " + last[i], "role": roles[i]}
            for i in range(len(roles))}


def make_case(rng, level):
    now = datetime.datetime(2026, rng.randint(1, 12), rng.randint(1, 28),
                            rng.randint(8, 20), 5 * rng.randint(0, 11))
    raw = {"entries": [], "counts": [], "orders": [], "transfers": [], "waste": []}
    staff = make_staff(rng)
    wards = rng.sample(WARDS, 3)
    ids = ["CAB-" + str(n).zfill(2) for n in rng.sample(range(1, 25), 6)]
    own = ids[:level]
    others = ids[3:4] if level == 1 else ids[3:5]
    central = ids[5]
    ward_of = {c: wards[0] for c in own}

    targets, decoys = [], []
    for cabinet, items in zip(own, plan(rng, level)):
        targets.extend(make_pairs(rng, cabinet, items))
    for i, cabinet in enumerate(others):
        ward_of[cabinet] = wards[i + 1]
        items = [("clean", rng.random() < 0.6)]
        if level > 1:
            items.append((rng.choice(["adjust", "class_a", "large_b"]), False))
        decoys.extend(make_pairs(rng, cabinet, items))
    rng.shuffle(targets)
    pairs = targets + decoys

    # Register entries
    plain = ["return_intact", "return_damaged", "expired_removal", "receipt"]
    if level == 1:
        specials = rng.sample(plain, 2)
    elif level == 2:
        specials = ["void"] + rng.sample(plain, 3)
    else:
        specials = plain + ["void", "void", "fix_dispense", "fix_receipt"]
    for pair, what in zip(targets, specials):
        add_special(rng, raw, pair, what)
    for pair in decoys:
        add_special(rng, raw, pair, rng.choice(plain))
    if level == 3:
        for pair in rng.sample(targets, 3):
            add_special(rng, raw, pair, rng.choice(plain[:3] + ["fix_dispense"]))
        busy = rng.choice(targets)  # a register long enough to need a second page
        for _ in range(8):
            add_dispense(raw, busy, rng.randint(65, 700), 1)
    for pair in targets:
        if pair["kind"] in ("repeat", "settled"):
            add_adjustment(rng, raw, pair, True)
        elif level > 1 and pair["kind"] == "adjust" and rng.random() < 0.75:
            add_adjustment(rng, raw, pair, False)

    # The first cabinet is the one to be locked at level 3.
    needy = [p for p in targets if p["low"] and not (level == 3 and p["cabinet"] == own[0])]

    if level > 1:
        ward_of[central] = "Central Pharmacy"
        for i, pair in enumerate(needy):
            gap = DRUGS[pair["drug"]][3] - DRUGS[pair["drug"]][2]
            if i == 0 or rng.random() < 0.35:
                add_order(rng, raw, pair, rng.randint(3, gap // 2), "open")
            if rng.random() < 0.5:
                add_order(rng, raw, pair, rng.randint(4, gap), "cancelled")

        if level == 2:
            moves = [rng.choice(["overdue", "overdue", "pending_in"]),
                     rng.choice(["signed_in", "signed_out"]),
                     rng.choice(["signed_in", "signed_out", "pending_in", "pending_out"])]
        else:
            moves = ["overdue", rng.choice(["overdue", "pending_in", "pending_in"]),
                     rng.choice(["signed_in", "straddle"]), "signed_out",
                     rng.choice(["pending_in", "pending_out", "signed_in"])]
        for pair, kind in zip(rng.sample(targets, len(moves)), moves):
            twins = [p["cabinet"] for p in pairs
                     if p["drug"] == pair["drug"] and p["cabinet"] != pair["cabinet"]]
            other = rng.choice(twins + twins + [central])
            add_transfer(rng, raw, pairs, pair, central if kind == "straddle" else other, kind)
        add_transfer(rng, raw, pairs, rng.choice(decoys), central, "overdue")

        faulty = rng.randint(1, 2) if level == 2 else rng.randint(2, 4)
        kinds = rng.sample(WASTE_FAULTS, faulty) + ["edge"] + ["sound"] * (level - 1)
        for pair, kind in zip(rng.sample(targets, len(kinds)), kinds):
            add_waste(rng, raw, pair, kind, staff)
        add_waste(rng, raw, rng.choice(decoys), rng.choice(WASTE_FAULTS), staff)

    for pair in pairs:
        settle(rng, raw, pair)

    counts = number(rng, raw["counts"], "CNT", "counted_at", now)
    orders = number(rng, raw["orders"], "ORD", "placed_at", now)
    entries = number(rng, raw["entries"], "ENT", "time", now)
    entry_ids = {}
    for entry_id, entry in entries.items():
        entry_ids[entry.pop("key")] = entry_id
    for entry in entries.values():
        if entry["corrects"] is not None:
            entry["corrects"] = entry_ids[entry["corrects"]]
    transfers = number(rng, raw["transfers"], "TRF", "dispatched_at", now)
    for transfer in transfers.values():
        signed = transfer.pop("signed")
        transfer["signed_at"] = None if signed is None else stamp(now, signed)
    waste = number(rng, raw["waste"], "WST", "administered_at", now)
    for record in waste.values():
        record["recorded_at"] = stamp(now, record.pop("recorded"))

    faults = []
    if level == 3:
        pair = rng.choice(needy)
        faults.append({"cabinet_id": pair["cabinet"], "drug": pair["drug"], "fired": False})

    scope = "all open counts"
    if level == 1:
        named = sorted([k for k in counts
                        if counts[k]["status"] == "open" and counts[k]["cabinet_id"] == own[0]])
        scope = "counts " + named[0] + " and " + named[1] + " in " + own[0]

    state = {
        "now": stamp(now, 0),
        "cabinets": {c: {"ward": ward_of[c], "locked": False} for c in sorted(ward_of)},
        "counts": counts, "entries": entries, "transfers": transfers, "waste": waste,
        "staff": staff, "orders": orders, "reports": {}, "faults": faults,
    }
    return {"state": state, "brief": {"ward": wards[0], "scope": scope}}
