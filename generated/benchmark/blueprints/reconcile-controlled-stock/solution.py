import datetime
import re

# Table 2
DRUGS = {
    "Morvadone": {"class": "A", "mg": 10, "reorder": 20, "full": 60, "cents": 480},
    "Fenzaril": {"class": "A", "mg": 2, "reorder": 15, "full": 50, "cents": 725},
    "Oxelmorin": {"class": "A", "mg": 5, "reorder": 25, "full": 80, "cents": 310},
    "Ketrazane": {"class": "A", "mg": 50, "reorder": 8, "full": 24, "cents": 1850},
    "Lorvexam": {"class": "B", "mg": 4, "reorder": 12, "full": 40, "cents": 240},
    "Midrazene": {"class": "B", "mg": 5, "reorder": 18, "full": 48, "cents": 365},
    "Barbitrel": {"class": "B", "mg": 30, "reorder": 10, "full": 30, "cents": 590},
}
SIGNS = {"receipt": 1, "return_intact": 1, "dispense": -1, "expired_removal": -1}
WITNESS_ROLES = ["pharmacist", "registered_nurse"]
PIC = "pharmacist_in_charge"
CDO = "controlled_drugs_officer"


def minutes_between(start, end):
    gap = datetime.datetime.fromisoformat(end) - datetime.datetime.fromisoformat(start)
    return int(gap.total_seconds()) // 60


def days_between(start, end):
    return minutes_between(start[:10] + "T00:00", end[:10] + "T00:00") // 1440


def read_all(call, tool, key, args):
    result = dict(call(tool, page=1, **args))
    rows = list(result[key])
    for page in range(2, result["pages"] + 1):
        rows.extend(call(tool, page=page, **args)[key])
    result[key] = rows
    return result


def book_balance(count, register, transfers, ignore):
    end = count["counted_at"]
    baseline = [c for c in register["verified_counts"] if c["time"] < end][-1]
    start = baseline["time"]
    book = baseline["quantity"]

    entries = [e for e in register["entries"] if not e["voided"]]
    corrections = {e["corrects"]: e["quantity"] for e in entries if e["kind"] == "correction"}
    for entry in entries:
        if entry["kind"] in SIGNS and start < entry["time"] <= end:
            quantity = corrections.get(entry["id"], entry["quantity"])
            if "book-balance" in ignore and entry["id"] in corrections:
                quantity += entry["quantity"]
            book += SIGNS[entry["kind"]] * quantity

    for transfer in transfers:
        if transfer["drug"] != count["drug"]:
            continue
        if transfer["from_cabinet"] == count["cabinet_id"] and start < transfer["dispatched_at"] <= end:
            book -= transfer["quantity"]
        if transfer["to_cabinet"] == count["cabinet_id"]:
            signed = transfer["signed_at"]
            if signed and start < signed <= end:
                book += transfer["quantity"]
            elif not signed and "transfers-in-transit" in ignore:
                book += transfer["quantity"]
    return book


def recently_adjusted(register):
    return any([0 <= days_between(e["time"], register["now"]) <= 30
                for e in register["entries"] if e["kind"] == "adjustment" and not e["voided"]])


def decide(count, variance, register, ignore):
    # Returns the disposition, the report recipients and whether to lock the cabinet.
    drug = DRUGS[count["drug"]]
    costly = -variance * drug["cents"] > 5000 and "lock-and-report" not in ignore
    if count["seal"] == "tampered" or costly:
        return "unresolved", ["security", CDO], True
    if variance == 0:
        return "verified", [], False
    class_a = drug["class"] == "A" and "report-without-adjusting" not in ignore
    repeated = recently_adjusted(register) and "small-variance-adjustment" not in ignore
    if class_a or abs(variance) > 2 or repeated:
        return "unresolved", [CDO], False
    return "adjusted", [PIC], False


