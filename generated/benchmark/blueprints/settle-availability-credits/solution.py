import datetime
import re

DAY = 1440
TIER_3 = ["notifications", "reporting"]
EXCLUDED_CAUSES = ["customer_configuration", "non_payment_suspension"]
# Availability below which the band applies (thousandths of a percent), Business percent, Enterprise percent
BANDS = [[95000, 30, 50], [99000, 20, 30], [99900, 10, 15]]
TIME = r"\d{4}-\d{2}-\d{2}[T ]\d{2}:\d{2}"


def day_number(date):
    return (datetime.date.fromisoformat(date[:10]) - datetime.date(2000, 1, 1)).days


def minute(time):
    return day_number(time) * DAY + int(time[11:13]) * 60 + int(time[14:16])


def half_up(a, b):
    return (2 * a + b) // (2 * b)


def month_span(month):
    year, number = int(month[:4]), int(month[5:7])
    following = datetime.date(year + number // 12, number % 12 + 1, 1).isoformat()
    return [day_number(month + "-01") * DAY, day_number(following) * DAY]


def read_all(call, tool, key, filters):
    result = dict(call(tool, page=1, **filters))
    rows = list(result[key])
    for page in range(2, result["pages"] + 1):
        rows.extend(call(tool, page=page, **filters)[key])
    result[key] = rows
    return result


def read_review(call, incident_id, ignore):
    review = dict(call("get_review", incident_id=incident_id))
    if "scattered-facts" in ignore:
        return review
    for addendum in review["addenda"]:
        text = addendum["text"]
        times = re.findall(TIME, text)
        if times and "service was restored at" in text:
            review["end"] = times[0]
        elif times and "first became unavailable at" in text:
            review["start"] = times[0]
        elif "now attributes this outage to the customer" in text:
            review["cause"] = "customer_configuration"
        elif "a failure at our supplier caused" in text:
            review["cause"] = "supplier"
    return review


def read_outages(call, request, reviews, ignore):
    # Reviews are read whatever the logged dates, since a correction can move an outage into the month.
    first, last = month_span(request["month"])
    outages = []
    for row in read_all(call, "list_outages", "outages", {"customer_id": request["customer"]})["outages"]:
        if row["service"] not in request["services"]:
            continue
        start, end, cause, severity = row["start"], row["end"], None, None
        incident = row["incident"]
        if incident:
            if incident not in reviews:
                reviews[incident] = read_review(call, incident, ignore)
            review = reviews[incident]
            cause, severity = review["cause"], review["severity"]
            if "measure-downtime" not in ignore:
                start, end = review["start"] or start, review["end"] or end
        span = [max(first, minute(start)), min(last, minute(end))]
        if span[0] < span[1]:
            outages.append({"service": row["service"], "status": row["status"], "span": span,
                            "cause": cause, "severity": severity})
    return outages


def merge(spans):
    merged = []
    for start, end in sorted(spans, key=lambda span: span[0]):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def announced_slots(changes, service):
    slots = []
    for change in changes:
        if change["service"] == service and change["class"] != "emergency" and change["announced_at"]:
            start = minute(change["start"])
            if start - minute(change["announced_at"]) >= 2 * DAY:
                slots.append([start, start + change["implementation_minutes"] + change["rollback_minutes"]])
    return merge(slots)


def counted_downtime(service, outages, changes, ignore):
    down = [o for o in outages if o["service"] == service and o["status"] == "unavailable"]
    spans = merge([o["span"] for o in down if o["cause"] not in EXCLUDED_CAUSES or "excluded-causes" in ignore])
    maintenance = 0
    for slot in announced_slots(changes, service):
        maintenance += sum([max(0, min(span[1], slot[1]) - max(span[0], slot[0])) for span in spans])
    if "maintenance-exclusion" not in ignore:
        maintenance = min(maintenance, 120)
    return sum([span[1] - span[0] for span in spans]) - maintenance


def credit_percent(downtime, month, plan, ignore):
    first, last = month_span(month)
    total = 30 * DAY if "availability-and-band" in ignore else last - first
    availability = half_up(100000 * (total - downtime), total)
    for below, business, enterprise in BANDS:
        if availability < below:
            return enterprise if plan == "enterprise" else business
    return 0


def plan_on(customer, day):
    plans = sorted(customer["plans"], key=lambda p: p["effective"])
    held = [p["plan"] for p in plans if day_number(p["effective"]) <= day]
    return held[-1] if held else plans[0]["plan"]


def refusal(request, customer, plan, last_day, outages, ignore):
    if plan == "starter":
        return "starter_plan"
    credited = [c for c in customer["prior_credits"] if c["month"] == request["month"] and c["service"] in request["services"]]
    if credited and "ineligible-requests" not in ignore:
        return "already_credited"
    excused = plan == "enterprise" and any([o["severity"] == "SEV1" for o in outages]) and "request-deadline" not in ignore
    if day_number(request["received"]) - last_day > 30 and not excused:
        return "late"
    return None


def decide(call, request, today, changes, reviews, ignore):
    customer = call("get_customer", customer_id=request["customer"])
    billing = call("get_billing", customer_id=request["customer"])
    outages = read_outages(call, request, reviews, ignore)
    month = request["month"]
    last_day = month_span(month)[1] // DAY - 1
    plan = plan_on(customer, today if "fee-and-plan" in ignore else last_day)
    reason = refusal(request, customer, plan, last_day, outages, ignore)
    if reason:
        return "refuse_request", {"reason": reason}

    downtime, amount = 0, 0
    for service in request["services"]:
        minutes = counted_downtime(service, outages, changes, ignore)
        downtime += minutes
        if service not in TIER_3:
            charges = [c for c in billing["charges"] if c["month"] == month and c["service"] == service]
            fee = sum([c["recurring_cents"] - c["discount_cents"] for c in charges])
            amount += half_up(fee * credit_percent(minutes, month, plan, ignore), 100)
    amount = min(amount, 750000 if month >= "2026-06" and "monthly-cap" not in ignore else 500000)

    if amount == 0:
        return "close_zero_credit", {"downtime_minutes": downtime}
    figures = {"amount_cents": amount, "downtime_minutes": downtime}
    overdue = any([i["paid_on"] is None and today - day_number(i["due"]) > 60 for i in billing["invoices"]])
    if overdue and "issue-or-refer" not in ignore:
        figures["to"] = "billing_manager"
    elif amount > 250000:
        figures["to"] = "head_of_support"
    return ("refer_request" if "to" in figures else "issue_credit"), figures


def solve(call, brief, ignore):
    listing = read_all(call, "list_requests", "requests", {})
    today = day_number(listing["now"])
    named = re.findall(r"CR-\d+", brief["scope"])
    mine = [r for r in listing["requests"] if r["analyst"] == brief["analyst"] and r["decision"] is None]
    changes = read_all(call, "list_changes", "changes", {})["changes"]

    answer = {"issued": [], "referred": [], "refused": [], "closed_zero": [], "total_issued_cents": 0}
    reviews = {}
    for request in mine:
        if named and request["id"] not in named:
            continue
        tool, arguments = decide(call, request, today, changes, reviews, ignore)
        decision = call(tool, request_id=request["id"], **arguments)["decision"]
        answer[decision["action"]].append(request["id"])
        if decision["action"] == "issued":
            answer["total_issued_cents"] += decision["amount_cents"]
    return answer
