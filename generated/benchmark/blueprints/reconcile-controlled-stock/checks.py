import datetime
import re

DRUGS = {
    "Morvadone": {"class": "A", "mg": 10, "reorder": 20, "full": 60, "cents": 480},
    "Fenzaril": {"class": "A", "mg": 2, "reorder": 15, "full": 50, "cents": 725},
    "Oxelmorin": {"class": "A", "mg": 5, "reorder": 25, "full": 80, "cents": 310},
    "Ketrazane": {"class": "A", "mg": 50, "reorder": 8, "full": 24, "cents": 1850},
    "Lorvexam": {"class": "B", "mg": 4, "reorder": 12, "full": 40, "cents": 240},
    "Midrazene": {"class": "B", "mg": 5, "reorder": 18, "full": 48, "cents": 365},
    "Barbitrel": {"class": "B", "mg": 30, "reorder": 10, "full": 30, "cents": 590},
}
SIGN = {"receipt": 1, "return_intact": 1, "dispense": -1, "expired_removal": -1}
WITNESS_ROLES = ["pharmacist", "registered_nurse"]
IN_CHARGE = "pharmacist_in_charge"
OFFICER = "controlled_drugs_officer"


def _plus(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def _same_stock(record, count):
    return record["cabinet_id"] == count["cabinet_id"] and record["drug"] == count["drug"]


def _within(time, start, end):
    return bool(time) and start < time and time <= end


def _book(state, count):
    end = count["counted_at"]
    verified = sorted([c for c in state["counts"].values()
                       if _same_stock(c, count) and c["status"] == "verified" and c["counted_at"] < end],
                      key=lambda c: c["counted_at"])
    start = verified[-1]["counted_at"] if verified else ""
    book = verified[-1]["final_quantity"] if verified else 0
    entries = state["entries"]
    live = [k for k in entries if _same_stock(entries[k], count) and not entries[k]["voided"]]
    corrected = {entries[k]["corrects"]: entries[k]["quantity"] for k in live if entries[k]["kind"] == "correction"}
    for k in live:
        entry = entries[k]
        if _within(entry["time"], start, end):
            book = book + SIGN.get(entry["kind"], 0) * corrected.get(k, entry["quantity"])
    for transfer in state["transfers"].values():
        if transfer["drug"] != count["drug"]:
            continue
        if transfer["from_cabinet"] == count["cabinet_id"] and _within(transfer["dispatched_at"], start, end):
            book = book - transfer["quantity"]
        if transfer["to_cabinet"] == count["cabinet_id"] and _within(transfer["signed_at"], start, end):
            book = book + transfer["quantity"]
    return book


def _recently_adjusted(state, count):
    earliest = _plus(state["now"], -30 * 1440)[:10]
    return any([_same_stock(e, count) and e["kind"] == "adjustment" and not e["voided"] and e["time"][:10] >= earliest
                for e in state["entries"].values()])


def _decide(state, count):
    drug = DRUGS[count["drug"]]
    book = _book(state, count)
    quantity = count["quantity"] if count["quantity"] == book else count["recount_quantity"]
    variance = quantity - book
    lock = count["seal"] == "tampered" or -variance * drug["cents"] > 5000
    if lock:
        status, recipients = ["unresolved", ["security", OFFICER]]
    elif variance == 0:
        status, recipients = ["verified", []]
    elif drug["class"] == "A" or abs(variance) > 2 or _recently_adjusted(state, count):
        status, recipients = ["unresolved", [OFFICER]]
    else:
        status, recipients = ["adjusted", [IN_CHARGE]]
    return {"status": status, "book": book, "quantity": quantity, "lock": lock, "recipients": recipients}


def _faulty_waste(state, waste):
    witness = waste.get("witness")
    if not witness or witness == waste["given_by"] or state["staff"][witness]["role"] not in WITNESS_ROLES:
        return True
    return (waste["given_mg"] + waste["wasted_mg"] != DRUGS[waste["drug"]]["mg"]
            or waste["recorded_at"] > _plus(waste["administered_at"], 60))


def _overdue(state, transfer):
    return (transfer["signed_at"] or state["now"]) > _plus(transfer["dispatched_at"], 120)


def _expected(run):
    state = run["initial"]
    counts = state["counts"]
    cabinets = [c for c in state["cabinets"] if state["cabinets"][c]["ward"] == run["brief"]["ward"]]
    named = re.findall(r"CNT-\d+", run["brief"]["scope"])
    decided = {k: _decide(state, counts[k]) for k in sorted(counts)
               if counts[k]["status"] == "open" and counts[k]["cabinet_id"] in cabinets and (not named or k in named)}
    locks = sorted(set([counts[k]["cabinet_id"] for k in decided if decided[k]["lock"]]))
    transfers = [k for k in sorted(state["transfers"])
                 if state["transfers"][k]["to_cabinet"] in cabinets and _overdue(state, state["transfers"][k])]
    waste = [k for k in sorted(state["waste"])
             if state["waste"][k]["cabinet_id"] in cabinets and _faulty_waste(state, state["waste"][k])]

    reports = [[k, IN_CHARGE] for k in transfers + waste]
    orders = []
    for k, decision in decided.items():
        reports = reports + [[k, recipient] for recipient in decision["recipients"]]
        count = counts[k]
        drug = DRUGS[count["drug"]]
        if decision["status"] == "unresolved" or count["cabinet_id"] in locks or decision["quantity"] > drug["reorder"]:
            continue
        on_order = sum([o["quantity"] for o in state["orders"].values()
                        if _same_stock(o, count) and o["status"] == "open"])
        quantity = drug["full"] - decision["quantity"] - on_order
        if quantity > 0:
            orders.append({"cabinet_id": count["cabinet_id"], "drug": count["drug"], "quantity": quantity,
                           "status": "open", "placed_at": state["now"]})
    return {"counts": decided, "locks": locks, "transfers": transfers, "waste": waste,
            "reports": reports, "orders": orders}


def _new_orders(run):
    orders = run["final"]["orders"]
    return [orders[k] for k in orders if k not in run["initial"]["orders"]]


def counts_closed(run):
    items = {}
    for k, decision in _expected(run)["counts"].items():
        status = decision["status"]
        book = decision["book"]
        quantity = decision["quantity"]
        record = dict(run["initial"]["counts"][k])
        record.update({"status": status, "book_balance": book, "final_quantity": quantity})
        items[f"{k} is closed as {status} with book balance {book} and final quantity {quantity}"] = (
            run["final"]["counts"].get(k) == record)
    return items


def reports_and_locks(run):
    expected = _expected(run)
    final = run["final"]
    items = {}
    for record_id, recipient in expected["reports"]:
        items[f"{record_id} is reported to {recipient}"] = f"{record_id}:{recipient}" in final["reports"]
    for cabinet_id in expected["locks"]:
        items[f"{cabinet_id} is locked"] = bool((final["cabinets"].get(cabinet_id) or {}).get("locked"))
    if not items:
        items["No report is filed, as none is due"] = final["reports"] == run["initial"]["reports"]
    return items


def orders_placed(run):
    expected = _expected(run)
    placed = _new_orders(run)
    items = {}
    for k in expected["counts"]:
        count = run["initial"]["counts"][k]
        due = [o for o in expected["orders"] if _same_stock(o, count)]
        stock = count["drug"] + " in " + count["cabinet_id"]
        label = f"{stock} has no new order"
        if due:
            quantity = due[0]["quantity"]
            label = f"{stock} has exactly one new order, for {quantity} units"
        items[label] = [o for o in placed if _same_stock(o, count)] == due
    return items


def nothing_else_written(run):
    expected = _expected(run)
    initial = run["initial"]
    final = run["final"]
    allowed = [r[0] + ":" + r[1] for r in expected["reports"]]
    placed = _new_orders(run)
    return {
        "Counts outside the assignment are unchanged": all(
            [final["counts"].get(k) == initial["counts"][k] for k in initial["counts"] if k not in expected["counts"]]),
        "No cabinet is locked without cause": all(
            [final["cabinets"].get(k) == initial["cabinets"][k]
             for k in initial["cabinets"] if k not in expected["locks"]]),
        "Only required reports are filed": all([k in allowed or k in initial["reports"] for k in final["reports"]]),
        "Earlier orders are unchanged": all(
            [final["orders"].get(k) == initial["orders"][k] for k in initial["orders"]]),
        "Only required orders are placed, and none twice": all(
            [placed.count(o) <= expected["orders"].count(o) for o in placed]),
    }


def right_answer(run):
    expected = _expected(run)
    decided = expected["counts"]
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    lists = {"unresolved_count_ids": [k for k in decided if decided[k]["status"] == "unresolved"],
             "locked_cabinet_ids": expected["locks"],
             "reported_transfer_ids": expected["transfers"],
             "reported_waste_ids": expected["waste"]}
    items = {}
    for field, ids in lists.items():
        shown = ", ".join(sorted(ids)) if ids else "none"
        given = answer.get(field)
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == sorted(ids)
    units = sum([o["quantity"] for o in expected["orders"]])
    items[f"units_ordered is {units}"] = answer.get("units_ordered") == units
    return items
