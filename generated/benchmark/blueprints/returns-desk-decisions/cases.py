import datetime

WINDOWS = {"Clothing": 45, "Footwear": 45, "Homeware": 60, "Small appliances": 30,
           "Electronics": 15, "Furniture": 30, "Power tools": 30, "Toys": 30}
# noun, department, kind, lowest and highest ticket in dollars, essential parts, serialised
CATALOGUE = {
    "soft": [("wool coat", "Clothing", "standard", 90, 190, [], False),
             ("rain jacket", "Clothing", "standard", 60, 140, [], False),
             ("walking boots", "Footwear", "standard", 80, 170, [], False),
             ("running shoes", "Footwear", "standard", 60, 130, [], False)],
    "home": [("casserole dish", "Homeware", "standard", 60, 180, ["lid"], False),
             ("floor lamp", "Homeware", "standard", 70, 190, ["shade"], False),
             ("linen duvet set", "Homeware", "standard", 70, 160, [], False)],
    "tool": [("stand mixer", "Small appliances", "standard", 240, 420, ["mixing bowl"], True),
             ("blender", "Small appliances", "standard", 70, 190, ["jug lid"], False),
             ("air fryer", "Small appliances", "standard", 90, 210, ["basket"], False),
             ("cordless drill", "Power tools", "standard", 110, 260, ["battery", "charger"], True),
             ("orbital sander", "Power tools", "standard", 70, 160, ["backing pad"], False)],
    "tech": [("tablet", "Electronics", "standard", 240, 460, ["charger"], True),
             ("soundbar", "Electronics", "standard", 140, 380, ["power cable"], True),
             ("wireless headphones", "Electronics", "standard", 110, 320, ["charging cable"], True)],
    "big": [("armchair", "Furniture", "standard", 480, 900, ["legs"], False),
            ("oak desk", "Furniture", "standard", 480, 850, ["fixings pack"], False),
            ("laptop", "Electronics", "standard", 650, 1100, ["charger"], True)],
    "dear": [("sideboard", "Furniture", "standard", 850, 1500, ["shelves"], False),
             ("55-inch television", "Electronics", "standard", 850, 1400, ["stand"], True)],
    "luxury": [("corner sofa", "Furniture", "standard", 2450, 3200, ["legs"], False),
               ("77-inch television", "Electronics", "standard", 2450, 3100, ["stand"], True)],
    "cheap": [("wooden train set", "Toys", "standard", 35, 72, [], False),
              ("building blocks set", "Toys", "standard", 35, 72, [], False),
              ("bath towel set", "Homeware", "standard", 35, 72, [], False)],
    "toy": [("ride-on scooter", "Toys", "standard", 60, 170, [], False),
            ("activity cube", "Toys", "standard", 35, 90, [], False)],
    "gadget": [("wired earphones", "Electronics", "standard", 30, 65, [], False),
               ("wireless mouse", "Electronics", "standard", 30, 65, [], False)],
    "intimate": [("swimsuit", "Clothing", "swimwear", 35, 85, [], False),
                 ("cotton briefs pack", "Clothing", "underwear", 22, 45, [], False)],
    "personalised": [("engraved photo frame", "Homeware", "personalised", 35, 80, [], False),
                     ("monogrammed bathrobe", "Clothing", "personalised", 60, 110, [], False)],
    "software": [("photo editing software", "Electronics", "software", 60, 150, [], False)],
}
FILLERS = [("Storage basket", "Homeware", 2499), ("Knitted scarf", "Clothing", 3299),
           ("Ceramic planter", "Homeware", 4199), ("Board game", "Toys", 3899)]
BRANDS = ["Alderby", "Brindle", "Corvane", "Dunmere", "Elmsworth", "Farrow", "Glenhart", "Hollin",
          "Ivers", "Juniper", "Kestrel", "Larkin", "Marlow", "Norcott", "Oakhurst", "Pellam"]
STORES = ["Ashgrove", "Bridge Street", "Cedar Falls", "Harbour Point", "Millbrook", "Northgate"]
FIRST = ["Aisha", "Bruno", "Clara", "Dmitri", "Esme", "Felix", "Gita", "Hector", "Imani", "Joel",
         "Karin", "Luis", "Mei", "Nadia", "Owen", "Priya", "Quentin", "Rosa", "Samir", "Tessa"]
