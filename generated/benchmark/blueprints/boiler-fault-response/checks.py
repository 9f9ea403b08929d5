import datetime
import re

# Pressure is in tenths of a bar and stack temperature in tenths of a degree, as in the state.
RATINGS = {
    "B1": {"output": 6000, "pressure": 100, "tds": 3500, "stack": 2100},
    "B2": {"output": 6000, "pressure": 100, "tds": 3500, "stack": 2150},
    "B3": {"output": 9000, "pressure": 130, "tds": 3000, "stack": 2250},
    "B4": {"output": 12000, "pressure": 160, "tds": 2500, "stack": 2350},
    "B5": {"output": 12000, "pressure": 160, "tds": 2500, "stack": 2300},
    "B6": {"output": 3000, "pressure": 80, "tds": 3200, "stack": 1950},
}
# Minutes from midnight; the first is 22:00 on the previous day.
SHIFT_STARTS = [-120, 360, 840, 1320]
SHUTDOWN = ["stop_burner", "close_gas_valve", "close_steam_stop"]
PUMP_CHANGE = ["start_standby_pump", "stop_duty_pump"]
FEEDING = ["start_standby_pump", "open_feed_bypass"]
TO_SHIFT_ENGINEER = ["escalate", "shift_engineer"]


def _plus(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def _log(state, boiler):
    return state["logs"].get(boiler) or []


def _sample(state, boiler):
    now = state["now"]
    clock = int(now[11:13]) * 60 + int(now[14:16])
    shift_start = _plus(now, max([s for s in SHIFT_STARTS if s <= clock]) - clock)
    valid = [s for s in state["samples"].get(boiler, [])
             if s["drawn_at"] >= shift_start and s["cooled"] and s["temp"] <= 250
             and s["calibrated_on"][:10] >= _plus(s["drawn_at"], -7 * 1440)[:10]]
    if not valid:
        return None
    sample = dict(sorted(valid, key=lambda s: s["drawn_at"])[-1])
    for entry in _log(state, boiler):
        if entry["kind"] == "correction" and entry["sample_id"] == sample["id"]:
            sample[entry["field"]] = entry["value"]
    return sample


def _tds_high(boiler, sample):
    if sample is None:
        return False
    amended = boiler == "B3" and sample["drawn_at"][:10] >= "2026-05-01"
    return sample["tds"] > (2800 if amended else RATINGS[boiler]["tds"])


def _diagnose(boiler, stage, sample, gas_alarm):
    rating = RATINGS[boiler]
    if (gas_alarm or stage["level_mm"] < 40 or stage["pressure"] > rating["pressure"]
            or stage["cutout_test"] == "failed" or (sample is not None and sample["ph"] < 85)):
        return "emergency_shutdown"
    if stage["level_mm"] < 100:
        return "feed_pump_failure" if stage["feed_pressure"] - stage["pressure"] < 20 else "feed_valve_sticking"
    if stage["wet_steam"] and _tds_high(boiler, sample):
        return "foaming"
    if stage["wet_steam"] and stage["level_mm"] > 180:
        return "priming"
    oxygen_tenths = (stage["oxygen"] + 5) // 10
    if oxygen_tenths < 20:
        return "insufficient_air"
    if oxygen_tenths > 50:
        return "excess_air"
    if stage["stack"] > rating["stack"] + 300:
        return "fouled_tubes"
    return "no_match"


def _response(state, boiler, stages, seen):
    # seen[k] is the diagnosis after k remedies.
    diagnosis = seen[0]
    controls = state["controls"][boiler]
    log = _log(state, boiler)
    if diagnosis == "emergency_shutdown":
        names = SHUTDOWN + (["close_feed_valve"] if stages[0]["level_mm"] < 40 else [])
        return [[name, None] for name in names] + [["escalate", "chief_engineer"]]
    if diagnosis == "foaming":
        limit = RATINGS[boiler]["output"] * 60 // 100
        restriction = [["output_limit_kgh", limit]] if controls["output_limit_kgh"] > limit else []
        return restriction + [["water_cycle", None]]
    if diagnosis == "fouled_tubes":
        return [["tube_cleaning", None]]
    if diagnosis == "no_match":
        return [TO_SHIFT_ENGINEER]
    if diagnosis in ["insufficient_air", "excess_air"]:
        step = 3 if diagnosis == "insufficient_air" else -2
        left = 3 - len([e for e in log if e["kind"] == "damper_adjusted"])
        actions = []
        for k in range(1, left + 1):
            actions.append(["damper_pct", controls["damper_pct"] + k * step])
            if seen[k] != diagnosis:
                return actions
        return actions + [TO_SHIFT_ENGINEER]

    if diagnosis == "feed_pump_failure":
        standby = [e["kind"] for e in log if e["kind"] in ["standby_out", "standby_back"]]
        if standby and standby[-1] == "standby_out":
            return [TO_SHIFT_ENGINEER]
        actions = [[name, None] for name in PUMP_CHANGE]
    elif diagnosis == "feed_valve_sticking":
        actions = [["open_feed_bypass", None]]
    else:
        actions = [["level_setpoint_mm", 140]]
    return actions + ([TO_SHIFT_ENGINEER] if seen[1] == diagnosis else [])


def _plans(run):
    state = run["initial"]
    plant = dict(state["plant"])
    targets = re.findall(r"B[1-6]", run["brief"]["scope"])
    if not targets:
        targets = [a["boiler"] for a in state["alarms"].values() if a["status"] == "active"]
    # The late alarm is owed whether or not the run made it fire.
    pending = state["feed"].get("pending")
    if pending:
        plant[pending["boiler"]] = pending["plant"]
        targets = targets + [pending["boiler"]]
    plans = {}
    for boiler in sorted(set(targets)):
        stages = plant[boiler]["stages"]
        sample = _sample(state, boiler)
        seen = [_diagnose(boiler, stages[min(k, len(stages) - 1)], sample, state["gas_alarm"]) for k in range(4)]
        plans[boiler] = {"diagnosis": seen[0], "dry": stages[0]["level_mm"] < 40,
                         "actions": _response(state, boiler, stages, seen)}
    return plans


def _done(run, boiler):
    return [[a.get("name"), a.get("value")] for a in (run["final"]["actions"].get(boiler) or [])]


def _only(actions, names):
    return [a for a in actions if a[0] in names]


def _describe(actions):
    return ", ".join([a[0] if a[1] is None else a[0] + " to " + str(a[1]) for a in actions])


def _same_multiset(left, right):
    return len(left) == len(right) and all([left.count(x) == right.count(x) for x in right])


def right_actions(run):
    items = {}
    for boiler, plan in _plans(run).items():
        shown = _describe(plan["actions"])
        items[f"{boiler} has exactly these actions: {shown}"] = _same_multiset(_done(run, boiler), plan["actions"])
    return items


def required_order(run):
    items = {}
    for boiler, plan in _plans(run).items():
        done = _done(run, boiler)
        for names in [SHUTDOWN, PUMP_CHANGE, ["damper_pct"]]:
            due = _only(plan["actions"], names)
            if len(due) > 1:
                items[f"{boiler} follows this order: {_describe(due)}"] = _only(done, names) == due
        if len(plan["actions"]) > 1 and TO_SHIFT_ENGINEER in plan["actions"]:
            items[f"{boiler} is escalated to the Shift Engineer after its remedies"] = done[-1:] == [TO_SHIFT_ENGINEER]
    return items


def nothing_uncalled_for(run):
    plans = _plans(run)
    initial = run["initial"]
    others = [b for b in initial["plant"] if b not in plans]
    items = {"Boilers with no active alarm are left alone": all(
        [not _done(run, b) and run["final"]["controls"].get(b) == initial["controls"].get(b) for b in others])}
    for boiler, plan in plans.items():
        if plan["dry"]:
            items[f"No water is fed to {boiler}, which is below 40 mm"] = not _only(_done(run, boiler), FEEDING)
    return items


def right_report(run):
    plans = _plans(run)
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    diagnoses = answer.get("diagnoses")
    if not isinstance(diagnoses, dict):
        diagnoses = {}
    items = {}
    for boiler, plan in plans.items():
        items[boiler + " is diagnosed as " + plan["diagnosis"]] = diagnoses.get(boiler) == plan["diagnosis"]
    items["diagnoses covers exactly " + ", ".join(sorted(plans))] = sorted(diagnoses) == sorted(plans)
    escalated = sorted([b for b in plans if TO_SHIFT_ENGINEER in plans[b]["actions"]])
    shown = ", ".join(escalated) if escalated else "no boiler"
    given = answer.get("shift_engineer_boilers")
    items[f"shift_engineer_boilers lists {shown}"] = isinstance(given, list) and _same_multiset(given, escalated)
    return items
