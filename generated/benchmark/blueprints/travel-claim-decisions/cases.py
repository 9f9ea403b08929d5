from datetime import date, timedelta

# Lodging, meal and ground limits in cents.
LIMITS = {
    "Domestic rural": [12000, 5200, 4000],
    "Domestic standard": [16500, 6400, 5500],
    "Domestic metro": [24500, 8000, 8500],
    "Americas": [19000, 6800, 6000],
    "Europe": [23000, 8800, 7500],
    "Asia Pacific": [21500, 7600, 7000],
    "Other international": [18000, 6000, 6500],
}
DOMESTIC = ["Domestic rural", "Domestic standard", "Domestic metro"]
ABROAD = [["Europe", "EUR"], ["Europe", "GBP"], ["Americas", "CAD"], ["Asia Pacific", "SGD"]]
BASE_RATES = {"EUR": 10850, "GBP": 12720, "CAD": 7340, "SGD": 7480}
FIRST = ["Amara", "Bruno", "Celia", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Imani",
         "Jonas", "Keiko", "Liam", "Marta", "Nikhil", "Odile", "Pavel", "Rosa", "Stefan",
         "Tamsin", "Umar", "Vera", "Wesley", "Yara", "Zoltan"]
LAST = ["Abara", "Bellamy", "Castell", "Dunmore", "Eklund", "Ferreira", "Gallo", "Hartley",
        "Iyer", "Jansen", "Kowal", "Lindqvist", "Moreau", "Nakano", "Okafor", "Petrov",
        "Quinlan", "Rahman", "Sorensen", "Tran", "Ulrich", "Varga", "Whitlock", "Yilmaz"]
QUEUES = ["Sales", "Engineering", "Service", "Research", "Operations", "Marketing"]
HOTELS = ["Alder Court Hotel", "Harbourview Inn", "The Linden", "Meridian Suites",
          "Stonebridge Lodge", "Parkgate Hotel", "The Wexcombe", "Juniper House"]
AIRLINES = ["Northwind Air", "Corvid Airways", "Bluecrest Airlines", "Altair Air"]
SHOPS = ["Inkwell Print Shop", "Swiftline Couriers", "Deskside Supplies", "Benchmark Tool Hire",
         "Copperleaf Business Centre", "Lantern Displays", "Parcel Point", "Voltage Electronics"]
GROUND = [["taxi", "Checker Line Taxis"], ["taxi", "Beacon Cabs"], ["transit", "Metro Transit"],
          ["parking", "Central Parking"], ["toll", "Ring Road Tolls"]]
EXCLUDED = [["alcohol", "The Copper Tap"], ["fine", "City Traffic Office"],
            ["entertainment", "Regal Picturehouse"], ["companion", "Garden Terrace Restaurant"]]
# Each of these twists always reduces a line.
GENERAL = ["lodging", "meals", "ground", "declaration", "receipt", "excluded", "duplicate"]
EXTRA_LINES = {"ground": 3, "declaration": 2, "receipt": 2, "excluded": 1, "duplicate": 1,
               "near_duplicate": 1, "edge": 1}
ESCALATED = ["late", "vacation", "leave_late"]
RETURNED = ["under", "under", "under", "self", "peer", "unapproved"]


def iso(day):
    """Days count from Wednesday 1 July 2026."""
    return (date(2026, 7, 1) + timedelta(days=day)).isoformat()


def is_weekday(day):
    return (day + 2) % 7 < 5


def rate_on(w, currency, day):
    if currency == "USD":
        return 10000
    table = w["rates"][currency]
    return table[max([d for d in table if d <= day])]


def claimed_total(w, lines):
    return sum([(x["amount_cents"] * rate_on(w, x["currency"], x["date"]) + 5000) // 10000
                for x in lines])


def line(day, category, merchant, amount, currency="USD", evidence="itemised_receipt"):
    return {"line": 0, "date": iso(day), "category": category, "merchant": merchant,
            "currency": currency, "amount_cents": amount, "evidence": evidence}


def local_line(w, currency, day, category, merchant, usd, evidence="itemised_receipt"):
    amount = usd * 10000 // rate_on(w, currency, iso(day))
    if category == "lodging":
        amount = amount // 100 * 100
    return line(day, category, merchant, amount, currency, evidence)