LAST = ["Adeyemi", "Baxter", "Chen", "Delgado", "Ellis", "Foster", "Greco", "Huang", "Iqbal",
        "Jordan", "Kowalski", "Lopez", "Murphy", "Nguyen", "Okafor", "Patel", "Reyes", "Silva"]
COMMENTS = ["I've changed my mind about it.", "It isn't what I need after all.",
            "I'd like to return this, please.", "I've decided not to keep it.",
            "We don't have a use for it."]
ROLES = ["desk_associate", "desk_supervisor", "store_manager", "regional_manager"]
EXCLUDED = ["clearance", "intimate", "personalised", "software", "part", "damaged"]


def day(now, ago):
    return (now - datetime.timedelta(days=ago)).isoformat()[:10]


def tax(amount, bp):
    return (2 * amount * bp + 10000) // 20000


def chance(rng, p):
    return rng.random() < p


def is_late(now, age, lag, department, member):
    """age: days since the start date; lag: days from purchase to delivery."""
    if age <= WINDOWS[department] + (15 if member and department != "Electronics" else 0):
        return False
    bought = day(now, age + lag)
    holiday = "11-15" <= bought[5:] <= "12-24"
    return not (holiday and day(now, 0) <= str(int(bought[:4]) + 1) + "-01-31")


def make_spec(rng, kind, level):
    outsider = rng.choice(["none", "none", "later", "lapsed"])
    s = {"pool": "home", "timing": "inside", "member": rng.choice([outsider, outsider, "active"]),
         "opened": chance(rng, 0.5), "paper": "receipt", "sale": True, "flaw": None,
         "tender": rng.choice(["bank_card", "bank_card", "cash"] + (["split"] if level > 1 else [])),
         "first": None, "ask": False, "adjusted": False, "recall": False, "injury": False,
         "partial": False, "band": False}
    if kind == "plain":
        s["pool"] = rng.choice(["soft", "home", "tool", "toy"])
    elif kind == "fee":
        s.update({"pool": rng.choice(["tool", "tech"]), "opened": True, "member": outsider})
    elif kind == "waiver":
        s.update({"pool": "tool", "opened": True, "member": "active"})
    elif kind == "cap":
        s.update({"pool": "big", "opened": True, "timing": "cap"})
    elif kind == "member":
        s.update({"pool": rng.choice(["soft", "home", "tool"]), "member": "active", "timing": "member"})
    elif kind == "holiday":
        s.update({"pool": rng.choice(["tech", "toy", "tool"]), "timing": "holiday", "member": outsider})
    elif kind == "cash":
        s.update({"pool": "big", "tender": "cash"})
    elif kind == "band":
        s.update({"pool": rng.choice(["soft", "home"]), "band": True})
    elif kind == "split":
        s.update({"pool": rng.choice(["soft", "home"]), "tender": "split", "partial": chance(rng, 0.6)})
    elif kind == "gift":
        s.update({"pool": rng.choice(["soft", "tool", "toy"]), "paper": "gift_receipt", "member": "none"})
    elif kind == "no_proof":
        s.update({"pool": "cheap", "paper": "none", "sale": False, "opened": False})
    elif kind == "no_proof_refused":
        flaw = rng.choice(["limit", "limit", "visits", "visits", "opened", "unstocked", "id", "tech"])
        s.update({"pool": "gadget" if flaw == "tech" else "cheap", "paper": "none", "sale": False,
                  "opened": flaw == "opened", "flaw": flaw})
    elif kind == "recall":
        paper = rng.choice(["receipt", "none", "none"])
        s.update({"pool": rng.choice(["tool", "toy"]), "recall": True, "timing": "old", "paper": paper,
                  "sale": paper == "receipt" or chance(rng, 0.45), "injury": chance(rng, 0.3)})
        if s["sale"] and chance(rng, 0.4):
            s.update({"flaw": "damaged", "opened": True})
    elif kind == "late":
        s.update({"pool": rng.choice(["tech", "tech", "soft", "tool", "home"]), "timing": "late"})
        if s["pool"] == "tech":
            s["member"] = "active"
    elif kind == "clearance":
        s.update({"pool": rng.choice(["soft", "home", "toy"]), "flaw": kind, "opened": False})
    elif kind == "personalised":
        s["pool"] = kind
    elif kind in ("intimate", "software"):
        s.update({"pool": kind, "opened": True})
    elif kind in ("part", "damaged"):
        s.update({"pool": "tool", "flaw": kind, "opened": True})
    elif kind == "serial":
        s.update({"pool": "tech", "flaw": kind})
    elif kind == "returned":
        s.update({"pool": rng.choice(["soft", "toy"]), "flaw": kind})
    elif kind == "adjusted":
        s.update({"pool": rng.choice(["tool", "tech", "big", "soft"]), "adjusted": True,
                  "tender": rng.choice(["split", "split", "bank_card"])})
    elif kind == "found":
        s.update({"pool": rng.choice(["soft", "tool", "home"]), "paper": "none"})
        if chance(rng, 0.6):
            s.update({"member": "active", "timing": "member"})
    elif kind == "ask":
        s.update({"pool": rng.choice(["tech", "big", "big", "tool", "intimate"]), "opened": True,
                  "ask": True, "member": outsider, "timing": "cap"})
    elif kind == "reinspected":
        first = rng.choice(["opened", "opened", "damaged", "part", "serial"])
        s.update({"pool": "tech" if first == "serial" else rng.choice(["tech", "tool"]),
                  "first": first, "member": outsider})
        if first in ("damaged", "part"):
            s["opened"] = True
            if chance(rng, 0.35):
                s["flaw"] = first
    else:  # dear or luxury, for a pending refund
        s.update({"pool": kind, "tender": "bank_card"})
    return s


