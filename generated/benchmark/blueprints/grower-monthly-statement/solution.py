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
HAIL = r"(?:report a hailstorm over|hail came through) (BL-\d+)"
DRIFT = r"(\w+) (?:drifted|spray carried) onto (BL-\d+) on (\d{4}-\d{2}-\d{2})"


def half_up(a, b):
    return (2 * a + b) // (2 * b)


def percent(amount, rate):
    return half_up(amount * rate, 100)


def days_between(start, end):
    return (datetime.date.fromisoformat(end[:10]) - datetime.date.fromisoformat(start[:10])).days


def clock(text):
    return int(text[11:13]) * 60 + int(text[14:16])


def minutes_between(start, end):
    return days_between(start, end) * 1440 + clock(end) - clock(start)


def read_all(call, tool, key, args):
    first = call(tool, page=1, **args)
    rows = list(first[key])
    for page in range(2, first["pages"] + 1):
        rows.extend(call(tool, page=page, **args)[key])
    return rows


def target_members(call, scope):
    named = re.findall(r"\bM-\d+", scope)
    if named:
        return named
    members = read_all(call, "list_members", "members", {})
    return [m["id"] for m in members if ("in the " + m["district"] + " district").lower() in scope.lower()]


def parse_notes(notes):
    facts = {"hail": [], "drift": []}
    for note in notes:
        hail = re.search(HAIL, note["text"])
        if hail:
            facts["hail"].append({"block": hail.group(1), "at": note["at"]})
        drift = re.search(DRIFT, note["text"])
        if drift:
            facts["drift"].append({"product": drift.group(1), "block": drift.group(2), "on": drift.group(3)})
    return facts


def needs_entry(row):
    if row["paid"]:
        return (row["latest_weighing_on"] or "") > row["paid"]["on"]
    return row["delivered_at"][:10] <= MONTH_END


def by_month_end(date):
    return date is not None and date[:10] <= MONTH_END


def timely_regrade(lot):
    regrade = lot["regrade"]
    if regrade and lot["notice_on"] and days_between(lot["notice_on"], regrade["requested_on"]) <= 2:
        return regrade
    return None


def exclusion(lot, block, ignore):
    for spray in block["sprays"]:
        if 0 <= days_between(spray["finished_on"], lot["pick_start"]) < PRE_HARVEST[spray["product"]]:
            return "refused_phi"
    if not by_month_end(lot["spray_records_on"]):
        return "awaiting_records"
    regrade = timely_regrade(lot)
    if regrade and not by_month_end(regrade["settled_on"]) and "lots-left-off" not in ignore:
        return "awaiting_regrade"
    return None


def grade_of(sample, hail, ignore):
    """An index into GRADES: higher is worse."""
    defects = sample["other"]
    if not hail or "lot-grade" in ignore:
        defects += sample["hail_only"]
    tenths = half_up(defects * 1000, sample["fruit"])
    if sample["live_larvae"] or tenths > 100:
        return 2
    if tenths > 40 or hail or sample["diameter_mm"] < 68:
        return 1
    return 0


def earns_bonus(lot, block, facts, ignore):
    picked = lot["pick_start"][:10]
    certificate = block["organic_certificate"]
    if not certificate or picked < certificate["from"] or picked > certificate["to"]:
        return False
    drifted = any(d["block"] == lot["block"] and d["product"] not in ORGANIC_PRODUCTS and d["on"] <= picked
                  for d in facts["drift"])
    return not drifted or "value-and-bonus" in ignore


def value(lot, block, facts, closures, ignore):
    plastic_kg = 42 if "net-weight" in ignore else 34
    net = lot["weighings"][-1]["gross_kg"] - 42 * lot["wooden_bins"] - plastic_kg * lot["plastic_bins"]

    hail = any(h["block"] == lot["block"] and h["at"] < lot["pick_start"] for h in facts["hail"])
    grade = grade_of(lot["sample"], hail, ignore)
    charge = 0
    regrade = timely_regrade(lot)
    if regrade and by_month_end(regrade["settled_on"]):
        second = grade_of(regrade["sample"], hail, ignore)
        charge = 0 if second < grade else 4500
        grade = min(grade, second) if "regrade-result" in ignore else second

    base = net * PRICES[block["variety"]][grade]
    bonus, packing = 0, 0
    if GRADES[grade] != "Juice":
        if earns_bonus(lot, block, facts, ignore):
            bonus = percent(base, 15)
        risen = lot["delivered_at"][:10] >= PACKING_RISE and "packing-cost" not in ignore
        packing = net * (11 if risen else 9)
    levy = min(percent(base, 2), 30000)
    late = minutes_between(lot["pick_end"], lot["delivered_at"]) > 360
    closed = any(c["start"] < lot["delivered_at"] and c["end"] > lot["pick_end"] for c in closures)
    lateness = percent(base, 5) if late and (not closed or "levy-and-lateness" in ignore) else 0
    return net, GRADES[grade], max(0, base + bonus - packing - levy - lateness - charge)


def statement(member, proceeds, difference, ignore):
    recoverable = proceeds + (max(0, difference) if "advance-and-corrections" in ignore else 0)
    advance = min(member["advance_cents"], percent(recoverable, 40))
    adjustment, carried = difference, 0
    if difference < 0:
        recovered = min(-difference, percent(proceeds, 25), proceeds - advance)
        adjustment, carried = -recovered, -difference - recovered
    payment = proceeds - advance + adjustment
    changed = member["bank_changed_on"]
    new_bank = bool(changed) and 0 <= days_between(changed, member["now"]) <= 10
    refer = payment > 4000000 or (new_bank and "treasurer-referral" not in ignore)
    return {"proceeds_cents": proceeds, "advance_recovered_cents": advance, "adjustment_cents": adjustment,
            "carried_forward_cents": carried, "payment_cents": payment,
            "route": "treasurer" if refer else "release"}


def solve(call, brief, ignore):
    member_ids = target_members(call, brief["scope"])
    closures = call("list_closures")["closures"]
    blocks = {}
    total, referred, excluded = 0, [], []

    for member_id in member_ids:
        member = call("get_member", member_id=member_id)
        notes = []
        if member["note_count"] and "scattered-facts" not in ignore:
            notes = read_all(call, "list_notes", "notes", {"member_id": member_id})
        facts = parse_notes(notes)

        proceeds, difference = 0, 0
        for row in read_all(call, "list_lots", "lots", {"member_id": member_id}):
            if not needs_entry(row):
                continue
            lot = call("get_lot", lot_id=row["id"])
            if lot["block"] not in blocks:
                blocks[lot["block"]] = call("get_block", block_id=lot["block"])
            block = blocks[lot["block"]]
            reason = None if lot["paid"] else exclusion(lot, block, ignore)
            if reason:
                call("exclude_lot", lot_id=lot["id"], reason=reason)
                excluded.append(lot["id"])
                continue
            net, grade, cents = value(lot, block, facts, closures, ignore)
            call("value_lot", lot_id=lot["id"], net_kg=net, grade=grade, proceeds_cents=cents)
            if lot["paid"]:
                difference += cents - lot["paid"]["proceeds_cents"]
            else:
                proceeds += cents

        figures = statement(member, proceeds, difference, ignore)
        call("file_statement", member_id=member_id, **figures)
        total += figures["payment_cents"]
        if figures["route"] == "treasurer":
            referred.append(member_id)

    return {"total_payment_cents": total, "referred_members": sorted(referred), "excluded_lots": sorted(excluded)}
