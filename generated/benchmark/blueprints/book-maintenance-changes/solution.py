import datetime
import re

TIERS = {"gateway": 1, "identity": 1, "ledger": 1, "object-store": 2, "search": 2,
         "notifications": 3, "reporting": 3}
# (weekday with Monday as 0, opens, closes, tiers admitted)
WINDOWS = [(1, 120, 300, [2, 3]), (2, 780, 960, [3]), (3, 120, 300, [2, 3]), (6, 60, 360, [1, 2, 3])]
EPOCH = "2024-01-01"  # a Monday, so day % 7 is the weekday
DAILY_LIMIT = 240


def minute_of(text):
    days = (datetime.date.fromisoformat(text[:10]) - datetime.date.fromisoformat(EPOCH)).days
    return days * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def date_of(day):
    return datetime.date.fromisoformat(EPOCH) + datetime.timedelta(days=day)


def stamp(minute):
    clock = str(minute % 1440 // 60).zfill(2) + ":" + str(minute % 60).zfill(2)
    return date_of(minute // 1440).isoformat() + "T" + clock


def read_all(call, tool, key, args):
    first = call(tool, page=1, **args)
    rows = list(first[key])
    for page in range(2, first["pages"] + 1):
        rows.extend(call(tool, page=page, **args)[key])
    return rows


def with_history(ticket):
    change = dict(ticket)
    approvers = []
    for entry in sorted(ticket["history"], key=lambda h: h["time"]):
        if entry["kind"] == "amendment":
            change[entry["field"]] = entry["value"]
        elif entry["kind"] == "approval":
            approvers.append(entry["author"])
        elif entry["kind"] == "revocation":
            approvers = [a for a in approvers if a != entry["author"]]
    change["approvers"] = approvers
    return change


def return_reason(change, services, managers, ignore):
    if change["class"] == "normal":
        approvers = [a for a in change["approvers"] if a != change["implementer"] or "approvals-and-plan" in ignore]
        if services[change["service"]]["owner"] not in approvers:
            return "missing_approval"
        if TIERS[change["service"]] == 1 and not any(m in approvers for m in managers):
            return "missing_approval"
    return None if change["rollback_plan"] else "missing_rollback_plan"


def slot_length(change, ignore):
    work, rollback = int(change["implementation_minutes"]), int(change["rollback_estimate_minutes"])
    return work + (rollback if "slot-length" in ignore else max(rollback, (work + 1) // 2))


def frozen(change, day, ignore):
    if change["security_rating"] == "critical":
        return False
    date = date_of(day)
    if date_of(day + 2).month != date.month:
        return True
    return change["service"] == "ledger" and date.day <= 3 and "month-end-freeze" not in ignore


def conflicts(change, start, end, bookings, services, ignore):
    service, implementer = change["service"], change["implementer"]
    overlapping = [b for b in bookings if b["start"] < end and start < b["end"]]
    for b in overlapping:
        if b["service"] == service or b["implementer"] == implementer:
            return True
        linked = b["service"] in services[service]["dependencies"] or service in services[b["service"]]["dependencies"]
        if linked and "no-conflicting-overlap" not in ignore:
            return True
    # The number in progress can only rise when a slot starts.
    for moment in [start] + [b["start"] for b in overlapping if b["start"] > start]:
        if len([b for b in overlapping if b["start"] <= moment < b["end"]]) >= 2:
            return True
    that_day = sum(b["end"] - b["start"] for b in bookings
                   if b["implementer"] == implementer and b["start"] // 1440 == start // 1440)
    return that_day + end - start > DAILY_LIMIT and "implementer-limits" not in ignore


def earliest_start(change, length, now, shifts, bookings, services, ignore):
    notice_hours = 72 if change["class"] == "normal" and "notice-period" not in ignore else 24
    not_before = max(now, minute_of(change["submitted_at"]) + notice_hours * 60)
    for prerequisite in change["prerequisites"]:
        ends = [b["end"] for b in bookings if b["id"] == prerequisite]
        if not ends:
            return None
        not_before = max(not_before, ends[0] + (0 if "prerequisite-gap" in ignore else 30))

    deadline = minute_of(change["deadline"])
    tier = TIERS[change["service"]]
    if tier == 2 and "window-fit" in ignore:
        tier = 3
    for day in range(not_before // 1440, deadline // 1440 + 1):
        for weekday, opens, closes, tiers in WINDOWS:
            if day % 7 != weekday or tier not in tiers or frozen(change, day, ignore):
                continue
            for start in range(day * 1440 + opens, day * 1440 + closes - length + 1, 15):
                end = start + length
                if start < not_before or end > deadline:
                    continue
                rostered = any(s[0] <= start and end <= s[1] for s in shifts)
                if rostered and not conflicts(change, start, end, bookings, services, ignore):
                    return start
    return None


def priority(change, ignore):
    patch = bool(change["security_rating"]) and "priority-and-deadline" not in ignore
    return (0 if patch else 1, change["deadline"], int(change["id"].split("-")[1]))


def solve(call, brief, ignore):
    registry = call("get_registry")
    now = minute_of(registry["now"])
    services = {s["name"]: s for s in registry["services"]}
    managers = [p["id"] for p in registry["people"] if p["role"] == "change_manager"]
    ids = re.findall(r"CHG-\d+", brief["scope"])
    if not ids:
        rows = read_all(call, "list_changes", "changes", {"queue": brief["queue"], "status": "pending"})
        ids = [r["id"] for r in rows]
    changes = [with_history(call("get_change", change_id=i)["change"]) for i in ids]
    bookings = [{"id": b["change_id"], "service": b["service"], "implementer": b["implementer"],
                 "start": minute_of(b["start"]), "end": minute_of(b["end"])}
                for b in read_all(call, "list_bookings", "bookings", {})]

    rosters = {}
    booked, returned, escalated, total = [], [], [], 0
    for change in sorted(changes, key=lambda c: priority(c, ignore)):
        change_id, implementer = change["id"], change["implementer"]
        reason = return_reason(change, services, managers, ignore)
        if reason:
            call("return_change", change_id=change_id, reason=reason)
            returned.append(change_id)
            continue

        if implementer not in rosters:
            shifts = call("get_roster", person_id=implementer)["shifts"]
            rosters[implementer] = [(minute_of(s["start"]), minute_of(s["end"])) for s in shifts]
        length = slot_length(change, ignore)
        start = earliest_start(change, length, now, rosters[implementer], bookings, services, ignore)
        if start is None:
            call("escalate_change", change_id=change_id, recipient="change_manager")
            escalated.append(change_id)
            continue

        call("book_change", change_id=change_id, start=stamp(start), end=stamp(start + length))
        bookings.append({"id": change_id, "service": change["service"], "implementer": implementer,
                         "start": start, "end": start + length})
        booked.append(change_id)
        total += length

    return {"booked_ids": sorted(booked), "returned_ids": sorted(returned), "escalated_ids": sorted(escalated),
            "booked_minutes": total}
