import datetime

# Dates are counted in business days before today ("ago") until they are written to the state.
HOLIDAYS = ["2025-11-27", "2025-12-25", "2026-01-01", "2026-01-19", "2026-02-16", "2026-04-03", "2026-05-25",
            "2026-06-19", "2026-07-03", "2026-09-07", "2026-10-12", "2026-11-26", "2026-11-27", "2026-12-25"]
SITES = ["Ashford", "Brookline", "Calder", "Dunmore", "Eastgate", "Fairhaven", "Kingsmere", "Northolt"]
SUPPLIERS = ["Halden Components Inc.", "Marlow Industrial Supply LLC", "Pinecrest Precision Inc.",
             "Tessler Technical Products LLC", "Bramwell Engineering Supply Co.", "Corvid Controls Inc.",
             "Ostrander Parts Corp.", "Lakeshore Instrument Supply LLC", "Redfern Distribution Inc.",
             "Yardley Scientific Corp."]
SERVICES = [("rent", "Granite Row Properties LLC", "Monthly premises rent"),
            ("rent", "Westmark Estates Inc.", "Monthly storage unit rent"),
            ("utility", "Tri-County Power Co.", "Monthly electricity supply"),
            ("utility", "Clearbrook Water Co.", "Monthly water and sewer service"),
            ("utility", "Summit Gas Corp.", "Monthly natural gas supply")]
ITEMS = ["Shielded cable assembly", "Aluminium enclosure", "Thermocouple probe", "Precision bearing",
         "Solenoid valve", "Mounting bracket set", "Relay module", "Pressure gauge", "Gasket kit",
         "Panel connector", "Cooling fan", "Power supply board"]
DEAR_ITEMS = ["Laser diode module", "Servo drive", "Optical encoder", "Vacuum transducer", "Reference load cell"]
PEOPLE = ["Nadia Brandt", "Oscar Lindqvist", "Priya Raman", "Tom Ekwueme", "Helen Marsh", "Victor Salas",
          "Ruth Okada", "Daniel Foss"]
ROLES = ["line_manager", "department_head", "financial_controller", "chief_financial_officer"]
LIMITS = [50000, 200000, 1000000]
RESPONSE = {"NR": 3, "QT": 4, "PR": 5, "FR": 2}
HOLD_KINDS = {"NR": "no_receipt", "QT": "short", "PR": "price_over", "FR": "freight_over"}

PASSING = ["clean", "price_edge", "cap_edge", "cheaper", "freight_edge"]
FAILING = ["short", "price_over", "cap_over", "netted", "freight_over", "prepaid", "short_price", "price_freight"]
RECORDS = ["draft_hold", "draft_ok", "return_hold", "return_ok", "billed_hold", "billed_ok"]
GOVERNING = ["corrected_down", "corrected_up", "revised_ok", "revised_hold"]
PAIRS = ["pair_used", "pair_used", "pair_freed", "pair_freed", "pair_fits"]
ADMISSION = ["no_order", "unknown_order", "closed", "closed", "cancelled", "vendor", "vendor", "currency", "currency"]


def is_business(day):
    return day.weekday() < 5 and day.isoformat() not in HOLIDAYS


def business_days(rng):
    """Today, then earlier business days. Today usually follows a holiday closely."""
    year, month, day = [int(part) for part in rng.choice(HOLIDAYS[4:11]).split("-")]
    gap = rng.randint(1, 4) if rng.random() < 0.75 else rng.randint(5, 20)
    start = datetime.date(year, month, day) + datetime.timedelta(days=gap)
    ahead = [start + datetime.timedelta(days=n) for n in range(7)]
    today = [d for d in ahead if is_business(d)][0]
    back = [today - datetime.timedelta(days=n) for n in range(80)]
    return [d.isoformat() for d in back if is_business(d)]


def add_vendor(w, name):
    vendor = w["vendor_ids"].pop()
    w["vendors"][vendor] = {"id": vendor, "name": name}
    return vendor


def pick_supplier(rng, w):
    """The least used supplier, which keeps every vendor well under 15 invoices."""
    load = {v: len([i for i in w["invoices"] if i["vendor_id"] == v]) for v in w["suppliers"]}
    least = min(load.values())
    return rng.choice([v for v in w["suppliers"] if load[v] == least])


def line(number, item, quantity, price):
    return {"order_line": number, "item": item, "quantity": quantity, "unit_price_cents": price}