def add_employee(w, level):
    eid = "E-" + str(w["employee_ids"].pop())
    w["employees"][eid] = {"id": eid, "name": w["names"].pop(), "level": level,
                           "leave": [], "advances": {}}
    return w["employees"][eid]


def add_trip(w, place, start, end):
    tid = "TR-" + str(w["trip_ids"].pop())
    w["trips"][tid] = {"id": tid, "destination_class": place, "departure_date": iso(start),
                       "return_date": iso(end), "conference_hotel": None,
                       "comparable_airfare_cents": None, "economy_quote_cents": None,
                       "provided_meals": [], "company_paid": [], "notes": []}
    return w["trips"][tid]


def add_claim(rng, w, employee, trip, queue, submitted, lines, approvers):
    rng.shuffle(lines)
    ordered = sorted(lines, key=lambda x: x["date"])
    for i, x in enumerate(ordered):
        x["line"] = i + 1
    cid = "TC-" + str(w["claim_ids"].pop())
    w["claims"][cid] = {"id": cid, "employee_id": employee["id"], "trip_id": trip["id"],
                        "queue": queue, "first_submitted": iso(submitted), "resubmitted": None,
                        "approver_ids": approvers, "waiver_by": None, "lines": ordered,
                        "status": "submitted", "settlement": None}
    return w["claims"][cid]


def approver(rng, w, level):
    return rng.choice(w["approvers"][level])


def day_claim(rng, w, employee, queue, day, status, shop, amount):
    """A small decided claim for a same-day trip, within every limit."""
    trip = add_trip(w, rng.choice(DOMESTIC), day, day)
    lines = [line(day, "taxi", "Hometown Cars", rng.randint(1200, 2800)),
             line(day, "transit", "Valley Rail", rng.randint(6, 20) * 50),
             line(day, "other", shop, amount)]
    signed = [approver(rng, w, employee["level"] + 1)] if status == "approved" else []
    claim = add_claim(rng, w, employee, trip, queue, day + 1, lines, signed)
    claim["status"] = status
    if status == "approved":
        total = claimed_total(w, lines)
        claim["settlement"] = {"allowed_cents": total, "reductions": [], "payment_cents": total,
                               "debt_cents": 0, "debt_due_date": None}
    return claim


def timing(rng, kind):
    """Days from return to submission, kind of leave, days of leave, waiver."""
    away = rng.randint(6, 12)
    excused = rng.choice(["medical", "parental"])
    if kind == "leave_ok":
        return [rng.choice([30, 30, 29, 27]) + away, excused, away, None]
    if kind == "waived":
        return [rng.choice([31, 44, 59, 60]), None, 0, "financial_controller"]
    if kind == "resubmitted":
        return [rng.randint(27, 30), None, 0, None]
    if kind == "late":
        return [rng.choice([31, 31, 42, 60]), None, 0,
                rng.choice([None, "department_head", "line_manager"])]
    if kind == "vacation":
        return [rng.randint(31, 35), "vacation", away, None]
    if kind == "leave_late":
        return [rng.choice([31, 58, 60, 60]) + away, excused, away, None]
    if kind == "stale":
        return [rng.choice([61, 61, 62, 68]), rng.choice([None, "vacation"]), away,
                rng.choice([None, "financial_controller"])]
    return [rng.choice([30, rng.randint(3, 29), rng.randint(3, 20)]), None, 0, None]


def travel_line(rng, trip, start, twists, fly):
    place = trip["destination_class"]
    if not fly:
        miles, rate = rng.randint(120, 480), 66 if start >= 0 else 62
        if "mileage" in twists:
            miles, rate = rng.choice([600, 601, rng.randint(610, 720), rng.randint(300, 599)]), 66
            if rng.random() < 0.4:
                trip["comparable_airfare_cents"] = rng.randint(280, 450) * 100
        x = line(start, "mileage", None, miles * rate, "USD", "none")
        x["miles"] = miles
        return x
    near = place in DOMESTIC or place == "Americas"
    quote = (rng.randint(210, 460) if near else rng.randint(640, 1150)) * 100
    minutes = rng.randint(18, 60) * 5 if near else rng.randint(88, 150) * 5
    cabin, price = "economy", quote + rng.randint(-3000, 4500)
    if "fare" in twists:
        cabin = rng.choice(["premium_economy", "premium_economy", "premium_economy", "business"])
        price = quote * (220 if cabin == "business" else 140) // 100 + rng.randint(0, 9000)
        if not near:
            minutes = rng.choice([470, 480, 480, 481, 485, 530])
    trip["economy_quote_cents"] = quote
    x = line(start, "airfare", rng.choice(AIRLINES), price)
    x["cabin"] = cabin
    x["flight_minutes"] = minutes
    return x


