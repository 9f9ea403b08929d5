import copy
import datetime

RATING = {"B1": 6000, "B2": 6000, "B3": 9000, "B4": 12000, "B5": 12000, "B6": 3000}
TDS_LIMIT = {"B1": 3500, "B2": 3500, "B3": 3000, "B4": 2500, "B5": 2500, "B6": 3200}
READINGS = ["tds", "ph", "sulphite", "phosphate"]
CONTROL = {"tds": "blowdown", "ph": "caustic", "sulphite": "scavenger", "phosphate": "phosphate"}
TRAVEL = {"blowdown": (4, 40), "caustic": (0, 60), "scavenger": (0, 80), "phosphate": (0, 70)}
# Points if low, points if high, settling time.
DOSING = {"ph": (3, -4, 40), "sulphite": (5, -5, 20), "phosphate": (4, -2, 30)}


def _day(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])).toordinal()


def _minutes(text):
    return _day(text) * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def _ranges(state, boiler_id):
    now = _minutes(state["now"])
    limit = 2800 if boiler_id == "B3" and state["now"] >= "2026-05-01" else TDS_LIMIT[boiler_id]
    sulphite = (30, 60)
    for e in state["log"].values():
        if e["unit"] == boiler_id and e["kind"] == "relight" and e.get("relit_from") in ("storage", "drained"):
            if 0 <= now - _minutes(e["time"]) < 1440:
                sulphite = (50, 90)
    return {"tds": (limit - 1000, limit), "ph": (105, 118), "sulphite": sulphite, "phosphate": (20, 40)}


def _steps_used(state, boiler_id):
    now = _minutes(state["now"])
    shift_start = now - (now - 360) % 480
    fixes = {e.get("corrects"): e for e in state["log"].values() if e["kind"] == "correction"}
    used = {control: 0 for control in TRAVEL}
    for log_id, e in state["log"].items():
        if e["unit"] == boiler_id and e["kind"] == "step" and _minutes(e["time"]) >= shift_start:
            control = fixes.get(log_id, e).get("control")
            if control in used:
                used[control] += 1
    return used


def _readings(model, settings):
    values = {}
    for reading in READINGS:
        value = model["base"][reading]
        for control, gains in model.get("gains", {}).items():
            value += gains.get(reading, 0) * (settings[control] - model["initial"][control])
        values[reading] = max(0, value)
    return values


def _step(reading, value, low, high):
    if reading != "tds":
        up, down, wait = DOSING[reading]
        return (up if value < low else down, wait)
    if value < low:
        return (-3, 30)
    for excess, points, wait in [(200, 2, 30), (500, 5, 30), (1000, 8, 45)]:
        if value - high <= excess:
            return (points, wait)
    return (12, 60)


def _cycle(state, boiler_id, hard, cold):
    settings = dict(state["boilers"][boiler_id]["settings"])
    ranges, used, moves = _ranges(state, boiler_id), _steps_used(state, boiler_id), []
    outcome, values = None, {}
    while outcome is None:
        values = _readings(state["model"]["boilers"][boiler_id], settings)
        out = [r for r in READINGS if not ranges[r][0] <= values[r] <= ranges[r][1]]
        if not out:
            outcome = "in_range"
        elif (out[0] == "sulphite" and cold) or (out[0] == "phosphate" and hard):
            outcome = "suspended"
        else:
            reading = out[0]
            control = CONTROL[reading]
            points, wait = _step(reading, values[reading], ranges[reading][0], ranges[reading][1])
            low, high = TRAVEL[control]
            points = max(low, min(high, settings[control] + points)) - settings[control]
            if points == 0 or used[control] >= 4:
                outcome = "escalated"
            else:
                settings[control] += points
                used[control] += 1
                moves.append((control, points, wait))
    record = dict(values)
    record["outcome"] = outcome
    return {"settings": settings, "moves": moves, "record": record}


