import datetime

# Maximum height, maximum lot coverage, minimum front setback.
ZONES = {"R1": (30, 35, 25), "R2": (40, 45, 20), "MX": (60, 70, 5),
         "C1": (50, 65, 10), "C2": (85, 80, 0), "IN": (55, 60, 30)}
REFERRALS = ["refer_building_official", "refer_floodplain", "refer_heritage"]


def _day(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])).toordinal()


def _targets(state):
    me = state["technician"]["id"]
    return sorted([i for i, a in state["applications"].items() if a["status"] == "pending" and a["assigned_to"] == me])


def _effects(state, subject_id):
    notes = [n for n in state["notes"].values() if n["subject_id"] == subject_id]
    return [n["effect"] for n in sorted(notes, key=lambda n: (n["date"], n["id"]))]


def _residential(app):
    return app["use"] in ("dwelling", "dwelling_garage") and app["dwelling_units"] in (1, 2)


def _stopped(state, parcel):
    stopped = parcel["stop_work"] == "active"
    for effect in _effects(state, parcel["id"]):
        if effect["kind"] in ("stop_work_active", "stop_work_lifted"):
            stopped = effect["kind"] == "stop_work_active"
    return stopped


def _missing(app):
    needs_seal = not _residential(app) or app["floor_area_sqft"] > 3000
    tests = {
        "owner_authorization": app["owner_authorization"] != "signed",
        "site_plan": app["site_plan"] != "present",
        "drawings": app["drawings"] == "absent",
        "seal": app["drawings"] == "unsealed" and needs_seal,
        "declared_cost": app["declared_cost_cents"] is None,
    }
    return [code for code, failed in tests.items() if failed]


def _contractor_failures(state, app, parcel):
    today = _day(state["now"])
    if app["contractor_id"] is None:
        recent = [p for p in state["permits"].values()
                  if p["owner_id"] == parcel["owner_id"] and p["basis"] == "owner_builder"
                  and today - _day(p["issued_on"]) <= 365]
        exempt = app["owner_occupies"] and _residential(app) and app["valuation_cents"] <= 5000000 and not recent
        return [] if exempt else ["no_contractor"]
    contractor = state["contractors"][app["contractor_id"]]
    through = {"license_through": contractor["license_expires"], "insurance_through": contractor["insurance_expires"]}
    for effect in _effects(state, app["contractor_id"]):
        if effect["kind"] in through:
            through[effect["kind"]] = effect["value"]
    tests = {
        "license": _day(through["license_through"]) < today,
        "insurance": _day(through["insurance_through"]) < today,
        "liability_cover": contractor["liability_cover_cents"] < 50000000,
    }
    return [code for code, failed in tests.items() if failed]


def _zoning_failures(state, app, parcel):
    if app["work_type"] == "alteration":
        return []
    height, coverage, setback = ZONES[parcel["zone"]]
    limits = {"height": height, "lot_coverage": coverage, "front_setback": setback}
    for variance in parcel["variances"]:
        if variance["status"] == "recorded":
            limits[variance["limit"]] = variance["value"]
    for effect in _effects(state, parcel["id"]):
        if effect["kind"] in limits:
            limits[effect["kind"]] = int(effect["value"])
    footprint, lot = parcel["existing_footprint_sqft"] + app["added_footprint_sqft"], parcel["lot_area_sqft"]
    coverage_tenths = (2000 * footprint + lot) // (2 * lot)
    tests = {
        "height": app["height_ft"] > limits["height"],
        "lot_coverage": coverage_tenths > 10 * limits["lot_coverage"],
        "front_setback": app["front_setback_ft"] < limits["front_setback"],
    }
    return [code for code, failed in tests.items() if failed]


def _balance(state, app_id):
    account = state["accounts"][app_id]
    paid = sum([p["amount_cents"] for p in account["payments"] if p["status"] == "cleared"])
    return sum([line["amount_cents"] for line in account["fee_lines"]]) - paid


def _decide(state, app_id):
    app = state["applications"][app_id]
    parcel = state["parcels"][app["parcel_id"]]
    if state["technician"]["id"] in (app["applicant_id"], parcel["owner_id"]) or _stopped(state, parcel):
        return ("refer_building_official", [])
    missing = _missing(app)
    if missing:
        return ("return_incomplete", sorted(missing))
    failures = _contractor_failures(state, app, parcel) + _zoning_failures(state, app, parcel)
    if failures:
        return ("deny", sorted(failures))
    if parcel["flood_district"] and app["valuation_cents"] > 1000000 and "flood_clearance" not in app["clearances"]:
        return ("refer_floodplain", [])
    if parcel["historic_district"] and app["exterior_work"] and "heritage_approval" not in app["clearances"]:
        return ("refer_heritage", [])
    return ("hold_payment" if _balance(state, app_id) > 0 else "issued", [])


def _expected(run):
    return {i: _decide(run["initial"], i) for i in _targets(run["initial"])}


def _file(app):
    return {k: v for k, v in app.items() if k != "status"}


def outcomes_entered(run):
    final, items = run["final"], {}
    for i, want in _expected(run).items():
        decided = final["applications"].get(i, {}).get("status") == "decided"
        items[f"{i} is decided as {want[0]}"] = decided and final["decisions"].get(i, {}).get("outcome") == want[0]
    return items


def reasons_exact(run):
    items = {}
    for i, want in _expected(run).items():
        given = run["final"]["decisions"].get(i, {}).get("reasons")
        shown = "exactly the reasons " + ", ".join(want[1]) if want[1] else "no reason codes"
        items[f"{i} has an entry with {shown}"] = isinstance(given, list) and sorted(given) == want[1]
    return items


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for field, outcomes in [("issued_ids", ["issued"]), ("referred_ids", REFERRALS)]:
        ids = sorted([i for i, want in expected.items() if want[0] in outcomes])
        given = answer.get(field)
        shown = ", ".join(ids) or "no application"
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    owed = sum([_balance(run["initial"], i) for i, want in expected.items() if want[0] == "hold_payment"])
    given = answer.get("held_balance_cents")
    items[f"held_balance_cents is {owed}"] = not isinstance(given, bool) and given == owed
    return items


def nothing_else_changed(run):
    initial, final = run["initial"], run["final"]
    targets = _targets(initial)
    before, after = initial["applications"], final["applications"]
    others = [i for i in list(before) + list(after) + list(final["decisions"]) if i not in targets]
    fixed = ["now", "technician", "parcels", "contractors", "accounts", "permits", "notes"]
    return {
        "Every application outside the assignment is unchanged": all([after.get(i) == before.get(i) for i in others]),
        "No decision outside the assignment is entered or changed": all([final["decisions"].get(i) == initial["decisions"].get(i) for i in others]),
        "Applications in scope change only in status": all([_file(after.get(i, {})) == _file(before[i]) for i in targets]),
        "Registers, accounts, earlier permits and correspondence are unchanged": all([final.get(k) == initial[k] for k in fixed]),
    }
