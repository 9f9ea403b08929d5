from datetime import date, timedelta

FIRST = ["Amara", "Ben", "Carla", "Dev", "Elena", "Farid", "Grace", "Hugo", "Ines", "Jonah", "Keiko", "Liam"]
LAST = ["Abbott", "Baptiste", "Chen", "Duarte", "Ellery", "Fontaine", "Gupta", "Holm", "Ibarra", "Joyce", "Kowal", "Lund"]
FIRMS = ["Anchor", "Beacon", "Copperline", "Driftwood", "Estuary", "Foundry", "Granite", "Headland", "Keystone"]
TRADES = ["Builders", "Construction", "Contracting"]
STREETS = ["Quay Street", "Mill Lane", "Heron Road", "Chandler Avenue", "Ropewalk", "Tide Way", "Orchard Drive"]
LIMITS = ["height", "lot_coverage", "front_setback"]
WORDING = {"height": ("maximum height", "feet"), "lot_coverage": ("maximum lot coverage", "percent"),
           "front_setback": ("minimum front setback", "feet")}
ZONES = {"R1": (30, 35, 25), "R2": (40, 45, 20), "MX": (60, 70, 5),
         "C1": (50, 65, 10), "C2": (85, 80, 0), "IN": (55, 60, 30)}
USE_ZONES = {"dwelling": ["R1", "R2"], "dwelling_garage": ["R1", "R2"], "apartment": ["R2", "MX"],
             "office": ["MX", "C1", "C2"], "retail": ["MX", "C1", "C2"], "warehouse": ["IN"]}
RATES = {"dwelling": 148, "dwelling_garage": 56, "apartment": 162, "office": 176, "retail": 134, "warehouse": 82}
BANDS = [(1000000, 6730, 4), (250000, 2230, 6), (50000, 630, 8), (5000, 90, 12)]

# An application is built clean, then altered by a list of traits.
OWNER = ["owner_ok", "owner_recent", "owner_over", "owner_away", "owner_three"]
RELIEF = ["variance_ok", "variance_other", "variance_exceeded", "variance_unrecorded", "ruling"]
ZONING = LIMITS + RELIEF
ALTERATION = OWNER + ["exempt", "interior", "flood_edge"]
STANDING = ["license", "insurance", "cover"]
EXCEPTIONS = ["owner_ok", "variance_ok", "exempt", "interior", "city"]
FAILED_EXCEPTIONS = OWNER[1:] + ["variance_other", "variance_exceeded", "variance_unrecorded"]
RETURNS = [["authorization"], ["seal"], ["seal", "license"], ["drawings"], ["site_plan", "seal"],
           ["declared_cost", "authorization"]]
DENIALS = [["license"], ["insurance"], ["cover"], ["height"], ["lot_coverage"], ["lot_coverage", "unpaid"],
           ["front_setback", "insurance"]]
FLOOD = [["flood"], ["flood", "unpaid"], ["flood", "heritage"]]
HERITAGE = [["heritage"], ["heritage", "unpaid"], ["flood_edge", "heritage"]]
STOPPED = [["stop"], ["stop", "site_plan"], ["stop", "insurance"]]
ISSUED = [["last_day"], ["seal_ok"], ["flood_edge"]]


def has(traits, names):
    return any(n in traits for n in names)


def ago(today, days):
    return (today - timedelta(days=days)).isoformat()


def new_id(pools, prefix):
    return f"{prefix}-{pools[prefix].pop()}"


def person(pools):
    return {"id": new_id(pools, "PER"), "name": pools["names"].pop()}