def add_invoice(rng, w, head, lines, freight, ago, status):
    goods = sum([x["quantity"] * x["unit_price_cents"] for x in lines])
    invoice = dict(head)
    invoice.update({"key": len(w["invoices"]), "lines": [dict(x) for x in lines], "freight": freight,
                    "tax": (goods * head["tax_rate"] + 5000) // 10000, "ago": ago,
                    "entered": -100 * ago + rng.randint(0, 99), "status": status,
                    "hold_code": None, "hold_ago": None, "repeats": None})
    w["invoices"].append(invoice)
    return invoice


def add_receipt(w, order_id, kind, ago, quantities, corrects):
    lines = [{"order_line": i + 1, "quantity": q} for i, q in enumerate(quantities) if q > 0]
    w["receipts"].append({"key": len(w["receipts"]), "order_id": order_id, "kind": kind, "ago": ago,
                          "corrects": corrects, "lines": lines})
    return len(w["receipts"]) - 1


def add_receipts(rng, w, order_id, kind, got, focus, gap):
    later = [q // 3 if rng.random() < 0.4 else 0 for q in got]
    first = [q - later[i] for i, q in enumerate(got)]
    recorded = list(first)
    if kind == "corrected_down":
        recorded[focus] += gap
    elif kind == "corrected_up":
        recorded[focus] -= gap
    key = add_receipt(w, order_id, "receipt", rng.randint(20, 26), recorded, None)
    if sum(later):
        add_receipt(w, order_id, "receipt", rng.randint(15, 18), later, None)
    if recorded != first:
        add_receipt(w, order_id, "receipt", rng.randint(9, 13), first, key)
    if kind in ["return_hold", "return_ok"]:
        add_receipt(w, order_id, "return", rng.randint(9, 12), [gap if i == focus else 0 for i in range(len(got))], None)


def make_revisions(rng, w, kind, ordered, focus, step, prepaid):
    """ordered holds the governing lines; other revisions differ from it on the focus line."""
    versions = [("approved", rng.randint(28, 33), 0, 0)]
    if kind in ["revised_ok", "revised_hold"]:
        versions = [("approved", rng.randint(36, 42), -step if kind == "revised_ok" else step, 0)] + versions
    if kind in ["draft_hold", "draft_ok"]:
        versions.append(("draft", rng.randint(5, 10), step if kind == "draft_hold" else -step, 0))
    elif w["level"] > 1 and kind not in ADMISSION and rng.random() < 0.2:
        versions.append(("draft", rng.randint(5, 10), 0, rng.choice([5, 10, 20])))
    revisions = []
    for status, ago, dearer, more in versions:
        lines = [dict(x) for x in ordered]
        lines[focus]["unit_price_cents"] += dearer
        lines[focus]["quantity"] += more
        revisions.append({"revision": len(revisions) + 1, "status": status, "date": w["days"][ago],
                          "freight_prepaid": prepaid, "lines": lines})
    return revisions


def billed_lines(rng, kind, base, focus, step):
    billed = [dict(x) for x in base]
    price, quantity = base[focus]["unit_price_cents"], base[focus]["quantity"]
    change = 0
    if kind == "price_edge":
        change = price // 50
    elif kind in ["price_over", "netted"]:
        change = price // 50 + rng.choice([1, 1, 2, rng.randint(3, 25)])
    elif kind == "cap_edge":
        change = 10000 // quantity
    elif kind == "cap_over":
        change = rng.choice([10000 // quantity + 1, rng.randint(11000, 13500) // quantity])
    elif kind == "cheaper":
        change = -step
    elif kind in ["price_freight", "draft_hold", "revised_hold", "pair_freed"]:
        change = step
    billed[focus]["unit_price_cents"] += change
    first = billed[0]
    if kind == "netted":
        first["unit_price_cents"] -= min(change * quantity // first["quantity"] + 1, first["unit_price_cents"] // 4)
    elif kind == "short_price" or (kind == "no_receipt" and rng.random() < 0.7):
        first["unit_price_cents"] += first["unit_price_cents"] * rng.randint(4, 9) // 100
    return billed


def usual_freight(rng, prepaid):
    return 0 if prepaid or rng.random() < 0.3 else 50 * rng.randint(30, 148)


def add_goods(rng, w, site, kind):
    """Builds an order with its receipts and invoices, and returns the first pending invoice."""
    vendor = pick_supplier(rng, w)
    order_id = w["order_ids"].pop()
    two_faults = kind in ["netted", "short_price", "no_receipt"]
    count = rng.randint(2 if two_faults else 1, 3)
    focus = rng.randint(1 if two_faults else 0, count - 1)
    # Ordinary lines stay under $5,000, so 2 percent is their tolerance; dear lines meet the $100 limit first.
    base = [line(i + 1, item, rng.randint(8, 50), 50 * rng.randint(16, 180))
            for i, item in enumerate(rng.sample(ITEMS, count))]
    if kind in ["cap_edge", "cap_over"] or rng.random() < 0.08 and kind not in ["price_edge", "price_over", "netted"]:
        base[focus] = line(focus + 1, rng.choice(DEAR_ITEMS), rng.choice([20, 25, 40, 50]), 500 * rng.randint(70, 120))
    quantity, price = base[focus]["quantity"], base[focus]["unit_price_cents"]
    step = price * rng.randint(4, 11) // 100
    gap = rng.choice([1, 1, 2, 3])
    second = rng.randint(8, 30)
    billed = billed_lines(rng, kind, base, focus, step)

    got = [x["quantity"] + rng.choice([0, 0, 0, 2, 5]) for x in base]
    if kind == "duplicate":
        got = [2 * x["quantity"] for x in base]
    got[focus] = {"short": quantity - gap, "short_price": quantity - gap, "no_receipt": 0,
                  "corrected_down": quantity - gap, "corrected_up": quantity,
                  "return_hold": quantity, "return_ok": quantity + gap,
                  "billed_hold": quantity + second - gap, "billed_ok": quantity + second,
                  "pair_used": quantity + second - gap, "pair_fits": quantity + second,
                  "pair_freed": max(quantity, second)}.get(kind, got[focus])
    ordered = [dict(x) for x in base]
    for i, x in enumerate(ordered):
        x["quantity"] = (max(got[i], x["quantity"]) + 4) // 5 * 5 + rng.choice([0, 0, 5, 10, 20])

    prepaid = kind == "prepaid" or (kind not in ["freight_edge", "freight_over"] and rng.random() < 0.25)
    freight = usual_freight(rng, prepaid)
    if kind == "freight_edge":
        freight = 7500
    elif kind in ["freight_over", "price_freight"]:
        freight = rng.choice([7501, 7550, 7600, 50 * rng.randint(155, 240)])
    elif kind == "prepaid":
        freight = 50 * rng.randint(24, 150)

    head = {"vendor_id": vendor, "site": site, "category": "goods", "order_id": order_id, "currency": "USD",
            "tax_rate": rng.choice([0, 600, 650, 725, 800])}
    order = {"id": order_id, "vendor_id": vendor, "currency": "USD",
             "status": kind if kind in ["closed", "cancelled"] else "open",
             "revisions": make_revisions(rng, w, kind, ordered, focus, step, prepaid)}
    if kind == "vendor":
        order["vendor_id"] = rng.choice([v for v in w["suppliers"] if v != vendor])
    elif kind == "currency":
        foreign = head if rng.random() < 0.5 else order
        foreign["currency"] = rng.choice(["EUR", "CAD"])
    elif kind == "no_order":
        head["order_id"] = None
        for x in billed:
            x["order_line"] = None
    if kind not in ["no_order", "unknown_order"]:
        w["orders"][order_id] = order
        if kind != "cancelled":
            add_receipts(rng, w, order_id, kind, got, focus, gap)

    invoice = add_invoice(rng, w, head, billed, freight, rng.randint(0, 3), "pending")
    part = [line(focus + 1, base[focus]["item"], second, price)]
    if kind in ["billed_hold", "billed_ok"]:
        add_invoice(rng, w, head, part, usual_freight(rng, prepaid), rng.randint(13, 14), "approved")
    elif kind in ["duplicate", "resubmitted"]:
        status = "approved" if kind == "duplicate" else "rejected"
        invoice["repeats"] = add_invoice(rng, w, head, billed, freight, rng.randint(8, 14), status)["key"]
    elif kind in PAIRS:
        ago = rng.randint(0, 2)
        follower = add_invoice(rng, w, head, part, usual_freight(rng, prepaid), ago, "pending")
        timing = rng.choice(["tie", "entered_late", "entered_late", "plain"])
        invoice["ago"] = ago if timing == "tie" else ago + 1
        follower["entered"] = -100 * ago + 50
        invoice["entered"] = follower["entered"] + {"tie": -30, "entered_late": 30, "plain": -100}[timing]
    return invoice


def add_hold(rng, w, site, code, overdue):
    invoice = add_goods(rng, w, site, HOLD_KINDS[code])
    hold_ago = RESPONSE[code] + (rng.choice([1, 1, 2]) if overdue else rng.choice([0, 0, 0, -1]))
    ago = hold_ago + rng.randint(0, 1)
    invoice.update({"status": "held", "hold_code": code, "hold_ago": hold_ago, "ago": ago,
                    "entered": -100 * ago + rng.randint(0, 99)})


def sign(w, invoice, rank, status):
    w["signatures"].append({"invoice": invoice["key"], "name": w["approvers"][rank], "role": ROLES[rank],
                            "status": status, "ago": max(0, invoice["ago"] - 1)})


def service_invoice(rng, w, head, item, total, ago, status):
    """Returns the invoice and the index of the lowest role that may sign it."""
    tax = total * 5 // 105 if head["category"] == "utility" else 0
    invoice = add_invoice(rng, w, head, [line(None, item, 1, total - tax)], 0, ago, status)
    invoice["tax"] = tax
    return invoice, len([limit for limit in LIMITS if total > limit])


def add_service(rng, w, site, duplicate):
    category, name, item = w["services"].pop()
    head = {"vendor_id": add_vendor(w, name), "site": site, "category": category, "order_id": None,
            "currency": "USD", "tax_rate": 0}
    limit = rng.choice(LIMITS)
    total = limit + rng.choice([0, 0, 1, 100 * rng.randint(2, 20), -100 * rng.randint(2, 90)])
    before = total if duplicate or category == "rent" else total * rng.randint(80, 115) // 100
    earlier, rank = service_invoice(rng, w, head, item, before, rng.randint(8, 12) if duplicate else rng.randint(21, 23),
                                    "approved")
    sign(w, earlier, rank, "signed")
    invoice, rank = service_invoice(rng, w, head, item, total, rng.randint(1, 3), "pending")
    if duplicate:
        invoice["repeats"] = earlier["key"]
    mode = rng.choice(["signed", "signed", "higher", "lower", "lower", "viewed", "none"])
    if mode in ["signed", "higher"]:
        sign(w, invoice, min(3, rank + 1) if mode == "higher" else rank, "signed")
    elif mode != "none":
        if mode == "lower" and rank > 0:
            sign(w, invoice, rank - 1, "signed")
        if mode == "viewed" or rng.random() < 0.5:
            sign(w, invoice, rank, "viewed")


def target_kinds(rng, level):
    if level == 1:
        first, spare = rng.sample(FAILING, 2)
        return [first, rng.choice(PASSING) if rng.random() < 0.8 else spare]
    if level == 2:
        return [rng.choice(RECORDS), rng.choice(FAILING + ["no_receipt", "no_receipt"]),
                rng.choice(PASSING + PASSING + ["resubmitted", "resubmitted", "cap_over", "prepaid"]),
                "duplicate" if rng.random() < 0.4 else rng.choice(ADMISSION)]
    kinds = [rng.choice(PAIRS), rng.choice(GOVERNING), rng.choice(RECORDS), rng.choice(PASSING + ["resubmitted"]),
             rng.choice(["prepaid", "freight_over", "no_receipt", "no_receipt", "cap_over", "netted", "short_price"]),
             "duplicate", rng.choice(ADMISSION)]
    if rng.random() < 0.5:
        kinds.append(rng.choice([k for k in PASSING + FAILING + GOVERNING + ["resubmitted"] if k not in kinds]))
    return kinds


def write_invoices(rng, w):
    """Numbers the invoices in order of entry. Returns them, and their ledger numbers by key."""
    prefix = {v: rng.choice(["INV", "INV", "SI", "BL", "TX"]) for v in w["vendors"]}
    serial = {v: rng.randint(1000, 8000) for v in w["vendors"]}
    invoices, ids, numbers = {}, {}, {}
    ledger = rng.randint(10001, 18000)
    for x in sorted(w["invoices"], key=lambda i: (i["entered"], i["key"])):
        ledger += rng.randint(1, 4)
        vendor, invoice_id = x["vendor_id"], f"AP-{ledger}"
        serial[vendor] += rng.randint(1, 30)
        digits = serial[vendor] if x["repeats"] is None else numbers[x["repeats"]]
        upper, lower = prefix[vendor], prefix[vendor].lower()
        number = f"{upper}-{digits}"
        if x["repeats"] is not None or (x["status"] == "pending" and rng.random() < 0.25):
            number = rng.choice([f"{lower} {digits}", f"{upper}{digits}", f"{upper} {digits}", f"{lower}-{digits}"])
        ids[x["key"]] = invoice_id
        numbers[x["key"]] = digits
        goods = sum([row["quantity"] * row["unit_price_cents"] for row in x["lines"]])
        invoices[invoice_id] = {
            "id": invoice_id, "vendor_id": vendor, "number": number, "site": x["site"], "category": x["category"],
            "received_date": w["days"][x["ago"]], "order_id": x["order_id"], "currency": x["currency"],
            "lines": x["lines"], "freight_cents": x["freight"], "tax_cents": x["tax"],
            "total_cents": goods + x["freight"] + x["tax"], "status": x["status"], "hold_code": x["hold_code"],
            "hold_date": None if x["hold_ago"] is None else w["days"][x["hold_ago"]], "referred_to": None}
    return invoices, ids


def write_receipts(rng, w):
    receipts, ids = {}, {}
    number = rng.randint(7001, 9000)
    for r in sorted(w["receipts"], key=lambda x: (-x["ago"], x["order_id"])):
        number += rng.randint(1, 4)
        receipt_id = f"GR-{number}"
        ids[r["key"]] = receipt_id
        receipts[receipt_id] = {"id": receipt_id, "order_id": r["order_id"], "kind": r["kind"],
                                "date": w["days"][r["ago"]], "lines": r["lines"],
                                "corrects": None if r["corrects"] is None else ids[r["corrects"]]}
    return receipts


def make_case(rng, level):
    w = {"level": level, "days": business_days(rng), "vendors": {}, "orders": {}, "receipts": [], "invoices": [],
         "signatures": [], "approvers": rng.sample(PEOPLE, 4), "services": rng.sample(SERVICES, 2),
         "vendor_ids": [f"V-{n}" for n in rng.sample(range(101, 200), 10)],
         "order_ids": [f"PO-{n}" for n in rng.sample(range(4001, 4900), 30)]}
    w["suppliers"] = [add_vendor(w, name) for name in rng.sample(SUPPLIERS, level + 2)]
    sites = rng.sample(SITES, 3)
    site = sites[0]
    kinds = target_kinds(rng, level)
    rng.shuffle(kinds)
    targets = [add_goods(rng, w, site, kind) for kind in kinds]

    codes = rng.sample(sorted(RESPONSE), 4)
    if level > 1:
        add_service(rng, w, site, level == 3 and rng.random() < 0.12)
        if rng.random() < 0.5:
            add_service(rng, w, rng.choice(sites[1:]), False)
        # An overdue hold that is outside the assignment.
        add_hold(rng, w, site if level == 2 else sites[1], codes[3], True)
    if level == 3:
        add_hold(rng, w, site, codes[0], True)
        add_hold(rng, w, site, codes[1], False)
        if rng.random() < 0.5:
            add_hold(rng, w, site, codes[2], rng.random() < 0.5)
    for _ in range(rng.randint(2, 3) if level == 1 else rng.randint(3, 4)):
        add_goods(rng, w, rng.choice(sites[:2] if level == 1 else sites[1:]), rng.choice(PASSING + FAILING))

    invoices, ids = write_invoices(rng, w)
    signatures = {}
    for n, s in enumerate(sorted(w["signatures"], key=lambda x: -x["ago"])):
        signature_id = f"SG-{301 + n}"
        signatures[signature_id] = {"id": signature_id, "invoice_id": ids[s["invoice"]], "name": s["name"],
                                    "role": s["role"], "status": s["status"], "date": w["days"][s["ago"]]}
    state = {"now": w["days"][0] + rng.choice(["T14:00:00Z", "T14:30:00Z", "T15:15:00Z", "T16:00:00Z"]),
             "holidays": list(HOLIDAYS),
             "vendors": {v: w["vendors"][v] for v in sorted(w["vendors"])},
             "orders": {o: w["orders"][o] for o in sorted(w["orders"])},
             "receipts": write_receipts(rng, w), "invoices": invoices, "signatures": signatures}

    if level == 1:
        named = sorted([ids[t["key"]] for t in targets])
        brief = {"scope": f"pending invoices {named[0]} and {named[1]}", "site": None, "invoice_ids": named}
    else:
        what = "all pending invoices" if level == 2 else "all pending invoices and all existing holds"
        brief = {"scope": f"{what} for the {site} site", "site": site, "invoice_ids": []}
    return {"state": state, "brief": brief}
