import datetime
import re

# Department: [return window in days, restocking fee in percent]
TABLE_1 = {"Clothing": [45, 0], "Footwear": [45, 0], "Homeware": [60, 0], "Small appliances": [30, 10],
           "Electronics": [15, 15], "Furniture": [30, 20], "Power tools": [30, 10], "Toys": [30, 0]}
ROLES = ["desk_associate", "desk_supervisor", "store_manager", "regional_manager"]
LIMITS = [15000, 60000, 200000]
TENDERS = ["gift_card", "bank_card", "cash", "cheque", "store_credit"]
WRITABLE = ["approvals", "refunds", "refusals", "bookings", "referrals"]


def _shift(text, days):
    day = datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))
    return (day + datetime.timedelta(days=days)).isoformat()


def _half_up(a, b):
    return (2 * a + b) // (2 * b)


def _inspection(s, rid):
    seen = dict(max(s["returns"][rid]["inspections"], key=lambda i: i["at"]))
    if seen["opened"] is None:
        facts = (s.get("user") or {}).get("facts", [])
        seen["opened"] = any(f["id"] == rid and f.get("opened") for f in facts)
    return seen


def _lines(sale, product_id):
    return [line for line in sale["lines"] if line["product_id"] == product_id]


def _sale(s, ret):
    if ret.get("sale_id"):
        return s["sales"][ret["sale_id"]]
    for sale in s["sales"].values():
        if sale["customer_id"] == ret["customer_id"] and _lines(sale, ret["product_id"]):
            return sale
    return None


def _member(customer, day):
    return any(m["from"] <= day and day <= (m["to"] or day) for m in customer["memberships"])


def _deadline(sale, department, member):
    bought = sale["purchased"]
    extra = 15 if member and department != "Electronics" else 0
    deadline = _shift(sale["delivered"] or bought, TABLE_1[department][0] + extra)
    if "11-15" <= bought[5:10] <= "12-24":
        deadline = max(deadline, str(int(bought[:4]) + 1) + "-01-31")
    return deadline


def _excluded(product, line, seen):
    kind = product["kind"]
    return (line["clearance"] or kind in ["personalised", "gift_card"]
            or (seen["opened"] and kind in ["underwear", "swimwear"])
            or seen["activated"] or seen["customer_damaged"]
            or any(part in product["essential_parts"] for part in seen["missing_parts"]))


def _with_sale(s, ret, product, seen, sale):
    """The refusal code (or None) and the refund total."""
    line = _lines(sale, ret["product_id"])[0]
    department = product["department"]
    member = _member(s["customers"][ret["customer_id"]], sale["purchased"])
    net = line["unit_paid"] - line["unit_adjustment"]
    fee = 0
    if not product["recall_notice"]:
        if seen["serial"] != line["serial"]:
            return "serial_mismatch", 0
        if line["returned"] >= line["qty"]:
            return "already_returned", 0
        if _excluded(product, line, seen):
            return "non_returnable", 0
        if s["now"] > _deadline(sale, department, member):
            return "window_closed", 0
        if seen["opened"] and not (member and department in ["Small appliances", "Power tools"]):
            cap = 6000 if sale["purchased"] >= "2026-09-01" else 8000
            fee = min(_half_up(net * TABLE_1[department][1], 100), cap)
    return None, net - fee + _half_up((net - fee) * sale["tax_bp"], 10000)


def _without_sale(s, ret, product, seen):
    if product["recall_notice"]:
        return None, product["regular_price"]
    now = s["now"]
    prices = [p["price"] for p in product["prices"] if p["from"] <= now and (p["to"] or now) >= _shift(now, -60)]
    credit = min(prices or [product["regular_price"]])
    earlier = [p for p in s["customers"][ret["customer_id"]]["past_no_proof"]
               if not p["recall"] and p["date"] >= _shift(now, -365)]
    if (seen["opened"] or not product["stocked"] or product["department"] == "Electronics"
            or not ret["photo_id"] or credit > 7500 or len(earlier) >= 3):
        return "no_proof", 0
    return None, credit


def _tenders(ret, sale, total):
    split = {method: 0 for method in TENDERS}
    if sale is None or ret["paper"] == "gift_receipt":
        split["store_credit"] = total
        return split
    left = total
    for method in ["gift_card", "bank_card", "cash"]:
        balance = sum(p["paid"] - p["refunded"] for p in sale["payments"] if p["method"] == method)
        split[method] = min(left, max(0, balance))
        left -= split[method]
    split["cheque"] = max(0, split["cash"] - 20000)
    split["cash"] = min(split["cash"], 20000)
    return split