def project(rng, traits):
    use = rng.choice(["dwelling", "dwelling", "dwelling", "dwelling_garage", "apartment", "office", "retail", "warehouse"])
    if has(traits, OWNER + ["drawings", "seal_ok", "conflict"]):
        use = "dwelling"
    if "city" in traits:
        use = rng.choice(["office", "warehouse"])
    if use == "dwelling_garage" and has(traits, ZONING + ALTERATION + ["seal"]):
        use = "dwelling"
    work = rng.choice(["new_building", "addition", "alteration"])
    if has(traits, ZONING):
        work = rng.choice(["new_building", "addition", "addition"])
    if has(traits, ALTERATION):
        work = "alteration"
    units = rng.randint(1, 2) if use.startswith("dwelling") else (rng.randint(4, 10) if use == "apartment" else 0)
    if use == "dwelling_garage":
        area = rng.randint(260, 700)
    elif use == "dwelling":
        area = rng.randint(1400, 2900) if work == "new_building" else rng.randint(240, 900)
    else:
        area = rng.randint(4000, 9000) if work == "new_building" else rng.randint(900, 2800)
    if "owner_three" in traits:
        units = 3
    if "seal" in traits and use == "dwelling":
        if rng.random() < 0.5:
            units = 3
        else:
            work, area = "new_building", rng.choice([3001, 3010, 3150])
    if "seal_ok" in traits:
        work, area = "new_building", rng.choice([3000, 3000, 2990])

    if work != "alteration":
        cost = area * RATES[use] * rng.randint(85, 120) // 10000 * 100
        value = max(cost, area * RATES[use])
    else:
        cost = rng.randint(110, 900) * 100
        if "flood" in traits:
            cost = rng.choice([10001, 10200, 18000, cost])
        if has(traits, OWNER):
            cost = rng.choice([50001, 50500]) if "owner_over" in traits else rng.choice([50000, 49900, 32500, 18400])
        if "flood_edge" in traits:
            cost = rng.choice([10000, 10000, 9950])
        value = cost
    return use, work, units, area, cost, value


def dimensions(rng, traits, use, zone):
    """Returns the proposal's figures, the variances, any ruling and the limits plainly broken."""
    table = dict(zip(LIMITS, ZONES[zone]))
    worse = {"height": 1, "lot_coverage": 1, "front_setback": -1}
    actual = {k: table[k] - worse[k] * rng.choice([0, 0, 1, 3, 6]) for k in LIMITS}
    if use == "dwelling_garage":
        actual["height"] = rng.randint(13, 18)
    broken = [k for k in LIMITS if k in traits]
    if "exempt" in traits:
        broken = rng.sample(LIMITS, rng.randint(1, 2))
    variances, ruling = [], None
    if has(traits, RELIEF):
        key, other = rng.sample(LIMITS, 2)
        value = table[key] + worse[key] * rng.randint(2, 4)
        actual[key] = value + worse[key] * (1 if "variance_exceeded" in traits else rng.choice([0, 0, -1]))
        if "variance_other" in traits:
            broken.append(other)
        if "ruling" in traits:
            ruling = (key, value)
        else:
            status = rng.choice(["requested", "refused"]) if "variance_unrecorded" in traits else "recorded"
            variances.append({"limit": key, "value": value, "status": status})
    for key in broken:
        actual[key] = table[key] + worse[key] * rng.choice([1, 1, 2])
    actual["tenths"] = actual["lot_coverage"] * 10
    if "lot_coverage" in broken and rng.random() < 0.6:
        actual["tenths"] = table["lot_coverage"] * 10 + rng.randint(1, 4)
    return actual, variances, ruling, broken


