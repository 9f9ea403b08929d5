import datetime

# Dollars: lodging per night, meals per day, ground transport per day.
LIMITS = {"Domestic rural": (120, 52, 40), "Domestic standard": (165, 64, 55), "Domestic metro": (245, 80, 85),
          "Americas": (190, 68, 60), "Europe": (230, 88, 75), "Asia Pacific": (215, 76, 70),
          "Other international": (180, 60, 65)}
MEAL_SHARE = {"breakfast": 20, "lunch": 30, "dinner": 50}
EXCLUDED = ["alcohol", "fine", "minibar", "entertainment", "companion"]
GROUND = ["taxi", "transit", "toll", "parking"]


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _targets(run):
    brief = run["brief"]
    if brief.get("claim_ids"):
        return sorted(brief["claim_ids"])
    queue = (brief.get("queue") or "").lower()
    return sorted([i for i, c in run["initial"]["claims"].items() if c["status"] == "submitted" and c["queue"].lower() == queue])


def _usd(state, line):
    if line["currency"] == "USD":
        return line["amount_cents"]
    rates = state["rates"][line["currency"]]
    latest = max([day for day in rates if day <= line["date"]])
    return (line["amount_cents"] * rates[latest] + 5000) // 10000


def _days_taken(claim, trip, employee):
    end = _date(trip["return_date"])
    elapsed = (_date(claim["first_submitted"]) - end).days
    days = elapsed
    for leave in employee["leave"]:
        if leave["kind"] in ("medical", "parental"):
            first = max(1, (_date(leave["start"]) - end).days)
            last = min(elapsed, (_date(leave["end"]) - end).days)
            days -= max(0, last - first + 1)
    return days


def _authorised(state, claim, employee):
    claimed = sum([_usd(state, line) for line in claim["lines"]])
    band = 1 + len([limit for limit in [50000, 200000, 1000000] if claimed > limit])
    needed = max(band, employee["level"] + 1)
    return any([a != claim["employee_id"] and state["employees"][a]["level"] >= needed for a in claim["approver_ids"]])


def _noted(trip, kind):
    return [(n["fact"]["date"], n["fact"]["value"]) for n in trip["notes"] if n["fact"] and n["fact"]["kind"] == kind]


def _meal_allowance(trip, date):
    if trip["departure_date"] == trip["return_date"]:
        return 0
    provided = [(m["date"], m["meal"]) for m in trip["provided_meals"] if m["provider"] != "airline"] + _noted(trip, "meal")
    cancelled = _noted(trip, "meal_cancelled")
    percent = 75 if date in (trip["departure_date"], trip["return_date"]) else 100
    percent -= sum([share for meal, share in MEAL_SHARE.items() if (date, meal) in provided and (date, meal) not in cancelled])
    return LIMITS[trip["destination_class"]][1] * max(0, percent)


def _line_limit(trip, line):
    """The most allowed for the line in cents, or None where it has no limit of its own."""
    category = line["category"]
    if category == "lodging":
        venue = trip["conference_hotel"] is not None and line["merchant"] == trip["conference_hotel"]
        return LIMITS[trip["destination_class"]][0] * (125 if venue else 100)
    if category == "meals":
        return _meal_allowance(trip, line["date"])
    if category == "mileage":
        amount = min(line["miles"], 600) * (66 if trip["departure_date"] >= "2026-07-01" else 62)
        fare = trip["comparable_airfare_cents"]
        return amount if fare is None else min(amount, fare)
    if category == "airfare":
        at_cost = line["cabin"] == "economy" or (line["cabin"] == "premium_economy" and line["flight_minutes"] > 480)
        return None if at_cost else trip["economy_quote_cents"]
    return None


def _identity(line):
    return (line["merchant"], line["date"], line["currency"], line["amount_cents"])


