import copy


def _check_id(records, record_id, label):
    if record_id not in records:
        raise ValueError(f"No {label} has the id {record_id}.")


def _with_id(records, record_id):
    row = {"id": record_id}
    row.update(copy.deepcopy(records[record_id]))
    return row


def _by_start(records):
    rows = [_with_id(records, k) for k in records]
    return sorted(rows, key=lambda r: (r["start"], r["id"]))


def _page(key, rows, page, size):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    start = min((page - 1) * size, len(rows))
    return {
        key: rows[start:start + size],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + size - 1) // size),
    }


def _decide(state, request_id, action, fields):
    _check_id(state["requests"], request_id, "request")
    if request_id in state["decisions"]:
        raise ValueError(f"Request {request_id} is already decided; decisions are final.")
    decision = {"action": action, "amount_cents": None, "downtime_minutes": None, "to": None, "reason": None}
    decision.update(fields)
    for name in ["amount_cents", "downtime_minutes"]:
        if decision[name] is not None:
            if decision[name] < 0:
                raise ValueError(f"{name} cannot be negative.")
            decision[name] = int(decision[name])
    state["decisions"][request_id] = decision
    return {"request_id": request_id, "decision": dict(decision)}


def list_requests(state, page=1):
    rows = []
    for request_id in sorted(state["requests"]):
        row = _with_id(state["requests"], request_id)
        row["decision"] = copy.deepcopy(state["decisions"].get(request_id))
        rows.append(row)
    result = _page("requests", rows, page, 10)
    result["now"] = state["now"]
    return result


def get_customer(state, customer_id):
    _check_id(state["customers"], customer_id, "customer")
    return _with_id(state["customers"], customer_id)


def get_billing(state, customer_id):
    _check_id(state["customers"], customer_id, "customer")
    billing = copy.deepcopy(state["billing"].get(customer_id, {"charges": [], "invoices": []}))
    return {"customer_id": customer_id, "charges": billing["charges"], "invoices": billing["invoices"]}


def list_outages(state, customer_id, page=1):
    _check_id(state["customers"], customer_id, "customer")
    rows = [o for o in _by_start(state["outages"]) if customer_id in o["customers"]]
    return _page("outages", rows, page, 15)


def get_review(state, incident_id):
    _check_id(state["reviews"], incident_id, "incident review")
    review = _with_id(state["reviews"], incident_id)
    addenda = sorted(review["addenda"], key=lambda a: a["date"])
    review["addenda"] = [{"date": a["date"], "text": a["text"]} for a in addenda]
    return review


def list_changes(state, service=None, page=1):
    rows = [c for c in _by_start(state["changes"]) if service is None or c["service"] == service]
    return _page("changes", rows, page, 15)


def issue_credit(state, request_id, amount_cents, downtime_minutes):
    fields = {"amount_cents": amount_cents, "downtime_minutes": downtime_minutes}
    return _decide(state, request_id, "issued", fields)


def refer_request(state, request_id, to, amount_cents, downtime_minutes):
    fields = {"to": to, "amount_cents": amount_cents, "downtime_minutes": downtime_minutes}
    return _decide(state, request_id, "referred", fields)


def close_zero_credit(state, request_id, downtime_minutes):
    return _decide(state, request_id, "closed_zero", {"downtime_minutes": downtime_minutes})


def refuse_request(state, request_id, reason):
    return _decide(state, request_id, "refused", {"reason": reason})
