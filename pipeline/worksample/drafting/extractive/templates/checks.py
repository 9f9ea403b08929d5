from datetime import datetime, timedelta

PROVISIONS = []

MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10080}


def _provision(record):
    for provision in PROVISIONS:
        if provision["section"] == record["section"] and record["clause"] in provision["clauses"]:
            return provision
    raise ValueError(f"{record['id']} cites no known provision")


def _observation(state, record):
    for correction in state["corrections"]:
        if correction["record_id"] == record["id"]:
            return correction["observation"]
    if record["attachment_id"]:
        return state["attachments"][record["attachment_id"]]["observation"]
    return record["observation"]


def _due(started, figure, unit, holidays):
    due = datetime.fromisoformat(started if "T" in started else started + "T00:00")
    if unit != "business days":
        return (due + timedelta(minutes=round(figure * MINUTES[unit]))).isoformat()[: len(started)]
    while figure > 0:
        due = due + timedelta(days=1)
        if due.weekday() < 5 and due.isoformat()[:10] not in holidays:
            figure -= 1
    return due.isoformat()[:10]


def _finding(state, record):
    observation, provision = _observation(state, record), _provision(record)
    if observation is None:
        return ["escalated", None]
    if provision["kind"] == "deadline":
        figure = provision["bounds"][0][1]
        due = _due(observation["clock_started"], figure, provision["unit"], state["holidays"])
        if (observation["completed"] or state["now"][: len(due)]) > due:
            return ["breach", figure]
        return ["compliant" if observation["completed"] else "not_yet_due", None]
    value = observation["entered" if provision["kind"] == "entry" else "measured"]
    for sign, figure in provision["bounds"]:
        holds = {"<": value < figure, "<=": value <= figure, ">": value > figure, ">=": value >= figure}
        if not holds.get(sign, value == figure):
            return ["breach", figure]
    return ["compliant", None]


def _expected(run):
    state = run["initial"]
    records = [r for r in state["records"].values() if r["site"] == run["brief"]["site"] and r["status"] != "void"]
    return {record["id"]: _finding(state, record) for record in records}


def right_findings(run):
    items = {}
    for key, wanted in _expected(run).items():
        saved = run["final"]["findings"].get(key, {})
        label = f"{key} is {wanted[0]}" + ("" if wanted[1] is None else f", with {wanted[1]} required")
        items[label] = [saved.get("finding"), saved.get("required")] == wanted
    return items


def right_report(run):
    expected, answer = _expected(run), run["answer"] or {}
    items = {}
    for field, finding in [["breaches", "breach"], ["escalated", "escalated"]]:
        wanted = sorted([key for key in expected if expected[key][0] == finding])
        given = answer.get(field)
        items[f"{field} lists the right records"] = isinstance(given, list) and sorted(map(str, given)) == wanted
    return items


def others_untouched(run):
    expected = _expected(run)
    others = [key for key in run["initial"]["records"] if key not in expected]
    return {f"{key} has no finding": key not in run["final"]["findings"] for key in others}