def _value(state, claim, trip):
    paid = [(p["date"], p["merchant"]) for p in trip["company_paid"]] + _noted(trip, "company_paid")
    earlier = [_identity(line) for c in state["claims"].values()
               if c["employee_id"] == claim["employee_id"] and c["status"] == "approved"
               for line in c["lines"] if line["merchant"] is not None]
    ground_cap = LIMITS[trip["destination_class"]][2] * 100
    total, reductions, ground_used, declaration_used = 0, [], {}, False
    for line in sorted(claim["lines"], key=lambda x: x["line"]):
        category, amount = line["category"], _usd(state, line)
        needs_receipt = category == "lodging" or (amount > 2500 and category not in ("meals", "mileage"))
        unsupported = needs_receipt and line["evidence"] != "itemised_receipt"
        declared = line["evidence"] == "signed_declaration" and category not in ("lodging", "airfare") and not declaration_used
        allowed, reason = 0, "over_limit"
        if category in EXCLUDED:
            reason = "excluded"
        elif (line["date"], line["merchant"]) in paid:
            reason = "company_paid"
        elif _identity(line) in earlier:
            reason = "duplicate"
        elif unsupported and not declared:
            reason = "no_receipt"
        else:
            limit = _line_limit(trip, line)
            allowed = amount if limit is None else min(amount, limit)
            if unsupported:
                allowed = min(allowed, 7500)
                declaration_used = True
            if category in GROUND:
                used = ground_used.get(line["date"], 0)
                allowed = min(allowed, ground_cap - used)
                ground_used[line["date"]] = used + allowed
        total += allowed
        if allowed < amount:
            reductions.append({"line": line["line"], "reason": reason})
    return total, reductions


def _decide(state, claim):
    trip, employee = state["trips"][claim["trip_id"]], state["employees"][claim["employee_id"]]
    days = _days_taken(claim, trip, employee)
    if days > 60:
        return {"status": "rejected"}
    if days > 30 and claim["waiver_by"] != "financial_controller":
        return {"status": "escalated"}
    if not _authorised(state, claim, employee):
        return {"status": "returned"}
    allowed, reductions = _value(state, claim, trip)
    if allowed == 0:
        return {"status": "rejected"}
    balance = allowed - employee["advances"].get(claim["trip_id"], 0)
    due = (_date(state["now"]) + datetime.timedelta(days=14)).isoformat()
    return {"status": "approved", "allowed_cents": allowed, "reductions": reductions, "payment_cents": max(0, balance),
            "debt_cents": max(0, -balance), "debt_due_date": due if balance < 0 else None}


def _expected(run):
    state = run["initial"]
    return {i: _decide(state, state["claims"][i]) for i in _targets(run)}


def _approved(run):
    return {i: want for i, want in _expected(run).items() if want["status"] == "approved"}


def _matches(run, claim_id, want, fields):
    settlement = run["final"]["claims"].get(claim_id, {}).get("settlement")
    return isinstance(settlement, dict) and all([settlement.get(f) == want[f] for f in fields])


def _without(record, keys):
    return {k: v for k, v in record.items() if k not in keys}


def claim_decisions(run):
    items = {}
    for i, want in _expected(run).items():
        claim = run["final"]["claims"].get(i, {})
        settled = claim.get("settlement") is not None
        items[f"{i} is {want['status']}"] = claim.get("status") == want["status"] and settled == (want["status"] == "approved")
    return items


def allowed_and_reasons(run):
    items = {}
    for i, want in _approved(run).items():
        shown = ", ".join([f"line {r['line']} {r['reason']}" for r in want["reductions"]]) or "none"
        items[f"{i} is allowed {want['allowed_cents']} cents"] = _matches(run, i, want, ["allowed_cents"])
        items[f"{i} has exactly these reductions: {shown}"] = _matches(run, i, want, ["reductions"])
    return items


def settlements(run):
    items = {}
    for i, want in _approved(run).items():
        debt = f"a debt of {want['debt_cents']} cents due {want['debt_due_date']}" if want["debt_cents"] else "no debt or due date"
        items[f"{i} pays {want['payment_cents']} cents with {debt}"] = _matches(run, i, want, ["payment_cents", "debt_cents", "debt_due_date"])
    return items


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for field, figure in [("paid_total_cents", "payment_cents"), ("debt_total_cents", "debt_cents")]:
        total = sum([want.get(figure, 0) for want in expected.values()])
        given = answer.get(field)
        items[f"{field} is {total}"] = not isinstance(given, bool) and given == total
    for status in ["rejected", "escalated", "returned"]:
        field = status + "_ids"
        ids = sorted([i for i, want in expected.items() if want["status"] == status])
        given = answer.get(field)
        shown = ", ".join(ids) or "no claim"
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    return items


def nothing_else_changed(run):
    initial, final, targets = run["initial"], run["final"], _targets(run)
    before, after, written = initial["claims"], final["claims"], ["status", "settlement"]
    return {
        "Every claim outside the assignment is unchanged": _without(after, targets) == _without(before, targets),
        "Claims in scope change only in status and settlement": all([_without(after.get(i, {}), written) == _without(before[i], written) for i in targets]),
        "Employees, trips, rates and the clock are unchanged": all([final.get(k) == initial[k] for k in ["now", "employees", "trips", "rates"]]),
    }
