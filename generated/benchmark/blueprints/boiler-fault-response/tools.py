import copy

PAGE_SIZE = 6


def _known(state, boiler):
    if boiler not in state["plant"]:
        raise ValueError(f"Unknown boiler '{boiler}'.")


def _rows(table):
    rows = []
    for record_id in sorted(table):
        row = {"id": record_id}
        row.update(table[record_id])
        rows.append(row)
    return rows


def _record(state, boiler, name, value):
    state["actions"][boiler].append({"name": name, "value": value})
    feed = state["feed"]
    feed["writes"] += 1
    event = feed.get("pending")
    if event and feed["writes"] >= 2:
        state["alarms"][event["alarm_id"]] = copy.deepcopy(event["alarm"])
        state["notices"][event["notice_id"]] = copy.deepcopy(event["notice"])
        state["plant"][event["boiler"]] = copy.deepcopy(event["plant"])
        feed["unread"] = 1
        feed["pending"] = None
    return {"ok": True, "unread_notices": feed["unread"]}


def _record_once(state, boiler, name, value=None):
    _known(state, boiler)
    if {"name": name, "value": value} in state["actions"][boiler]:
        label = name if value is None else f"{name} to {value}"
        raise ValueError(f"Already recorded for {boiler}: {label}.")
    return _record(state, boiler, name, value)


def list_alarms(state, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    rows = _rows(state["alarms"])
    first = min((page - 1) * PAGE_SIZE, len(rows))
    return {"now": state["now"], "gas_alarm": state["gas_alarm"], "page": page,
            "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
            "total": len(rows), "alarms": rows[first:first + PAGE_SIZE]}


def read_boiler(state, boiler):
    _known(state, boiler)
    plant = state["plant"][boiler]
    actions = state["actions"][boiler]
    steps = len([a for a in actions if a["name"] == plant["trigger"]])
    stage = plant["stages"][min(steps, len(plant["stages"]) - 1)]
    return {
        "now": state["now"],
        "boiler": boiler,
        "readings": {
            "level_mm": stage["level_mm"],
            "pressure_bar": stage["pressure"] / 10,
            "feed_pressure_bar": stage["feed_pressure"] / 10,
            "stack_c": stage["stack"] / 10,
            "oxygen_pct": stage["oxygen"] / 100,
            "wet_steam": stage["wet_steam"],
            "cutout_test": stage["cutout_test"],
        },
        "controls": dict(state["controls"][boiler]),
        "actions": copy.deepcopy(actions),
    }


def get_samples(state, boiler):
    _known(state, boiler)
    samples = [{"id": s["id"], "drawn_at": s["drawn_at"], "cooled": s["cooled"], "temp_c": s["temp"] / 10,
                "calibrated_on": s["calibrated_on"], "tds": s["tds"], "ph": s["ph"] / 10}
               for s in state["samples"].get(boiler, [])]
    return {"now": state["now"], "boiler": boiler, "total": len(samples), "samples": samples}


def get_log(state, boiler):
    _known(state, boiler)
    entries = []
    for e in state["logs"].get(boiler, []):
        row = {"at": e["at"], "kind": e["kind"], "text": e["text"]}
        if e["kind"] == "correction":
            value = e["value"] / 10 if e["field"] == "ph" else e["value"]
            row.update({"sample_id": e["sample_id"], "field": e["field"], "value": value})
        entries.append(row)
    return {"now": state["now"], "boiler": boiler, "total": len(entries), "entries": entries}


def read_notices(state):
    state["feed"]["unread"] = 0
    notices = _rows(state["notices"])
    return {"now": state["now"], "total": len(notices), "notices": notices}


def operate(state, boiler, action):
    if action == "start_standby_pump":
        history = [e["kind"] for e in state["logs"].get(boiler, []) if e["kind"] in ["standby_out", "standby_back"]]
        if history and history[-1] == "standby_out":
            raise ValueError(f"The standby pump on {boiler} is out of service and cannot be started.")
    return _record_once(state, boiler, action)


def set_control(state, boiler, control, value):
    _known(state, boiler)
    value = int(value)
    if value < 0:
        raise ValueError("A setting cannot be negative.")
    if control == "damper_pct" and value > 100:
        raise ValueError("The damper cannot open beyond 100 percent.")
    if state["controls"][boiler][control] == value:
        raise ValueError(f"{control} on {boiler} is already {value}.")
    state["controls"][boiler][control] = value
    return _record(state, boiler, control, value)


def raise_request(state, boiler, kind):
    return _record_once(state, boiler, kind)


def escalate(state, boiler, to):
    return _record_once(state, boiler, "escalate", to)
