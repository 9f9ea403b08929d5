import copy

PAGE_SIZE = 10
ROW_FIELDS = ["vendor_id", "received_on", "assigned_to", "status"]
REQUEST_FIELDS = ROW_FIELDS + ["new_account", "supplied_phone", "supplied_email", "documents", "messages", "events"]
VENDOR_FIELDS = ["legal_name", "trading_name", "country", "account", "hold", "phones", "emails", "payments"]
STOP_STATUS = {"return_to_vendor": "returned", "escalate_to_controller": "escalated",
               "reject_and_report_to_audit": "rejected"}


def _find(records, key, label):
    if key not in records:
        raise ValueError(f"Unknown {label}: {key}.")
    return records[key]


def _show(key, record, fields):
    shown = {"id": key}
    for field in fields:
        shown[field] = copy.deepcopy(record.get(field))
    return shown


def _open(state, request_id):
    request = _find(state["requests"], request_id, "request")
    status = request["status"]
    if status != "open":
        raise ValueError(f"{request_id} is not open: its status is {status}.")
    return request


def _has(request, kind):
    return any(e["type"] == kind for e in request["events"])


def _record(state, request_id, kind, fields):
    request = state["requests"][request_id]
    event = {"type": kind, "on": state["now"], "by": state["user_id"]}
    event.update(fields)
    request["events"].append(event)
    return {"request_id": request_id, "recorded": dict(event), "status": request["status"],
            "vendor_hold": state["vendors"][request["vendor_id"]]["hold"]}


def list_requests(state, status=None, assigned_to=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    if assigned_to:
        _find(state["staff"], assigned_to, "staff id")
    rows = []
    for request_id in sorted(state["requests"]):
        request = state["requests"][request_id]
        if status and request["status"] != status:
            continue
        if assigned_to and request["assigned_to"] != assigned_to:
            continue
        rows.append(_show(request_id, request, ROW_FIELDS))
    start = (page - 1) * PAGE_SIZE
    return {"requests": rows[start:start + PAGE_SIZE], "page": page,
            "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE), "total": len(rows)}


def get_request(state, request_id):
    return _show(request_id, _find(state["requests"], request_id, "request"), REQUEST_FIELDS)


def get_vendor(state, vendor_id):
    return _show(vendor_id, _find(state["vendors"], vendor_id, "vendor"), VENDOR_FIELDS)


def get_desk(state):
    return {"now": state["now"], "user_id": state["user_id"], "staff": copy.deepcopy(state["staff"]),
            "holidays": sorted(state["holidays"])}


def record_step(state, request_id, step):
    request = _open(state, request_id)
    if _has(request, step):
        raise ValueError(f"{step} is already recorded on {request_id}.")
    if step == "log_and_hold":
        state["vendors"][request["vendor_id"]]["hold"] = True
    return _record(state, request_id, step, {})


def call_contact(state, request_id, phone):
    _open(state, request_id)
    line = state["phone_lines"].get(phone, {"result": "no_answer", "account": None})
    heard = {"phone": phone, "result": line["result"], "account": line.get("account")}
    result = _record(state, request_id, "call", heard)
    result.update(heard)
    return result


def obtain_approval(state, request_id, approver_id):
    _open(state, request_id)
    if not _find(state["staff"], approver_id, "staff id")["available"]:
        raise ValueError(f"{approver_id} is not available today.")
    return _record(state, request_id, "approval", {"approver_id": approver_id})


def update_bank(state, request_id, account, notice_email):
    request = _open(state, request_id)
    if _has(request, "bank_updated"):
        raise ValueError(f"The bank record has already been updated under {request_id}.")
    state["vendors"][request["vendor_id"]]["account"] = account
    return _record(state, request_id, "bank_updated", {"account": account, "notice_email": notice_email})


def release_hold(state, request_id):
    request = _open(state, request_id)
    vendor_id = request["vendor_id"]
    if not state["vendors"][vendor_id]["hold"]:
        raise ValueError(f"There is no payment hold on {vendor_id}.")
    state["vendors"][vendor_id]["hold"] = False
    request["status"] = "completed"
    return _record(state, request_id, "hold_released", {})


def stop_request(state, request_id, action):
    request = _open(state, request_id)
    request["status"] = STOP_STATUS[action]
    return _record(state, request_id, "stopped", {"action": action})
