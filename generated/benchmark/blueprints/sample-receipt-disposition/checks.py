import datetime

# Holding hours, minimum volume.
ANALYTES = {"nitrate": (48, 100), "orthophosphate": (48, 50), "ammonia": (672, 250), "chloride": (672, 50),
            "sulfate": (672, 75), "lead": (4320, 200), "copper": (4320, 200)}
METALS = ["lead", "copper"]
GROUPS = {"accepted_ids": ["accept", "accept_qualified"], "rejected_ids": ["reject"],
          "held_ids": ["hold_quality_manager", "hold_project_manager"]}


def _minutes(text):
    days = (datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])) - datetime.date(2000, 1, 1)).days
    return days * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def _stamp(minutes):
    day = datetime.date(2000, 1, 1) + datetime.timedelta(days=minutes // 1440)
    return day.isoformat() + "T" + str(minutes % 1440 // 60).zfill(2) + ":" + str(minutes % 60).zfill(2)


def _targets(run):
    return sorted([i for i, c in run["initial"]["containers"].items()
                   if c["bench"] == run["brief"]["bench"] and c["status"] == "awaiting"])


def _terms(state, container, form, client):
    """Collection time, consent and governing limits once the correspondence is applied."""
    analyte, plan = container["analyte"], client["plan"]
    collected = form["composite_end"] if form["sample_type"] == "composite" else form["collected_at"]
    consent, plan_hours, max_temp = client["standing_consent"], None, 60
    if plan and plan["signed"]:
        plan_hours = plan["holding_hours"].get(analyte)
        if plan["max_temp_tenths"] is not None:
            max_temp = min(max_temp, plan["max_temp_tenths"])
    messages = [m for m in state["messages"].values() if m["client_id"] == client["id"]]
    for message in sorted(messages, key=lambda m: (m["sent_at"], m["id"])):
        effect = message["effect"]
        kind = effect["kind"]
        if kind == "holding_hours" and effect["analyte"] == analyte:
            plan_hours = int(effect["value"])
        elif kind == "collection_time" and effect["form_id"] == form["id"]:
            collected = effect["value"]
        elif kind in ("consent_given", "consent_withdrawn") and effect["form_id"] == form["id"]:
            consent = kind == "consent_given"
    hours = ANALYTES[analyte][0] if plan_hours is None else min(ANALYTES[analyte][0], plan_hours)
    return {"collected": collected, "consent": consent, "hours": hours, "max_temp": max_temp}


def _queue_entry(received, deadline):
    remaining = (deadline - received) // 60
    priority, within = 4, 168
    if remaining <= 8:
        priority, within = 1, 3
    elif remaining <= 48:
        priority, within = 2, 8
    elif remaining <= 240:
        priority, within = 3, 48
    start = received + within * 60
    return {"priority": priority, "start_by": _stamp(min(start, deadline) if deadline >= received else start)}


def _refused(disposition):
    return {"disposition": disposition, "qualifiers": [], "queue": None, "acidify": False, "notify": True}


def _assess(state, container):
    analyte = container["analyte"]
    form, delivery = state["forms"][container["form_id"]], state["deliveries"][container["delivery_id"]]
    terms = _terms(state, container, form, state["clients"][delivery["client_id"]])
    if container["condition"] != "sound" or container["label_id"] is None or container["volume_ml"] < ANALYTES[analyte][1]:
        return _refused("reject")
    if container["seal"] == "broken":
        return _refused("hold_quality_manager")
    if not form["signed"] or terms["collected"] is None or form["sample_id"] != container["label_id"]:
        return _refused("hold_project_manager")

    collected, received = _minutes(terms["collected"]), _minutes(delivery["received_at"])
    age, deadline = received - collected, collected + terms["hours"] * 60
    unpreserved = (analyte in METALS or analyte == "ammonia") and container["ph_tenths"] > 20
    acidify = unpreserved and analyte in METALS and age <= 336 * 60
    exempt = analyte in METALS or analyte == "chloride" or (delivery["on_ice"] and age <= 240)
    faults = []
    if received > deadline:
        faults.append("H")
    if unpreserved and not acidify:
        faults.append("P")
    if delivery["temp_tenths"] > terms["max_temp"] and not exempt:
        faults.append("T")
    if faults and form["permit_compliance"]:
        return _refused("reject")
    if faults and not terms["consent"]:
        return _refused("hold_project_manager")
    return {"disposition": "accept_qualified" if faults else "accept", "qualifiers": faults,
            "queue": _queue_entry(received, deadline), "acidify": acidify, "notify": False}


def _expected(run):
    state = run["initial"]
    return {i: _assess(state, state["containers"][i]) for i in _targets(run)}


def _without(record, keys):
    return {k: v for k, v in record.items() if k not in keys}


def dispositions_recorded(run):
    final, items = run["final"], {}
    for i, want in _expected(run).items():
        entry = {"disposition": want["disposition"], "qualifiers": want["qualifiers"]}
        shown = ", ".join(want["qualifiers"]) or "none"
        processed = final["containers"].get(i, {}).get("status") == "processed"
        items[f"{i} is recorded as {want['disposition']} (qualifiers: {shown})"] = processed and final["dispositions"].get(i) == entry
    return items


def queue_entries(run):
    items = {}
    for i, want in _expected(run).items():
        entry = want["queue"]
        label = f"{i} is queued at priority {entry['priority']} to start by {entry['start_by']}" if entry else f"{i} is not queued"
        items[label] = run["final"]["queue"].get(i) == entry
    return items


def treatment_and_notices(run):
    final, done, items = run["final"], {"at": run["initial"]["now"]}, {}
    for i, want in _expected(run).items():
        label = f"{i} is acidified" if want["acidify"] else f"{i} is not acidified"
        items[label] = final["acidifications"].get(i) == (done if want["acidify"] else None)
        label = f"The client is notified about {i}" if want["notify"] else f"No notice is sent about {i}"
        items[label] = final["notifications"].get(i) == (done if want["notify"] else None)
    return items


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for field, dispositions in GROUPS.items():
        ids = sorted([i for i, want in expected.items() if want["disposition"] in dispositions])
        given = answer.get(field)
        shown = ", ".join(ids) or "no container"
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    return items


def nothing_else_changed(run):
    initial, final, targets, items = run["initial"], run["final"], _targets(run), {}
    for table in ["containers", "dispositions", "acidifications", "queue", "notifications"]:
        items[f"Nothing outside the assignment changes in {table}"] = _without(final[table], targets) == _without(initial[table], targets)
    kept = [_without(final["containers"].get(i, {}), ["status"]) == _without(initial["containers"][i], ["status"]) for i in targets]
    items["Containers in scope keep their receipt records"] = all(kept)
    fixed = ["now", "deliveries", "forms", "clients", "messages"]
    items["Deliveries, custody forms, clients and correspondence are unchanged"] = all([final.get(k) == initial[k] for k in fixed])
    return items
