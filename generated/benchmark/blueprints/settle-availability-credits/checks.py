import datetime

TIER_3 = ["notifications", "reporting"]
EXCLUDED_CAUSES = ["customer_configuration", "non_payment_suspension"]
# Availability below this, in thousandths of a percent; Business percent; Enterprise percent.
BANDS = [(95000, 30, 50), (99000, 20, 30), (99900, 10, 15)]


def _day(text):
    return (datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])) - datetime.date(2000, 1, 1)).days


def _minutes(text):
    return _day(text) * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def _month_days(month):
    """Day numbers of the month's first day and of the next month's."""
    year, number = int(month[:4]), int(month[5:7])
    following = str(year + number // 12) + "-" + str(number % 12 + 1).zfill(2)
    return (_day(month + "-01"), _day(following + "-01"))


def _targets(run):
    state = run["initial"]
    return sorted([i for i, r in state["requests"].items()
                   if r["analyst"] == run["brief"]["analyst"] and i not in state["decisions"]])


def _reviewed(state, outage, month):
    """The outage as its review and addenda leave it, clipped to the month."""
    facts = {"start": outage["start"], "end": outage["end"], "cause": None, "severity": None}
    review = state["reviews"].get(outage.get("incident") or "")
    if review:
        for field in ["start", "end", "cause", "severity"]:
            if review.get(field) is not None:
                facts[field] = review[field]
        for addendum in sorted(review["addenda"], key=lambda a: a["date"]):
            if addendum.get("fact"):
                facts[addendum["fact"]["field"]] = addendum["fact"]["value"]
    first, following = _month_days(month)
    facts["start"] = max(_minutes(facts["start"]), first * 1440)
    facts["end"] = min(_minutes(facts["end"]), following * 1440)
    return facts


def _union(spans):
    merged = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            last = merged.pop()
            merged.append((last[0], max(last[1], end)))
        else:
            merged.append((start, end))
    return merged


def _downtime(state, request, service):
    spans, slots = [], []
    for outage in state["outages"].values():
        if outage["service"] == service and outage["status"] == "unavailable" and request["customer"] in outage["customers"]:
            facts = _reviewed(state, outage, request["month"])
            if facts["cause"] not in EXCLUDED_CAUSES and facts["start"] < facts["end"]:
                spans.append((facts["start"], facts["end"]))
    for change in state["changes"].values():
        if change["service"] == service and change["class"] != "emergency" and change.get("announced_at"):
            start = _minutes(change["start"])
            if start - _minutes(change["announced_at"]) >= 48 * 60:
                slots.append((start, start + change["implementation_minutes"] + change["rollback_minutes"]))
    down, slots = _union(spans), _union(slots)
    maintenance = sum([max(0, min(d[1], s[1]) - max(d[0], s[0])) for d in down for s in slots])
    return sum([d[1] - d[0] for d in down]) - min(120, maintenance)


def _had_sev1(state, service, month):
    outages = [_reviewed(state, o, month) for o in state["outages"].values() if o["service"] == service]
    return any([o["severity"] == "SEV1" and o["start"] < o["end"] for o in outages])


def _plan(customer, month):
    plan, following = None, _month_days(month)[1]
    for entry in sorted(customer["plans"], key=lambda p: p["effective"]):
        if _day(entry["effective"]) < following:
            plan = entry["plan"]
    return plan


def _refusal(state, request, customer, plan):
    month, services = request["month"], request["services"]
    if plan == "starter":
        return "starter_plan"
    if any([c["month"] == month and c["service"] in services for c in customer["prior_credits"]]):
        return "already_credited"
    last_day = _month_days(month)[1] - 1
    if _day(request["received"]) - last_day > 30:
        if not (plan == "enterprise" and any([_had_sev1(state, s, month) for s in services])):
            return "late"
    return None


def _percent(month, downtime, plan):
    first, following = _month_days(month)
    total = (following - first) * 1440
    availability = (200000 * (total - downtime) + total) // (2 * total)
    for below, business, enterprise in BANDS:
        if availability < below:
            return enterprise if plan == "enterprise" else business
    return 0


def _decision(action, fields):
    decision = {"action": action, "amount_cents": None, "downtime_minutes": None, "to": None, "reason": None}
    decision.update(fields)
    return decision


def _decide(state, request):
    month, customer = request["month"], state["customers"][request["customer"]]
    plan = _plan(customer, month)
    reason = _refusal(state, request, customer, plan)
    if reason:
        return _decision("refused", {"reason": reason})
    billing = state["billing"].get(request["customer"], {"charges": [], "invoices": []})
    credit, downtime = 0, 0
    for service in request["services"]:
        minutes = _downtime(state, request, service)
        downtime += minutes
        if service not in TIER_3:
            fee = sum([c["recurring_cents"] - c["discount_cents"] for c in billing["charges"]
                       if c["month"] == month and c["service"] == service])
            credit += (fee * _percent(month, minutes, plan) + 50) // 100
    credit = min(credit, 750000 if month >= "2026-06" else 500000)
    if credit == 0:
        return _decision("closed_zero", {"downtime_minutes": downtime})
    fields = {"amount_cents": credit, "downtime_minutes": downtime}
    overdue = any([v["paid_on"] is None and _day(state["now"]) - _day(v["due"]) > 60 for v in billing["invoices"]])
    if not overdue and credit <= 250000:
        return _decision("issued", fields)
    fields["to"] = "billing_manager" if overdue else "head_of_support"
    return _decision("referred", fields)


def _expected(run):
    state = run["initial"]
    return {i: _decide(state, state["requests"][i]) for i in _targets(run)}


def _matches(run, request_id, want, fields):
    made = run["final"]["decisions"].get(request_id)
    return isinstance(made, dict) and all([made.get(f) == want[f] for f in fields])


def _without(records, keys):
    return {k: v for k, v in records.items() if k not in keys}


def request_actions(run):
    items = {}
    for i, want in _expected(run).items():
        label = f"{i} is {want['action']}"
        if want["to"]:
            label += f" to {want['to']}"
        if want["reason"]:
            label += f" as {want['reason']}"
        items[label] = _matches(run, i, want, ["action", "to", "reason"])
    return items


def downtime_recorded(run):
    items = {}
    for i, want in _expected(run).items():
        minutes = want["downtime_minutes"]
        label = f"{i} is decided with no downtime figure" if minutes is None else f"{i} records {minutes} minutes of downtime"
        items[label] = _matches(run, i, want, ["downtime_minutes"])
    return items


def credit_amounts(run):
    items = {}
    for i, want in _expected(run).items():
        amount = want["amount_cents"]
        label = f"{i} is decided with no credit amount" if amount is None else f"{i} records a credit of {amount} cents"
        items[label] = _matches(run, i, want, ["amount_cents"])
    return items


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for action in ["issued", "referred", "refused", "closed_zero"]:
        ids = sorted([i for i, want in expected.items() if want["action"] == action])
        given = answer.get(action)
        shown = ", ".join(ids) or "no request"
        items[f"{action} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    total = sum([want["amount_cents"] for want in expected.values() if want["action"] == "issued"])
    given = answer.get("total_issued_cents")
    items[f"total_issued_cents is {total}"] = not isinstance(given, bool) and given == total
    return items


def nothing_else_changed(run):
    initial, final, targets = run["initial"], run["final"], _targets(run)
    fixed = ["now", "requests", "customers", "billing", "outages", "reviews", "changes"]
    return {
        "No decision outside the assignment is added or changed": _without(final["decisions"], targets) == _without(initial["decisions"], targets),
        "Requests, customers, billing, outages, reviews and changes are unchanged": all([final.get(k) == initial[k] for k in fixed]),
    }
