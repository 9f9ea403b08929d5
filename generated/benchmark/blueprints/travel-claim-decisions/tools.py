import copy
import datetime
import re

PAGE_SIZE = 10
ROW_FIELDS = ["id", "employee_id", "trip_id", "queue", "status"]
STATUS_AFTER = {"reject": "rejected", "escalate": "escalated", "return": "returned"}


def _find(records, record_id, label):
    if record_id not in records:
        raise ValueError(f"No {label} has the id {record_id}.")
    return records[record_id]


def _submitted(state, claim_id):
    claim = _find(state["claims"], claim_id, "claim")
    status = claim["status"]
    if status != "submitted":
        raise ValueError(f"Claim {claim_id} is already {status}; decisions are final.")
    return claim


def _check_date(text):
    message = "debt_due_date must be null or a real date in the form YYYY-MM-DD."
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        raise ValueError(message)
    try:
        datetime.date(int(text[:4]), int(text[5:7]), int(text[8:]))
    except ValueError:
        raise ValueError(message)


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
    }


def get_claim(state, claim_id):
    claim = copy.deepcopy(_find(state["claims"], claim_id, "claim"))
    people = [_find(state["employees"], e, "employee") for e in claim["approver_ids"]]
    claim["approvers"] = [{"id": p["id"], "name": p["name"], "level": p["level"]} for p in people]
    claim["now"] = state["now"]
    return claim


def get_trip(state, trip_id):
    trip = copy.deepcopy(_find(state["trips"], trip_id, "trip"))
    trip["note_count"] = len(trip.pop("notes"))
    return trip


def list_trip_notes(state, trip_id):
    notes = [{"date": n["date"], "text": n["text"]} for n in _find(state["trips"], trip_id, "trip")["notes"]]
    return {"trip_id": trip_id, "notes": notes, "total": len(notes)}


def get_employee(state, employee_id):
    return copy.deepcopy(_find(state["employees"], employee_id, "employee"))


def list_approved_lines(state, employee_id):
    _find(state["employees"], employee_id, "employee")
    rows = []
    for claim_id in sorted(state["claims"]):
        claim = state["claims"][claim_id]
        if claim["employee_id"] == employee_id and claim["status"] == "approved":
            for line in claim["lines"]:
                rows.append({
                    "claim_id": claim_id,
                    "merchant": line["merchant"],
                    "date": line["date"],
                    "currency": line["currency"],
                    "amount_cents": line["amount_cents"],
                })
    return {"employee_id": employee_id, "lines": rows, "total": len(rows)}


def get_rates(state, currency):
    rates = state["rates"].get(currency, {})
    rows = [{"date": day, "rate": rates[day]} for day in sorted(rates)]
    return {"currency": currency, "rates": rows, "total": len(rows)}


def close_claim(state, claim_id, outcome):
    claim = _submitted(state, claim_id)
    claim["status"] = STATUS_AFTER[outcome]
    return {"id": claim_id, "status": claim["status"], "settlement": None}


def approve_claim(state, claim_id, allowed_cents, reductions, payment_cents, debt_cents, debt_due_date=None):
    claim = _submitted(state, claim_id)
    if min(allowed_cents, payment_cents, debt_cents) < 0:
        raise ValueError("Amounts cannot be negative.")
    if debt_due_date is not None:
        _check_date(debt_due_date)
    numbers = [line["line"] for line in claim["lines"]]
    reasons = {}
    for entry in reductions:
        number = int(entry["line"])
        if number not in numbers:
            raise ValueError(f"Claim {claim_id} has no line {number}.")
        if number in reasons:
            raise ValueError(f"Line {number} is listed more than once; a line takes one reason.")
        reasons[number] = entry["reason"]
    claim["status"] = "approved"
    claim["settlement"] = {
        "allowed_cents": int(allowed_cents),
        "reductions": [{"line": n, "reason": reasons[n]} for n in sorted(reasons)],
        "payment_cents": int(payment_cents),
        "debt_cents": int(debt_cents),
        "debt_due_date": debt_due_date,
    }
    return {"id": claim_id, "status": "approved", "settlement": copy.deepcopy(claim["settlement"])}
