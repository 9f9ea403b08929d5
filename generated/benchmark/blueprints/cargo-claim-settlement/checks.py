import datetime

DAMAGE_TYPES = ["visible_damage", "concealed_damage", "temperature"]
EXCLUDED_CAUSES = ["shipper_packing", "nature_of_goods", "natural_disaster"]


def _day(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])).toordinal()


def _minutes(text):
    return _day(text) * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def _targets(run):
    brief = run["brief"]
    if brief.get("claim_ids"):
        return sorted(brief["claim_ids"])
    queue = (brief.get("queue") or "").lower()
    return sorted([i for i, c in run["initial"]["claims"].items() if c["status"] == "open" and c["queue"].lower() == queue])


def _facts(claim, kind):
    messages = sorted(claim["messages"], key=lambda m: m["date"])
    return [m["fact"].get("value") for m in messages if m["fact"] and m["fact"]["kind"] == kind]


def _deviated(log):
    length, last_end = 0, None
    for part in log["intervals"]:
        if part["custody"] == "terminal" and abs(part["temp_tenths_c"] - log["set_point_tenths_c"]) > 30:
            if part["start"] != last_end:
                length = 0
            length += _minutes(part["end"]) - _minutes(part["start"])
            last_end = part["end"]
            if length > 240:
                return True
    return False


def _denial(claim, shipment):
    kind = claim["type"]
    delivery = _day(shipment["delivered_date"] or shipment["scheduled_date"])
    if _day(claim["filed_date"]) - delivery > 180:
        return "late_filing"
    if kind == "visible_damage" and shipment["receipt_notation"] != "damage":
        return "notice"
    if kind == "shortage" and shipment["receipt_notation"] != "shortage":
        return "notice"
    if kind in ("concealed_damage", "temperature"):
        told = [_day(d) for d in [claim["reported_date"], claim["filed_date"]] + _facts(claim, "notice") if d]
        if min(told) - delivery > 5:
            return "notice"
    if claim["survey"] and claim["survey"]["cause"] in EXCLUDED_CAUSES:
        return "excluded_cause"
    if kind == "shortage" and shipment["seal_intact"] and shipment["delivery_seal"] == shipment["shipper_seal"]:
        return "seal_intact"
    if kind == "temperature" and shipment["reefer_log"] and not _deviated(shipment["reefer_log"]):
        return "no_deviation"
    return None


def _missing(claim, shipment):
    missing = [d for d in ["bill_of_lading", "commercial_invoice"] if d not in claim["documents_on_file"]]
    if claim["type"] in DAMAGE_TYPES and claim["claimed_cents"] > 250000 and not claim["survey"]:
        missing.append("survey_report")
    if claim["type"] == "temperature" and not shipment["reefer_log"]:
        missing.append("reefer_log")
    return sorted(missing)


def _settlement(claim, shipment):
    lines = {line["line"]: line for line in shipment["lines"]}
    loss = sum([a["units"] * lines[a["line"]]["unit_cost_cents"] for a in claim["affected"]])
    kg = (sum([a["units"] * lines[a["line"]]["unit_weight_g"] for a in claim["affected"]]) + 999) // 1000
    whole_kg = (sum([line["units"] * line["unit_weight_g"] for line in shipment["lines"]]) + 999) // 1000
    survey = claim["survey"]
    if survey:
        loss -= ([survey.get("salvage_cents") or 0] + _facts(claim, "salvage"))[-1]
        repair = ([survey.get("repair_cents")] + _facts(claim, "repair"))[-1]
        if repair is not None:
            loss = min(loss, repair)
    declared, paid = shipment["declared_cents"], shipment["valuation_paid_date"]
    if declared is not None and paid and paid < shipment["discharge_date"]:
        return max(0, min(loss, (2 * declared * kg + whole_kg) // (2 * whole_kg)))
    return max(0, min(loss, 450 * kg, 5000000) - 15000)


def _action(status, fields, text):
    decision = {"reason": None, "documents": [], "to": None, "amount_cents": None}
    decision.update(fields)
    return {"status": status, "decision": decision, "text": text}


def _decide(claim, shipment):
    injury = claim["personal_injury"] or len(_facts(claim, "injury")) > 0
    release = claim["cargo_released"] or len(_facts(claim, "release")) > 0
    if injury or (release and shipment["hazard_class"] is not None):
        return _action("escalated", {"to": "legal_counsel"}, "goes to legal_counsel with no amount")
    reason = _denial(claim, shipment)
    if reason:
        return _action("denied", {"reason": reason}, f"is denied for {reason}")
    missing = _missing(claim, shipment)
    if missing:
        return _action("held", {"documents": missing}, "is held for exactly " + ", ".join(missing))
    amount = _settlement(claim, shipment)
    if amount <= 500000:
        return _action("paid", {"amount_cents": amount}, f"is paid {amount} cents")
    to = "claims_manager" if amount <= 2500000 else "general_manager"
    return _action("referred", {"to": to, "amount_cents": amount}, f"is referred to {to} at {amount} cents")


def _expected(run):
    claims, shipments = run["initial"]["claims"], run["initial"]["shipments"]
    return {i: _decide(claims[i], shipments[claims[i]["shipment_id"]]) for i in _targets(run)}


def _file(claim):
    return {k: v for k, v in claim.items() if k not in ("status", "decision")}


def claim_outcomes(run):
    final = run["final"]["claims"]
    return {f"{i} has the status {want['status']}": final.get(i, {}).get("status") == want["status"]
            for i, want in _expected(run).items()}


def decision_details(run):
    final = run["final"]["claims"]
    return {f"{i} {want['text']}": final.get(i, {}).get("decision") == want["decision"]
            for i, want in _expected(run).items()}


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for status in ["paid", "referred"]:
        field = status + "_total_cents"
        total = sum([w["decision"]["amount_cents"] for w in expected.values() if w["status"] == status])
        given = answer.get(field)
        items[f"{field} is {total}"] = not isinstance(given, bool) and given == total
    for status in ["denied", "held", "escalated"]:
        field = status + "_ids"
        ids = sorted([i for i, w in expected.items() if w["status"] == status])
        given = answer.get(field)
        shown = ", ".join(ids) or "no claim"
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    return items


def nothing_else_changed(run):
    initial, final, targets = run["initial"], run["final"], _targets(run)
    before, after = initial["claims"], final["claims"]
    return {
        "Every claim outside the assignment is unchanged": all([after.get(i) == before[i] for i in before if i not in targets]),
        "Claims in scope change only in status and decision": all([_file(after.get(i, {})) == _file(before[i]) for i in targets]),
        "No claim is added or removed": sorted(after) == sorted(before),
        "Shipments and the clock are unchanged": final["shipments"] == initial["shipments"] and final["now"] == initial["now"],
    }
