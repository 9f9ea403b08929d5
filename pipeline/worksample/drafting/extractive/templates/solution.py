from datetime import datetime, timedelta

PROVISIONS = []

MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10080}


def every_page(call, tool):
    items, page = [], 1
    while True:
        result = call(tool, page=page)
        items = items + result["items"]
        if len(items) >= result["total"]:
            return items
        page += 1


def moment(text):
    return datetime.fromisoformat(text if "T" in text else text + "T00:00")


def elapsed(observation, unit, calendar, ignore):
    started = observation["clock_started"]
    start, end = moment(started), moment(observation["completed"] or calendar["now"][: len(started)])
    if unit != "business days":
        return (end - start).total_seconds() / 60 / MINUTES[unit]
    days = [start + timedelta(days=n + 1) for n in range((end - start).days)]
    if "counting" in ignore:
        return len(days)
    return len([day for day in days if day.weekday() < 5 and day.isoformat()[:10] not in calendar["holidays"]])


def broken_bound(value, bounds):
    for sign, figure in bounds:
        if not (
            ("=" in sign and value == figure) or ("<" in sign and value < figure) or (">" in sign and value > figure)
        ):
            return figure
    return None


def cited(record):
    return {(p["section"], clause): p for p in PROVISIONS for clause in p["clauses"]}[
        record["section"], record["clause"]
    ]


def judge(record, observation, calendar, ignore):
    if observation is None:
        return {"finding": "compliant" if "missing" in ignore else "escalated"}
    provision = cited(record)
    if provision["rule"] in ignore or ("as-written" in ignore and record["remark"]):
        return {"finding": "compliant"}
    bounds, passing = provision["bounds"], "compliant"
    if provision["kind"] == "deadline":
        value = elapsed(observation, provision["unit"], calendar, ignore)
        if "counting" in ignore and provision["unit"] == "days":
            value += 1
        if observation["completed"] is None:
            passing = "not_yet_due"
            value = 0 if "open-items" in ignore else value
    elif provision["kind"] == "entry":
        value = observation["entered"]
        bounds = [["<=", bounds[0][1]]] if "entries" in ignore else bounds
    else:
        value = observation["measured"]
    figure = broken_bound(value, bounds)
    if figure is None:
        return {"finding": passing}
    return {"finding": "breach", "required": value if "required" in ignore else figure}


def targets(call, brief, ignore):
    if "named" in brief:
        return brief["named"].split(", ")
    rows = [row for row in every_page(call, "list_records") if row["site"] == brief["site"]]
    return [row["id"] for row in rows if row["status"] != "void" or "void" in ignore]


def solve(call, brief, ignore):
    answer = {"breaches": [], "escalated": []}
    calendar = call("get_calendar") if "deadline" in [p["kind"] for p in PROVISIONS] else None
    corrections = [] if "corrections" in ignore else every_page(call, "list_corrections")
    corrected = {correction["record_id"]: correction["observation"] for correction in corrections}
    for key in targets(call, brief, ignore):
        record = call("get_record", record_id=key)
        observation = corrected.get(key, record["observation"])
        if observation is None and record["attachment_id"] and "attachments" not in ignore:
            observation = call("get_attachment", attachment_id=record["attachment_id"])["observation"]
        result = judge(record, observation, calendar, ignore)
        if result["finding"] == "breach":
            call("record_finding", record_id=key, finding="breach", required=result["required"])
            answer["breaches"].append(key)
        else:
            call("record_finding", record_id=key, finding=result["finding"])
        if result["finding"] == "escalated":
            answer["escalated"].append(key)
    return answer
