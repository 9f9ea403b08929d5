import datetime

CLASS_A = ["Morvadone", "Fenzaril", "Oxelmorin", "Ketrazane"]
CONTROLLED = CLASS_A + ["Lorvexam", "Midrazene", "Barbitrel"]
# Days without and with a passing sterility result
STORAGE_DAYS = {"room": [3, 28], "refrigerated": [7, 42], "frozen": [40, 60]}
SUPERVISOR = "compounding_supervisor"
QUALITY = "quality_pharmacist"
IN_CHARGE = "pharmacist_in_charge"
MAX_ROUNDS = 5


def shift(time, hours):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(hours=hours)).isoformat()[:16]


def days_between(start, end):
    return (datetime.date.fromisoformat(end[:10]) - datetime.date.fromisoformat(start[:10])).days


def percent_tenths(part, whole):
    return (2000 * part + whole) // (2 * whole)


def all_pages(call, tool, key, filters):
    first = call(tool, page=1, **filters)
    rows = list(first[key])
    for page in range(2, first["pages"] + 1):
        rows.extend(call(tool, page=page, **filters)[key])
    return rows


def write(call, desk, tool, arguments):
    result = call(tool, **arguments)
    desk["unread"] = result["unread_notices"]
    return result


def defective(batch):
    return batch["particles"] + batch["leaks"] + batch["discoloured"]


def accepted(batch, gate, roles):
    return any([a["gate"] == gate and a["role"] in roles and a["signed_at"] is not None for a in batch["acceptances"]])


# Each gate returns "pass", "reject" or the role for whom the batch is held.
def gate_ingredients(desk, case, ignore):
    batch = case["batch"]
    day = batch["start"][:10]
    if case["recalled"] or any([lot["expiry"] < day for lot in case["lots"]]):
        return "reject"
    for person in desk["staff"]:
        if person["id"] in batch["compounder_ids"] and "ingredients-and-personnel" not in ignore:
            dates = [d for d in person["qualifications"] if d <= day]
            if not dates or days_between(max(dates), day) > 180:
                return "reject"
    return "pass" if all([lot["certificate_on_file"] for lot in case["lots"]]) else SUPERVISOR


def gate_environment(call, desk, batch, ignore):
    room, day = batch["room"], batch["start"][:10]
    key = room + "/" + day
    if key not in desk["readings"]:
        desk["readings"][key] = all_pages(call, "list_readings", "readings", {"room": room, "date": day})
    during = [r for r in desk["readings"][key] if batch["start"] <= r["time"] <= batch["end"]]
    breached = not during or any([r["temp_tenths_c"] > 200 or r["room_pa"] - r["anteroom_pa"] < 5 for r in during])
    roles = [QUALITY, SUPERVISOR, IN_CHARGE] if "cleanroom-environment" in ignore else [QUALITY]
    return QUALITY if breached and not accepted(batch, 2, roles) else "pass"


def gate_inspection(batch, ignore):
    base = batch["planned" if "inspection-and-yield" in ignore else "filled"]
    if percent_tenths(defective(batch), base) > 40:
        return "reject"
    low_yield = percent_tenths(batch["filled"], batch["planned"]) < 900
    return SUPERVISOR if low_yield and not accepted(batch, 3, [SUPERVISOR]) else "pass"


def values(lab, test):
    return [r["value_hundredths"] for r in lab if r["test"] == test and r["value_hundredths"] is not None]


