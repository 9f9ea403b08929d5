from datetime import date, timedelta

DAY = 1440
# Days from Thursday 1 January 2026 to the first of each month; the index is the month.
FIRST_DAY = [0, 0, 31, 59, 90, 120, 151, 181, 212, 243]
SERVICES = ["gateway", "identity", "ledger", "object-store", "search"]
TIER3 = ["notifications", "reporting"]
PERCENT = {"business": [0, 10, 20, 30], "enterprise": [0, 15, 30, 50], "starter": [0, 0, 0, 0]}
ANALYSTS = ["Amara Okafor", "Bruno Castell", "Keiko Nakano", "Farid Rahman", "Greta Eklund",
            "Nikhil Iyer", "Odile Moreau", "Tamsin Hartley"]
STEMS = ["Alderbrook", "Brightwater", "Corvane", "Dunlow", "Elmstead", "Fernhill", "Greyloch",
         "Halcyon", "Ironbark", "Juniper", "Kestrel", "Larkfield", "Marlowe", "Northgate"]
TRADES = ["Logistics", "Health", "Media", "Retail", "Analytics", "Insurance", "Foods", "Travel"]
REFUSALS = ["starter", "credited", "late", "late"]
TEXTS = {
    "end": "Further analysis shows that service was restored at {time}, not as recorded earlier.",
    "start": "Probe data confirms that the service first became unavailable at {time}.",
    "customer_configuration":
        "The review board now attributes this outage to the customer's own configuration.",
    "supplier": "The earlier finding is withdrawn: a failure at our supplier caused this outage.",
    "status": "The status page was updated to show recovery at {time}; the outage times are unaffected.",
    "advice": "The customer was sent configuration advice; the finding on cause stands.",
}


def day_text(day):
    return (date(2026, 1, 1) + timedelta(days=day)).isoformat()


