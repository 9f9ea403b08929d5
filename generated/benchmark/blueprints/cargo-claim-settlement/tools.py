import copy

PAGE_SIZE = 10
ROW_FIELDS = ["id", "claimant", "queue", "type", "status", "claimed_cents"]


def _claim(state, claim_id):
    if claim_id not in state["claims"]:
        raise ValueError(f"No claim has the id {claim_id}.")
    return state["claims"][claim_id]


def _shipment(state, shipment_id):
    if shipment_id not in state["shipments"]:
        raise ValueError(f"No shipment has the id {shipment_id}.")
    return state["shipments"][shipment_id]


def _open_claim(state, claim_id):
    claim = _claim(state, claim_id)
    status = claim["status"]
    if status != "open":
        raise ValueError(f"Claim {claim_id} is already {status}; recorded actions are final.")
    return claim


def _amount(amount_cents):
    if amount_cents < 0:
        raise ValueError("amount_cents cannot be negative.")
    return int(amount_cents)


def _record(claim, status, fields):
    decision = {"reason": None, "documents": [], "to": None, "amount_cents": None}
    decision.update(fields)
    claim["status"] = status
    claim["decision"] = decision
    return {"id": claim["id"], "status": status, "decision": copy.deepcopy(decision)}


def list_claims(state, queue=None, status=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    rows = []
    for claim_id in sorted(state["claims"]):
        claim = state["claims"][claim_id]
        if queue and claim["queue"].lower() != queue.strip().lower():
            continue
        if status and claim["status"] != status:
            continue
        rows.append({k: claim[k] for k in ROW_FIELDS})
    start = min((page - 1) * PAGE_SIZE, len(rows))
    return {
        "claims": rows[start:start + PAGE_SIZE],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
        "now": state["now"],
    }


def get_claim(state, claim_id):
    claim = copy.deepcopy(_claim(state, claim_id))
    claim["survey_on_file"] = claim.pop("survey") is not None
    claim["message_count"] = len(claim.pop("messages"))
    return claim


def get_shipment(state, shipment_id):
    shipment = copy.deepcopy(_shipment(state, shipment_id))
    shipment["reefer_log_on_file"] = shipment.pop("reefer_log") is not None
    return shipment


def get_survey(state, claim_id):
    return copy.deepcopy(_claim(state, claim_id)["survey"])


def get_reefer_log(state, shipment_id):
    return copy.deepcopy(_shipment(state, shipment_id)["reefer_log"])


def list_correspondence(state, claim_id):
    messages = sorted(_claim(state, claim_id)["messages"], key=lambda m: m["date"])
    return {
        "messages": [{"id": m["id"], "date": m["date"], "text": m["text"]} for m in messages],
        "total": len(messages),
    }


def deny_claim(state, claim_id, reason):
    return _record(_open_claim(state, claim_id), "denied", {"reason": reason})


def hold_claim(state, claim_id, documents):
    claim = _open_claim(state, claim_id)
    if not documents:
        raise ValueError("A hold must request at least one document.")
    return _record(claim, "held", {"documents": sorted(set(documents))})


def pay_claim(state, claim_id, amount_cents):
    claim = _open_claim(state, claim_id)
    return _record(claim, "paid", {"amount_cents": _amount(amount_cents)})


def refer_claim(state, claim_id, to, amount_cents=None):
    claim = _open_claim(state, claim_id)
    if to == "legal_counsel":
        if amount_cents is not None:
            raise ValueError("Omit amount_cents when sending a claim to legal_counsel.")
        return _record(claim, "escalated", {"to": to})
    if amount_cents is None:
        raise ValueError("amount_cents is required for a referral to a manager.")
    return _record(claim, "referred", {"to": to, "amount_cents": _amount(amount_cents)})
