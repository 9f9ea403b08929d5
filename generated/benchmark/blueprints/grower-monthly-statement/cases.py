from datetime import datetime, timedelta

# Cents per kg for Premium (grade 0), Standard (1) and Juice (2)
PRICES = {"Amber Crest": (124, 82, 18), "Vale Russet": (105, 70, 22), "Early Marlin": (92, 61, 15),
          "Redwick": (138, 90, 18), "Winter Tansy": (112, 76, 20), "Goldmere": (146, 96, 17)}
PHI = {"Scabrex": 14, "Corvane": 28, "Mildora": 7, "Sulvane": 3, "Mothrin": 21, "Virelle": 1, "Acarel": 30}
ORGANIC = ["Sulvane", "Virelle"]
CONVENTIONAL = ["Scabrex", "Corvane", "Mildora", "Mothrin", "Acarel"]
FAMILIES = ["Ashdown", "Birchall", "Calloway", "Dunnock", "Elmsley", "Fairweather", "Garrick", "Holloway",
            "Ibbotson", "Kestrel", "Larkin", "Moreno", "Nakata", "Oakhurst", "Pellow", "Rosewarne"]
TRADES = ["Orchards", "Fruit Farm", "Growers", "Family Orchard", "and Daughters"]
DISTRICTS = ["Canal Head", "East Bench", "Millrace", "Upper Vale", "Long Meadow", "Westbank"]
HAIL = ["Member rang to report a hailstorm over {block}.",
        "Member writes: hail came through {block}, expect marked fruit."]
DRIFT = ["Compliance confirms {product} drifted onto {block} on {date}.",
         "Neighbour's {product} spray carried onto {block} on {date}; drift recorded."]
NETTING = "Member asked about hail netting for {block}."
FORECAST = "Hail was forecast for {block} but none fell."
NO_DRIFT = "Neighbour sprayed {product} beside {block} on {date}; checked, no drift."

BASIC = ["plain", "small", "larva", "organic", "organic", "late", "on_time"]
EXCEPTIONS = ["closed", "closed", "closure_missed", "overnight", "lapsed", "organic_juice", "reweighed",
              "regrade_better", "regrade_worse", "regrade_same", "regrade_late"]
AWAITING = ["awaiting_records", "awaiting_regrade"]
CARRIED = ["carried_records", "carried_regrade"]
CORRECTED = ["underpaid", "overpaid", "overpaid_much"]
AUG31 = datetime(2026, 8, 31)


def on(day):
    """Days are numbered as September dates: 0 is 31 August and 31 is 1 October."""
    return (AUG31 + timedelta(days=day)).strftime("%Y-%m-%d")


def at(day, minute):
    return (AUG31 + timedelta(days=day, minutes=minute)).strftime("%Y-%m-%dT%H:%M")


def percent(cents, rate):
    return (2 * cents * rate + 100) // 200