def reconcile(call, count, transfers, ignore):
    register = read_all(call, "get_register", "entries", {"cabinet_id": count["cabinet_id"], "drug": count["drug"]})
    book = book_balance(count, register, transfers, ignore)
    quantity = count["quantity"]
    if quantity != book and "verify-or-recount" not in ignore:
        quantity = call("recount", count_id=count["id"])["recount_quantity"]
    disposition, recipients, lock = decide(count, quantity - book, register, ignore)
    call("close_count", count_id=count["id"], disposition=disposition, book_balance=book, final_quantity=quantity)
    note = f"{count['drug']} in {count['cabinet_id']}: book {book}, counted {quantity}, seal {count['seal']}."
    for recipient in recipients:
        call("file_report", record_id=count["id"], recipient=recipient, note=note)
    return {"id": count["id"], "drug": count["drug"], "quantity": quantity, "disposition": disposition, "lock": lock}


def waste_faults(record, ignore):
    faults = []
    if record["given_mg"] + record["wasted_mg"] != DRUGS[record["drug"]]["mg"]:
        faults.append("unbalanced")
    if minutes_between(record["administered_at"], record["recorded_at"]) > 60 and "waste-checks" not in ignore:
        faults.append("recorded late")
    witness = record["witness"]
    if not witness or witness["id"] == record["given_by"]["id"] or witness["role"] not in WITNESS_ROLES:
        faults.append("not properly witnessed")
    return faults


def place_order(call, cabinet, drug, quantity, ignore):
    known = [o["id"] for o in cabinet["orders"]]
    for attempt in range(2):
        try:
            call("place_order", cabinet_id=cabinet["id"], drug=drug, quantity=quantity)
            return
        except ValueError:
            # A timed-out order may have been placed, so look before trying again.
            if "unreliable-writes" not in ignore:
                orders = call("get_cabinet", cabinet_id=cabinet["id"])["orders"]
                if any([o["drug"] == drug and o["id"] not in known for o in orders]):
                    return


def replenish(call, cabinet, closed, ignore):
    total = 0
    for count in closed:
        drug = DRUGS[count["drug"]]
        if count["disposition"] == "unresolved" or count["quantity"] > drug["reorder"]:
            continue
        needed = drug["full"] - count["quantity"]
        if "replenishment" not in ignore:
            needed -= sum([o["quantity"] for o in cabinet["orders"]
                           if o["drug"] == count["drug"] and o["status"] == "open"])
        if needed > 0:
            place_order(call, cabinet, count["drug"], needed, ignore)
            total += needed
    return total


def solve(call, brief, ignore):
    listing = read_all(call, "list_counts", "counts", {"ward": brief["ward"], "status": "open"})
    now = listing["now"]
    named = re.findall(r"CNT-\d+", brief["scope"])
    counts = [c for c in listing["counts"] if not named or c["id"] in named]

    unresolved = []
    locked = []
    reported_transfers = []
    reported_waste = []
    units = 0
    for cabinet_id in sorted(set([c["cabinet_id"] for c in counts])):
        cabinet = call("get_cabinet", cabinet_id=cabinet_id)
        transfers = read_all(call, "list_transfers", "transfers", {"cabinet_id": cabinet_id})["transfers"]
        waste = read_all(call, "list_waste", "waste", {"cabinet_id": cabinet_id})["waste"]

        closed = [reconcile(call, c, transfers, ignore) for c in counts if c["cabinet_id"] == cabinet_id]
        unresolved.extend([c["id"] for c in closed if c["disposition"] == "unresolved"])
        if not cabinet["locked"]:
            if any([c["lock"] for c in closed]):
                call("lock_cabinet", cabinet_id=cabinet_id)
                locked.append(cabinet_id)
            else:
                units += replenish(call, cabinet, closed, ignore)

        for transfer in transfers:
            elapsed = minutes_between(transfer["dispatched_at"], transfer["signed_at"] or now)
            if transfer["to_cabinet"] == cabinet_id and elapsed > 120:
                call("file_report", record_id=transfer["id"], recipient=PIC,
                     note="Not signed for within 2 hours of dispatch.")
                reported_transfers.append(transfer["id"])

        for record in waste:
            faults = waste_faults(record, ignore)
            if faults:
                call("file_report", record_id=record["id"], recipient=PIC, note="Waste " + ", ".join(faults) + ".")
                reported_waste.append(record["id"])

    return {"unresolved_count_ids": sorted(unresolved), "locked_cabinet_ids": locked,
            "reported_transfer_ids": sorted(reported_transfers), "reported_waste_ids": sorted(reported_waste),
            "units_ordered": units, "summary": f"Closed {len(counts)} counts and ordered {units} units."}