def plan(rng, level, season):
    """Target specs, and the roles that are unavailable today."""
    holiday = ["holiday", "holiday"] if season == "january" else []
    away = [r for r in ("desk_supervisor", "regional_manager") if level > 1 and chance(rng, 0.35)]
    if level == 1:
        kinds = [rng.choice(["fee", "waiver", "cap", "member", "cash", "band"] + holiday),
                 rng.choice(["late"] * 4 + EXCLUDED)]
        return [make_spec(rng, k, level) for k in kinds], away
    refusal = rng.choice(["late", "late", "late", "serial", "serial", "returned",
                          rng.choice(EXCLUDED), rng.choice(EXCLUDED), rng.choice(EXCLUDED)])
    if level == 2:
        kinds = [rng.choice(["cap", "cap", "waiver", "fee", "member"] + holiday),
                 rng.choice(["split", "split", "gift", "cash", "band"]),
                 rng.choice(["recall", "recall", "no_proof", "no_proof", "member"]),
                 "no_proof_refused" if chance(rng, 0.25) else refusal]
        return [make_spec(rng, k, level) for k in kinds], away
    kinds = ["recall", "found", "adjusted", "ask", "reinspected", refusal,
             rng.choice(["no_proof", "no_proof", "no_proof_refused"])]
    pending = chance(rng, 0.55)
    if pending and chance(rng, 0.5):
        kinds.append("dear")
        away = ["store_manager", "regional_manager"]
    elif pending:
        kinds.append("luxury")
        away = ["regional_manager"] + (["desk_supervisor"] if chance(rng, 0.4) else [])
    elif chance(rng, 0.7):
        kinds.append(rng.choice(["gift", "cash", "band", "waiver", "split"] + holiday))
    specs = [make_spec(rng, k, level) for k in kinds]
    if not pending:
        specs[0]["injury"] = True
    if chance(rng, 0.5):
        specs[rng.randint(1, 2)].update({"ask": True, "opened": chance(rng, 0.25)})
    return specs, away


def pick_age(rng, now, s, department, lag):
    window, timing = WINDOWS[department], s["timing"]
    if timing == "old":
        return rng.randint(110, 420)
    if timing == "member":
        return window + rng.choice([1, 15, 15, rng.randint(2, 14)])
    if timing == "late":
        ages = [a for a in range(window + 1, 200)
                if is_late(now, a, lag, department, s["member"] == "active")]
        return ages[rng.choice([0, 0, 1, 3])]
    if timing == "holiday":
        ages = [a for a in range(window + 1, 100) if not is_late(now, a, lag, department, False)]
        if ages:
            return rng.choice([ages[0], ages[-1], rng.choice(ages)])
    if timing == "cap" and now.month == 9:  # bought on 31 August or 1 September
        return now.day - rng.randint(0, 1) - lag
    return rng.choice([window, window - 1, rng.randint(3, window), rng.randint(3, window)])


def memberships(rng, now, mode, bought):
    """bought: days since the purchase."""
    if mode == "none":
        return []
    if mode == "active":
        start = bought + rng.choice([0, 364, rng.randint(10, 300), rng.randint(10, 300)])
    elif mode == "later":
        start = bought - rng.randint(1, 2)
    else:
        start = bought + 364 + rng.choice([1, rng.randint(2, 60)])
    return [{"from": day(now, start), "to": day(now, start - 364)}]


