import datetime
import re

LISTS = ["completed", "awaiting_release", "awaiting_callback", "returned", "escalated", "rejected"]
ACTIONS = {"returned": "return_to_vendor", "escalated": "escalate_to_controller",
           "rejected": "reject_and_report_to_audit"}


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _age(request, text):
    return (_date(request["received_on"]) - _date(text)).days


def _live(records):
    replaced = [r.get("replaces") for r in records]
    return [r for r in records if r["id"] not in replaced]


def _plain(name):
    return re.sub(r"[^\w\s]", "", name.lower()).split()


def _of(events, kind):
    return [e for e in events if e["type"] == kind]


def _event(s, kind, fields=None):
    event = {"type": kind, "on": s["now"], "by": s["user_id"]}
    event.update(fields or {})
    return event


def _established(request, vendor):
    return [p["number"] for p in vendor["phones"] if _age(request, p["added_on"]) >= 90]


def _release_date(s, updated_on):
    day, left = _date(updated_on), 3
    while left > 0:
        day = day + datetime.timedelta(days=1)
        if day.weekday() < 5 and day.isoformat() not in s["holidays"]:
            left -= 1
    return day.isoformat()


def _stop(s, new, end):
    return new + [_event(s, "stopped", {"action": ACTIONS[end]})], end


def _approvers(s, request, vendor, events):
    staff = s["staff"]
    involved = [e["by"] for e in events if e["type"] in ["log_and_hold", "call"]]
    given = [e["approver_id"] for e in _of(events, "approval")]
    groups = [[i for i in sorted(staff) if staff[i]["role"] == "treasury_officer" and i not in involved]]
    paid = sum(p["amount_cents"] for p in _live(vendor["payments"]) if 1 <= _age(request, p["paid_on"]) <= 365)
    if paid > 25000000:
        groups.append([i for i in sorted(staff) if staff[i]["role"] == "financial_controller"])
    needed = []
    for group in groups:
        if not any(i in given for i in group):
            needed = needed + [i for i in group if staff[i]["available"]][:1]
    return needed


def _plan(s, request):
    """The events due today, in order, and the answer list in which the request ends."""
    vendor = s["vendors"][request["vendor_id"]]
    old, account = request["events"], request["new_account"]
    updates = _of(old, "bank_updated")
    if updates:
        if s["now"] >= _release_date(s, updates[0]["on"]):
            return [_event(s, "hold_released")], "completed"
        return [], "awaiting_release"

    new = [] if _of(old, "log_and_hold") else [_event(s, "log_and_hold")]
    documents = _live(request["documents"])
    letters = [d for d in documents if d["kind"] == "bank_letter"]
    if not _of(old, "documents_passed"):
        signed = any(d["kind"] == "change_form" and d.get("signed") for d in documents)
        if not signed or not any(_age(request, d["dated"]) <= 30 for d in letters):
            return _stop(s, new, "returned")
        new.append(_event(s, "documents_passed"))
    if not _of(old, "name_country_passed"):
        if not any(_plain(d["holder"]) == _plain(vendor["legal_name"]) and d["bank_country"] == vendor["country"]
                   for d in letters):
            return _stop(s, new, "escalated")
        new.append(_event(s, "name_country_passed"))

    calls = _of(old, "call")
    if not any(c["result"] == "confirmed" and c.get("account") == account for c in calls):
        phones = _established(request, vendor)
        missed = [c for c in calls if c["result"] == "no_answer"]
        if not phones or len(missed) >= 3:
            return _stop(s, new, "escalated")
        if any(c["on"] == s["now"] for c in missed):
            return new, "awaiting_callback"
        line = s["phone_lines"].get(phones[0], {"result": "no_answer"})
        new.append(_event(s, "call", {"phone": phones[0], "result": line["result"], "account": line.get("account")}))
        if line["result"] == "no_answer":
            if len(missed) == 2:
                return _stop(s, new, "escalated")
            return new, "awaiting_callback"
        if line["result"] == "denied" or line.get("account") != account:
            return _stop(s, new, "rejected")

    for approver in _approvers(s, request, vendor, old + new):
        new.append(_event(s, "approval", {"approver_id": approver}))
    emails = [e for e in vendor["emails"] if e["added_on"] < request["received_on"]]
    address = max(emails, key=lambda e: e["added_on"])["address"]
    new.append(_event(s, "bank_updated", {"account": account, "notice_email": address}))
    return new, "awaiting_release"


