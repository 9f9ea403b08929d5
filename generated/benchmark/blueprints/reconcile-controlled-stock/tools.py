PAGE_SIZE = 10


def _get(state, table, record_id):
    if record_id not in state[table]:
        raise ValueError(f"Unknown id '{record_id}' in {table}.")
    return state[table][record_id]


def _row(state, table, record_id):
    row = {"id": record_id}
    row.update(_get(state, table, record_id))
    return row


def _rows(state, table):
    return [_row(state, table, i) for i in sorted(state[table])]


def _paged(state, key, rows, page):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    first = min((page - 1) * PAGE_SIZE, len(rows))
    return {"now": state["now"], "page": page, "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
            "total": len(rows), key: rows[first:first + PAGE_SIZE]}


def _reports(state, record_id):
    return [{"recipient": r["recipient"], "note": r.get("note")}
            for r in state["reports"].values() if r["record_id"] == record_id]


def list_counts(state, ward=None, status=None, page=1):
    rows = []
    for row in _rows(state, "counts"):
        row["ward"] = state["cabinets"][row["cabinet_id"]]["ward"]
        if ward and row["ward"].lower() != ward.strip().lower():
            continue
        if status and row["status"] != status:
            continue
        row.pop("recount_quantity", None)
        row["reports"] = _reports(state, row["id"])
        rows.append(row)
    return _paged(state, "counts", rows, page)


def get_cabinet(state, cabinet_id):
    cabinet = _get(state, "cabinets", cabinet_id)
    return {"now": state["now"], "id": cabinet_id, "ward": cabinet["ward"], "locked": cabinet["locked"],
            "orders": [o for o in _rows(state, "orders") if o["cabinet_id"] == cabinet_id]}


def get_register(state, cabinet_id, drug, page=1):
    _get(state, "cabinets", cabinet_id)
    entries = [e for e in _rows(state, "entries") if e["cabinet_id"] == cabinet_id and e["drug"] == drug]
    verified = [{"id": c["id"], "time": c["counted_at"], "quantity": c["final_quantity"]}
                for c in _rows(state, "counts")
                if c["cabinet_id"] == cabinet_id and c["drug"] == drug and c["status"] == "verified"]
    result = {"cabinet_id": cabinet_id, "drug": drug,
              "verified_counts": sorted(verified, key=lambda c: c["time"])}
    result.update(_paged(state, "entries", entries, page))
    return result


def list_transfers(state, cabinet_id, page=1):
    _get(state, "cabinets", cabinet_id)
    rows = [t for t in _rows(state, "transfers") if cabinet_id in [t["from_cabinet"], t["to_cabinet"]]]
    for row in rows:
        row["reports"] = _reports(state, row["id"])
    return _paged(state, "transfers", rows, page)


def list_waste(state, cabinet_id, page=1):
    _get(state, "cabinets", cabinet_id)
    rows = [w for w in _rows(state, "waste") if w["cabinet_id"] == cabinet_id]
    for row in rows:
        row["given_by"] = _row(state, "staff", row["given_by"])
        row["witness"] = _row(state, "staff", row["witness"]) if row["witness"] else None
        row["reports"] = _reports(state, row["id"])
    return _paged(state, "waste", rows, page)


def recount(state, count_id):
    count = _get(state, "counts", count_id)
    return {"now": state["now"], "count_id": count_id, "recount_quantity": count["recount_quantity"]}


def close_count(state, count_id, disposition, book_balance, final_quantity):
    count = _get(state, "counts", count_id)
    if count["status"] != "open":
        raise ValueError(f"{count_id} is already closed as {count['status']}.")
    if final_quantity < 0:
        raise ValueError("A physical quantity cannot be negative.")
    count.update({"status": disposition, "book_balance": int(book_balance), "final_quantity": int(final_quantity)})
    return {"count_id": count_id, "status": disposition,
            "book_balance": count["book_balance"], "final_quantity": count["final_quantity"]}


def lock_cabinet(state, cabinet_id):
    cabinet = _get(state, "cabinets", cabinet_id)
    if cabinet["locked"]:
        raise ValueError(f"{cabinet_id} is already locked.")
    cabinet["locked"] = True
    return {"cabinet_id": cabinet_id, "locked": True}


def file_report(state, record_id, recipient, note=""):
    if not any([record_id in state[table] for table in ["counts", "transfers", "waste"]]):
        raise ValueError(f"'{record_id}' is not the id of a count, transfer or waste record.")
    key = record_id + ":" + recipient
    if key in state["reports"]:
        raise ValueError(f"{record_id} has already been reported to {recipient}.")
    state["reports"][key] = {"record_id": record_id, "recipient": recipient, "note": note}
    return dict(state["reports"][key])


def place_order(state, cabinet_id, drug, quantity):
    _get(state, "cabinets", cabinet_id)
    if quantity < 1:
        raise ValueError("The quantity must be at least 1.")
    number = max([0] + [int(i.split("-")[-1]) for i in state["orders"]]) + 1
    order_id = "ORD-" + str(number).zfill(3)
    state["orders"][order_id] = {"cabinet_id": cabinet_id, "drug": drug, "quantity": int(quantity),
                                 "status": "open", "placed_at": state["now"]}
    for fault in state["faults"]:
        if not fault["fired"] and fault["cabinet_id"] == cabinet_id and fault["drug"] == drug:
            fault["fired"] = True
            return {"$error": "Timeout: outcome unknown"}
    return _row(state, "orders", order_id)
