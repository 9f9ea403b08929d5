import datetime
import re

LIMITS = ["height", "lot_coverage", "front_setback"]
ZONES = {"R1": [30, 35, 25], "R2": [40, 45, 20], "MX": [60, 70, 5],
         "C1": [50, 65, 10], "C2": [85, 80, 0], "IN": [55, 60, 30]}
RULING = r"Board of Appeals: the Board rules that the (?:maximum|minimum) ([a-z ]+) for this parcel is (\d+)"
DATE = r"\d{4}-\d{2}-\d{2}"


def days_between(start, end):
    return (datetime.date.fromisoformat(end) - datetime.date.fromisoformat(start)).days


def note_texts(call, record, ignore):
    if not record["note_count"] or "scattered-facts" in ignore:
        return []
    return [note["text"] for note in call("list_correspondence", subject_id=record["id"])["notes"]]


def read_parcel(call, parcel_id, ignore):
    parcel = dict(call("get_parcel", parcel_id=parcel_id))
    varied = {v["limit"]: v["value"] for v in parcel["variances"] if v["status"] == "recorded"}
    for text in note_texts(call, parcel, ignore):
        if text.startswith("Building Official:"):
            if "is ordered stopped" in text:
                parcel["stop_work"] = "active"
            elif "is lifted" in text:
                parcel["stop_work"] = "lifted"
        for limit, value in re.findall(RULING, text):
            varied[limit.replace(" ", "_")] = int(value)
    parcel["varied"] = varied
    return parcel


def read_contractor(call, contractor_id, ignore):
    contractor = dict(call("get_contractor", contractor_id=contractor_id))
    for text in note_texts(call, contractor, ignore):
        dates = re.findall(DATE, text)
        # Renewals and cancellations both state the last valid day.
        if dates and text.startswith("Insurer:"):
            contractor["insurance_expires"] = dates[0]
        elif dates and text.startswith("Licensing Board:"):
            contractor["license_expires"] = dates[0]
    return contractor


def read_file(call, application_id, ignore):
    app = call("get_application", application_id=application_id)
    parcel = read_parcel(call, app["parcel_id"], ignore)
    account = call("get_account", application_id=application_id)
    case = {"app": app, "parcel": parcel, "account": account, "contractor": None, "permits": []}
    if app["contractor_id"]:
        case["contractor"] = read_contractor(call, app["contractor_id"], ignore)
    else:
        case["permits"] = call("list_owner_permits", owner_id=parcel["owner_id"])["permits"]
    return case


def residential(app):
    return app["use"] in ["dwelling", "dwelling_garage"] and app["dwelling_units"] in [1, 2]


def failed(checks):
    return [code for code in checks if checks[code]]


def missing_items(app, ignore):
    as_residential = residential(app) or ("completeness" in ignore and app["use"] in ["dwelling", "apartment"])
    needs_seal = not as_residential or app["floor_area_sqft"] > 3000
    return failed({
        "owner_authorization": app["owner_authorization"] != "signed",
        "site_plan": app["site_plan"] == "absent",
        "drawings": app["drawings"] == "absent",
        "seal": app["drawings"] == "unsealed" and needs_seal,
        "declared_cost": app["declared_cost_cents"] is None,
    })


def contractor_failures(case, today, ignore):
    app, contractor = case["app"], case["contractor"]
    if contractor is not None:
        day = app["filed_on"] if "contractor-standing" in ignore else today
        return failed({
            "license": contractor["license_expires"] < day,
            "insurance": contractor["insurance_expires"] < day,
            "liability_cover": contractor["liability_cover_cents"] < 50000000,
        })
    recent = [p for p in case["permits"] if p["basis"] == "owner_builder" and days_between(p["issued_on"], today) <= 365]
    used = len(recent) > 0 and "owner-occupier-exception" not in ignore
    exempt = app["owner_occupies"] and residential(app) and app["valuation_cents"] <= 5000000 and not used
    return [] if exempt else ["no_contractor"]


def zoning_failures(app, parcel, ignore):
    if app["work_type"] == "alteration":
        return []
    varied = parcel["varied"]
    limits = {LIMITS[i]: varied.get(LIMITS[i], ZONES[parcel["zone"]][i]) for i in range(len(LIMITS))}
    footprint = app["added_footprint_sqft"] + (0 if "zoning-limits" in ignore else parcel["existing_footprint_sqft"])
    lot = parcel["lot_area_sqft"]
    coverage_tenths = (2000 * footprint + lot) // (2 * lot)
    failures = failed({
        "height": app["height_ft"] > limits["height"],
        "lot_coverage": coverage_tenths > 10 * limits["lot_coverage"],
        "front_setback": app["front_setback_ft"] < limits["front_setback"],
    })
    if varied and "variances-and-rulings" in ignore:
        return [code for code in failures if code in varied]
    return failures


def cleared(account):
    return sum([p["amount_cents"] for p in account["payments"] if p["status"] == "cleared"])


def assessed(account, base_only):
    return sum([line["amount_cents"] for line in account["fee_lines"] if line["kind"] == "base" or not base_only])


def decide(case, brief, ignore):
    app, parcel, account = case["app"], case["parcel"], case["account"]
    conflict = brief["technician_id"] in [app["applicant_id"], parcel["owner_id"]]
    if (conflict or parcel["stop_work"] == "active") and "conflict-and-stop-work" not in ignore:
        return "refer_building_official", []
    missing = missing_items(app, ignore)
    if missing:
        return "return_incomplete", missing
    failures = contractor_failures(case, brief["today"], ignore) + zoning_failures(app, parcel, ignore)
    if failures:
        return "deny", failures

    flood = parcel["flood_district"] and app["valuation_cents"] > 1000000 and "flood-referral" not in ignore
    if flood and "flood_clearance" not in app["clearances"]:
        return "refer_floodplain", []
    heritage = parcel["historic_district"] and (app["exterior_work"] or "heritage-referral" in ignore)
    if heritage and "heritage_approval" not in app["clearances"]:
        return "refer_heritage", []
    if assessed(account, "hold-or-issue" in ignore) > cleared(account):
        return "hold_payment", []
    return "issued", []


def targets(call, brief):
    named = re.findall(r"APP-\d+", brief["scope"])
    if named:
        return named
    technician = brief["technician_id"]
    first = call("list_applications", status="pending", assigned_to=technician, page=1)
    rows = list(first["applications"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_applications", status="pending", assigned_to=technician, page=page)["applications"])
    return [row["id"] for row in rows]


def solve(call, brief, ignore):
    issued, referred, held = [], [], 0
    for application_id in targets(call, brief):
        case = read_file(call, application_id, ignore)
        outcome, reasons = decide(case, brief, ignore)
        if outcome == "issued":
            call("issue_permit", application_id=application_id)
            issued.append(application_id)
            continue
        call("record_decision", application_id=application_id, outcome=outcome, reasons=reasons)
        if outcome.startswith("refer_"):
            referred.append(application_id)
        elif outcome == "hold_payment":
            held += assessed(case["account"], False) - cleared(case["account"])
    return {"issued_ids": issued, "referred_ids": referred, "held_balance_cents": held}
