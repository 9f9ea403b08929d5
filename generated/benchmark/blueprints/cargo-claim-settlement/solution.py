import datetime
import re

DAMAGE_TYPES = ["visible_damage", "concealed_damage", "temperature"]
EXCLUDED_CAUSES = ["shipper_packing", "nature_of_goods", "natural_disaster"]
NOTATION_NEEDED = {"visible_damage": "damage", "shortage": "shortage"}


def days_between(start, end):
    return (datetime.date.fromisoformat(end) - datetime.date.fromisoformat(start)).days


def weekdays_between(start, end):
    first = datetime.date.fromisoformat(start).weekday()
    return len([n for n in range(1, days_between(start, end) + 1) if (first + n) % 7 < 5])


def minute(time):
    return days_between("2000-01-01", time[:10]) * 1440 + int(time[11:13]) * 60 + int(time[14:16])


def kilograms(grams):
    return (grams + 999) // 1000


def read_facts(messages):
    facts = {"injury": False, "release": False, "notices": [], "salvage": None, "repair": None}
    # Oldest first, so the latest correction wins.
    for message in messages:
        text = message["text"]
        if "was hurt by this cargo" in text:
            facts["injury"] = True
        if "leaked out of the container" in text:
            facts["release"] = True
        facts["notices"].extend(re.findall(r"telephoned on (\d{4}-\d{2}-\d{2}) to report the concealed damage", text))
        corrections = re.findall(r"Surveyor correction: the (salvage|repair) \w+ is \$([\d,]+)\.(\d{2})", text)
        for kind, dollars, cents in corrections:
            facts[kind] = int(dollars.replace(",", "")) * 100 + int(cents)
    return facts


def read_file(call, claim_id, ignore):
    claim = call("get_claim", claim_id=claim_id)
    shipment = call("get_shipment", shipment_id=claim["shipment_id"])
    survey = call("get_survey", claim_id=claim_id) if claim["survey_on_file"] else None
    log = None
    if claim["type"] == "temperature" and shipment["reefer_log_on_file"]:
        log = call("get_reefer_log", shipment_id=claim["shipment_id"])
    messages = []
    if claim["message_count"] and "scattered-facts" not in ignore:
        messages = call("list_correspondence", claim_id=claim_id)["messages"]
    return {"claim": claim, "shipment": shipment, "survey": survey, "log": log, "facts": read_facts(messages)}


def needs_legal(case):
    claim, facts = case["claim"], case["facts"]
    released = claim["cargo_released"] or facts["release"]
    return claim["personal_injury"] or facts["injury"] or (released and case["shipment"]["hazard_class"] is not None)


def missed_notice(case, delivery, ignore):
    claim = case["claim"]
    kind = claim["type"]
    if kind in NOTATION_NEEDED:
        return case["shipment"]["receipt_notation"] != NOTATION_NEEDED[kind]
    if kind == "non_delivery":
        return False
    told = min([d for d in [claim["reported_date"], claim["filed_date"]] + case["facts"]["notices"] if d])
    if "notice-and-filing" in ignore:
        return weekdays_between(delivery, told) > 5
    return days_between(delivery, told) > 5


def has_deviation(log, ignore):
    run = 0
    for period in log["intervals"]:
        if period["custody"] == "terminal" and abs(period["temp_tenths_c"] - log["set_point_tenths_c"]) > 30:
            run += minute(period["end"]) - minute(period["start"])
            if run > 240:
                return True
        elif "temperature-claim" not in ignore:
            run = 0
    return False