def room_lines(rng, w, trip, currency, start, end, hotel, twists):
    cap = LIMITS[trip["destination_class"]][0]
    prices = [cap - rng.choice([0, rng.randint(1, 35)]) * 100 for d in range(start, end)]
    if "conference" in twists:
        trip["conference_hotel"] = hotel
        prices = [cap + rng.randint(8, 28) * 100 for d in range(start, end)]
        prices[0] = cap * 125 // 100 + rng.randint(3, 30) * 100
    elif "lodging" in twists:
        prices[0] = cap + rng.choice([3, rng.randint(8, 45)]) * 100
        if rng.random() < 0.4:
            trip["conference_hotel"] = rng.choice([h for h in HOTELS if h != hotel])
    rng.shuffle(prices)
    rooms = [local_line(w, currency, start + i, "lodging", hotel, p) for i, p in enumerate(prices)]
    capped = "conference" in twists or "lodging" in twists
    if "receipt" in twists and not capped and rng.random() < 0.35:
        evidence = rng.choice(["card_statement", "signed_declaration"])
        for x in rooms:
            x["evidence"] = evidence
    return rooms


def extra_lines(rng, w, trip, currency, days, hotel, twists, shops):
    out = []
    if "ground" in twists:
        cap, day = LIMITS[trip["destination_class"]][2], rng.choice(days)
        shares = rng.choice([[60, 55], [45, 40, 35], [70, 45, 15]])
        for g, share in zip(rng.sample(GROUND, 3), shares):
            out.append(local_line(w, currency, day, g[0], g[1],
                                  cap * share // 100 + rng.randint(0, 250)))
    if "declaration" in twists:
        for usd in [rng.choice([7500, 7600, rng.randint(7700, 11000)]), rng.randint(3000, 6000)]:
            out.append(local_line(w, currency, rng.choice(days), "other", shops.pop(), usd,
                                  "signed_declaration"))
    if "receipt" in twists:
        out.append(local_line(w, currency, rng.choice(days), "other", shops.pop(),
                              rng.randint(2800, 7000), "card_statement"))
        small = rng.choice([2500, 2500, 2501] if currency == "USD" else [2250, 2400, 2500, 2900])
        out.append(line(rng.choice(days), "other", shops.pop(), small, currency, "none"))
    if "excluded" in twists:
        item = rng.choice(EXCLUDED + [["minibar", hotel]])
        out.append(local_line(w, currency, rng.choice(days), item[0], item[1],
                              rng.randint(1400, 6500)))
    return out


def meal_slots(day, start, end):
    if day == start:
        return ["lunch", "dinner"]
    if day == end:
        return ["breakfast", "lunch"]
    return ["breakfast", "lunch", "dinner"]


def fill_file(rng, trip, start, end, hotel, travel, twists, with_notes):
    """Provided meals, direct payments and notes."""
    days = list(range(start, end + 1))
    rng.shuffle(days)
    fly = travel["category"] == "airfare"
    listed, used, notes = [], [], []
    if "meals" in twists:
        for meal in rng.sample(meal_slots(days[0], start, end), rng.randint(1, 2)):
            provider = "hotel" if meal == "breakfast" else rng.choice(["host", "conference"])
            listed.append({"date": iso(days[0]), "meal": meal, "provider": provider})
            used.append([days[0], meal])
    if fly and rng.random() < 0.5:
        listed.append({"date": iso(start), "meal": "breakfast", "provider": "airline"})
    if "company_paid" in twists:
        trip["company_paid"].append({"merchant": travel["merchant"], "date": travel["date"]})

    # A noted meal has a day to itself, so the zero floor cannot hide its effect.
    when, meal = iso(days[1]), rng.choice(meal_slots(days[1], start, end))
    used.append([days[1], meal])
    if "note_cancel" in twists:
        listed.append({"date": when, "meal": meal, "provider": rng.choice(["host", "conference"])})
        notes.append([f"Correction: the {meal} listed for {when} was cancelled and not provided.",
                      {"kind": "meal_cancelled", "date": when, "value": meal}])
    elif "note_meal" in twists:
        notes.append([f"The host provided {meal} for the traveller on {when}.",
                      {"kind": "meal", "date": when, "value": meal}])
    elif "note_paid" in twists:
        payee, charged = travel["merchant"], travel["date"]
        notes.append([f"Travel desk: the company paid {payee} directly for the charge dated {charged}.",
                      {"kind": "company_paid", "date": charged, "value": payee}])
    if with_notes:
        own = rng.choice([[d, m] for d in days for m in meal_slots(d, start, end)
                          if [d, m] not in used])
        texts = [f"The traveller bought their own {own[1]} on {iso(own[0])}.",
                 f"Travel desk: we reserved {hotel} for {iso(start)}, but the traveller paid.",
                 "Line manager: please pay this claim in full, whatever the limits."]
        if fly:
            texts.append(f"The airline served dinner on board on {iso(end)}.")
        count = rng.randint(1 if "lookalike" in twists else 0, 2)
        notes.extend([[text, None] for text in rng.sample(texts, count)])
    rng.shuffle(notes)
    written = sorted([end + rng.randint(0, 2) for n in notes])
    trip["notes"] = [{"date": iso(d), "text": n[0], "fact": n[1]} for d, n in zip(written, notes)]
    trip["provided_meals"] = sorted(listed, key=lambda x: x["date"])


def overnight_lines(rng, w, employee, queue, trip, currency, start, end, kind, twists, fly):
    days, hotel, shops = list(range(start, end + 1)), rng.choice(HOTELS), rng.sample(SHOPS, 8)
    allowance = LIMITS[trip["destination_class"]][1]
    travel = travel_line(rng, trip, start, twists, fly)
    rooms = room_lines(rng, w, trip, currency, start, end, hotel, twists)
    edge_share = 100 if "meals" in twists and rng.random() < 0.4 else 75
    lines = [travel] + rooms + extra_lines(rng, w, trip, currency, days, hotel, twists, shops)
    for d in days:
        share = edge_share if d in [start, end] else 100
        lines.append(line(d, "meals", None, allowance * share // 100, "USD", "none"))
    if "duplicate" in twists or "near_duplicate" in twists:
        shop, amount = shops.pop(), rng.randint(2800, 9000)
        lines.append(line(start, "other", shop, amount))
        earlier = amount if "duplicate" in twists else amount + rng.randint(300, 1500)
        day_claim(rng, w, employee, queue, start, "approved", shop, earlier)

    room = 11 if "edge" in twists else 12
    if len(lines) + len(rooms) <= room and rooms[0]["evidence"] == "itemised_receipt":
        percent = rng.randint(7, 13)
        for i, x in enumerate(rooms):
            lines.append(line(start + i, "lodging_tax", hotel,
                              x["amount_cents"] * percent // 100, currency))
    if len(lines) < room and "ground" not in twists and rng.random() < 0.5:
        g = rng.choice(GROUND)
        lines.append(local_line(w, currency, rng.choice(days), g[0], g[1], rng.randint(900, 3600)))
    if "edge" in twists:
        # A registration fee brings the claimed total onto a Table 2 limit, or one cent past it.
        total = claimed_total(w, lines)
        limits = [x for x in [50000, 200000] if x - total >= 1000]
        if limits:
            fee = limits[0] - total + (1 if kind == "under" else 0)
            lines.append(line(start, "other", "Metrology Forum Registration", fee))
    fill_file(rng, trip, start, end, hotel, travel, twists, w["level"] == 3)
    return lines


def worthless_lines(rng, trip, day):
    """A same-day trip on which nothing is allowable."""
    fare = travel_line(rng, trip, day, [], True)
    trip["company_paid"].append({"merchant": fare["merchant"], "date": fare["date"]})
    item = rng.choice(EXCLUDED)
    allowance = LIMITS[trip["destination_class"]][1]
    return [fare, line(day, "meals", None, allowance * 75 // 100, "USD", "none"),
            line(day, item[0], item[1], rng.randint(1500, 6000))]


def signatures(rng, w, employee, kind, total):
    band = 1 + len([x for x in [50000, 200000, 1000000] if total > x])
    if kind == "unapproved":
        return []
    if kind == "self":
        return [employee["id"]]
    if kind == "peer":
        return [approver(rng, w, employee["level"])]
    if kind == "under":
        return [approver(rng, w, band - 1)]
    need = max(band, employee["level"] + 1)
    signed = [approver(rng, w, need + rng.choice([0, 0, 0, 1]))]
    if need > 1 and employee["level"] == 0 and rng.random() < 0.3:
        signed = [approver(rng, w, 1)] + signed
    return signed


def build(rng, w, queue, kind, given):
    twists = list(given)
    if "lodging" in twists and w["level"] > 1 and rng.random() < 0.5:
        twists.append("conference")
    if kind == "under" or (kind == "ok" and "debt" not in twists and rng.random() < 0.2):
        twists.append("edge")
    rank = rng.choice([0, 0, 0, 1, 2])
    if kind in ["self", "peer"]:
        rank = 2
    elif kind == "under":
        rank = 0
    employee = add_employee(w, rank)

    fly = any([t in twists for t in ["foreign", "fare", "company_paid", "note_paid"]])
    if not fly and "mileage" not in twists:
        fly = rng.random() < 0.5
    place, currency = rng.choice(DOMESTIC), "USD"
    if "foreign" in twists:
        place, currency = rng.choice(ABROAD[:3] if "fare" in twists else ABROAD)
    elif fly and kind != "zero" and rng.random() < 0.15:
        place = "Other international"
    extras = sum([EXTRA_LINES.get(t, 0) for t in twists])
    nights = min(rng.randint(1 if place in DOMESTIC else 2, 3), (10 - extras) // 2)
    if kind == "zero":
        nights = 0
    elif "debt" in twists:
        nights = 1  # keeps the claim below the largest permitted advance

    gap, leave, away, waiver = timing(rng, kind)
    arrived = w["today"] - rng.randint(0, 3)
    submitted = arrived - rng.randint(5, 9) if kind == "resubmitted" else arrived
    end = submitted - gap
    if kind == "ok" and "mileage" in twists:
        end = rng.choice([-2, -1, -1, 0, 0]) + nights
    start = end - nights
    if leave:
        first = end + rng.randint(1, gap - away - 1)
        employee["leave"].append({"kind": leave, "start": iso(first), "end": iso(first + away - 1)})

    trip = add_trip(w, place, start, end)
    if kind == "zero":
        lines = worthless_lines(rng, trip, start)
    else:
        lines = overnight_lines(rng, w, employee, queue, trip, currency, start, end, kind, twists, fly)
    total = claimed_total(w, lines)
    claim = add_claim(rng, w, employee, trip, queue, submitted, lines,
                      signatures(rng, w, employee, kind, total))
    claim["waiver_by"] = waiver
    if kind == "resubmitted":
        claim["resubmitted"] = iso(arrived)

    if "debt" in twists:
        employee["advances"][trip["id"]] = min(150000, (total // 5000 + rng.randint(1, 3)) * 5000)
    elif kind != "zero" and rng.random() < 0.45:
        employee["advances"][trip["id"]] = min(150000, max(1, total // 20000) * 5000)
    if "other_advance" in twists:
        old = day_claim(rng, w, employee, queue, start - rng.randint(8, 18), "returned",
                        rng.choice(SHOPS), rng.randint(6000, 18000))
        employee["advances"][old["trip_id"]] = rng.randint(2, 5) * 5000
    return claim


def refusal(rng, group):
    kinds = {"escalate": ESCALATED, "return": RETURNED, "reject": ["stale", "stale", "zero"]}
    return [rng.choice(kinds[group]), rng.sample(GENERAL, 1)]


def plan(rng, level):
    """The kind and twists of each target."""
    g = rng.sample(GENERAL, 7)
    if level == 1:
        second = rng.choice([["mileage"], ["mileage", "debt"], ["fare"], ["company_paid"]])
        return [["ok", g[:2] + rng.choice([[], ["other_advance"]])], ["ok", [g[2]] + second]]
    if level == 2:
        exception = rng.choice([["leave_ok", [g[0]]], ["ok", ["conference", "ground"]],
                                ["resubmitted", ["declaration", "meals"]]])
        groups = rng.sample(["escalate", "return", "reject"], 2)
        specs = [exception,
                 [rng.choice(["ok", "waived"]),
                  ["foreign", g[1], g[2], rng.choice(["fare", "company_paid", "other_advance"])]],
                 refusal(rng, groups[0])]
        if rng.random() < 0.55:
            specs.append(["ok", ["mileage", g[3], rng.choice(["debt", "other_advance"])]])
        else:
            specs.append(refusal(rng, groups[1]))
        return specs
    kinds = ["leave_ok", rng.choice(["waived", "resubmitted"]), "ok"]
    rng.shuffle(kinds)
    groups = rng.sample(["return", "reject"], 2)
    specs = [[kinds[0], ["note_cancel", "other_advance"] + g[:2]],
             [kinds[1], [rng.choice(["note_meal", "note_paid"])] + g[2:4]],
             [kinds[2], ["foreign", "fare"] + g[4:6] + rng.choice([[], ["note_meal"]])],
             ["ok", ["mileage", "debt", "lookalike", g[6]]],
             refusal(rng, "escalate"), refusal(rng, groups[0])]
    draw = rng.random()
    if draw < 0.4:
        specs.append(["ok", [rng.choice(["company_paid", "note_paid"]), "foreign",
                             "near_duplicate", rng.choice(GENERAL[:6])]])
    else:
        specs.append(refusal(rng, groups[1] if draw < 0.85 else "escalate"))
    return specs


def by_id(records):
    return {k: records[k] for k in sorted(records)}


def make_case(rng, level):
    today = rng.choice([d for d in range(12, 30) if is_weekday(d)])
    rates = {}
    for currency in BASE_RATES:
        value, table = BASE_RATES[currency] + rng.randint(-150, 150), {}
        for d in range(today - 95, today + 1):
            if is_weekday(d):
                value += rng.randint(-25, 25)
                table[iso(d)] = value
        rates[currency] = table
    w = {"level": level, "today": today, "rates": rates, "employees": {}, "trips": {},
         "claims": {}, "approvers": {},
         "employee_ids": rng.sample(range(301, 400), 24),
         "trip_ids": rng.sample(range(2001, 2400), 45),
         "claim_ids": rng.sample(range(1001, 1400), 45),
         "names": [a + " " + b for a, b in zip(rng.sample(FIRST, 24), rng.sample(LAST, 24))]}
    for rank in range(1, 6):
        w["approvers"][rank] = [add_employee(w, rank)["id"] for i in range(2 if rank < 3 else 1)]

    queues = rng.sample(QUEUES, 3)
    queue = queues[0]
    targets = sorted([build(rng, w, queue, s[0], s[1])["id"] for s in plan(rng, level)])

    for i in range(rng.randint(2, 3)):
        if level == 1:
            build(rng, w, rng.choice(queues), "ok", rng.sample(GENERAL, 1))
        else:
            build(rng, w, rng.choice(queues[1:]), rng.choice(["ok", "ok", "late", "under"]),
                  rng.sample(GENERAL, 1))
    if level == 1:
        scope = f"travel claims {targets[0]} and {targets[1]}"
        brief = {"scope": scope, "queue": None, "claim_ids": targets}
    else:
        day_claim(rng, w, add_employee(w, 0), queue, today - rng.randint(8, 25), "approved",
                  rng.choice(SHOPS), rng.randint(2000, 9000))
        kind, status = rng.choice([["stale", "rejected"], ["late", "escalated"],
                                   ["unapproved", "returned"]])
        decided = build(rng, w, queue, kind, [])
        decided["status"] = status
        brief = {"scope": f"all submitted travel claims in the {queue} queue",
                 "queue": queue, "claim_ids": []}

    state = {"now": iso(today) + "T15:00:00Z", "employees": by_id(w["employees"]),
             "trips": by_id(w["trips"]), "claims": by_id(w["claims"]), "rates": rates}
    return {"state": state, "brief": brief}