def stamp(minute):
    clock = minute % DAY
    return day_text(minute // DAY) + "T" + str(clock // 60).zfill(2) + ":" + str(clock % 60).zfill(2)


def month_text(month):
    return "2026-" + str(month).zfill(2)


def last_day(month):
    return FIRST_DAY[month + 1] - 1


def weekday(day):
    return (day + 3) % 7


def edges(month):
    """The most downtime that still rounds to 99.900, 99.000 and 95.000."""
    total = (FIRST_DAY[month + 1] - FIRST_DAY[month]) * DAY
    return [total * (2 * lost + 1) // 200000 for lost in [100, 1000, 5000]]


def free_blocks(w, service, month):
    """Unused three-day blocks, which keep a service's unrelated outages apart."""
    return [d for d in range(FIRST_DAY[month] + 1, FIRST_DAY[month] + 26, 3)
            if [service, d] not in w["blocks"]]


def take_block(rng, w, service, month):
    day = rng.choice(free_blocks(w, service, month))
    w["blocks"].append([service, day])
    return day * DAY + rng.randint(120, 1300)


def add_outage(w, customer, service, start, end, status="unavailable"):
    oid = "OUT-" + str(w["outage_ids"].pop())
    w["outages"][oid] = {"service": service, "customers": [customer], "status": status,
                         "start": stamp(start), "end": stamp(end), "incident": None}
    return oid


def add_reviewed(rng, w, customer, service, start, end, cause=None):
    """An outage with its review; returns the review and its filing day."""
    oid = add_outage(w, customer, service, start, end)
    iid = "INC-" + str(w["incident_ids"].pop())
    filed = end // DAY + rng.randint(2, 4)
    w["outages"][oid]["incident"] = iid
    w["reviews"][iid] = {"outage": oid, "severity": rng.choice(["SEV2", "SEV2", "SEV3"]),
                         "cause": cause or rng.choice(["platform", "supplier"]), "start": None,
                         "end": None, "filed": day_text(filed), "addenda": []}
    return [w["reviews"][iid], filed]


def addendum(review, filed, template, minute=0):
    fact = None
    if template in ["start", "end"]:
        fact = {"field": template, "value": stamp(minute)}
    elif template in ["customer_configuration", "supplier"]:
        fact = {"field": "cause", "value": template}
    review["addenda"].append({"date": day_text(filed + 2 * len(review["addenda"]) + 2),
                              "text": TEXTS[template].replace("{time}", stamp(minute)),
                              "fact": fact})


def pick_minutes(rng, month, shape, zero):
    """Counted downtime beside a band edge, on the side where the likely mistake crosses it."""
    if zero or shape in ["overlap", "crossing", "add_config"]:
        over = False
    else:
        over = shape == "add_supplier" or rng.random() < 0.55
    if zero:
        index = 0
    elif shape in ["maintenance", "crossing"]:
        index = 1
    else:
        index = rng.choice([0, 0, 0, 1, 1, 2] if over else [1, 1, 1, 1, 2])
    jitter = rng.choice([0, 0, 1, 3])
    edge = edges(month)[index]
    return [edge + 1 + jitter if over else edge - jitter, over]


def add_slot(rng, w, service, sunday, kind, implementation, rollback, notice):
    start = sunday * DAY + 60 + rng.randint(0, 8) * 15
    w["changes"]["CHG-" + str(w["change_ids"].pop())] = {
        "service": service, "class": kind, "start": stamp(start),
        "implementation_minutes": implementation, "rollback_minutes": rollback,
        "announced_at": None if notice is None else stamp(start - notice)}
    return start


def maintenance(rng, w, customer, service, month, minutes):
    """Two qualifying slots that pass the cap, one that does not qualify, and a plain outage."""
    sundays = [d for d in range(FIRST_DAY[month] + 3, last_day(month) - 1) if weekday(d) == 6]
    days = rng.sample(sundays, 3)

    first = rng.randint(70, 85)
    start = add_slot(rng, w, service, days[0], "standard", rng.choice([70, 80, 90]), 45,
                     rng.choice([2880, 2880, 2895]))
    add_outage(w, customer, service, start + 5, start + 5 + first)

    rollback, overrun = rng.choice([30, 35, 40]), rng.randint(5, 18)
    start = add_slot(rng, w, service, days[1], "normal", 60, rollback, rng.randint(60, 140) * 60)
    add_reviewed(rng, w, customer, service, start + 10, start + 60 + rollback + overrun, "maintenance")

    kind, notice = rng.choice([["standard", 2879], ["normal", 2820], ["standard", None],
                               ["emergency", 45], ["emergency", 2940]])
    third = rng.randint(15, 35)
    start = add_slot(rng, w, service, days[2], kind, 40, 20, notice)
    add_outage(w, customer, service, start + 2, start + 2 + third)

    counted = first + 50 + rollback - 120 + overrun + third
    start = (sundays[0] + rng.randint(1, 5)) * DAY + rng.randint(120, 900)
    add_outage(w, customer, service, start, start + minutes - counted)


def revised(rng, w, customer, service, start, end, over, in_prose):
    """The log is wrong at one end by enough to change the band."""
    field = rng.choice(["start", "end", "end"])
    right = start if field == "start" else end
    error = rng.randint(12, 24) * (-1 if over else 1) * (-1 if field == "start" else 1)
    review, filed = add_reviewed(rng, w, customer, service,
                                 start + error if field == "start" else start,
                                 end + error if field == "end" else end)
    if not in_prose:
        review[field] = stamp(right)
        return
    earlier = rng.choice(["none", "field", "prose"])
    if earlier == "field":
        review[field] = stamp(right + error * 2 // 3)
    elif earlier == "prose":
        addendum(review, filed, field, right + error * 2 // 3)
    addendum(review, filed, field, right)
    addendum(review, filed, "advice")


def make_downtime(rng, w, customer, service, month, shape, zero):
    """Writes one service's outages and returns the counted minutes."""
    minutes, over = pick_minutes(rng, month, shape, zero)
    if shape == "maintenance":
        maintenance(rng, w, customer, service, month, minutes)
        return minutes
    if shape == "crossing":
        outside = rng.randint(40, 260)
        if rng.random() < 0.5:
            start = FIRST_DAY[month] * DAY - outside
        else:
            start = FIRST_DAY[month + 1] * DAY - minutes
        add_reviewed(rng, w, customer, service, start, start + minutes + outside)
        return minutes

    start = take_block(rng, w, service, month)
    end = start + minutes
    if shape == "logged":
        add_outage(w, customer, service, start, end)
    elif shape == "slow":
        add_outage(w, customer, service, start, end, "slow")
        return 0
    elif shape == "own_fault":
        add_reviewed(rng, w, customer, service, start, end, "customer_configuration")
        return 0
    elif shape == "overlap":
        add_reviewed(rng, w, customer, service, start, start + minutes * 2 // 3)
        add_outage(w, customer, service, start + minutes // 3, end)
    elif shape in ["corrected", "add_time"]:
        revised(rng, w, customer, service, start, end, over, shape == "add_time")
    elif shape == "add_supplier":
        review, filed = add_reviewed(rng, w, customer, service, start, end, "customer_configuration")
        addendum(review, filed, "supplier")
        addendum(review, filed, "status", end + rng.randint(10, 45))
    elif shape == "add_config":
        add_reviewed(rng, w, customer, service, start, end)
        start = take_block(rng, w, service, month)
        end = start + rng.randint(50, 220)
        review, filed = add_reviewed(rng, w, customer, service, start, end, "platform")
        addendum(review, filed, "customer_configuration")
        addendum(review, filed, "status", end + rng.randint(10, 45))
    else:
        review, filed = add_reviewed(rng, w, customer, service, start, end)
        if shape == "sev1":
            review["severity"] = "SEV1"
        if w["level"] == 3 and rng.random() < 0.5:
            addendum(review, filed, rng.choice(["status", "advice"]), end + rng.randint(10, 45))
    return minutes


def charge_rows(rng, service, month, fee):
    recurring = (fee * rng.randint(105, 125) // 100 // 5000 + 1) * 5000
    rows = []
    for m in [month - 1, month, month + 1]:
        discount = recurring - fee
        if m != month:
            discount = rng.choice([discount, 0, recurring // 20])
        usage = rng.randint(recurring // 40, recurring // 5)
        rows.append({"month": month_text(m), "service": service, "recurring_cents": recurring,
                     "discount_cents": discount, "usage_cents": usage,
                     "tax_cents": (recurring - discount + usage) * 8 // 100})
    return rows


def pick_fee(rng, money, percent, month):
    """A net fee that gives a credit of the wanted size."""
    if percent == 0:
        return rng.randint(1500, 16000) * 50
    if money in ["at_limit", "past_limit"]:
        credit = 250000 if money == "at_limit" else 250001
        return (credit * 100 + percent // 2) // percent
    if money == "capped":  # two services together pass the month's cap
        credit = rng.randint(385000, 480000) if month >= 6 else rng.randint(260000, 365000)
    elif money == "large":
        credit = rng.randint(255000, 480000)
    else:
        credit = rng.randint(25000, 240000)
    return credit * 100 // percent // 50 * 50


def make_invoices(rng, w, charges, overdue):
    age = rng.choice([61, 61, 62, 75] if overdue else [60, 60, 59, 45])
    unpaid = overdue or rng.random() < 0.5
    monthly = sum([c["recurring_cents"] - c["discount_cents"] + c["usage_cents"] + c["tax_cents"]
                   for c in charges]) // 3
    numbers = sorted([w["invoice_ids"].pop() for i in range(3)])
    invoices = []
    for i, number in enumerate(numbers):
        due = w["today"] - age + (i - 1) * 30
        paid = None if i == 1 and unpaid else day_text(due + rng.randint(-8, 10))
        invoices.append({"id": "INV-" + str(number), "due": day_text(due),
                         "amount_cents": monthly * rng.randint(96, 104) // 100, "paid_on": paid})
    return invoices


def make_plans(rng, plan, month, change):
    since = day_text(-rng.randint(30, 600))
    if not change:
        return [{"effective": since, "plan": plan}]
    other = "business" if plan == "enterprise" else "enterprise"
    if rng.random() < 0.5:
        moved = last_day(month) + rng.choice([1, 1, 9])
        return [{"effective": since, "plan": plan}, {"effective": day_text(moved), "plan": other}]
    moved = last_day(month) - rng.choice([0, 0, 1, 12])
    return [{"effective": since, "plan": other}, {"effective": day_text(moved), "plan": plan}]


def spec(shapes, money="small", flags=None):
    return {"shapes": shapes, "money": money, "flags": flags or []}


def build(rng, w, analyst, s):
    flags, shapes, money = s["flags"], s["shapes"], s["money"]
    customer = "CUS-" + str(w["customer_ids"].pop())
    month, today = w["month"], w["today"]
    plan = rng.choice(["business", "enterprise"])
    received = last_day(month) + rng.choice([30, rng.randint(24, 29), rng.randint(24, 29)])

    # services[0] is kept for maintenance, and the two kinds of late request never share a service.
    pool = sorted(rng.sample(w["services"][1:], 4), key=lambda x: -len(free_blocks(w, x, month)))
    if "late" in flags or "excused" in flags:
        if rng.random() < 0.35:
            month, received = month - 1, today - rng.randint(1, 6)
        else:
            received = last_day(month) + rng.choice([31, 31, 32])
        if "excused" in flags:
            plan, pool, shapes = "enterprise", [w["services"][1]], ["sev1"]
        else:
            pool, shapes = [w["services"][2]], ["sev1" if plan == "business" else "reviewed"]
        if w["level"] == 1:
            shapes = ["logged"]
    elif "starter" in flags:
        plan = "starter"
    elif shapes == ["maintenance"]:
        pool = [w["services"][0]]
    services = pool[:len(shapes)]

    charges, downtime, credit = [], 0, 0
    for service, shape in zip(services, shapes):
        minutes = make_downtime(rng, w, customer, service, month, shape, money == "zero")
        percent = PERCENT[plan][len([e for e in edges(month) if minutes > e])]
        fee = rng.randint(90, 400) * 100 if plan == "starter" else pick_fee(rng, money, percent, month)
        charges.extend(charge_rows(rng, service, month, fee))
        downtime += minutes
        credit += (fee * percent + 50) // 100
    if "excluded" in flags:
        start = take_block(rng, w, services[0], month)
        cause = "customer_configuration"
        if "overdue" in flags and rng.random() < 0.6:
            cause = "non_payment_suspension"
        add_reviewed(rng, w, customer, services[0], start, start + rng.randint(60, 420), cause)
    if "slow" in flags:
        start = take_block(rng, w, services[0], month)
        add_outage(w, customer, services[0], start, start + rng.randint(45, 400), "slow")
    if "tier3" in flags:
        extra = rng.choice(TIER3)
        make_downtime(rng, w, customer, extra, month, "reviewed", False)
        charges.extend(charge_rows(rng, extra, month, rng.randint(800, 5000) * 50))
        services = services + [extra]

    prior = []
    if "credited" in flags:
        prior.append({"service": services[0], "month": month_text(month), "amount_cents": credit})
    elif plan != "starter" and rng.random() < 0.35:
        prior.append({"service": services[0], "month": month_text(month - 1),
                      "amount_cents": rng.randint(200, 1800) * 50})
    w["customers"][customer] = {"name": w["stems"].pop() + " " + rng.choice(TRADES),
                                "plans": make_plans(rng, plan, month, "plan_change" in flags),
                                "prior_credits": prior}
    w["billing"][customer] = {"charges": charges,
                              "invoices": make_invoices(rng, w, charges, "overdue" in flags)}
    rid = "CR-" + str(w["request_ids"].pop())
    w["requests"][rid] = {"customer": customer, "analyst": analyst, "month": month_text(month),
                          "services": sorted(services), "received": day_text(received)}
    if "decided" in flags:
        w["decisions"][rid] = {"action": "issued", "amount_cents": credit,
                               "downtime_minutes": downtime, "to": None, "reason": None}
    return rid


def maybe(rng, flag, chance):
    return [flag] if rng.random() < chance else []


def varied(rng, shape, flags, may_be_zero):
    """A request that may end in any outcome but a refusal."""
    money = rng.choice(["small", "small", "at_limit", "past_limit", "large"]
                       + (["zero", "zero", "zero"] if may_be_zero else []))
    return spec([shape], money, flags + maybe(rng, "overdue", 0.3))


def plan_targets(rng, level):
    issue = rng.choice(["small", "small", "at_limit"])
    refused = [rng.choice(REFUSALS)] + maybe(rng, "overdue", 0.3)
    if level == 1:
        # Only one of the two outages has a review, to stay within the level's calls.
        second = rng.choice([varied(rng, "logged", [], True), varied(rng, "logged", [], True),
                             spec(["logged"], "small", ["overdue"]), spec(["slow"]),
                             spec(["own_fault"]), spec(["logged"], "small", refused)])
        return [second, spec(["logged" if second["shapes"] == ["own_fault"] else "reviewed"], issue)]
    refusal = spec(["reviewed"], "small", refused)
    if level == 2:
        shapes = rng.sample(["overlap", "corrected", "maintenance"], 3)
        extras = {"overlap": ["excluded"], "corrected": maybe(rng, "slow", 0.6), "maintenance": []}
        return [refusal, spec([shapes[0]], issue, extras[shapes[0]] + ["plan_change"])] + [
            varied(rng, x, extras[x], x != "maintenance") for x in shapes[1:]]
    cause = rng.choice(["add_supplier", "add_config"])
    return [refusal,
            spec(["sev1"], rng.choice(["small", "small", "large"]), ["excused"]),
            spec(["add_time"], issue, ["plan_change"] + maybe(rng, "slow", 0.5)),
            varied(rng, cause, [], cause == "add_config"),
            varied(rng, "maintenance", maybe(rng, "plan_change", 0.3), False),
            spec(["overlap", "corrected"], "capped", ["tier3"] + maybe(rng, "overdue", 0.25)),
            varied(rng, "crossing", ["excluded", "slow"], True)]


def share_maintenance(rng, w):
    """Two more customers take the maintained service, though their requests do not name it."""
    service = w["services"][0]
    others = [r["customer"] for r in w["requests"].values()
              if service not in r["services"] and r["month"] == month_text(w["month"])]
    for customer in rng.sample(others, 2):
        rows = charge_rows(rng, service, w["month"], rng.randint(400, 1500) * 50)
        w["billing"][customer]["charges"].extend(rows)
        for invoice, row in zip(w["billing"][customer]["invoices"], rows):
            invoice["amount_cents"] += (row["recurring_cents"] - row["discount_cents"]
                                        + row["usage_cents"] + row["tax_cents"])
        for outage in w["outages"].values():
            if outage["service"] == service:
                outage["customers"] = sorted(outage["customers"] + [customer])


def by_id(records):
    return {k: records[k] for k in sorted(records)}


def make_case(rng, level):
    month = rng.choice([5, 5, 6, 6, 7])
    today = rng.choice([d for d in range(last_day(month) + 32, last_day(month) + 39) if weekday(d) < 5])
    w = {"level": level, "month": month, "today": today, "services": rng.sample(SERVICES, 5),
         "blocks": [], "requests": {}, "customers": {}, "billing": {}, "outages": {},
         "reviews": {}, "changes": {}, "decisions": {}, "stems": rng.sample(STEMS, 14),
         "request_ids": rng.sample(range(101, 200), 14),
         "customer_ids": rng.sample(range(11, 100), 14),
         "outage_ids": rng.sample(range(201, 300), 45),
         "incident_ids": rng.sample(range(301, 400), 25),
         "change_ids": rng.sample(range(401, 500), 5),
         "invoice_ids": rng.sample(range(501, 1000), 42)}
    analysts = rng.sample(ANALYSTS, 3)
    me = analysts[0]
    targets = sorted([build(rng, w, me, s) for s in plan_targets(rng, level)])

    for i in range(2 if level == 1 else rng.randint(3, 5)):
        decided = i == 0 or (i > 1 and rng.random() < 0.4)
        owner = rng.choice(analysts[1:])
        if i == 0 or (decided and rng.random() < 0.5):
            owner = me
        build(rng, w, owner,
              spec([rng.choice(["logged", "reviewed"])], "small", ["decided"] if decided else []))
    if level > 1:
        share_maintenance(rng, w)

    state = {"now": stamp(today * DAY + rng.randint(36, 62) * 15)}
    for key in ["requests", "customers", "billing", "outages", "reviews", "changes", "decisions"]:
        state[key] = by_id(w[key])
    if level == 1:
        scope = f"availability credit requests {targets[0]} and {targets[1]}"
    else:
        scope = "all undecided availability credit requests assigned to you"
    return {"state": state, "brief": {"analyst": me, "scope": scope}}
