import copy
import datetime

PAGE_SIZE = 10
READINGS = ["tds", "ph", "sulphite", "phosphate"]
LOG_FIELDS = ["time", "unit", "kind", "control", "points", "relit_from", "corrects", "text"]


def _get(state, table, key):
    if key not in state[table]:
        raise ValueError(f"Unknown id '{key}' in {table}.")
    return state[table][key]


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _softeners(state):
    return {i: {"status": s["status"]} for i, s in state["softeners"].items()}


def _cycle_view(cycle):
    view = dict(cycle)
    view["ph"] = cycle["ph"] / 10
    return view


def get_plant(state):
    boilers = {}
    for boiler_id in sorted(state["boilers"]):
        b = state["boilers"][boiler_id]
        boilers[boiler_id] = {
            "firing": b["firing"], "on_main": b["on_main"], "level_mm": b["level_mm"],
            "pressure_bar": b["pressure_tenths"] / 10, "analyser_id": b["analyser_id"],
            "output_limit": b["output_limit"], "settings": dict(b["settings"]),
        }
    return {
        "now": state["now"],
        "boilers": boilers,
        "analysers": copy.deepcopy(state["analysers"]),
        "softeners": _softeners(state),
        "deaerator": {"valve": state["deaerator"]["valve"]},
        "escalations": [dict(e) for e in state["escalations"].values()],
        "cycles": {i: _cycle_view(c) for i, c in state["cycles"].items()},
    }


def read_log(state, unit=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    rows = []
    for log_id in sorted(state["log"], key=lambda i: (state["log"][i]["time"], i)):
        row = {"id": log_id}
        for field in LOG_FIELDS:
            row[field] = state["log"][log_id].get(field)
        rows.append(row)
    for n, move in enumerate(state["adjustments"]):
        rows.append({
            "id": "ADJ-" + str(n + 1).zfill(3), "time": state["now"], "unit": move["unit"],
            "kind": "step", "control": move["control"], "points": move["points"],
            "wait_minutes": move["wait_minutes"], "relit_from": None, "corrects": None,
            "text": "Your adjustment: executed and wait completed.",
        })
    rows = [r for r in rows if unit is None or r["unit"] == unit]
    first = min((page - 1) * PAGE_SIZE, len(rows))
    return {"now": state["now"], "page": page, "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
            "total": len(rows), "entries": rows[first:first + PAGE_SIZE]}


def sample_boiler(state, boiler_id):
    boiler = _get(state, "boilers", boiler_id)
    model = state["model"]["boilers"][boiler_id]
    calibrated_on = state["analysers"][boiler["analyser_id"]]["calibrated_on"]
    draw = state["draws"].get(boiler_id, 0) + 1
    state["draws"][boiler_id] = draw
    hot = draw <= model.get("hot_draws", 0)
    drifted = (_date(state["now"]) - _date(calibrated_on)).days > 7
    values = {}
    for reading in READINGS:
        value = model["base"][reading]
        for control, gains in model.get("gains", {}).items():
            value += gains.get(reading, 0) * (boiler["settings"][control] - model["initial"][control])
        if hot or drifted:
            value += model.get("bias", {}).get(reading, 0)
        # Wild settings must not give physically impossible readings.
        values[reading] = max(0, value)
    return {
        "now": state["now"], "boiler_id": boiler_id,
        "tds": values["tds"], "ph": min(140, values["ph"]) / 10,
        "sulphite": values["sulphite"], "phosphate": values["phosphate"],
        "sample_temp_c": 31 if hot else 22,
        "analyser_id": boiler["analyser_id"], "calibrated_on": calibrated_on,
        "level_mm": boiler["level_mm"], "pressure_bar": boiler["pressure_tenths"] / 10,
    }


def sample_feedwater(state):
    model = state["model"]["feedwater"]
    duty = [s for s in state["softeners"].values() if s["status"] == "duty"][0]
    temperature = model["base_temp"] + model.get("gain", 0) * (state["deaerator"]["valve"] - model["initial_valve"])
    return {"now": state["now"], "hardness": duty["outlet_hardness"], "temperature": max(0, temperature)}


def calibrate(state, analyser_id):
    analyser = _get(state, "analysers", analyser_id)
    analyser["calibrated_on"] = state["now"][:10]
    return {"analyser_id": analyser_id, "calibrated_on": analyser["calibrated_on"]}


def adjust(state, unit, control, points, wait_minutes):
    points, wait_minutes = int(points), int(wait_minutes)
    if (unit == "feedwater") != (control == "deaerator"):
        raise ValueError(f"{unit} has no {control} control.")
    if points == 0:
        raise ValueError("points must not be zero.")
    if wait_minutes < 0:
        raise ValueError("wait_minutes must not be negative.")
    if unit == "feedwater":
        holder, key = state["deaerator"], "valve"
    else:
        holder, key = _get(state, "boilers", unit)["settings"], control
    setting = holder[key] + points
    if setting < 0 or setting > 100:
        raise ValueError(f"The setting is {holder[key]} percent; that move would take it outside 0-100.")
    holder[key] = setting
    state["adjustments"].append({"unit": unit, "control": control, "points": points, "wait_minutes": wait_minutes})
    for fault in state["faults"]:
        if not fault["fired"] and fault["unit"] == unit and fault["control"] == control:
            fault["fired"] = True
            return {"$error": "Timeout: outcome unknown"}
    return {"unit": unit, "control": control, "setting": setting, "waited_minutes": wait_minutes}


def change_softener(state, to_id):
    incoming = _get(state, "softeners", to_id)
    if incoming["status"] != "standby":
        raise ValueError(f"{to_id} is not on standby; its status is {incoming['status']}.")
    for softener in state["softeners"].values():
        if softener["status"] == "duty":
            softener["status"] = "regenerating"
    incoming["status"] = "duty"
    return {"softeners": _softeners(state), "waited_minutes": 15}


def restrict_output(state, boiler_id, limit_kg_h):
    boiler = _get(state, "boilers", boiler_id)
    if limit_kg_h < 0:
        raise ValueError("The limit must not be negative.")
    boiler["output_limit"] = int(limit_kg_h)
    return {"boiler_id": boiler_id, "output_limit": boiler["output_limit"]}


def escalate(state, unit, recipient, note=""):
    key = unit + ":" + recipient
    if key in state["escalations"]:
        raise ValueError(f"{unit} has already been escalated to {recipient}.")
    state["escalations"][key] = {"unit": unit, "recipient": recipient, "note": note}
    return dict(state["escalations"][key])


def close_cycle(state, boiler_id, outcome, tds, ph, sulphite, phosphate):
    _get(state, "boilers", boiler_id)
    if boiler_id in state["cycles"]:
        raise ValueError(f"The cycle for {boiler_id} is already closed.")
    if not 0 <= ph <= 14:
        raise ValueError("pH must be between 0 and 14.")
    if min(tds, sulphite, phosphate) < 0:
        raise ValueError("Readings must not be negative.")
    # The tiny excess keeps halves rounding up despite float error.
    tenths = int(ph * 10 + 0.500000001)
    cycle = {"outcome": outcome, "tds": int(tds), "ph": tenths,
             "sulphite": int(sulphite), "phosphate": int(phosphate)}
    state["cycles"][boiler_id] = cycle
    return {"boiler_id": boiler_id, "cycle": _cycle_view(cycle)}
