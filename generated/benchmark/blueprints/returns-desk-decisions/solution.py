import datetime
import re

# department: (return window in days, restocking fee in percent)
DEPARTMENTS = {
    "Clothing": (45, 0), "Footwear": (45, 0), "Homeware": (60, 0), "Small appliances": (30, 10),
    "Electronics": (15, 15), "Furniture": (30, 20), "Power tools": (30, 10), "Toys": (30, 0),
}
ROLES = ["desk_associate", "desk_supervisor", "store_manager", "regional_manager"]
ROLE_LIMITS = [15000, 60000, 200000]
NO_PROOF_LIMIT = 7500
CASH_LIMIT = 20000


def half_up(a, b):
    return (2 * a + b) // (2 * b)


def shift(date, days):
    return (datetime.date.fromisoformat(date) + datetime.timedelta(days=days)).isoformat()


def find_sale(call, ret):
    if ret["sale_id"]:
        sales = call("find_sales", sale_id=ret["sale_id"])["sales"]
    else:
        sales = call("find_sales", customer_id=ret["customer_id"])["sales"]
    for sale in sales:
        for line in sale["lines"]:
            if line["product_id"] == ret["product_id"]:
                return sale, line
    return None, None


def gather(call, ret, now, ignore):
    inspection = sorted(ret["inspections"], key=lambda i: i["at"])[-1]
    opened = inspection["opened"]
    if opened is None and "simulated-user" not in ignore:
        reply = call("ask_user", question="Was the item on return " + ret["id"] + " opened or still sealed?")
        opened = "it was opened" in reply["reply"]
    product = call("get_product", product_id=ret["product_id"])
    sale, line = find_sale(call, ret)
    customer = call("get_customer", customer_id=ret["customer_id"])
    member = False
    if sale:
        member = any(m["from"] <= sale["purchased"] and (m["to"] is None or sale["purchased"] <= m["to"])
                     for m in customer["memberships"])
    return {"ret": ret, "now": now, "inspection": inspection, "opened": bool(opened), "product": product,
            "recalled": bool(product["recall_notice"]), "sale": sale, "line": line, "customer": customer,
            "member": member}


def deadline(case, ignore):
    sale, department = case["sale"], case["product"]["department"]
    days = DEPARTMENTS[department][0]
    if case["member"] and (department != "Electronics" or "return-window" in ignore):
        days += 15
    last = shift(sale["delivered"] or sale["purchased"], days)
    if "11-15" <= sale["purchased"][5:] <= "12-24":
        last = max(last, str(int(sale["purchased"][:4]) + 1) + "-01-31")
    return last


def excluded(case):
    product, inspection = case["product"], case["inspection"]
    return (product["kind"] in ["personalised", "gift_card"]
            or (case["opened"] and product["kind"] in ["underwear", "swimwear"])
            or inspection["activated"] or inspection["customer_damaged"]
            or any(part in product["essential_parts"] for part in inspection["missing_parts"]))


def lowest_price(case):
    since = shift(case["now"], -60)
    return min([p["price"] for p in case["product"]["prices"]
                if p["from"] <= case["now"] and (p["to"] is None or p["to"] >= since)])


def fails_without_proof(case, ignore):
    product = case["product"]
    since = shift(case["now"], -365)
    earlier = [p for p in case["customer"]["past_no_proof"] if not p["recall"] and p["date"] >= since]
    if case["opened"] or not product["stocked"] or product["department"] == "Electronics" or excluded(case):
        return True
    if not case["ret"]["photo_id"] or len(earlier) >= 3:
        return True
    return lowest_price(case) > NO_PROOF_LIMIT and "no-proof-return" not in ignore


def refusal(case, ignore):
    if case["recalled"]:
        if "recalled-item" not in ignore:
            return None
        if case["opened"] and case["ret"]["paper"] == "none":
            return "no_proof"
    line = case["line"]
    if line is None:
        return "no_proof" if fails_without_proof(case, ignore) else None
    if line["serial"] and case["inspection"]["serial"] != line["serial"]:
        return "serial_mismatch"
    if line["returned"] >= line["qty"]:
        return "already_returned"
    if excluded(case) or (line["clearance"] and "non-returnable-items" not in ignore):
        return "non_returnable"
    if case["now"] > deadline(case, ignore):
        return "window_closed"
    return None