def most_defects(fruit, tenths):
    return max([d for d in range(fruit // 8) if (2000 * d + fruit) // (2 * fruit) <= tenths])


def make_sample(rng, grade):
    fruit = rng.choice([200, 200, 220, 240, 247, 249, 250, 300])
    premium, standard = most_defects(fruit, 40), most_defects(fruit, 100)
    low, high = [(1, premium), (premium + 1, standard), (standard + 1, standard + 18)][grade]
    edge = rng.choice([[high], [low, high], [low]][grade])
    return {"fruit": fruit, "hail_only": 0, "other": rng.choice([edge, rng.randint(low, high)]),
            "diameter_mm": rng.choice([68, rng.randint(69, 80), rng.randint(69, 80)]), "live_larvae": 0}


def proceeds(terms, net):
    base = net * terms["price"]
    bonus = percent(base, 15) if terms["bonus"] else 0
    late = percent(base, 5) if terms["late"] else 0
    return max(0, base + bonus - net * terms["packing"] - min(percent(base, 2), 30000) - late - terms["fee"])


def make_timing(rng, kind, days):
    """Picking day, start and end minutes, and minutes to the packhouse."""
    day = rng.choice(days["free"])
    start, end = 5 * rng.randint(72, 96), 5 * rng.randint(132, 180)
    delay = rng.randint(40, 330)
    if kind == "paid" or kind in CORRECTED:
        day = rng.randint(-20, -5)
    elif kind in CARRIED:
        day = rng.randint(-4, -2)
    elif kind == "october":
        day = rng.randint(31, 33)
    elif kind in AWAITING:
        day = rng.randint(24, 27)
    elif kind.startswith("regrade"):
        day = rng.choice([d for d in days["free"] if d <= 23])
    elif kind == "overnight":
        day, delay = 14, 1440 - end + rng.randint(370, 480)
    elif kind == "closed":
        day, end, delay = rng.choice(days["evening"]), 5 * rng.randint(150, 174), rng.randint(365, 450)
    elif kind in ("late", "closure_missed"):
        day = days["morning"] if kind == "closure_missed" else day
        delay = rng.choice([361, rng.randint(362, 450)])
    elif kind == "on_time":
        delay = 360
    return day, start, end, delay


def make_block(rng, kind, member, day, size):
    certificate = None
    if kind in ("organic", "organic_juice", "drift", "drift_allowed") or rng.random() < 0.12:
        first, last = day - rng.randint(150, 320), day + rng.randint(20, 200)
        certificate = {"from": on(first), "to": on(rng.choice([day, last, last]))}
    if kind == "lapsed":
        last = day - rng.choice([1, 1, rng.randint(2, 20)])
        certificate = {"from": on(last - 364), "to": on(last)}
    gaps = {}
    if kind == "refused":
        certificate = None
        product = rng.choice(["Scabrex", "Corvane", "Mothrin", "Acarel"])
        gaps[product] = PHI[product] - rng.choice([1, 1, 2, 4])
        gaps[rng.choice(ORGANIC)] = rng.randint(3, 6)
    for product in rng.sample(ORGANIC if certificate else sorted(PHI), 2 if certificate else rng.randint(2, 4)):
        if product not in gaps:
            gap = PHI[product] + rng.choice([0, rng.randint(1, 12), rng.randint(13, 60)])
            for _ in range(30):  # keep sprays clear of each other's re-entry intervals
                if any([abs(gap - g) < 4 for g in gaps.values()]):
                    gap += 1
            gaps[product] = gap
    sprays = [{"product": p, "finished_on": on(day - gaps[p])} for p in sorted(gaps, key=lambda p: -gaps[p])]
    variety = rng.choice(["Amber Crest", "Redwick", "Goldmere"] if size == "large" else sorted(PRICES))
    return {"member": member, "variety": variety, "organic_certificate": certificate, "sprays": sprays}


def make_notes(rng, kind, member, block, day, start):
    rows = []
    if kind in ("hail", "hail_late"):
        when = rng.choice([at(day, start - rng.randint(5, 40)), at(day - rng.randint(1, 40), rng.randint(480, 1080))])
        if kind == "hail_late":
            when = rng.choice([at(day, start + rng.randint(10, 200)), at(day + 1, rng.randint(480, 1020))])
        rows.append((when, rng.choice(HAIL).replace("{block}", block), {"kind": "hail", "block": block}))
    if kind in ("drift", "drift_allowed", "organic") or rng.random() < 0.15:
        real = kind in ("drift", "drift_allowed")
        product = rng.choice(ORGANIC if kind == "drift_allowed" else CONVENTIONAL)
        date = day - rng.randint(36, 95)
        text = (rng.choice(DRIFT) if real else NO_DRIFT).replace("{block}", block)
        fact = {"kind": "drift", "block": block, "product": product, "on": on(date)} if real else None
        rows.append((at(date, rng.randint(720, 1140)), text.replace("{product}", product).replace("{date}", on(date)), fact))
    elif kind == "hail_unreported" or rng.random() < 0.4:
        text = NETTING if kind.startswith("hail") else rng.choice([NETTING, FORECAST])
        rows.append((at(day - rng.randint(2, 70), rng.randint(480, 1050)), text.replace("{block}", block), None))
    return [{"member": member, "at": r[0], "text": r[1], "fact": r[2]} for r in rows]


def add_lot(rng, world, member, kind, size, month_total=0):
    """Add a lot on its own block. Returns what it adds to September's proceeds, or its correction."""
    day, start, end, delay = make_timing(rng, kind, world["days"])
    delivered = day + (end + delay) // 1440
    block_id, block = "BL-" + str(world["block_ids"].pop()), make_block(rng, kind, member, day, size)
    world["blocks"][block_id] = block
    world["notes"].extend(make_notes(rng, kind, member, block_id, day, start))

    low, high = {"small": (7, 14), "medium": (12, 44), "large": (48, 60)}["large" if kind == "overpaid_much" else size]
    bins = rng.randint(low, high)
    plastic = rng.choice([bins, 0, rng.randint(1, bins - 1), rng.randint(1, bins - 1), rng.randint(1, bins - 1)])
    net = bins * rng.randint(355, 410) + rng.randint(0, 40)
    gross = net + 42 * (bins - plastic) + 34 * plastic

    grade = rng.choice([0, 0, 0, 1] if size == "large" else [0, 0, 1, 1, 1, 2])
    if kind in ("organic", "lapsed", "drift", "drift_allowed", "overnight", "larva") or kind in CORRECTED:
        grade = rng.choice([0, 0, 1])
    grade = {"organic_juice": 2, "small": 0, "regrade_better": rng.randint(1, 2),
             "regrade_worse": rng.choice([0, 0, 1])}.get(kind, grade)
    sample = make_sample(rng, grade)
    if kind == "small":
        sample["diameter_mm"], grade = rng.choice([67, rng.randint(62, 66)]), 1
    elif kind == "larva":
        sample["live_larvae"], grade = rng.choice([1, 1, 2]), 2
    elif kind.startswith("hail"):
        sample = make_sample(rng, rng.randint(0, 1))
        sample["hail_only"] = most_defects(sample["fruit"], 100) - sample["other"] + rng.randint(3, 30)
        grade = 1 if kind == "hail" else 2

    notice, fee = delivered + 1, 0
    lot = {"member": member, "block": block_id, "pick_start": at(day, start), "pick_end": at(day, end),
           "delivered_at": at(day, end + delay), "wooden_bins": bins - plastic, "plastic_bins": plastic,
           "weighings": [{"on": on(delivered), "gross_kg": gross}], "spray_records_on": on(delivered),
           "sample": sample, "notice_on": on(notice), "regrade": None, "paid": None}
    if kind in ("regrade_better", "regrade_worse", "regrade_same", "carried_regrade"):
        carried = kind == "carried_regrade"
        second = rng.randint(0, 1) if carried else grade + {"regrade_better": -1, "regrade_worse": 1}.get(kind, 0)
        asked = notice + rng.choice([0, 1] if carried else [0, 1, 2, 2])
        lot["regrade"] = {"requested_on": on(asked), "sample": make_sample(rng, second),
                          "settled_on": on(rng.randint(1, 8) if carried else asked + rng.randint(1, 3))}
        grade, fee = second, 0 if second < grade else 4500
    elif kind == "regrade_late":
        lot["regrade"] = {"requested_on": on(notice + rng.choice([3, 3, 4])), "settled_on": None, "sample": None}
    elif kind == "awaiting_regrade":
        lot["regrade"] = {"requested_on": on(notice + rng.choice([1, 2, 2])), "settled_on": None, "sample": None}
        if rng.random() < 0.5:
            lot["regrade"].update({"settled_on": on(rng.randint(31, 34)), "sample": make_sample(rng, rng.randint(0, 1))})
    elif kind == "awaiting_records" and rng.random() < 0.5:
        lot.update({"spray_records_on": None, "sample": None, "notice_on": None})
    elif kind in ("awaiting_records", "carried_records"):
        received = rng.randint(31, 33) if kind == "awaiting_records" else rng.randint(1, 12)
        lot.update({"spray_records_on": on(received), "notice_on": on(received + 1)})
    elif kind == "reweighed":
        lot["weighings"] = [{"on": on(delivered), "gross_kg": gross + rng.choice([-1, 1]) * rng.randint(40, net // 12)},
                            {"on": on(delivered + rng.randint(1, 2)), "gross_kg": gross}]

    certified = block["organic_certificate"] is not None and kind not in ("lapsed", "drift")
    terms = {"price": PRICES[block["variety"]][grade], "bonus": certified and grade < 2, "fee": fee,
             "packing": 0 if grade == 2 else (11 if delivered >= 15 else 9), "late": delay > 360 and kind != "closed"}
    value = proceeds(terms, net)
    world["lots"].append(lot)
    if kind == "paid" or kind in CORRECTED:
        error = rng.randint(60, net // 10) * {"paid": 0, "underpaid": -1}.get(kind, 1)
        if kind == "overpaid_much":  # aim above the 25 percent recovery limit
            error = max(200, min(net // 3, month_total * rng.randint(28, 42) // 100 * net // value))
        if error:
            lot["weighings"] = [{"on": on(delivered), "gross_kg": gross + error},
                                {"on": on(rng.randint(17, 29)), "gross_kg": gross}]
        elif rng.random() < 0.4:  # put right before it was paid
            lot["weighings"] = [{"on": on(delivered), "gross_kg": gross + rng.randint(40, 200)},
                                {"on": on(delivered + rng.randint(1, 3)), "gross_kg": gross}]
        lot["paid"] = {"month": "2026-08", "on": on(world["paid_on"]), "proceeds_cents": proceeds(terms, net + error)}
        return value - lot["paid"]["proceeds_cents"]
    return 0 if kind in AWAITING + ["refused", "october"] else value


def make_account(rng, world, member, kinds, today):
    size = "small" if "overpaid_much" in kinds else rng.choice(["small", "medium", "medium", "large", "large"])
    total = sum([add_lot(rng, world, member, k, size) for k in kinds if k not in CORRECTED])
    corrections = [add_lot(rng, world, member, k, size, total) for k in kinds if k in CORRECTED]
    choices = [total * rng.randint(10, 38) // 100, total * rng.randint(42, 130) // 100, total * rng.randint(42, 130) // 100]
    advance = rng.choice(choices + ([] if corrections else [0])) // 5000 * 5000
    # Sometimes put the payment exactly on the Treasurer's limit, or a cent above it.
    excess = total + max(sum(corrections), -percent(total, 25)) - 4000000
    if 1 < excess <= percent(total, 40) and rng.random() < 0.5:
        advance = excess - rng.randint(0, 1)
    ago = rng.choice([rng.choice([9, rng.randint(1, 8)]), rng.choice([11, 12])] + [rng.randint(40, 900) for _ in range(2)])
    return {"advance_cents": advance, "bank_changed_on": on(today - ago)}


def target_kinds(rng, level):
    """One list of lot kinds for each target member."""
    if level == 1:
        second = rng.choice(BASIC + BASIC + AWAITING + ["refused", "refused"])
        return [[rng.choice(["small", "larva", "organic", "late"]), second]]
    if level == 2:
        excluded = rng.sample(AWAITING + ["refused"], rng.choice([0, 1, 1, 2]))
        valued = rng.sample(EXCEPTIONS, 2) + rng.sample(BASIC + EXCEPTIONS, rng.randint(4, 5) - 2 - len(excluded))
        corrected = []
    else:
        excluded = ["refused"] + rng.sample(AWAITING, rng.choice([0, 1, 1]))
        corrected = rng.sample(CORRECTED, rng.choice([1, 1, 2]))
        valued = ["hail", "drift", rng.choice(CARRIED), rng.choice(EXCEPTIONS)]
        spare = rng.randint(9, 11) - len(valued + excluded + corrected)
        valued += rng.sample(EXCEPTIONS + BASIC + ["hail_late", "drift_allowed", "hail_unreported"] * 2, spare)
    rng.shuffle(valued)
    groups = [valued[i::level] for i in range(level)]
    for kinds in (excluded, corrected):
        for i, kind in zip(rng.sample(range(level), len(kinds)), kinds):
            groups[i].append(kind)
    return groups


def numbered(rng, prefix, number, records):
    out = {}
    for record in records:
        number += rng.randint(1, 5)
        out[prefix + str(number)] = record
    return out


def make_case(rng, level):
    today = rng.randint(35, 45)
    # Only lots planned around a closure are picked on its day, so none overlaps one in part.
    shut = rng.sample(list(range(2, 13)) + list(range(17, 23)), 3)
    free = [d for d in list(range(1, 29)) + [14, 15, 15] if d not in shut]
    closures = [{"start": at(d, 15 * rng.randint(61, 64)), "end": at(d, 15 * rng.randint(68, 74))} for d in shut[:2]]
    closures.append({"start": at(shut[2], 15 * rng.randint(24, 28)), "end": at(shut[2], 15 * rng.randint(34, 42))})
    world = {"days": {"free": free, "evening": shut[:2], "morning": shut[2]}, "paid_on": rng.randint(7, 15),
             "block_ids": rng.sample(range(11, 99), 50), "blocks": {}, "lots": [], "notes": []}

    groups = target_kinds(rng, level)
    targets = len(groups)
    for i, kinds in enumerate(groups):
        if i == 0 or rng.random() < 0.7:
            kinds.append(rng.choice(["paid", "october"]))
    for _ in range(rng.randint(level + 1, level + 2)):
        groups.append(rng.sample(BASIC + EXCEPTIONS, rng.randint(1, 2)) + rng.sample(["paid", "october"] + AWAITING, rng.randint(0, 1)))
    ids = ["M-" + str(n) for n in rng.sample(range(11, 99), len(groups))]
    families, districts = rng.sample(FAMILIES, len(groups)), rng.sample(DISTRICTS, 3)
    members = {}
    for i, kinds in enumerate(groups):
        member = {"name": families[i] + " " + rng.choice(TRADES),
                  "district": districts[0] if i < targets else rng.choice(districts[1:])}
        member.update(make_account(rng, world, ids[i], kinds, today))
        members[ids[i]] = member

    state = {"now": on(today), "members": {k: members[k] for k in sorted(members)},
             "blocks": {k: world["blocks"][k] for k in sorted(world["blocks"])},
             "lots": numbered(rng, "L-", rng.randint(100, 700), sorted(world["lots"], key=lambda x: x["delivered_at"])),
             "notes": numbered(rng, "N-", rng.randint(100, 600), sorted(world["notes"], key=lambda x: x["at"])),
             "closures": sorted(closures, key=lambda c: c["start"]), "entries": {}, "statements": {}}
    scope = "member " + ids[0] if level == 1 else "every member in the " + districts[0] + " district"
    return {"state": state, "brief": {"today": on(today), "scope": scope}}
