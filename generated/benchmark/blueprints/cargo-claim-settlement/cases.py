from datetime import date, datetime, timedelta

# Goods are (description, unit cost in cents, unit weight in grams).
# DENSE goods are always worth more than $4.50 a kilogram; BULKY goods always less.
DENSE = [
    [("Cartons of footwear", 14500, 10400), ("Cartons of jackets", 19000, 12600), ("Cartons of backpacks", 11800, 9300)],
    [("Cordless drill kits", 9600, 6700), ("Bench grinders", 15500, 13200), ("Mitre saws", 21000, 16400)],
    [("Coffee machines", 12800, 8600), ("Stand mixers", 16400, 11300), ("Vacuum cleaners", 10900, 7800)],
]
BULKY = [
    [("Wardrobes", 15800, 48300), ("Dining tables", 12600, 37400), ("Bookcases", 8400, 26700)],
    [("Steel workbenches", 17500, 52600), ("Storage lockers", 11200, 34100), ("Pallet trucks", 21500, 66800)],
]
CHILLED = [
    [("Cases of cheese", 9800, 10300), ("Cases of salmon", 13600, 12200), ("Cases of butter", 8900, 10600)],
    [("Cartons of grapes", 2600, 8400), ("Cartons of avocados", 3300, 10200), ("Cartons of pears", 3900, 18300)],
]
SOLVENTS = [[("Pails of solvent paint", 7200, 22400), ("Cans of thinner", 5400, 18300), ("Pails of varnish", 6900, 21200)]]
OILS = [[("Cans of sunflower oil", 4300, 18600), ("Pails of syrup", 5600, 25300), ("Cans of vinegar", 3100, 20700)]]
FIRMS = ["Alder", "Brightwater", "Corvin", "Dunmore", "Eastgate", "Fenwick", "Greyling", "Harbourne", "Ivel", "Juniper"]
SUFFIXES = ["Imports", "Trading", "Wholesale", "Distribution", "Supply Co."]
PEOPLE = ["Dana Okafor", "Luis Ferreira", "Mei Tan", "Owen Pryce", "Sara Haddad", "Tomas Novak", "Priya Nair"]
QUEUES = ["north", "south", "east", "west", "central"]
PAPERS = ["bill_of_lading", "commercial_invoice"]

PAY = ["weight", "repair", "salvage", "edge_pay", "concealed_ok", "filing_ok", "shortage_ok"]
DENY = ["late", "notice", "concealed_late", "cause", "seal"]
HOLD = ["papers", "no_survey", "no_log"]
REFER = ["manager", "edge_refer", "general", "non_delivery"]
DECLARED = ["declared", "declared", "declared_late"]
TEMPERATURE = ["temp_ok", "temp_deny"]
LEGAL = ["injury", "release", "msg_injury", "msg_release"]
EXTRA = ["small", "leak"]
SIZES = {"manager": (900000, 2200000), "non_delivery": (900000, 2200000), "general": (3800000, 7000000),
         "edge_pay": (600000, 700000), "edge_refer": (600000, 700000), "small": (150000, 240000),
         "no_survey": (320000, 480000), "no_log": (320000, 480000), "declared": (220000, 650000)}


def shift(day, n):
    return day + timedelta(days=n)


def dollars(cents):
    return f"${cents // 100:,}.{cents % 100:02d}"


def share(rng, cents, low, high):
    return cents * rng.randint(low, high) // 100


def claim_type(rng, kind):
    if kind in ("concealed_ok", "concealed_late", "msg_notice"):
        return "concealed_damage"
    if kind in ("shortage_ok", "seal"):
        return "shortage"
    if kind in TEMPERATURE or kind == "no_log":
        return "temperature"
    if kind in LEGAL or kind == "leak":
        return "visible_damage"
    if kind == "non_delivery":
        return kind
    if kind == "notice":
        return rng.choice(["visible_damage", "shortage"])
    return rng.choice(["visible_damage", "visible_damage", "concealed_damage"])