def periods(now, steps):
    """steps: (days ago, price), oldest first."""
    return [{"from": day(now, step[0]),
             "to": day(now, steps[i + 1][0] + 1) if i + 1 < len(steps) else None,
             "price": step[1]} for i, step in enumerate(steps)]


def promotion_steps(rng, regular, low):
    if chance(rng, 0.35):  # the offer ended on the first day of the look-back
        return [(500, regular), (72, low), (59, regular)]
    start = rng.randint(20, 50)
    return [(500, regular), (75, low - rng.randint(3, 8) * 100), (60, regular),
            (start, low), (start - 10, regular)]


def past_visits(rng, now, s):
    visits = []
    if s["flaw"] == "visits" or (s["recall"] and chance(rng, 0.5)):
        visits = [(rng.choice([365, 364, rng.randint(250, 360)]), False),
                  (rng.randint(130, 240), False), (rng.randint(15, 120), False)]
    elif chance(rng, 0.75):
        visits = [rng.choice([(366, False), (rng.randint(250, 360), True)]),
                  (rng.randint(130, 240), False), (rng.randint(15, 120), False)]
    return [{"date": day(now, v[0]), "recall": v[1]} for v in visits]


def sale_line(product_id, paid):
    return {"product_id": product_id, "qty": 1, "returned": 0, "unit_paid": paid,
            "unit_adjustment": 0, "clearance": False, "serial": None}


def filler_line(rng, world):
    product_id = rng.choice(world["fillers"])
    return sale_line(product_id, world["products"][product_id]["regular_price"])