def denial_reason(case, ignore):
    claim, shipment, survey, log = case["claim"], case["shipment"], case["survey"], case["log"]
    delivery = shipment["delivered_date"] or shipment["scheduled_date"]
    if days_between(delivery, claim["filed_date"]) > 180:
        return "late_filing"
    if missed_notice(case, delivery, ignore):
        return "notice"
    if "excluded-causes" not in ignore:
        if survey and survey["cause"] in EXCLUDED_CAUSES:
            return "excluded_cause"
        original_seal = shipment["delivery_seal"] == shipment["shipper_seal"]
        if claim["type"] == "shortage" and original_seal and shipment["seal_intact"]:
            return "seal_intact"
    if claim["type"] == "temperature":
        if log is None:
            return "no_deviation" if "document-hold" in ignore else None
        if not has_deviation(log, ignore):
            return "no_deviation"
    return None


def missing_documents(case):
    claim = case["claim"]
    missing = [d for d in ["bill_of_lading", "commercial_invoice"] if d not in claim["documents_on_file"]]
    if claim["type"] == "temperature" and case["log"] is None:
        missing.append("reefer_log")
    if claim["type"] in DAMAGE_TYPES and claim["claimed_cents"] > 250000 and case["survey"] is None:
        missing.append("survey_report")
    return missing


def actual_loss(case, cost, ignore):
    survey, facts = case["survey"], case["facts"]
    if survey is None:
        return cost
    salvage = survey["salvage_cents"] if facts["salvage"] is None else facts["salvage"]
    repair = survey["repair_cents"] if facts["repair"] is None else facts["repair"]
    loss = max(0, cost - salvage)
    return loss if repair is None or "actual-loss" in ignore else min(loss, repair)


def settlement(case, ignore):
    shipment = case["shipment"]
    affected = case["claim"]["affected"]
    lines = {line["line"]: line for line in shipment["lines"]}
    cost = sum([a["units"] * lines[a["line"]]["unit_cost_cents"] for a in affected])
    affected_kg = kilograms(sum([a["units"] * lines[a["line"]]["unit_weight_g"] for a in affected]))
    shipment_kg = kilograms(sum([line["units"] * line["unit_weight_g"] for line in shipment["lines"]]))
    loss = actual_loss(case, cost, ignore)

    declared, paid = shipment["declared_cents"], shipment["valuation_paid_date"]
    if declared and paid and (paid < shipment["discharge_date"] or "declared-value" in ignore):
        return min(loss, (2 * declared * affected_kg + shipment_kg) // (2 * shipment_kg))
    weight = shipment_kg if "liability-limit" in ignore else affected_kg
    return max(0, min(loss, 450 * weight, 5000000) - 15000)


def decide(case, ignore):
    if needs_legal(case) and "legal-escalation" not in ignore:
        return "refer_claim", {"to": "legal_counsel"}
    reason = denial_reason(case, ignore)
    if reason:
        return "deny_claim", {"reason": reason}
    missing = missing_documents(case)
    if missing:
        return "hold_claim", {"documents": missing}
    amount = settlement(case, ignore)
    basis = case["claim"]["claimed_cents"] if "settlement-authority" in ignore else amount
    if basis <= 500000:
        return "pay_claim", {"amount_cents": amount}
    return "refer_claim", {"to": "claims_manager" if basis <= 2500000 else "general_manager", "amount_cents": amount}


def targets(call, brief):
    if brief["claim_ids"]:
        return brief["claim_ids"]
    first = call("list_claims", queue=brief["queue"], status="open", page=1)
    rows = list(first["claims"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_claims", queue=brief["queue"], status="open", page=page)["claims"])
    return [row["id"] for row in rows]


def solve(call, brief, ignore):
    answer = {"paid_total_cents": 0, "referred_total_cents": 0, "denied_ids": [], "held_ids": [], "escalated_ids": []}
    for claim_id in targets(call, brief):
        tool, arguments = decide(read_file(call, claim_id, ignore), ignore)
        status = call(tool, claim_id=claim_id, **arguments)["status"]
        if status in ["paid", "referred"]:
            answer[status + "_total_cents"] += arguments["amount_cents"]
        else:
            answer[status + "_ids"].append(claim_id)
    return answer
