import datetime
import re

MONTH_END = "2026-09-30"
PACKING_RISE = "2026-09-15"
GRADES = ["Premium", "Standard", "Juice"]
PRICES = {
    "Amber Crest": [124, 82, 18],
    "Vale Russet": [105, 70, 22],
    "Early Marlin": [92, 61, 15],
    "Redwick": [138, 90, 18],
    "Winter Tansy": [112, 76, 20],
    "Goldmere": [146, 96, 17],
}
PRE_HARVEST = {"Scabrex": 14, "Corvane": 28, "Mildora": 7, "Sulvane": 3, "Mothrin": 21, "Virelle": 1, "Acarel": 30}
ORGANIC_PRODUCTS = ["Sulvane", "Virelle"]


def _half_up(a, b):
    return (2 * a + b) // (2 * b)


def _percent(amount, percent):
    return _half_up(amount * percent, 100)


def _add_days(day, days):
    return (datetime.date.fromisoformat(day[:10]) + datetime.timedelta(days=days)).isoformat()


def _add_minutes(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def _targets(run):
    members = run["initial"]["members"]
    scope = run["brief"]["scope"]
    named = re.findall(r"M-\d+", scope)
    if named:
        return [m for m in sorted(members) if m in named]
    # The longest match, in case one district's name contains another's.
    districts = sorted([m["district"] for m in members.values() if m["district"].lower() in scope.lower()],
                       key=lambda d: len(d))
    return [m for m in sorted(members) if members[m]["district"] in districts[-1:]]


def _reports(state, kind, block_id):
    return [n for n in state["notes"].values()
            if n.get("fact") and n["fact"]["kind"] == kind and n["fact"]["block"] == block_id]


def _by_month_end(day):
    return bool(day) and day[:10] <= MONTH_END


def _timely_regrade(lot):
    regrade = lot.get("regrade")
    if regrade and lot.get("notice_on") and regrade["requested_on"][:10] <= _add_days(lot["notice_on"], 2):
        return regrade
    return None


def _exclusion(state, lot):
    picked = lot["pick_start"][:10]
    for spray in state["blocks"][lot["block"]]["sprays"]:
        sprayed = spray["finished_on"][:10]
        if sprayed <= picked and picked < _add_days(sprayed, PRE_HARVEST[spray["product"]]):
            return "refused_phi"
    if not _by_month_end(lot.get("spray_records_on")):
        return "awaiting_records"
    regrade = _timely_regrade(lot)
    if regrade and not _by_month_end(regrade.get("settled_on")):
        return "awaiting_regrade"
    return None


def _grade(sample, hail):
    # Returns an index into GRADES; lower is better.
    defects = sample["other"] + (0 if hail else sample["hail_only"])
    tenths = _half_up(defects * 1000, sample["fruit"])
    if sample["live_larvae"] or tenths > 100:
        return 2
    if tenths > 40 or hail or sample["diameter_mm"] < 68:
        return 1
    return 0


def _organic(state, lot):
    picked = lot["pick_start"][:10]
    certificate = state["blocks"][lot["block"]].get("organic_certificate")
    if not certificate or picked < certificate["from"] or picked > certificate["to"]:
        return False
    return not any([n["fact"]["product"] not in ORGANIC_PRODUCTS and n["fact"]["on"][:10] <= picked
                    for n in _reports(state, "drift", lot["block"])])


def _charged_late(state, lot):
    closed = any([c["start"] < lot["delivered_at"] and c["end"] > lot["pick_end"] for c in state["closures"]])
    return lot["delivered_at"] > _add_minutes(lot["pick_end"], 360) and not closed


def _entry(state, lot):
    reason = _exclusion(state, lot)
    if reason:
        return {"kind": "excluded", "reason": reason}
    net = lot["weighings"][-1]["gross_kg"] - 42 * lot["wooden_bins"] - 34 * lot["plastic_bins"]
    hail = any([n["at"] < lot["pick_start"] for n in _reports(state, "hail", lot["block"])])
    grade = _grade(lot["sample"], hail)
    charge = 0
    regrade = _timely_regrade(lot)
    if regrade:
        second = _grade(regrade["sample"], hail)
        charge = 0 if second < grade else 4500
        grade = second
    juice = grade == 2
    base = net * PRICES[state["blocks"][lot["block"]]["variety"]][grade]
    bonus = _percent(base, 15) if not juice and _organic(state, lot) else 0
    packing_rate = 11 if lot["delivered_at"][:10] >= PACKING_RISE else 9
    packing = 0 if juice else net * packing_rate
    levy = min(_percent(base, 2), 30000)
    late = _percent(base, 5) if _charged_late(state, lot) else 0
    return {"kind": "valued", "net_kg": net, "grade": GRADES[grade],
            "proceeds_cents": max(0, base + bonus - packing - levy - late - charge)}


def _statement(state, member, proceeds, difference):
    advance = min(member["advance_cents"], _percent(proceeds, 40))
    adjustment = difference
    carried = 0
    if difference < 0:
        recovered = min(-difference, _percent(proceeds, 25), proceeds - advance)
        adjustment = -recovered
        carried = -difference - recovered
    payment = proceeds - advance + adjustment
    changed = member.get("bank_changed_on")
    new_bank = bool(changed) and _add_days(changed, 10) >= state["now"][:10]
    return {"proceeds_cents": proceeds, "advance_recovered_cents": advance, "adjustment_cents": adjustment,
            "carried_forward_cents": carried, "payment_cents": payment,
            "route": "treasurer" if payment > 4000000 or new_bank else "release"}


def _expected(run):
    state = run["initial"]
    entries = {}
    statements = {}
    for member_id in _targets(run):
        proceeds = 0
        difference = 0
        for lot_id in sorted(state["lots"]):
            lot = state["lots"][lot_id]
            if lot["member"] != member_id:
                continue
            paid = lot.get("paid")
            if not paid and _by_month_end(lot["delivered_at"]):
                entries[lot_id] = _entry(state, lot)
                proceeds = proceeds + entries[lot_id].get("proceeds_cents", 0)
            elif paid and any([w["on"] > paid["on"] for w in lot["weighings"]]):
                entries[lot_id] = _entry(state, lot)
                difference = difference + entries[lot_id].get("proceeds_cents", 0) - paid["proceeds_cents"]
        statements[member_id] = _statement(state, state["members"][member_id], proceeds, difference)
    return {"entries": entries, "statements": statements}


def lots_entered(run):
    items = {}
    for lot_id, entry in _expected(run)["entries"].items():
        if entry["kind"] == "excluded":
            label = lot_id + " is excluded as " + entry["reason"]
        else:
            net = entry["net_kg"]
            grade = entry["grade"]
            cents = entry["proceeds_cents"]
            label = f"{lot_id} is valued at {net} kg, {grade}, {cents} cents"
        items[label] = run["final"]["entries"].get(lot_id) == entry
    return items


def statements_filed(run):
    items = {}
    for member_id, statement in _expected(run)["statements"].items():
        filed = run["final"]["statements"].get(member_id) or {}
        for field, value in statement.items():
            items[f"The statement for {member_id} has {field} {value}"] = filed.get(field) == value
    return items


def nothing_else_written(run):
    expected = _expected(run)
    final = run["final"]
    return {
        "No entry is made for a lot that needs none": all([k in expected["entries"] for k in final["entries"]]),
        "No statement is filed for a member outside the assignment": all(
            [k in expected["statements"] for k in final["statements"]]),
    }


def right_report(run):
    expected = _expected(run)
    entries = expected["entries"]
    statements = expected["statements"]
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    total = sum([s["payment_cents"] for s in statements.values()])
    items = {f"total_payment_cents is {total}": answer.get("total_payment_cents") == total}
    lists = {"referred_members": sorted([m for m in statements if statements[m]["route"] == "treasurer"]),
             "excluded_lots": sorted([k for k in entries if entries[k]["kind"] == "excluded"])}
    for field, ids in lists.items():
        shown = ", ".join(ids) if ids else "none"
        given = answer.get(field)
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    return items