def make_payments(rng, tender, total, earlier):
    if tender != "split":
        return [{"method": "bank_card" if earlier else tender, "paid": total, "refunded": earlier}]
    gift = earlier + (total - earlier) * rng.randint(15, 40) // 100
    rounded = (gift + 499) // 500 * 500
    gift = rounded if rounded < total - 200 else gift
    rest = total - gift
    rows = [{"method": "gift_card", "paid": gift, "refunded": earlier}]
    cash = rng.choice([0, 0, rest // 2 // 100 * 100, rest])
    if rest > cash:
        rows.append({"method": "bank_card", "paid": rest - cash, "refunded": 0})
    if cash:
        rows.append({"method": "cash", "paid": cash, "refunded": 0})
    rng.shuffle(rows)
    return rows


def add_sale(rng, world, customer_id, lines, age, lag, bp, tender):
    now = world["now"]
    charge = rng.choice([599, 799, 1299]) if lag else 0
    total, earlier = charge, 0
    for line in lines:
        amount = line["qty"] * line["unit_paid"]
        total += amount + tax(amount, bp)
        for back in (line["returned"] * line["unit_paid"], line["qty"] * line["unit_adjustment"]):
            earlier += back + tax(back, bp)
    payments = make_payments(rng, tender, total, earlier)
    if lag:  # online orders are never paid in cash
        methods = [p["method"] for p in payments]
        if "cash" in methods:
            cash = payments.pop(methods.index("cash"))
            cards = [p for p in payments if p["method"] == "bank_card"]
            if cards:
                cards[0]["paid"] += cash["paid"]
            else:
                cash["method"] = "bank_card"
                payments.append(cash)
    rng.shuffle(lines)
    sale_id = world["ids"]["S"].pop()
    world["sales"][sale_id] = {
        "customer_id": customer_id, "channel": "online" if lag else "store",
        "purchased": day(now, age + lag), "delivered": day(now, age) if lag else None,
        "tax_bp": bp, "delivery_charge": charge, "lines": lines, "payments": payments}
    return sale_id


def add_customer(rng, world, periods_held, visits):
    customer_id = world["ids"]["C"].pop()
    world["customers"][customer_id] = {"name": world["names"].pop(), "memberships": periods_held,
                                       "past_no_proof": visits}
    return customer_id


def misread(rng, serial):
    i = rng.randint(3, len(serial) - 1)
    return serial[:i] + str((int(serial[i]) + rng.randint(1, 9)) % 10) + serial[i + 1:]


def make_inspections(rng, now, s, parts, serial):
    minute = rng.randint(9 * 60, 12 * 60)
    last = {"opened": None if s["ask"] else s["opened"], "customer_damaged": s["flaw"] == "damaged",
            "activated": s["pool"] == "software", "missing_parts": [],
            "serial": misread(rng, serial) if s["flaw"] == "serial" else serial}
    if s["flaw"] == "part":
        last["missing_parts"] = [rng.choice(parts)]
    elif parts and last["opened"] and not s["first"] and chance(rng, 0.25):
        last["missing_parts"] = ["instruction leaflet"]
    rows = [last]
    if s["first"]:
        first = dict(last)
        first["missing_parts"] = []
        if s["first"] == "opened":
            first["opened"] = not s["opened"]
        elif s["first"] == "damaged":
            first["customer_damaged"] = not last["customer_damaged"]
        elif s["first"] == "serial":
            first["serial"] = misread(rng, serial)
        elif not last["missing_parts"]:
            first["missing_parts"] = [rng.choice(parts)]
        rows = [first, last]
    for row in rows:
        row["at"] = day(now, 0) + "T" + str(minute // 60).zfill(2) + ":" + str(minute % 60).zfill(2)
        minute += rng.randint(12, 50)
    return rows


def add_return(rng, world, s, store, status):
    now = world["now"]
    noun, department, kind, low, high, parts, serialised = rng.choice(CATALOGUE[s["pool"]])
    brand = world["brands"].pop()
    product_id = world["ids"]["P"].pop()
    regular = 15999 if s["band"] else rng.randint(low, high) * 100 - rng.choice([1, 1, 5, 50])
    steps = [(500, regular)]
    sale_id, serial = None, None

    if s["sale"]:
        lag = rng.randint(2, 5) if s["tender"] != "cash" and chance(rng, 0.4) else 0
        age = pick_age(rng, now, s, department, lag)
        bp = rng.choice([600, 625, 700, 725, 825, 875])
        customer_id = add_customer(rng, world, memberships(rng, now, s["member"], age + lag), [])
        buyer = add_customer(rng, world, [], []) if s["paper"] == "gift_receipt" else customer_id
        percent = 40 if s["flaw"] == "clearance" else rng.choice([0, 0, 5, 10])
        paid = regular - tax(regular, percent * 100)
        if s["band"]:  # the refund with tax lands on, or a cent over, the first approval limit
            paid = rng.choice([n for n in range(13700, 14200) if n + tax(n, bp) in (15000, 15001)])
        if serialised:
            serial = brand[:2].upper() + "-" + str(rng.randint(1000000, 9999999))
        line = sale_line(product_id, paid)
        line.update({"clearance": s["flaw"] == "clearance", "serial": serial})
        if s["partial"]:
            line.update({"qty": rng.randint(2, 3), "returned": 1})
        if s["flaw"] == "returned":
            qty = rng.randint(1, 2)
            line.update({"qty": qty, "returned": qty})
        if s["adjusted"]:
            line["unit_adjustment"] = paid * rng.randint(8, 18) // 10000 * 100
            steps.append((age + lag - rng.randint(1, min(10, age + lag - 1)),
                          paid - line["unit_adjustment"]))
        lines = [line]
        # A second line also keeps the balances clear of any rounding difference.
        if s["tender"] == "split" or s["adjusted"] or line["returned"] or chance(rng, 0.35):
            lines.append(filler_line(rng, world))
        sale_id = add_sale(rng, world, buyer, lines, age, lag, bp, s["tender"])
    else:
        lowest = regular - rng.randint(4, 12) * 100
        if s["flaw"] == "limit":
            regular, lowest = 8999, rng.choice([7501, 7549, 7599])
        elif s["flaw"] is None and not s["recall"] and chance(rng, 0.4):
            regular, lowest = 8999, rng.choice([7500, 7499])
        steps = promotion_steps(rng, regular, lowest)
        customer_id = add_customer(rng, world, memberships(rng, now, s["member"], rng.randint(20, 90)),
                                   past_visits(rng, now, s))
    if chance(rng, 0.6 if s["paper"] == "none" else 0.3):
        add_sale(rng, world, customer_id, [filler_line(rng, world)], rng.randint(5, 150), 0,
                 rng.choice([700, 825]), rng.choice(["bank_card", "cash"]))

    notice, comment = None, rng.choice(COMMENTS)
    if s["recall"]:
        hazard = "a part can break off" if department == "Toys" else "the unit can overheat"
        notice = "Safety recall RC-" + str(rng.randint(100, 999)) + ", all units: " + hazard + "."
        comment = rng.choice(["I'd like to return this, please.", "I don't want this in the house."])
        if s["injury"]:
            comment = "I hurt my hand on it and I don't want it in the house."
    world["products"][product_id] = {
        "name": brand + " " + noun, "department": department, "kind": kind,
        "essential_parts": list(parts), "stocked": not s["recall"] and s["flaw"] != "unstocked",
        "regular_price": regular, "prices": periods(now, steps), "recall_notice": notice}

    return_id = world["ids"]["R"].pop()
    world["returns"][return_id] = {
        "store": store, "status": status, "presented": day(now, 0), "customer_id": customer_id,
        "product_id": product_id, "paper": s["paper"],
        "sale_id": None if s["paper"] == "none" else sale_id,
        "photo_id": chance(rng, 0.6) if s["sale"] else s["flaw"] != "id",
        "injury": s["injury"], "comment": comment,
        "inspections": make_inspections(rng, now, s, parts, serial)}
    return return_id


def by_id(table):
    return {k: table[k] for k in sorted(table)}


def make_case(rng, level):
    season = rng.choice(["summer", "september", "september", "january", "january", "february"])
    if season == "summer":
        now = datetime.date(2026, rng.randint(5, 8), rng.randint(1, 28))
    elif season == "september":
        now = datetime.date(2026, 9, rng.randint(9, 15))
    elif season == "january":
        now = datetime.date(2027, 1, rng.choice([31, rng.randint(20, 30)]))
    else:
        now = datetime.date(2027, 2, rng.randint(1, 4))
    stores = rng.sample(STORES, 3)
    ranges = {"R": (1001, 1090), "S": (2001, 2900), "P": (301, 399), "C": (401, 499), "E": (51, 99)}
    world = {
        "now": now, "returns": {}, "sales": {}, "products": {}, "customers": {}, "fillers": [],
        "ids": {p: [p + "-" + str(n) for n in rng.sample(range(r[0], r[1]), 40)]
                for p, r in ranges.items()},
        "names": rng.sample([a + " " + b for a in FIRST for b in LAST], 40),
        "brands": rng.sample(BRANDS, len(BRANDS)),
    }
    for name, department, price in FILLERS:
        product_id = world["ids"]["P"].pop()
        world["fillers"].append(product_id)
        world["products"][product_id] = {
            "name": name, "department": department, "kind": "standard", "essential_parts": [],
            "stocked": True, "regular_price": price, "prices": periods(now, [(500, price)]),
            "recall_notice": None}

    specs, away = plan(rng, level, season)
    targets, facts = [], []
    for s in specs:
        if s["injury"]:
            s["opened"] = True
        return_id = add_return(rng, world, s, stores[0], "open")
        targets.append(return_id)
        if s["ask"]:
            words = ": it was opened." if s["opened"] else ": it was still sealed."
            facts.append({"id": return_id, "keywords": [return_id], "answer": return_id + words,
                          "opened": s["opened"]})
    for i in range(0 if level == 1 else rng.randint(4, 6)):
        s = make_spec(rng, rng.choice(["plain", "plain", "fee", "gift", "late", "no_proof"]), level)
        if i == 0 or (i > 1 and chance(rng, 0.4)):
            add_return(rng, world, s, stores[0], "withdrawn")
        else:
            add_return(rng, world, s, rng.choice(stores[1:]), "open")

    staff = {}
    for role in ROLES:
        staff_id = world["ids"]["E"].pop()
        staff[staff_id] = {"name": "You" if role == "desk_associate" else world["names"].pop(),
                           "role": role, "available": role not in away}
    state = {"now": day(now, 0), "store": stores[0], "staff": by_id(staff),
             "returns": by_id(world["returns"]), "sales": by_id(world["sales"]),
             "products": by_id(world["products"]), "customers": by_id(world["customers"]),
             "approvals": {}, "refunds": {}, "refusals": {}, "bookings": {}, "referrals": {}}
    brief = {"store": stores[0], "today": state["now"], "scope": "every open return at this store",
             "contact": "The intake inspections are on file."}
    if level == 1:
        brief["scope"] = "returns " + " and ".join(sorted(targets))
    if level == 3:
        state["user"] = {"facts": sorted(facts, key=lambda f: f["id"])}
        brief["contact"] = ("Morgan, who took the items in, can be asked about anything an "
                            "inspection leaves unrecorded; quote the return id.")
    return {"state": state, "brief": brief}
