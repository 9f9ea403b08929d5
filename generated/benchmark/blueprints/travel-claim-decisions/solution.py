import datetime
import re

# Lodging cap, meal allowance and ground transport cap, in dollars
LIMITS = {"Domestic rural": [120, 52, 40], "Domestic standard": [165, 64, 55], "Domestic metro": [245, 80, 85],
          "Americas": [190, 68, 60], "Europe": [230, 88, 75], "Asia Pacific": [215, 76, 70],
          "Other international": [180, 60, 65]}
MEAL_PERCENT = {"breakfast": 20, "lunch": 30, "dinner": 50}
EXCLUDED = ["alcohol", "fine", "minibar", "entertainment", "companion"]
GROUND = ["taxi", "transit", "toll", "parking"]
MEAL_NOTE = r"The host provided (breakfast|lunch|dinner) for the traveller on (\d{4}-\d{2}-\d{2})"
CANCELLED_NOTE = r"Correction: the (breakfast|lunch|dinner) listed for (\d{4}-\d{2}-\d{2}) was cancelled"
PAID_NOTE = r"Travel desk: the company paid (.+) directly for the charge dated (\d{4}-\d{2}-\d{2})"


def add_days(date, days):
    return (datetime.date.fromisoformat(date) + datetime.timedelta(days=days)).isoformat()


def days_between(start, end):
    return (datetime.date.fromisoformat(end) - datetime.date.fromisoformat(start)).days


def half_up(a, b):
    return (2 * a + b) // (2 * b)


def days_taken(claim, trip, employee, ignore):
    end, submitted = trip["return_date"], claim["first_submitted"]
    days = days_between(end, submitted)
    for leave in employee["leave"]:
        if leave["kind"] in ["medical", "parental"] and "late-claims" not in ignore:
            days -= max(0, days_between(max(leave["start"], add_days(end, 1)), min(leave["end"], submitted)) + 1)
    return days


def in_dollars(call, line, rates):
    currency = line["currency"]
    if currency == "USD":
        return line["amount_cents"]
    if currency not in rates:
        rates[currency] = call("get_rates", currency=currency)["rates"]
    earlier = [row["rate"] for row in rates[currency] if row["date"] <= line["date"]]
    return half_up(line["amount_cents"] * earlier[-1], 10000)


def authorised(claim, employee, total):
    needed = 1 + len([limit for limit in [50000, 200000, 1000000] if total > limit])
    return any([a["id"] != employee["id"] and a["level"] > employee["level"] and a["level"] >= needed
                for a in claim["approvers"]])


def read_facts(call, claim, trip, ignore):
    meals = [[m["date"], m["meal"]] for m in trip["provided_meals"] if m["provider"] != "airline"]
    paid = [[p["merchant"], p["date"]] for p in trip["company_paid"]]
    if trip["note_count"] and "scattered-facts" not in ignore:
        for note in call("list_trip_notes", trip_id=trip["id"])["notes"]:
            for meal, date in re.findall(MEAL_NOTE, note["text"]):
                if [date, meal] not in meals:
                    meals.append([date, meal])
            for meal, date in re.findall(CANCELLED_NOTE, note["text"]):
                meals = [m for m in meals if m != [date, meal]]
            for merchant, date in re.findall(PAID_NOTE, note["text"]):
                paid.append([merchant, date])
    earlier = call("list_approved_lines", employee_id=claim["employee_id"])["lines"]
    return {"meals": meals, "paid": paid, "earlier": [fingerprint(line) for line in earlier if line["merchant"]]}


def fingerprint(line):
    return [line["merchant"], line["date"], line["currency"], line["amount_cents"]]


def exclusion(line, facts, ignore):
    if line["category"] in EXCLUDED:
        return "excluded"
    if [line["merchant"], line["date"]] in facts["paid"] and "excluded-spending" not in ignore:
        return "company_paid"
    if fingerprint(line) in facts["earlier"]:
        return "duplicate"
    return None


def lacks_receipt(line, amount):
    needed = line["category"] == "lodging" or (amount > 2500 and line["category"] not in ["meals", "mileage"])
    return needed and line["evidence"] != "itemised_receipt"


def meal_allowance(date, trip, facts, ignore):
    if trip["departure_date"] == trip["return_date"]:
        return 0
    full = LIMITS[trip["destination_class"]][1] * 100
    earned = half_up(full * 75, 100) if date in [trip["departure_date"], trip["return_date"]] else full
    cut = sum([MEAL_PERCENT[m[1]] for m in facts["meals"] if m[0] == date])
    base = earned if "meal-allowance" in ignore else full
    return max(0, half_up(earned * 100 - base * cut, 100))


