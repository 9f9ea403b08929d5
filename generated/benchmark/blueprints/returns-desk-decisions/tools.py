import copy

PAGE_SIZE = 6


def _record(state, table, record_id):
    if record_id not in state[table]:
        raise ValueError(f"Unknown id '{record_id}' in {table}.")
    row = copy.deepcopy(state[table][record_id])
    row["id"] = record_id
    return row


def _require_open(state, return_id):
    if _record(state, "returns", return_id)["status"] == "withdrawn":
        raise ValueError(f"Return {return_id} has been withdrawn.")


def _cents(amount):
    if amount < 0:
        raise ValueError("Amounts must not be negative.")
    return int(amount)


def _return_view(state, return_id):
    row = _record(state, "returns", return_id)
    row["approval"] = copy.deepcopy(state["approvals"].get(return_id))
    row["refund"] = copy.deepcopy(state["refunds"].get(return_id))
    row["refusal"] = state["refusals"].get(return_id)
    row["booking"] = state["bookings"].get(return_id)
    row["referrals"] = list(state["referrals"].get(return_id, []))
    return row


def list_returns(state, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    ids = sorted(state["returns"])
    start = min((page - 1) * PAGE_SIZE, len(ids))
    return {
        "now": state["now"],
        "store": state["store"],
        "staff": [_record(state, "staff", i) for i in sorted(state["staff"])],
        "page": page,
        "pages": max(1, (len(ids) + PAGE_SIZE - 1) // PAGE_SIZE),
        "total": len(ids),
        "returns": [_return_view(state, i) for i in ids[start:start + PAGE_SIZE]],
    }


def find_sales(state, sale_id=None, customer_id=None):
    if bool(sale_id) == bool(customer_id):
        raise ValueError("Give exactly one of sale_id and customer_id.")
    if sale_id:
        ids = [sale_id]
    else:
        _record(state, "customers", customer_id)
        ids = [i for i in sorted(state["sales"]) if state["sales"][i]["customer_id"] == customer_id]
    return {"total": len(ids), "sales": [_record(state, "sales", i) for i in ids]}


def get_product(state, product_id):
    return _record(state, "products", product_id)


def get_customer(state, customer_id):
    return _record(state, "customers", customer_id)


def record_approval(state, return_id, staff_id, total_cents):
    _require_open(state, return_id)
    _record(state, "staff", staff_id)
    approval = {"staff_id": staff_id, "total_cents": _cents(total_cents)}
    state["approvals"][return_id] = approval
    return {"return_id": return_id, "approval": dict(approval)}


def issue_refund(state, return_id, gift_card, bank_card, cash, cheque, store_credit):
    _require_open(state, return_id)
    if return_id in state["refunds"]:
        raise ValueError(f"Return {return_id} has already been refunded.")
    refund = {
        "gift_card": _cents(gift_card),
        "bank_card": _cents(bank_card),
        "cash": _cents(cash),
        "cheque": _cents(cheque),
        "store_credit": _cents(store_credit),
    }
    total = sum(refund.values())
    refund["approval_on_file"] = return_id in state["approvals"]
    state["refunds"][return_id] = refund
    return {"return_id": return_id, "refund": dict(refund), "total_cents": total}


def refuse_return(state, return_id, reason):
    _require_open(state, return_id)
    state["refusals"][return_id] = reason
    return {"return_id": return_id, "refusal": reason}


def book_item(state, return_id, location):
    _require_open(state, return_id)
    state["bookings"][return_id] = location
    return {"return_id": return_id, "booking": location}


def refer(state, return_id, to):
    _require_open(state, return_id)
    earlier = state["referrals"].get(return_id, [])
    if to in earlier:
        raise ValueError(f"Return {return_id} has already been referred to {to}.")
    state["referrals"][return_id] = earlier + [to]
    return {"return_id": return_id, "referrals": earlier + [to]}
