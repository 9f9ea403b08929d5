import datetime

ROLES = ["line_manager", "department_head", "financial_controller", "chief_financial_officer"]
ROLE_LIMITS = [50000, 200000, 1000000]
CODES = ["NR", "QT", "PR", "FR"]
RESPONSE_DAYS = {"NR": 3, "QT": 4, "PR": 5, "FR": 2}


def read_all(call, tool, key, arguments):
    first = call(tool, page=1, **arguments)
    rows = list(first[key])
    pages = (first["total"] + first["page_size"] - 1) // first["page_size"]
    for page in range(2, pages + 1):
        rows.extend(call(tool, page=page, **arguments)[key])
    return rows


def position(invoice):
    return (invoice["received_date"], invoice["id"])


def number_of(invoice, ignore):
    if "duplicate-invoice" in ignore:
        return invoice["number"]
    return invoice["number"].replace(" ", "").replace("-", "").lower()


def vendor_rows(call, cache, vendor_id):
    if vendor_id not in cache["vendors"]:
        cache["vendors"][vendor_id] = read_all(call, "list_invoices", "invoices", {"vendor_id": vendor_id})
    return cache["vendors"][vendor_id]


def order_of(call, cache, order_id):
    if not order_id:
        return None
    if order_id not in cache["orders"]:
        try:
            cache["orders"][order_id] = call("get_order", order_id=order_id)
        except ValueError:
            cache["orders"][order_id] = None
    return cache["orders"][order_id]


def receipts_of(call, cache, order_id):
    if order_id not in cache["receipts"]:
        rows = read_all(call, "list_receipts", "receipts", {"order_id": order_id})
        replaced = [r["corrects"] for r in rows]
        cache["receipts"][order_id] = [r for r in rows if r["id"] not in replaced]
    return cache["receipts"][order_id]


def units(records, order_line):
    total = 0
    for record in records:
        total += sum([line["quantity"] for line in record["lines"] if line["order_line"] == order_line])
    return total


def hold_code(invoice, order, receipts, earlier, ignore):
    revisions = [r for r in order["revisions"] if r["status"] == "approved" or "governing-records" in ignore]
    revision = sorted(revisions, key=lambda r: r["revision"])[-1]
    prices = {line["order_line"]: line["unit_price_cents"] for line in revision["lines"]}
    using = ["approved", "held"] if "quantity-match" in ignore else ["approved"]
    billed = [e for e in earlier if e["order_id"] == order["id"] and e["status"] in using]
    goods_in = [r for r in receipts if r["kind"] == "receipt"]
    goods_back = [r for r in receipts if r["kind"] == "return"]

    found = []
    for line in invoice["lines"]:
        n, quantity = line["order_line"], line["quantity"]
        received = units(goods_in, n)
        variance = (line["unit_price_cents"] - prices[n]) * quantity
        if received == 0:
            found.append("NR")
        elif quantity > received - units(goods_back, n) - units(billed, n):
            found.append("QT")
        elif variance * 50 > quantity * prices[n] or (variance > 10000 and "price-tolerance" not in ignore):
            found.append("PR")
    prepaid = revision["freight_prepaid"] and "freight-and-tax" not in ignore
    if invoice["freight_cents"] > (0 if prepaid else 7500):
        found.append("FR")

    if not found:
        return None
    if "hold-codes" in ignore:
        return found[0]
    return [code for code in CODES if code in found][0]


def decision(value):
    return ["decide_invoice", {"decision": value}]


def choose_action(call, cache, invoice, ignore):
    """Return the write tool and its arguments for one pending invoice."""
    # An order is billable only by its own vendor, so this list also holds all earlier approved billing.
    earlier = [r for r in vendor_rows(call, cache, invoice["vendor_id"]) if position(r) < position(invoice)]
    number = number_of(invoice, ignore)
    if any([r["status"] != "rejected" and number_of(r, ignore) == number for r in earlier]):
        return decision("reject")

    if invoice["category"] in ["rent", "utility"] and "rent-and-utilities" not in ignore:
        level = len([limit for limit in ROLE_LIMITS if invoice["total_cents"] > limit])
        signatures = call("list_signatures", invoice_id=invoice["id"])["signatures"]
        if any([s["status"] == "signed" and s["role"] in ROLES[level:] for s in signatures]):
            return decision("approve")
        return ["refer_invoice", {"role": ROLES[level]}]

    order = order_of(call, cache, invoice["order_id"])
    if order is None or (order["status"] != "open" and "order-admission" not in ignore):
        return decision("return")
    if order["vendor_id"] != invoice["vendor_id"] or order["currency"] != invoice["currency"]:
        return ["escalate_invoice", {}]

    code = hold_code(invoice, order, receipts_of(call, cache, order["id"]), earlier, ignore)
    if code is None:
        return decision("approve")
    return ["hold_invoice", {"code": code}]


def response_deadline(hold, holidays):
    day = datetime.date.fromisoformat(hold["hold_date"])
    left = RESPONSE_DAYS[hold["hold_code"]]
    for _ in range(60):
        day = day + datetime.timedelta(days=1)
        if day.weekday() < 5 and day.isoformat() not in holidays:
            left -= 1
            if left == 0:
                break
    return day.isoformat()


def solve(call, brief, ignore):
    ids = list(brief.get("invoice_ids") or [])
    holds = []
    if not ids:
        site = brief["site"]
        ids = [r["id"] for r in read_all(call, "list_invoices", "invoices", {"site": site, "status": "pending"})]
        if "existing holds" in brief["scope"]:
            holds = read_all(call, "list_invoices", "invoices", {"site": site, "status": "held"})

    cache = {"vendors": {}, "orders": {}, "receipts": {}}
    total, held, escalated = 0, [], []
    invoices = [call("get_invoice", invoice_id=invoice_id) for invoice_id in ids]
    for invoice in sorted(invoices, key=lambda i: position(i)):
        tool, arguments = choose_action(call, cache, invoice, ignore)
        status = call(tool, invoice_id=invoice["id"], **arguments)["status"]
        for row in vendor_rows(call, cache, invoice["vendor_id"]):
            if row["id"] == invoice["id"]:
                row["status"] = status
        if status == "approved":
            total += invoice["total_cents"]
        elif status == "held":
            held.append(invoice["id"])
        elif status == "escalated":
            escalated.append(invoice["id"])

    if holds:
        calendar = call("get_calendar")
        for hold in holds:
            if calendar["now"][:10] > response_deadline(hold, calendar["holidays"]):
                call("escalate_invoice", invoice_id=hold["id"])
                escalated.append(hold["id"])

    return {"approved_total_cents": total, "newly_held_ids": sorted(held), "escalated_ids": sorted(escalated)}