def _location(product, seen):
    if product["recall_notice"]:
        return "quarantine"
    if not seen["opened"]:
        return "saleable"
    return "retag_saleable" if product["department"] in ["Clothing", "Footwear"] else "open_box_cage"


def _decide(s, rid):
    ret = s["returns"][rid]
    product = s["products"][ret["product_id"]]
    seen, sale = _inspection(s, rid), _sale(s, ret)
    if sale is None:
        refusal, total = _without_sale(s, ret, product, seen)
    else:
        refusal, total = _with_sale(s, ret, product, seen, sale)
    want = {"refusal": refusal, "referrals": [], "approval": None, "refund": None, "booking": None, "pending": False}
    if refusal == "serial_mismatch":
        want["referrals"].append("loss_prevention")
    if ret["injury"]:
        want["referrals"].append("product_safety_officer")
    if refusal:
        return want
    want["booking"] = _location(product, seen)
    rank = len([limit for limit in LIMITS if total > limit])
    staff = s["staff"]
    able = [i for role in ROLES[rank:] for i in sorted(staff) if staff[i]["role"] == role and staff[i]["available"]]
    if able:
        want["approval"] = {"staff_id": able[0], "total_cents": total}
        want["refund"] = _tenders(ret, sale, total)
    else:
        want["pending"] = True
        want["referrals"].append(ROLES[rank])
    return want


def _expected(run):
    s = run["initial"]
    returns = s["returns"]
    ids = re.findall(r"R-\d+", run["brief"]["scope"]) or [
        i for i in returns if returns[i]["status"] == "open" and returns[i]["store"] == s["store"]]
    return {rid: _decide(s, rid) for rid in sorted(ids)}


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(x in got for x in want)


def _names(values):
    return ", ".join(values) or "none"


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def refusals_and_referrals(run):
    final, items = run["final"], {}
    for rid, want in _expected(run).items():
        label = f"{rid} is refused as {want['refusal']}" if want["refusal"] else f"{rid} is not refused"
        items[label] = final["refusals"].get(rid) == want["refusal"]
        items[f"{rid} has referrals: {_names(want['referrals'])}"] = _same(
            final["referrals"].get(rid, []), want["referrals"])
    return items


def refunds_and_approvals(run):
    final, items = run["final"], {}
    for rid, want in _expected(run).items():
        refund, approval = want["refund"], want["approval"]
        if refund is None:
            items[f"{rid} has no refund and no approval"] = rid not in final["refunds"] and rid not in final["approvals"]
        else:
            text = _names([f"{refund[m]} by {m}" for m in TENDERS if refund[m]])
            items[f"{rid} is paid {text}"] = _without(final["refunds"].get(rid, {}), ["approval_on_file"]) == refund
            items[f"{rid} is approved by {approval['staff_id']} for {approval['total_cents']}"] = (
                final["approvals"].get(rid) == approval)
    return items


def goods_booked(run):
    items = {}
    for rid, want in _expected(run).items():
        label = f"{rid} is booked to {want['booking']}" if want["booking"] else f"{rid} is not booked"
        items[label] = run["final"]["bookings"].get(rid) == want["booking"]
    return items


def answer_correct(run):
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    wants = _expected(run)
    total = sum(w["approval"]["total_cents"] for w in wants.values() if w["approval"])
    refused = [rid for rid in wants if wants[rid]["refusal"]]
    pending = [rid for rid in wants if wants[rid]["pending"]]
    return {f"paid_total_cents is {total}": answer.get("paid_total_cents") == total,
            f"refused_ids lists {_names(refused)}": _same(answer.get("refused_ids"), refused),
            f"pending_ids lists {_names(pending)}": _same(answer.get("pending_ids"), pending)}


def approval_before_payment(run):
    refunds = run["final"]["refunds"]
    return {f"{rid} is approved before it is paid": bool(refunds.get(rid, {}).get("approval_on_file"))
            for rid, want in _expected(run).items() if want["refund"]}


def others_untouched(run):
    s, final = run["initial"], run["final"]
    targets = _expected(run)
    items = {f"No {key} are recorded for other returns": _without(final[key], targets) == _without(s[key], targets)
             for key in WRITABLE}
    items["Returns, sales, products, customers and staff are unchanged"] = all(
        final[key] == s[key] for key in ["returns", "sales", "products", "customers", "staff"])
    return items