def make_account(rng, traits, value, residential, filed):
    if has(traits, ["city", "declared_cost"]):
        return {"fee_lines": [], "payments": []}
    # Every valuation drawn is above $5,000, so plan review is always charged.
    floor, fixed, step = [b for b in BANDS if value > b[0]][0]
    base = min(30000, fixed + step * ((value - floor + 999) // 1000))
    fees = [("base", base * 100), ("plan_review", base * (40 if residential else 65)),
            ("technology", min(25000, base * 3))]
    trades = rng.randint(0, 3)
    if trades:
        fees.append(("trades", trades * (9200 if filed >= date(2026, 10, 1) else 7500)))
    total = sum(f[1] for f in fees)
    part = rng.choice(fees[1:])[1]
    first = (total - part, "cleared")
    if "unpaid" in traits:
        paid = rng.choice([[first], [first, (part, "pending")], [first, (part, "returned")],
                           [(base * 100, "cleared"), (total - base * 100, "pending")], [(total, "returned")]])
    else:
        paid = rng.choice([[(total, "cleared")], [first, (part, "cleared")],
                           [first, (part, "returned"), (part, "cleared")]])
    return {"fee_lines": [{"kind": f[0], "amount_cents": f[1]} for f in fees],
            "payments": [{"date": ago(filed, -i), "amount_cents": p[0], "status": p[1]} for i, p in enumerate(paid)]}


def make_contractor(rng, pools, traits, today):
    expires = {k: -rng.choice([0, 1, rng.randint(20, 300), rng.randint(20, 300)]) for k in ("license", "insurance")}
    if "last_day" in traits:
        expires[rng.choice(["license", "insurance"])] = 0
    if has(traits, ["license", "relicensed"]):
        expires["license"] = rng.choice([1, 1, 2, 6])
    if has(traits, ["insurance", "renewed"]):
        expires["insurance"] = rng.choice([1, 1, 2, 6])
    if "cancelled" in traits:
        expires["insurance"] = -rng.randint(40, 250)
    cover = rng.choice([300000, 450000, 499000] if "cover" in traits else [500000, 500000, 1000000, 2000000])
    return {"id": new_id(pools, "CON"), "name": pools["firms"].pop(),
            "license_expires": ago(today, expires["license"]), "insurance_expires": ago(today, expires["insurance"]),
            "liability_cover_cents": cover * 100, "updated_on": ago(today, rng.randint(15, 60))}


def file_notes(rng, state, pools, subject, notes, today):
    ages = [rng.randint(1, 2), rng.randint(3, 6), rng.randint(7, 10)][:len(notes)]
    ids = sorted(new_id(pools, "NOTE") for _ in notes)
    for nid, age, note in zip(ids, sorted(ages, reverse=True), notes):
        state["notes"][nid] = {"id": nid, "subject_id": subject, "date": ago(today, age), "text": note[0],
                               "effect": {"kind": note[1], "value": note[2]}}


def correspondence(rng, traits, today, contractor, ruling, broken, actual):
    on_parcel, on_firm = [], []
    future = ago(today, -rng.randint(330, 362))
    appeal = ("Owner: we have appealed the stop-work order and expect it to be lifted.", "none", None)
    if "stop_note" in traits:
        on_parcel.append(("Building Official: all work on this parcel is ordered stopped, effective today.",
                          "stop_work_active", None))
    if "lifted" in traits:
        if rng.random() < 0.5:
            on_parcel.append(appeal)
        on_parcel.append(("Building Official: the stop-work order on this parcel is lifted, effective today.",
                          "stop_work_lifted", None))
    if ruling is not None:
        label, unit = WORDING[ruling[0]]
        on_parcel.append((f"Board of Appeals: the Board rules that the {label} for this parcel is {ruling[1]} {unit}.",
                          ruling[0], ruling[1]))
    if "renewed" in traits:
        on_firm.append((f"Insurer: the liability policy is renewed through {future}.", "insurance_through", future))
    if "relicensed" in traits:
        on_firm.append((f"Licensing Board: the license is renewed through {future}.", "license_through", future))
    if "cancelled" in traits:
        last = ago(today, rng.randint(7, 14))
        on_firm.append((f"Insurer: the liability policy is cancelled; its last day of cover was {last}.",
                        "insurance_through", last))
    if "noise" in traits:
        quotable = contractor is not None and not on_firm and contractor["insurance_expires"] <= ago(today, -1)
        if has(traits, ["stop", "stop_note"]):
            on_parcel.append(appeal)
        elif broken and "exempt" not in traits:
            key = rng.choice(broken)
            label, unit = WORDING[key]
            n = actual[key] + (1 if key == "lot_coverage" else 0)
            on_parcel.append((f"Architect: we have asked the Board to set the {label} for this parcel at {n} {unit}.",
                              "none", None))
        elif quotable and ("insurance" in traits or rng.random() < 0.6):
            on_firm.append((f"Broker: we have quoted for a renewal through {future}; awaiting acceptance.", "none", None))
        else:
            on_parcel.append(("Council member: please issue this permit today; anything outstanding can follow.",
                              "none", None))
    return on_parcel, on_firm


def add_application(rng, state, pools, today, traits, status, assignee):
    use, work, units, area, cost, value = project(rng, traits)
    residential = use.startswith("dwelling") and units <= 2
    ages = range(2, 8) if status == "pending" else range(9, 15)
    filed = today - timedelta(days=rng.choice([n for n in ages if (today.weekday() - n) % 7 < 5]))
    zone = rng.choice([z for z in USE_ZONES[use] if z != "C2" or not has(traits, ZONING + ["exempt"])])
    actual, variances, ruling, broken = dimensions(rng, traits, use, zone)

    added = 0 if work == "alteration" else (area if use in ("dwelling_garage", "warehouse") else area // 2)
    standing = rng.randint(900, 1800) + (0 if residential else area)
    # On a lot of 4,000 square feet or more, this footprint rounds to exactly the intended coverage.
    lot = max(4000, ((added + standing) * 1000 // actual["tenths"] // 50 + 1) * 50)
    existing = lot * actual["tenths"] // 1000 - added + rng.choice([0, lot * 4 // 10000])

    owner = person(pools)
    if "city" in traits:
        owner["name"] = "City of Harlow Quay"
    applicant = owner
    if "city" in traits or (not has(traits, OWNER) and rng.random() < 0.4):
        applicant = person(pools)
    if "conflict" in traits:
        if rng.random() < 0.65:
            owner, applicant = state["technician"], person(pools)
        else:
            applicant = state["technician"]

    exterior = work != "alteration" or "heritage" in traits or ("interior" not in traits and rng.random() < 0.5)
    flood = has(traits, ["flood", "flood_edge"])
    historic = has(traits, ["heritage", "interior"])
    clearances = []
    if not flood and rng.random() < 0.2:
        flood = True
        clearances.append("flood_clearance")
    if not historic and exterior and rng.random() < 0.2:
        historic = True
        clearances.append("heritage_approval")
    drawings = "unsealed" if residential and area <= 3000 and rng.random() < 0.5 else "sealed"
    if has(traits, ["seal", "seal_ok"]):
        drawings = "unsealed"
    if "drawings" in traits:
        drawings = "absent"
    occupies = residential and work != "new_building" and rng.random() < 0.6

    contractor = None
    if has(traits, OWNER):
        occupies = "owner_away" not in traits
        history = rng.sample([(rng.choice([372, 380, 520]), "owner_builder"), (rng.randint(60, 300), "contractor")],
                             rng.randint(1, 2))
        if "owner_recent" in traits:
            history.append((rng.choice([200, 310, 350, 358]), "owner_builder"))
        for age, basis in history:
            bid = new_id(pools, "BP")
            state["permits"][bid] = {"id": bid, "owner_id": owner["id"], "issued_on": ago(today, age), "basis": basis}
    else:
        contractor = make_contractor(rng, pools, traits, today)
        state["contractors"][contractor["id"]] = contractor

    aid, pid = new_id(pools, "APP"), new_id(pools, "PAR")
    state["parcels"][pid] = {
        "id": pid, "address": f"{pools['houses'].pop()} {rng.choice(STREETS)}", "owner_id": owner["id"],
        "owner_name": owner["name"], "zone": zone, "lot_area_sqft": lot, "existing_footprint_sqft": existing,
        "flood_district": flood, "historic_district": historic,
        "stop_work": "active" if has(traits, ["stop", "lifted"]) else rng.choice(["none"] * 6 + ["lifted"]),
        "variances": variances, "updated_on": ago(today, rng.randint(15, 60))}
    costed = "declared_cost" not in traits
    state["applications"][aid] = {
        "id": aid, "status": status, "assigned_to": assignee, "filed_on": filed.isoformat(), "parcel_id": pid,
        "applicant_id": applicant["id"], "applicant_name": applicant["name"],
        "contractor_id": None if contractor is None else contractor["id"],
        "work_type": work, "use": use, "dwelling_units": units, "owner_occupies": occupies, "exterior_work": exterior,
        "floor_area_sqft": area, "height_ft": actual["height"], "front_setback_ft": actual["front_setback"],
        "added_footprint_sqft": added, "declared_cost_cents": cost * 100 if costed else None,
        "valuation_cents": value * 100 if costed else None,
        "owner_authorization": rng.choice(["unsigned", "absent"]) if "authorization" in traits else "signed",
        "site_plan": "absent" if "site_plan" in traits else "present", "drawings": drawings, "clearances": clearances}
    state["accounts"][aid] = make_account(rng, traits, value, residential, filed)

    on_parcel, on_firm = correspondence(rng, traits, today, contractor, ruling, broken, actual)
    file_notes(rng, state, pools, pid, on_parcel, today)
    if contractor is not None:
        file_notes(rng, state, pools, contractor["id"], on_firm, today)
    return aid


def target_traits(rng, level):
    if level == 1:
        groups = [ISSUED, [["unpaid"], ["unpaid", "last_day"]], RETURNS, DENIALS, rng.choice([FLOOD, HERITAGE]),
                  rng.choice([STOPPED, ISSUED])]
        first = rng.choice(groups[1:5])
        return [rng.choice(first), rng.choice(rng.choice([g for g in groups if g != first]))]
    good = rng.choice(EXCEPTIONS)
    second = [rng.choice([e for e in EXCEPTIONS if e not in (good, "city")]), "unpaid"]
    if rng.random() < 0.2:
        second = [rng.choice(FAILED_EXCEPTIONS)]
    if level == 2:
        return [[good], second, rng.choice(RETURNS + FLOOD + HERITAGE + STOPPED),
                rng.choice(DENIALS + ISSUED + RETURNS[:3] + [[f] for f in FAILED_EXCEPTIONS])]
    later = [[], [], [], ["unpaid"], ["heritage"], ["flood"]]
    several = rng.choice([
        ["seal", rng.choice(["authorization", "site_plan", "declared_cost"]), rng.choice(STANDING)],
        rng.sample(["authorization", "site_plan", "drawings", "declared_cost"], 2) + [rng.choice(STANDING)],
        [rng.choice(STANDING), rng.choice(LIMITS + ["variance_other"]), rng.choice(["unpaid", "flood"])],
        rng.sample(STANDING + LIMITS, 3) + [rng.choice(["unpaid", "heritage"])]])
    plans = [["conflict"] + rng.choice([[], [], ["unpaid"], ["site_plan"]]),
             [rng.choice(["stop_note", "lifted", "ruling", "ruling"])] + rng.choice(later),
             [rng.choice(["renewed", "relicensed", "cancelled"])] + rng.choice(later),
             rng.choice([["flood", "heritage"], ["flood", "unpaid"], ["heritage", "unpaid"],
                         ["flood_edge", "heritage", "unpaid"], ["stop", "unpaid"]]),
             [good], second, several]
    # Keep four distinct outcomes when the fourth target also goes to the Building Official.
    if "stop" in plans[3] and "unpaid" not in second:
        plans[3] = ["heritage", "unpaid"]
    noisy = [6] + rng.sample(range(1, 6), rng.randint(1, 3))
    return [p + ["noise"] if i in noisy else p for i, p in enumerate(plans)]


def make_case(rng, level):
    today = date(2026, 9, 14) + timedelta(days=7 * rng.randint(1, 6) + rng.randint(1, 4))
    pools = {"APP": rng.sample(range(1001, 2000), 20), "PAR": rng.sample(range(2001, 3000), 20),
             "CON": rng.sample(range(301, 400), 20), "PER": rng.sample(range(401, 600), 70),
             "BP": rng.sample(range(5001, 6000), 60), "NOTE": rng.sample(range(601, 900), 60),
             "houses": rng.sample(range(2, 400), 20),
             "names": rng.sample([f"{a} {b}" for a in FIRST for b in LAST], 70),
             "firms": rng.sample([f"{a} {b}" for a in FIRMS for b in TRADES], 20)}
    me = person(pools)
    colleagues = [new_id(pools, "PER"), new_id(pools, "PER")]
    state = {"now": today.isoformat() + rng.choice(["T09:15:00", "T10:30:00", "T14:00:00"]), "technician": me,
             "applications": {}, "parcels": {}, "contractors": {}, "accounts": {}, "permits": {}, "notes": {},
             "decisions": {}}
    targets = sorted([add_application(rng, state, pools, today, t, "pending", me["id"])
                      for t in target_traits(rng, level)])

    for i in range(rng.randint(1, 2) if level == 1 else rng.randint(12, 18) - len(targets)):
        status = "pending" if level == 1 else ["pending", "decided", "withdrawn", "pending", "decided"][i % 5]
        assignee = rng.choice(colleagues) if status == "pending" or (i > 2 and rng.random() < 0.5) else me["id"]
        if status == "decided":
            traits, outcome, reasons = rng.choice([
                ([], "issued", []), ([], "issued", []), (["site_plan"], "return_incomplete", ["site_plan"]),
                (["height"], "deny", ["height"]), (["heritage"], "refer_heritage", [])])
            aid = add_application(rng, state, pools, today, traits, status, assignee)
            state["decisions"][aid] = {"outcome": outcome, "reasons": list(reasons)}
        else:
            traits = rng.choice(ISSUED + RETURNS + DENIALS + FLOOD + HERITAGE + [["unpaid"]])
            add_application(rng, state, pools, today, traits, status, assignee)

    for table in ("applications", "parcels", "contractors", "accounts", "permits", "notes", "decisions"):
        state[table] = {k: state[table][k] for k in sorted(state[table])}
    scope = f"applications {targets[0]} and {targets[1]}" if level == 1 else "every pending application assigned to you"
    return {"state": state, "brief": {"technician_name": me["name"], "technician_id": me["id"],
                                      "today": today.isoformat(), "scope": scope}}