def _expected(state):
    targets = sorted([i for i, b in state["boilers"].items() if b["firing"] or b["on_main"]])
    used = set([state["boilers"][i]["analyser_id"] for i in targets])
    lapsed = [a for a in sorted(used) if _day(state["now"]) - _day(state["analysers"][a]["calibrated_on"]) > 7]

    softeners = copy.deepcopy(state["softeners"])
    duty = [i for i, s in softeners.items() if s["status"] == "duty"][0]
    standby = [i for i, s in softeners.items() if s["status"] == "standby"]
    if softeners[duty]["outlet_hardness"] > 2 and standby:
        softeners[duty]["status"] = "regenerating"
        duty = standby[0]
        softeners[duty]["status"] = "duty"
    hard = softeners[duty]["outlet_hardness"] > 2

    feed, valve, feed_moves = state["model"]["feedwater"], state["deaerator"]["valve"], []
    gain = feed.get("gain", 0)
    temperature = feed["base_temp"] + gain * (valve - feed["initial_valve"])
    while temperature < 85 and len(feed_moves) < 3 and valve < 100:
        valve += 5
        temperature += 5 * gain
        feed_moves.append(("deaerator", 5, 10))
    cold = temperature < 85

    cycles = {i: _cycle(state, i, hard, cold) for i in targets}
    escalations = [(i, "water_chemist") for i in targets if cycles[i]["record"]["outcome"] == "escalated"]
    if hard:
        escalations.append(("feedwater", "water_chemist"))
    if cold:
        escalations.append(("feedwater", "shift_engineer"))
    limits = {i: RATING[i] // 2 if hard else state["boilers"][i]["output_limit"] for i in targets}
    return {"targets": targets, "lapsed": lapsed, "softeners": softeners, "hard": hard, "valve": valve,
            "feed_moves": feed_moves, "cycles": cycles, "escalations": escalations, "limits": limits}


def _moves(state, unit):
    return [(m["control"], m["points"], m["wait_minutes"]) for m in state["adjustments"] if m["unit"] == unit]


def _show(moves):
    return ", ".join([f"{m[0]} by {m[1]} (wait {m[2]})" for m in moves]) or "none"


def _executed(run, tool, match):
    """Positions of matching calls that took effect; a timed-out adjustment did."""
    found = []
    for n, call in enumerate(run["calls"]):
        if call["tool"] != tool:
            continue
        timed_out = "Timeout: outcome unknown" in str(call.get("error")) + str(call.get("result"))
        arguments = call.get("arguments")
        if (call.get("error") is None or timed_out) and isinstance(arguments, dict):
            if all([arguments.get(k) == v for k, v in match.items()]):
                found.append(n)
    return found


def _before(first, second):
    return not first or not second or max(first) < min(second)


def boiler_steps(run):
    final, items = run["final"], {}
    for i, cycle in _expected(run["initial"])["cycles"].items():
        items[f"{i} gets exactly these steps: {_show(cycle['moves'])}"] = sorted(_moves(final, i)) == sorted(cycle["moves"])
        shown = ", ".join([f"{c} {cycle['settings'][c]}" for c in TRAVEL])
        items[f"{i} ends at {shown}"] = final["boilers"][i]["settings"] == cycle["settings"]
    return items


def feedwater_and_analysers(run):
    initial, final = run["initial"], run["final"]
    want, items = _expected(initial), {}
    for i, softener in want["softeners"].items():
        items[f"Softener {i} ends as {softener['status']}"] = final["softeners"].get(i) == softener
    items[f"Feedwater moves are exactly: {_show(want['feed_moves'])}"] = sorted(_moves(final, "feedwater")) == want["feed_moves"]
    items[f"The deaerator valve ends at {want['valve']}"] = final["deaerator"]["valve"] == want["valve"]
    for i, limit in want["limits"].items():
        items[f"{i} has an output limit of {limit} kg/h"] = final["boilers"][i]["output_limit"] == limit
    for a in want["lapsed"]:
        items[f"{a} is calibrated today"] = final["analysers"][a]["calibrated_on"] == initial["now"][:10]
    return items


def cycles_and_escalations(run):
    want, final, items = _expected(run["initial"]), run["final"], {}
    for i, cycle in want["cycles"].items():
        r = cycle["record"]
        label = f"{i} is closed {r['outcome']} with TDS {r['tds']}, pH {r['ph'] / 10}, sulphite {r['sulphite']}, phosphate {r['phosphate']}"
        items[label] = final["cycles"].get(i) == r
    made = [(e["unit"], e["recipient"]) for e in final["escalations"].values()]
    for unit, recipient in want["escalations"]:
        items[f"{unit} is escalated to {recipient}"] = (unit, recipient) in made
    items["No unrequired escalation is made"] = all([e in want["escalations"] for e in made])
    return items


def answer_correct(run):
    want, items = _expected(run["initial"]), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for outcome in ["in_range", "escalated", "suspended"]:
        ids = [i for i in want["targets"] if want["cycles"][i]["record"]["outcome"] == outcome]
        given = answer.get(outcome)
        shown = ", ".join(ids) or "no boiler"
        items[f"{outcome} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    total = sum([len(c["moves"]) for c in want["cycles"].values()])
    given = answer.get("steps_made")
    items[f"steps_made is {total}"] = not isinstance(given, bool) and given == total
    return items


def required_order(run):
    want, items = _expected(run["initial"]), {}
    feed = _executed(run, "change_softener", {}) + _executed(run, "adjust", {"unit": "feedwater"})
    feed = feed + _executed(run, "escalate", {"unit": "feedwater"})
    if want["hard"]:
        for i in want["targets"]:
            feed = feed + _executed(run, "restrict_output", {"boiler_id": i, "limit_kg_h": want["limits"][i]})[:1]
    for i, cycle in want["cycles"].items():
        steps = _executed(run, "adjust", {"unit": i})
        closed = _executed(run, "close_cycle", {"boiler_id": i})
        items[f"{i}'s steps follow the cycle's order: {_show(cycle['moves'])}"] = _moves(run["final"], i) == cycle["moves"]
        items[f"Feedwater actions come before any step on {i}"] = _before(feed, steps)
        items[f"{i} is not stepped after its cycle is closed"] = _before(steps, closed)
        analyser = run["initial"]["boilers"][i]["analyser_id"]
        if analyser in want["lapsed"]:
            calibrated = _executed(run, "calibrate", {"analyser_id": analyser})[:1]
            items[f"{analyser} is calibrated before {i} is stepped or closed"] = bool(calibrated) and _before(calibrated, steps + closed)
    return items


def nothing_else_changed(run):
    initial, final = run["initial"], run["final"]
    want, items = _expected(initial), {}
    for i, boiler in initial["boilers"].items():
        after = final["boilers"].get(i, {})
        if i in want["targets"]:
            kept = [after.get(k) == v for k, v in boiler.items() if k not in ("settings", "output_limit")]
            items[f"{i} is unchanged apart from its settings and output limit"] = all(kept)
        else:
            items[f"{i} is left alone"] = after == boiler and not _moves(final, i) and i not in final["cycles"]
    for a, analyser in initial["analysers"].items():
        if a not in want["lapsed"]:
            items[f"{a} is not calibrated"] = final["analysers"].get(a) == analyser and not _executed(run, "calibrate", {"analyser_id": a})
    items["The earlier log, the clock and the plant model are unchanged"] = all([final.get(k) == initial[k] for k in ["log", "now", "model"]])
    return items