def line_limit(line, trip, facts, ground_used, ignore):
    # None means that the line has no limit.
    category = line["category"]
    limits = LIMITS[trip["destination_class"]]
    if category == "lodging":
        venue = line["merchant"] == trip["conference_hotel"] and "lodging-cap" not in ignore
        return limits[0] * (125 if venue else 100)
    if category == "meals":
        return meal_allowance(line["date"], trip, facts, ignore)
    if category == "mileage":
        dated = trip["return_date" if "mileage" in ignore else "departure_date"]
        amount = min(line["miles"], 600) * (66 if dated >= "2026-07-01" else 62)
        airfare = trip["comparable_airfare_cents"]
        return amount if airfare is None else min(amount, airfare)
    if category == "airfare":
        at_cost = line["cabin"] == "economy" or (line["cabin"] == "premium_economy" and line["flight_minutes"] > 480)
        return None if at_cost else trip["economy_quote_cents"]
    if category in GROUND:
        return limits[2] * 100 - (0 if "fares-and-ground-transport" in ignore else ground_used.get(line["date"], 0))
    return None


def value_claim(call, claim, trip, amounts, ignore):
    facts = read_facts(call, claim, trip, ignore)
    total, reductions, ground_used, declaration_used = 0, [], {}, False
    for line in sorted(claim["lines"], key=lambda row: row["line"]):
        amount = amounts[line["line"]]
        allowed = amount
        reason = exclusion(line, facts, ignore)
        if reason is None and lacks_receipt(line, amount):
            eligible = line["evidence"] == "signed_declaration" and line["category"] not in ["lodging", "airfare"]
            if eligible and (not declaration_used or "receipts" in ignore):
                declaration_used = True
                allowed = min(allowed, 7500)
            else:
                reason = "no_receipt"
        limit = 0 if reason else line_limit(line, trip, facts, ground_used, ignore)
        if limit is not None:
            allowed = min(allowed, limit)
        if line["category"] in GROUND:
            ground_used[line["date"]] = ground_used.get(line["date"], 0) + allowed
        if allowed < amount:
            reductions.append({"line": line["line"], "reason": reason or "over_limit"})
        total += allowed
    return {"allowed_cents": total, "reductions": reductions}


def close(call, claim_id, outcome):
    return call("close_claim", claim_id=claim_id, outcome=outcome)


def decide(call, claim_id, rates, ignore):
    claim = call("get_claim", claim_id=claim_id)
    trip = call("get_trip", trip_id=claim["trip_id"])
    employee = call("get_employee", employee_id=claim["employee_id"])
    days = days_taken(claim, trip, employee, ignore)
    if days > 60:
        return close(call, claim_id, "reject")
    if days > 30 and claim["waiver_by"] != "financial_controller":
        return close(call, claim_id, "escalate")

    amounts = {line["line"]: in_dollars(call, line, rates) for line in claim["lines"]}
    by_allowed = "approval-authority" in ignore
    if not by_allowed and not authorised(claim, employee, sum(list(amounts.values()))):
        return close(call, claim_id, "return")
    figures = value_claim(call, claim, trip, amounts, ignore)
    allowed = figures["allowed_cents"]
    if by_allowed and not authorised(claim, employee, allowed):
        return close(call, claim_id, "return")
    if allowed == 0:
        return close(call, claim_id, "reject")

    advances = employee["advances"]
    balance = allowed - sum([advances[t] for t in advances if t == trip["id"] or "decision-and-settlement" in ignore])
    figures.update({"payment_cents": max(0, balance), "debt_cents": max(0, -balance),
                    "debt_due_date": add_days(claim["now"][:10], 14) if balance < 0 else None})
    return call("approve_claim", claim_id=claim_id, **figures)


def targets(call, brief):
    if brief["claim_ids"]:
        return brief["claim_ids"]
    first = call("list_claims", queue=brief["queue"], status="submitted", page=1)
    rows = list(first["claims"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_claims", queue=brief["queue"], status="submitted", page=page)["claims"])
    return [row["id"] for row in rows]


def solve(call, brief, ignore):
    answer = {"paid_total_cents": 0, "debt_total_cents": 0, "rejected_ids": [], "escalated_ids": [], "returned_ids": []}
    rates = {}
    for claim_id in targets(call, brief):
        result = decide(call, claim_id, rates, ignore)
        if result["status"] == "approved":
            answer["paid_total_cents"] += result["settlement"]["payment_cents"]
            answer["debt_total_cents"] += result["settlement"]["debt_cents"]
        else:
            answer[result["status"] + "_ids"].append(claim_id)
    return answer