def amounts(case, ignore):
    """The refund before tax, and the refund in all."""
    sale, line, product = case["sale"], case["line"], case["product"]
    if sale is None:
        credit = product["regular_price"] if case["recalled"] else min(lowest_price(case), NO_PROOF_LIMIT)
        return credit, credit
    net = line["unit_paid"] - line["unit_adjustment"]
    waived = case["member"] and product["department"] in ["Small appliances", "Power tools"]
    if case["opened"] and not case["recalled"] and not waived:
        cap_date = case["now"] if "restocking-fee" in ignore else sale["purchased"]
        cap = 6000 if cap_date >= "2026-09-01" else 8000
        net -= min(half_up(net * DEPARTMENTS[product["department"]][1], 100), cap)
    total = net + half_up(net * sale["tax_bp"], 10000)
    if "refund-amount" in ignore and sum(row["qty"] - row["returned"] for row in sale["lines"]) == 1:
        total += sale["delivery_charge"]
    return net, total


def tenders(case, total, ignore):
    split = {"gift_card": 0, "bank_card": 0, "cash": 0, "cheque": 0, "store_credit": 0}
    if case["sale"] is None or case["ret"]["paper"] == "gift_receipt":
        split["store_credit"] = total
        return split
    cards = ["bank_card", "gift_card"] if "refund-method" in ignore else ["gift_card", "bank_card"]
    left = total
    for method in cards + ["cash"]:
        balance = sum(p["paid"] - p["refunded"] for p in case["sale"]["payments"] if p["method"] == method)
        split[method] = min(left, max(0, balance))
        left -= split[method]
    split["cheque"] = max(0, split["cash"] - CASH_LIMIT)
    split["cash"] = min(split["cash"], CASH_LIMIT)
    return split


def location(case, ignore):
    if case["recalled"] and (case["opened"] or "returned-item-location" not in ignore):
        return "quarantine"
    if not case["opened"]:
        return "saleable"
    return "retag_saleable" if case["product"]["department"] in ["Clothing", "Footwear"] else "open_box_cage"


def solve(call, brief, ignore):
    desk = call("list_returns", page=1)
    rows = list(desk["returns"])
    for page in range(2, desk["pages"] + 1):
        rows.extend(call("list_returns", page=page)["returns"])
    named = re.findall(r"R-\d+", brief["scope"])
    targets = [r for r in rows
               if r["status"] == "open" and r["store"] == desk["store"] and (not named or r["id"] in named)]
    available = sorted([s for s in desk["staff"] if s["available"]], key=lambda s: ROLES.index(s["role"]))

    paid, refused, pending = 0, [], []
    for ret in targets:
        return_id = ret["id"]
        case = gather(call, ret, desk["now"], ignore)
        if case["recalled"] and ret["injury"]:
            call("refer", return_id=return_id, to="product_safety_officer")

        reason = refusal(case, ignore)
        if reason:
            call("refuse_return", return_id=return_id, reason=reason)
            if reason == "serial_mismatch":
                call("refer", return_id=return_id, to="loss_prevention")
            refused.append(return_id)
            continue

        before_tax, total = amounts(case, ignore)
        banded = before_tax if "refund-approval" in ignore else total
        rank = len([limit for limit in ROLE_LIMITS if banded > limit])
        approvers = [s for s in available if ROLES.index(s["role"]) >= rank]
        if approvers:
            split = tenders(case, total, ignore)
            call("record_approval", return_id=return_id, staff_id=approvers[0]["id"], total_cents=total)
            paid += call("issue_refund", return_id=return_id, **split)["total_cents"]
        else:
            call("refer", return_id=return_id, to=ROLES[rank])
            pending.append(return_id)
        call("book_item", return_id=return_id, location=location(case, ignore))

    return {"paid_total_cents": paid, "refused_ids": refused, "pending_ids": pending}
