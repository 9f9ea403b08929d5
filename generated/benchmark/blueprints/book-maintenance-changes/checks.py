import datetime
import re

TIERS = {"gateway": 1, "identity": 1, "ledger": 1, "object-store": 2, "search": 2, "notifications": 3, "reporting": 3}
# Weekday (Monday is 0), opening minute, closing minute, tiers admitted
WINDOWS = [[1, 120, 300, [2, 3]], [2, 780, 960, [3]], [3, 120, 300, [2, 3]], [6, 60, 360, [1, 2, 3]]]
DAY = 1440
OUTCOME_FIELDS = ["status", "return_reason", "escalated_to", "note"]


def _minute(text):
    days = (datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])) - datetime.date(2000, 1, 1)).days
    return days * DAY + int(text[11:13]) * 60 + int(text[14:16])


def _date(day):
    return datetime.date(2000, 1, 1) + datetime.timedelta(days=day)


def _targets(run):
    changes, brief = run["initial"]["changes"], run["brief"]
    return sorted(re.findall(r"CHG-\d+", brief["scope"]) or [
        i for i in changes if changes[i]["queue"] == brief["queue"] and changes[i]["status"] == "pending"])


def _ticket(s, cid):
    t = dict(s["changes"][cid])
    standing = []
    for h in sorted(t["history"], key=lambda entry: entry["time"]):
        if h["kind"] == "amendment":
            t[h["field"]] = h.get("value")
        elif h["kind"] == "approval":
            standing.append(h["author"])
        elif h["kind"] == "revocation":
            standing = [p for p in standing if p != h["author"]]
    work = int(t["implementation_minutes"])
    notice = DAY if t["class"] == "standard" else 3 * DAY
    t.update({"id": cid, "approvers": [p for p in standing if p != t["implementer"]],
              "length": work + max(int(t["rollback_estimate_minutes"] or 0), (work + 1) // 2),
              "earliest": max(_minute(s["now"]), _minute(t["submitted_at"]) + notice),
              "due": _minute(t["deadline"]),
              "shifts": [[_minute(x["start"]), _minute(x["end"])] for x in s["people"][t["implementer"]]["shifts"]]})
    return t


def _return_reason(s, t):
    if t["class"] == "normal":
        owner = s["services"][t["service"]]["owner"] in t["approvers"]
        manager = any(s["people"].get(p, {}).get("role") == "change_manager" for p in t["approvers"])
        if not owner or (TIERS[t["service"]] == 1 and not manager):
            return "missing_approval"
    return None if t["rollback_plan"] else "missing_rollback_plan"


def _frozen(t, day):
    if t["security_rating"] == "critical":
        return False
    return _date(day + 2).month != _date(day).month or (t["service"] == "ledger" and _date(day).day <= 3)


def _starts(t):
    """Every start that is legal regardless of other bookings, earliest first."""
    starts, length = [], t["length"]
    for day in range(t["earliest"] // DAY, t["due"] // DAY + 1):
        weekday = _date(day).weekday()
        for window_day, opens, closes, tiers in WINDOWS:
            if window_day == weekday and TIERS[t["service"]] in tiers and not _frozen(t, day):
                for a in range(day * DAY + opens, day * DAY + closes - length + 1, 15):
                    if (a >= t["earliest"] and a + length <= t["due"]
                            and any(x[0] <= a and a + length <= x[1] for x in t["shifts"])):
                        starts.append(a)
    return starts


def _entry(change, a, b):
    return {"a": a, "b": b, "service": change["service"], "who": change["implementer"]}


def _calendar(s, bookings):
    return {cid: _entry(s["changes"][cid], _minute(slot["start"]), _minute(slot["end"]))
            for cid, slot in bookings.items()}


def _related(s, x, y):
    return x == y or x in s["services"][y]["dependencies"] or y in s["services"][x]["dependencies"]


def _compatible(s, t, a, b, calendar):
    for cid in t["prerequisites"]:
        if cid not in calendar or a < calendar[cid]["b"] + 30:
            return False
    others = [calendar[cid] for cid in calendar if cid != t["id"]]
    during = [o for o in others if o["a"] < b and a < o["b"]]
    if any(o["who"] == t["implementer"] or _related(s, o["service"], t["service"]) for o in during):
        return False
    for moment in [max(a, o["a"]) for o in during]:
        if len([o for o in during if o["a"] <= moment < o["b"]]) >= 2:
            return False
    booked = sum(o["b"] - o["a"] for o in others if o["who"] == t["implementer"] and o["a"] // DAY == a // DAY)
    return booked + b - a <= 240


def _expected(run):
    s = run["initial"]
    calendar = _calendar(s, s["bookings"])
    tickets = [_ticket(s, cid) for cid in _targets(run)]
    plan = []
    for t in sorted(tickets, key=lambda x: (0 if x["security_rating"] else 1, x["due"], int(x["id"][4:]))):
        reason = _return_reason(s, t)
        status = "returned" if reason else "escalated"
        if not reason:
            for a in _starts(t):
                if _compatible(s, t, a, a + t["length"], calendar):
                    calendar[t["id"]] = _entry(t, a, a + t["length"])
                    status = "booked"
                    break
        plan.append({"id": t["id"], "ticket": t, "status": status, "reason": reason,
                     "recipient": "change_manager" if status == "escalated" else None})
    return sorted(plan, key=lambda p: p["id"])


def _to_book(run):
    return [p["ticket"] for p in _expected(run) if p["status"] == "booked"]


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(x in got for x in want)


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def dispositions(run):
    final, items = run["final"], {}
    for p in _expected(run):
        change = final["changes"][p["id"]]
        detail = p["reason"] or p["recipient"]
        label = f"{p['id']} is {p['status']}" + (f" ({detail})" if detail else "")
        items[label] = (change["status"] == p["status"] and change.get("return_reason") == p["reason"]
                        and change.get("escalated_to") == p["recipient"]
                        and (p["id"] in final["bookings"]) == (p["status"] == "booked"))
    return items


def slots_valid(run):
    calendar = _calendar(run["initial"], run["final"]["bookings"])
    items = {}
    for t in _to_book(run):
        slot = calendar.get(t["id"])
        label = f"{t['id']} has a {t['length']}-minute slot meeting window, notice, freeze, roster and deadline"
        items[label] = slot is not None and slot["b"] - slot["a"] == t["length"] and slot["a"] in _starts(t)
    return items


def slots_compatible(run):
    s = run["initial"]
    calendar = _calendar(s, run["final"]["bookings"])
    items = {}
    for t in _to_book(run):
        slot = calendar.get(t["id"])
        label = f"{t['id']} has a slot free of conflicts, after its prerequisites and within the daily limit"
        items[label] = slot is not None and _compatible(s, t, slot["a"], slot["b"], calendar)
    return items


def answer_correct(run):
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    plan = _expected(run)
    items = {}
    for status in ["booked", "returned", "escalated"]:
        want = [p["id"] for p in plan if p["status"] == status]
        text = ", ".join(want) or "nothing"
        items[f"{status}_ids lists {text}"] = _same(answer.get(status + "_ids"), want)
    minutes = sum(p["ticket"]["length"] for p in plan if p["status"] == "booked")
    items[f"booked_minutes is {minutes}"] = answer.get("booked_minutes") == minutes
    return items


def others_untouched(run):
    s, final = run["initial"], run["final"]
    targets = _targets(run)
    return {
        "Existing bookings stand and no other ticket is booked":
            _without(final["bookings"], targets) == _without(s["bookings"], targets),
        "Tickets outside the job are unchanged":
            _without(final["changes"], targets) == _without(s["changes"], targets),
        "The targets' submitted fields and histories are unchanged": all(
            _without(final["changes"][cid], OUTCOME_FIELDS) == _without(s["changes"][cid], OUTCOME_FIELDS)
            for cid in targets),
        "The registry and rosters are unchanged": final["services"] == s["services"] and final["people"] == s["people"],
    }