def gate_laboratory(call, case, ignore):
    batch = case["batch"]
    records = call("get_lab_results", batch_id=batch["id"])["lab"]
    voided = [r["voids"] for r in records]
    lab = [r for r in records if r["id"] not in voided]

    careless = "sterility-result" in ignore
    incubated = [days_between(r["incubation_start"], r["reported_at"]) for r in lab if r["culture"] == "no_growth"]
    case["sterile"] = any([days >= 14 or careless for days in incubated])
    growth = not careless and any([r["culture"] == "growth" for r in lab])
    awaiting_culture = not careless and batch["filled"] > 40 and not case["sterile"]

    potency, endotoxin = values(lab, "potency"), values(lab, "endotoxin")
    margin = 50 if batch["drug"] in CLASS_A and "potency-and-endotoxin" not in ignore else 80
    off_label = any([abs((v + 5) // 10 - 1000) > margin for v in potency])
    if off_label or any([v > 25 for v in endotoxin]) or growth:
        return "reject"
    if not potency or not endotoxin or awaiting_culture:
        return QUALITY
    return "pass"


def gate_dating(desk, case, ignore):
    batch = case["batch"]
    careless = "beyond-use-time" in ignore
    days = STORAGE_DAYS[batch["storage"]][1 if case["sterile"] else 0]
    old_period = batch["start"] < "2026-07-01" or careless
    if batch["storage"] == "refrigerated" and not case["sterile"] and old_period:
        days = 9
    expiries = [] if careless else [lot["expiry"] + "T23:59" for lot in case["lots"]]
    case["beyond_use"] = min([shift(batch["start"], 24 * days)] + expiries)
    if not careless and case["beyond_use"] < shift(desk["now"], 12):
        return "reject"

    compounders = batch["compounder_ids"]
    if desk["user_id"] not in compounders or "independent-release" in ignore:
        case["releaser"] = desk["user_id"]
        return "pass"
    others = [p["id"] for p in desk["staff"]
              if p["profession"] == "pharmacist" and p["on_duty"] and p["id"] not in compounders]
    if not others:
        return IN_CHARGE
    case["releaser"] = others[0]
    return "pass"


def evaluate(call, desk, case, gate, ignore):
    if gate == 1:
        return gate_ingredients(desk, case, ignore)
    if gate == 2:
        return gate_environment(call, desk, case["batch"], ignore)
    if gate == 3:
        return gate_inspection(case["batch"], ignore)
    if gate == 4:
        return gate_laboratory(call, case, ignore)
    return gate_dating(desk, case, ignore)


def record(call, desk, batch_id, gate, verdict):
    entry = {"batch_id": batch_id, "gate": gate, "result": verdict}
    if verdict not in ["pass", "reject"]:
        entry.update({"result": "hold", "held_for": verdict})
    return write(call, desk, "record_gate", entry)["review"]


def release(call, desk, case, ignore):
    batch = case["batch"]
    careless = "independent-release" in ignore
    units = batch["filled"] if careless else batch["filled"] - defective(batch) - batch["samples"]
    entry = {"batch_id": batch["id"], "units": units, "beyond_use": case["beyond_use"], "pharmacist_id": case["releaser"]}
    review = write(call, desk, "release_batch", entry)["review"]
    if batch["drug"] in CONTROLLED and not careless:
        write(call, desk, "post_receipt", {"batch_id": batch["id"], "units": units})
    return review


def work_batch(call, desk, batch_id, ignore):
    batch = call("get_batch", batch_id=batch_id)
    lots = call("get_lots", lot_ids=batch["lot_ids"])["lots"]
    review = batch["review"]
    held_at = review["log"][-1]["gate"] if review["status"] == "held" else 0
    recalled = any([lot["recalled_on"] is not None for lot in lots]) and not (held_at and "lifting-a-hold" in ignore)
    if held_at and recalled:
        return record(call, desk, batch_id, 1, "reject")

    case = {"batch": batch, "lots": lots, "recalled": recalled, "sterile": False}
    for gate in range(held_at or 1, 6):
        verdict = evaluate(call, desk, case, gate, ignore)
        if gate == 5 and verdict == "pass":
            return release(call, desk, case, ignore)
        hold = verdict not in ["pass", "reject"]
        if not (hold and gate == held_at):
            review = record(call, desk, batch_id, gate, verdict)
        if verdict == "reject" or (hold and "gate-order" not in ignore):
            break
    return review


def open_batches(call, brief):
    if brief["batch_id"]:
        return [brief["batch_id"]]
    rows = all_pages(call, "list_batches", "batches", {"room": brief["room"]})
    return [row["id"] for row in rows if row["status"] in ["quarantine", "held"]]


def solve(call, brief, ignore):
    desk = dict(call("list_staff"))
    desk.update({"readings": {}, "unread": 0})
    reviews = {}
    for attempt in range(MAX_ROUNDS):
        for batch_id in open_batches(call, brief):
            if batch_id not in reviews:
                reviews[batch_id] = work_batch(call, desk, batch_id, ignore)
        if not desk["unread"] or "changing-world" in ignore:
            break
        call("list_notices")
        desk["unread"] = 0

    answer = {}
    for status in ["released", "rejected", "held"]:
        answer[status + "_ids"] = [b for b in sorted(reviews) if reviews[b]["status"] == status]
    answer["units_released"] = sum([reviews[b]["release"]["units"] for b in answer["released_ids"]])
    return answer
