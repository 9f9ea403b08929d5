import copy
import datetime

LEVEL = {"line_manager": 1, "department_head": 2, "financial_controller": 3, "chief_financial_officer": 4}
RESPONSE_DAYS = {"NR": 3, "QT": 4, "PR": 5, "FR": 2}


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _rank(invoice):
    return (invoice["received_date"], invoice["id"])


def _number(invoice):
    return invoice["number"].replace(" ", "").replace("-", "").lower()


def _targets(run):
    """Ids of the pending targets, earliest first, and of the existing holds in scope."""
    brief = run["brief"]
    invoices = sorted(run["initial"]["invoices"].values(), key=lambda i: _rank(i))
    if brief.get("invoice_ids"):
        scoped = [i for i in invoices if i["id"] in brief["invoice_ids"]]
    else:
        scoped = [i for i in invoices if i["site"].lower() == (brief.get("site") or "").lower()]
    review = "existing holds" in brief["scope"].lower()
    return ([i["id"] for i in scoped if i["status"] == "pending"],
            [i["id"] for i in scoped if review and i["status"] == "held"])


def _role(total):
    for limit, role in [(50000, "line_manager"), (200000, "department_head"), (1000000, "financial_controller")]:
        if total <= limit:
            return role
    return "chief_financial_officer"


def _quantity(records, order_line):
    return sum([line["quantity"] for r in records for line in r["lines"] if line["order_line"] == order_line])


def _mismatch(state, invoice, order, earlier):
    revision = sorted([r for r in order["revisions"] if r["status"] == "approved"], key=lambda r: r["revision"])[-1]
    prices = {line["order_line"]: line["unit_price_cents"] for line in revision["lines"]}
    records = [r for r in state["receipts"].values() if r["order_id"] == order["id"]]
    replaced = [r["corrects"] for r in records]
    received = [r for r in records if r["kind"] == "receipt" and r["id"] not in replaced]
    returned = [r for r in records if r["kind"] == "return"]
    billed = [i for i in earlier if i["order_id"] == order["id"] and i["status"] == "approved"]
    codes = []
    for line in invoice["lines"]:
        n, quantity = line["order_line"], line["quantity"]
        if _quantity(received, n) == 0:
            codes.append("NR")
        if quantity > _quantity(received, n) - _quantity(returned, n) - _quantity(billed, n):
            codes.append("QT")
        price = prices.get(n, 0)
        variance = (line["unit_price_cents"] - price) * quantity
        if variance > 10000 or variance * 50 > quantity * price:
            codes.append("PR")
    if invoice["freight_cents"] > (0 if revision["freight_prepaid"] else 7500):
        codes.append("FR")
    for code in ["NR", "QT", "PR", "FR"]:
        if code in codes:
            return code
    return None


def _decide(state, ledger, invoice):
    earlier = [i for i in ledger.values() if _rank(i) < _rank(invoice)]
    for other in earlier:
        if other["vendor_id"] == invoice["vendor_id"] and other["status"] != "rejected" and _number(other) == _number(invoice):
            return {"status": "rejected"}
    if invoice["category"] in ("rent", "utility"):
        role = _role(invoice["total_cents"])
        for s in state["signatures"].values():
            if s["invoice_id"] == invoice["id"] and s["status"] == "signed" and LEVEL[s["role"]] >= LEVEL[role]:
                return {"status": "approved"}
        return {"status": "referred", "referred_to": role}
    order = state["orders"].get(invoice["order_id"] or "")
    if order is None or order["status"] != "open":
        return {"status": "returned"}
    if order["vendor_id"] != invoice["vendor_id"] or order["currency"] != invoice["currency"]:
        return {"status": "escalated"}
    code = _mismatch(state, invoice, order, earlier)
    if code:
        return {"status": "held", "hold_code": code, "hold_date": state["now"][:10]}
    return {"status": "approved"}


def _deadline(state, invoice):
    day, left = _date(invoice["hold_date"]), RESPONSE_DAYS[invoice["hold_code"]]
    while left > 0:
        day = day + datetime.timedelta(days=1)
        if day.weekday() < 5 and day.isoformat() not in state["holidays"]:
            left -= 1
    return day.isoformat()


def _expected(run):
    state = run["initial"]
    ledger = copy.deepcopy(state["invoices"])
    pending, held = _targets(run)
    for i in pending:
        ledger[i].update(_decide(state, ledger, ledger[i]))
    for i in held:
        if state["now"][:10] > _deadline(state, ledger[i]):
            ledger[i]["status"] = "escalated"
    return ledger, pending, held


def pending_decided(run):
    ledger, pending, held = _expected(run)
    items = {}
    for i in pending:
        want = ledger[i]
        label = f"{i} is {want['status']}"
        if want["status"] == "held":
            label += f" under {want['hold_code']} from {want['hold_date']}"
        if want["status"] == "referred":
            label += f" to {want['referred_to']}"
        items[label] = run["final"]["invoices"].get(i) == want
    return items


def holds_reviewed(run):
    ledger, pending, held = _expected(run)
    final, items = run["final"]["invoices"], {}
    for i in held:
        action = "is escalated" if ledger[i]["status"] == "escalated" else "stays on hold"
        items[f"{i}, with a response due by {_deadline(run['initial'], ledger[i])}, {action}"] = final.get(i) == ledger[i]
    kept = [final.get(i, {}).get(field) == invoice[field]
            for i, invoice in run["initial"]["invoices"].items() if invoice["status"] == "held"
            for field in ["hold_code", "hold_date"]]
    items["Any existing hold keeps its code and date"] = all(kept)
    return items


def answer_correct(run):
    ledger, pending, held = _expected(run)
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    total = sum([ledger[i]["total_cents"] for i in pending if ledger[i]["status"] == "approved"])
    given = answer.get("approved_total_cents")
    items = {f"approved_total_cents is {total}": not isinstance(given, bool) and given == total}
    lists = {"newly_held_ids": sorted([i for i in pending if ledger[i]["status"] == "held"]),
             "escalated_ids": sorted([i for i in pending + held if ledger[i]["status"] == "escalated"])}
    for field, ids in lists.items():
        given = answer.get(field)
        shown = ", ".join(ids) or "no invoice"
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x).strip().upper() for x in given]) == ids
    return items


def nothing_else_changed(run):
    initial, final = run["initial"], run["final"]
    pending, held = _targets(run)
    others = [i for i in initial["invoices"] if i not in pending and i not in held]
    fixed = ["now", "holidays", "vendors", "orders", "receipts", "signatures"]
    return {
        "Every invoice outside the assignment is unchanged": all([final["invoices"].get(i) == initial["invoices"][i] for i in others]),
        "No invoice is added or removed": sorted(final["invoices"]) == sorted(initial["invoices"]),
        "Orders, receipts, signatures, vendors and the calendar are unchanged": all([final.get(k) == initial[k] for k in fixed]),
    }