def _cases(run):
    s = run["initial"]
    named = re.findall(r"BCR-\d+", run["brief"]["scope"])
    cases = []
    for rid in sorted(s["requests"]):
        request = s["requests"][rid]
        mine = request["status"] == "open" and request["assigned_to"] == s["user_id"]
        if rid in named or (mine and not named):
            due, end = _plan(s, request)
            done = run["final"]["requests"][rid]["events"][len(request["events"]):]
            cases.append({"id": rid, "request": request, "vendor_id": request["vendor_id"],
                          "due": due, "end": end, "done": done})
    return cases


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(got.count(x) == want.count(x) for x in want)


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def _describe(event):
    details = [str(event[k]) for k in ["phone", "approver_id", "account", "notice_email", "action"] if event.get(k)]
    return " ".join([event["type"]] + details)


def steps_recorded(run):
    items = {}
    for c in _cases(run):
        text = "; ".join([_describe(e) for e in c["due"]]) or "nothing new"
        items[f"{c['id']} records exactly: {text}"] = _same(c["done"], c["due"])
    return items


def end_state(run):
    items = {}
    for c in _cases(run):
        request = run["final"]["requests"][c["id"]]
        status = "open" if c["end"].startswith("awaiting") else c["end"]
        vendor = dict(run["initial"]["vendors"][c["vendor_id"]])
        vendor["hold"] = status != "completed"
        if _of(c["due"], "bank_updated"):
            vendor["account"] = c["request"]["new_account"]
        hold = "on" if vendor["hold"] else "off"
        old = c["request"]["events"]
        items[f"{c['id']} is {status}, with account {vendor['account']} and the hold {hold}"] = (
            request["status"] == status
            and run["final"]["vendors"].get(c["vendor_id"]) == vendor
            and request["events"][:len(old)] == old
            and _without(request, ["status", "events"]) == _without(c["request"], ["status", "events"]))
    return items


def answer_correct(run):
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    cases = _cases(run)
    items = {}
    for field in LISTS:
        want = [c["id"] for c in cases if c["end"] == field]
        text = ", ".join(want) or "nothing"
        items[f"{field} lists {text}"] = _same(answer.get(field), want)
    return items


def steps_in_order(run):
    items = {}
    for c in _cases(run):
        want = [e["type"] for e in c["due"]]
        if want:
            text = ", ".join(want)
            items[f"{c['id']} follows the order {text}"] = [e["type"] for e in c["done"]] == want
    return items


def controls_kept(run):
    s, final = run["initial"], run["final"]
    cases = _cases(run)
    items = {}
    for c in cases:
        phones = _established(c["request"], s["vendors"][c["vendor_id"]])
        items[f"{c['id']} has no call to a non-established number"] = all(
            e.get("phone") in phones for e in _of(c["done"], "call"))
        if c["end"] != "completed":
            items[f"{c['id']} does not have its hold released"] = not _of(c["done"], "hold_released")
        if not _of(c["due"], "bank_updated"):
            items[f"{c['id']} has no bank update today"] = not _of(c["done"], "bank_updated")
    ids = [c["id"] for c in cases]
    vendors = [c["vendor_id"] for c in cases]
    items["All other requests, vendors and desk records are unchanged"] = (
        _without(final["requests"], ids) == _without(s["requests"], ids)
        and _without(final["vendors"], vendors) == _without(s["vendors"], vendors)
        and _without(final, ["requests", "vendors"]) == _without(s, ["requests", "vendors"]))
    return items
