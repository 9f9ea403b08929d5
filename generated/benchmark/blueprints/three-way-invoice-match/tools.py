import copy

PAGE_SIZE = 15
ROW_FIELDS = ["id", "vendor_id", "number", "site", "category", "received_date",
              "order_id", "status", "hold_code", "hold_date"]
DECISIONS = {"approve": "approved", "reject": "rejected", "return": "returned"}


def _find(records, record_id, label):
    record = records.get(record_id.strip().upper())
    if record is None:
        raise ValueError(f"{label} {record_id} not found.")
    return record


def _select(records, filters):
    rows = [records[key] for key in sorted(records)]
    for field, wanted in filters.items():
        if wanted:
            rows = [r for r in rows if (r[field] or "").lower() == wanted.strip().lower()]
    return rows


def _page(name, rows, page):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    start = (page - 1) * PAGE_SIZE
    shown = rows[start:start + PAGE_SIZE] if start < len(rows) else []
    return {name: copy.deepcopy(shown), "page": page, "page_size": PAGE_SIZE, "total": len(rows)}


def _row(invoice):
    row = {field: invoice[field] for field in ROW_FIELDS}
    row["lines"] = [{"order_line": line["order_line"], "quantity": line["quantity"]}
                    for line in invoice["lines"]]
    return row


def _view(state, invoice):
    view = copy.deepcopy(invoice)
    view["vendor_name"] = state["vendors"].get(invoice["vendor_id"], {}).get("name")
    return view


def _write(state, invoice_id, statuses, changes):
    invoice = _find(state["invoices"], invoice_id, "Invoice")
    status = invoice["status"]
    if status not in statuses:
        needed = " or ".join(statuses)
        raise ValueError(f"Invoice {invoice_id} is {status}; this action needs a {needed} invoice.")
    invoice.update(changes)
    return _view(state, invoice)


def list_invoices(state, site=None, status=None, vendor_id=None, order_id=None, page=1):
    filters = {"site": site, "status": status, "vendor_id": vendor_id, "order_id": order_id}
    return _page("invoices", [_row(i) for i in _select(state["invoices"], filters)], page)


def get_invoice(state, invoice_id):
    return _view(state, _find(state["invoices"], invoice_id, "Invoice"))


def get_order(state, order_id):
    return copy.deepcopy(_find(state["orders"], order_id, "Purchase order"))


def list_receipts(state, order_id, page=1):
    order = _find(state["orders"], order_id, "Purchase order")
    return _page("receipts", _select(state["receipts"], {"order_id": order["id"]}), page)


def list_signatures(state, invoice_id):
    invoice = _find(state["invoices"], invoice_id, "Invoice")
    rows = _select(state["signatures"], {"invoice_id": invoice["id"]})
    return {"signatures": copy.deepcopy(rows), "total": len(rows)}


def get_calendar(state):
    return {"now": state["now"], "holidays": sorted(state["holidays"])}


def decide_invoice(state, invoice_id, decision):
    return _write(state, invoice_id, ["pending"], {"status": DECISIONS[decision]})


def hold_invoice(state, invoice_id, code):
    changes = {"status": "held", "hold_code": code, "hold_date": state["now"][:10]}
    return _write(state, invoice_id, ["pending"], changes)


def escalate_invoice(state, invoice_id):
    return _write(state, invoice_id, ["pending", "held"], {"status": "escalated"})


def refer_invoice(state, invoice_id, role):
    return _write(state, invoice_id, ["pending"], {"status": "referred", "referred_to": role})