def make_cargo(rng, kind, ctype):
    if ctype == "temperature":
        families = CHILLED
    elif kind in ("release", "msg_release"):
        families = SOLVENTS
    elif kind == "leak":
        families = OILS
    elif kind in ("repair", "salvage", "edge_pay", "edge_refer", "small", "no_survey", "msg_salvage", "msg_repair"):
        families = BULKY
    elif kind in ("weight", "general") or kind in DECLARED:
        families = DENSE
    else:
        families = DENSE + BULKY
    goods = rng.sample(rng.choice(families), rng.randint(1, 3))
    whole = ctype == "non_delivery"
    hit = rng.sample(range(len(goods)), len(goods) if whole else rng.randint(1, min(2, len(goods))))
    low, high = SIZES.get(kind, (150000, 480000))
    size = rng.randint(low, high)
    lines, affected, cost = [], [], 0
    for i, (name, price, grams) in enumerate(goods):
        price = share(rng, price, 90, 110) // 5 * 5
        grams = share(rng, grams, 90, 110) // 10 * 10
        if kind in DECLARED:
            grams = (grams + 500) // 1000 * 1000
        units = 0
        if i in hit:
            worth = price if kind == "declared" else min(price, 450 * grams // 1000)
            units = max(1, size // len(hit) // worth)
            affected.append({"line": i + 1, "units": units})
            cost += units * price
        sound = 0 if whole else rng.randint(600000, 2500000) // grams
        lines.append({"line": i + 1, "goods": name, "units": units + sound,
                      "unit_cost_cents": price, "unit_weight_g": grams})
    return lines, affected, cost


def make_log(rng, deviates, discharged, delivered):
    high = rng.randint(38, 70)
    lead, vessel = rng.randint(20, 80) * 15, rng.randint(-5, 5)
    # Runs are (minutes, tenths above the set point).
    if deviates:
        runs = rng.choice([[(rng.choice([245, 255, 330]), high)], [(rng.choice([270, 360]), 31)],
                           [(150, high), (rng.choice([105, 135]), 33)]])
    else:
        style = rng.randrange(4)
        runs = [[(240, high)], [(rng.choice([300, 420]), 30)],
                [(180, high), (45, 12), (195, high - 4)], [(120, high - 3)]][style]
        if style == 3:
            lead, vessel = 0, high
    start = datetime(discharged.year, discharged.month, discharged.day, rng.randint(7, 12))
    stay = (delivered - discharged).days * 1440 + rng.randint(1, 4) * 60
    rest = stay - lead - sum(r[0] for r in runs)
    parts = [(600, rng.randint(-8, 8), "vessel"), (300, vessel, "vessel")]
    if lead:
        parts.append((lead, rng.randint(-8, 8), "terminal"))
    parts += [(r[0], r[1], "terminal") for r in runs]
    parts += [(rest, rng.randint(-8, 8), "terminal"), (300, rng.choice([4, 9, 46]), "consignee")]
    point = rng.choice([10, 20, 30, 40])
    at, intervals = start - timedelta(minutes=900), []
    for minutes, offset, custody in parts:
        end = at + timedelta(minutes=minutes)
        intervals.append({"start": at.isoformat()[:16], "end": end.isoformat()[:16],
                          "temp_tenths_c": point + offset, "custody": custody})
        at = end
    return {"set_point_tenths_c": point, "intervals": intervals}


def make_survey(rng, kind, ctype, cost, day):
    if kind in ("small", "no_survey", "non_delivery") or (kind == "no_log" and rng.random() < 0.5):
        return None
    causes = {"shortage": ["theft", "undetermined"], "temperature": ["equipment_failure", "undetermined"]}
    cause = rng.choice(causes.get(ctype, ["terminal_handling", "road_accident", "undetermined"]))
    if kind == "cause" or (kind == "late" and rng.random() < 0.3):
        cause = rng.choice(["shipper_packing", "nature_of_goods", "natural_disaster"])
    salvage = 0 if ctype == "shortage" else share(rng, cost, 6, 25)
    if kind == "edge_pay":
        salvage = cost - 515000
    if kind == "edge_refer":
        salvage = cost - 515000 - rng.choice([1, 100, 2500])
    repair = None
    if kind in ("repair", "msg_repair"):
        repair = share(rng, cost, 50, 65)
    if kind == "salvage" and rng.random() < 0.5:
        repair = share(rng, cost, 96, 115)
    return {"date": day.isoformat(), "cause": cause, "salvage_cents": salvage, "repair_cents": repair}


def make_messages(rng, kind, noisy, survey, cost, delivered, filed, today):
    notes = []
    name = rng.choice(PEOPLE)
    if kind == "msg_injury":
        notes.append((f"Our employee {name} was hurt by this cargo during unloading and needed hospital treatment.",
                      {"kind": "injury", "value": None}))
    if kind == "msg_release":
        notes.append(("Product from this shipment leaked out of the container onto the ground.",
                      {"kind": "release", "value": None}))
    if kind == "msg_notice":
        called = shift(delivered, rng.choice([2, 4, 5, 5])).isoformat()
        notes.append((f"Desk log: the consignee telephoned on {called} to report the concealed damage.",
                      {"kind": "notice", "value": called}))
    if kind in ("msg_salvage", "msg_repair"):
        field = kind[4:]
        label = "salvage value" if field == "salvage" else "repair quotation"
        bands = [(2, 4), (28, 45)] if field == "salvage" else [(32, 45), (68, 72)]
        for low, high in rng.sample(bands, rng.randint(1, 2)):
            amount = share(rng, cost, low, high)
            notes.append((f"Surveyor correction: the {label} is {dollars(amount)}, replacing any earlier figure.",
                          {"kind": field, "value": amount}))
    if noisy:
        texts = [f"Sales: I promised the customer {dollars(share(rng, cost, 80, 100) // 1000 * 1000)} on this claim."]
        if delivered is not None:
            called = shift(delivered, rng.randint(1, 4)).isoformat()
            phone = f"Desk log: the consignee telephoned on {called} about an unrelated booking."
            texts.append(phone)
            if kind not in ("injury", "msg_injury"):
                texts.append(f"Our employee {name} was nearby during unloading but was not hurt.")
            if survey is not None and survey["salvage_cents"] > 0:
                hoped = min(survey["salvage_cents"] // 2, cost // 100)
                texts.append(f"Claimant: we hope the salvage value can be lowered to {dollars(hoped)}.")
            if kind == "concealed_late":
                texts = [phone]
        for text in rng.sample(texts, rng.randint(1, min(2, len(texts)))):
            notes.insert(rng.randint(0, len(notes)), (text, None))
    days = sorted(rng.sample(range(4, (today - filed).days), len(notes)))
    return [{"id": "", "date": shift(filed, d).isoformat(), "text": n[0], "fact": n[1]} for d, n in zip(days, notes)]


def build(rng, today, kind, noisy):
    ctype = claim_type(rng, kind)
    lines, affected, cost = make_cargo(rng, kind, ctype)
    gap = rng.randint(12, 90)
    if kind == "late" or (kind in LEGAL and rng.random() < 0.4):
        gap = rng.choice([181, 181, 182, 190])
    if kind == "filing_ok" or (kind == "non_delivery" and rng.random() < 0.4):
        gap = rng.choice([179, 180, 180])
    filed = shift(today, -rng.randint(14, 26))
    arrival = shift(filed, -gap)
    delivered = None if ctype == "non_delivery" else arrival
    scheduled = arrival if delivered is None else shift(arrival, -rng.randint(0, 2))
    discharged = shift(scheduled, -rng.randint(3, 6))

    lag = None
    if ctype in ("concealed_damage", "temperature"):
        lag = 5 if kind == "concealed_ok" else rng.randint(1, 5)
    elif ctype == "visible_damage":
        lag = rng.choice([None, 0, 1, 2])
    if kind == "concealed_late":
        lag = rng.choice([6, 6, 7])
    if kind == "msg_notice":
        lag = rng.choice([None, 6, 7, 9])

    notation = {"visible_damage": "damage", "temperature": "damage", "concealed_damage": "clean",
                "shortage": "shortage", "non_delivery": None}[ctype]
    if kind == "notice" or (kind == "late" and ctype == "visible_damage" and rng.random() < 0.4):
        notation = "clean"
    number = rng.randint(100000, 899999)
    seal, found, intact = f"SL{number}", f"SL{number}", True
    if ctype == "shortage" and kind != "seal":
        if rng.random() < 0.6:
            found = f"SL{number + rng.randint(9, 9000)}"
        else:
            intact = False
    if delivered is None:
        found, intact = None, None

    declared, valuation = None, None
    if kind in DECLARED:
        total = sum(x["units"] * x["unit_cost_cents"] for x in lines)
        declared = total * rng.choice([55, 60, 70, 75, 100, 110]) // 1000000 * 10000
        offset = -rng.choice([1, 1, 4, 12]) if kind == "declared" else rng.choice([1, 1, 2])
        valuation = shift(discharged, offset).isoformat()

    papers = list(PAPERS)
    if kind == "papers" or (kind in DENY + HOLD and rng.random() < 0.4):
        papers = rng.sample(PAPERS, rng.choice([0, 1, 1, 1]))
    papers += rng.sample(["packing_list", "photos"], rng.randint(0, 2))
    profit = rng.choice([0, share(rng, cost, 10, 35) // 100 * 100])
    delay = rng.choice([0, 0, rng.randint(6, 40) * 2500])
    if kind == "small":
        profit, delay = rng.choice([0, 250000 - cost]), 0
    survey = make_survey(rng, kind, ctype, cost, shift(filed, rng.randint(-2, 3)))

    shipment = {
        "hazard_class": "3" if kind in ("release", "msg_release") else None, "lines": lines,
        "discharge_date": discharged.isoformat(), "scheduled_date": scheduled.isoformat(),
        "delivered_date": None if delivered is None else delivered.isoformat(),
        "receipt_notation": notation, "shipper_seal": seal, "delivery_seal": found, "seal_intact": intact,
        "declared_cents": declared, "valuation_paid_date": valuation,
        "unpaid_charges_cents": rng.choice([0, rng.randint(18, 240) * 500]),
        "reefer_log": make_log(rng, kind == "temp_ok", discharged, delivered) if kind in TEMPERATURE else None}
    claim = {
        "claimant": rng.choice(FIRMS) + " " + rng.choice(SUFFIXES), "type": ctype, "filed_date": filed.isoformat(),
        "reported_date": None if lag is None else shift(arrival, lag).isoformat(),
        "claimed_cents": cost + profit + delay, "lost_profit_cents": profit, "delay_cents": delay,
        "affected": affected, "personal_injury": kind == "injury", "cargo_released": kind in ("release", "leak"),
        "documents_on_file": sorted(papers), "survey": survey,
        "messages": make_messages(rng, kind, noisy, survey, cost, delivered, filed, today),
        "status": "open", "decision": None}
    return claim, shipment


def close(claim, kind):
    decision = {"reason": None, "documents": [], "to": None, "amount_cents": None}
    if kind == "salvage":
        cost = claim["claimed_cents"] - claim["lost_profit_cents"] - claim["delay_cents"]
        claim["status"] = "paid"
        decision["amount_cents"] = cost - claim["survey"]["salvage_cents"] - 15000
    elif kind == "papers":
        claim["status"] = "held"
        decision["documents"] = [p for p in PAPERS if p not in claim["documents_on_file"]]
    elif kind == "injury":
        claim["status"] = "escalated"
        decision["to"] = "legal_counsel"
    else:
        claim["status"] = "denied"
        decision["reason"] = {"late": "late_filing", "cause": "excluded_cause", "seal": "seal_intact"}[kind]
    claim["decision"] = decision


def target_kinds(rng, level):
    if level == 1:
        first = rng.choice(PAY)
        return [first, rng.choice([k for k in PAY if k != first] + DENY + DENY + ["papers", "papers", "manager", "edge_refer"])]
    if level == 2:
        pools = [PAY, DECLARED, TEMPERATURE, DENY + HOLD, PAY + DENY + HOLD + REFER + EXTRA + ["injury", "release"]]
    else:
        pools = [["msg_salvage", "msg_repair"], ["msg_notice", "msg_notice", "msg_notice", "msg_injury", "msg_release"],
                 LEGAL, REFER, DECLARED, TEMPERATURE, DENY, HOLD + HOLD + DENY[:2] + EXTRA,
                 PAY + EXTRA + ["weight", "weight", "general", "papers", "seal"]]
    return [rng.choice(pool) for pool in pools]


def make_case(rng, level):
    today = shift(date(2026, 3, 2), 7 * rng.randint(0, 36) + rng.randint(1, 3))
    queues = rng.sample(QUEUES, 3)
    kinds = target_kinds(rng, level)
    noisy = []
    if level == 3:
        noisy = rng.sample([i for i, k in enumerate(kinds) if not k.startswith("msg_")], rng.randint(2, 4))
        noisy += [i for i, k in enumerate(kinds) if k.startswith("msg_") and rng.random() < 0.5]
    plan = [(k, "target", queues[0], i in noisy) for i, k in enumerate(kinds)]
    for _ in range(rng.randint(1, 2) if level == 1 else rng.randint(3, 5)):
        plan.append((rng.choice(PAY + DENY + HOLD + REFER), "other", rng.choice(queues[1:]),
                     level == 3 and rng.random() < 0.3))
    if level > 1:
        for k in rng.sample(["salvage", "salvage", "papers", "injury", "late", "cause", "seal"], rng.randint(2, 4)):
            plan.append((k, "closed", queues[0], False))
    rng.shuffle(plan)

    claim_numbers = sorted(rng.sample(range(1001, 2000), len(plan)))
    shipment_numbers = rng.sample(range(2001, 3000), len(plan))
    message_number = rng.randint(300, 600)
    claims, shipments, targets = {}, {}, []
    for i, (kind, role, queue, noise) in enumerate(plan):
        claim, shipment = build(rng, today, kind, noise)
        cid, sid = f"CL-{claim_numbers[i]}", f"SH-{shipment_numbers[i]}"
        claim.update({"id": cid, "shipment_id": sid, "queue": queue})
        shipment["id"] = sid
        for message in claim["messages"]:
            message_number += rng.randint(1, 6)
            message["id"] = f"MSG-{message_number}"
        if role == "closed":
            close(claim, kind)
        if role == "target":
            targets.append(cid)
        claims[cid] = claim
        shipments[sid] = shipment

    if level == 1:
        brief = {"scope": f"claims {targets[0]} and {targets[1]}", "queue": None, "claim_ids": targets}
    else:
        brief = {"scope": f"all open claims in the {queues[0]} queue", "queue": queues[0], "claim_ids": []}
    now = today.isoformat() + rng.choice(["T09:00", "T10:30", "T13:45"])
    return {"state": {"now": now, "claims": claims, "shipments": shipments}, "brief": brief}
