import datetime
import re

# Table 1, with pressure and stack temperature in tenths
BOILERS = {
    "B1": {"rating": 6000, "pressure": 100, "tds": 3500, "stack": 2100},
    "B2": {"rating": 6000, "pressure": 100, "tds": 3500, "stack": 2150},
    "B3": {"rating": 9000, "pressure": 130, "tds": 3000, "stack": 2250},
    "B4": {"rating": 12000, "pressure": 160, "tds": 2500, "stack": 2350},
    "B5": {"rating": 12000, "pressure": 160, "tds": 2500, "stack": 2300},
    "B6": {"rating": 3000, "pressure": 80, "tds": 3200, "stack": 1950},
}
AMENDED_FROM = "2026-05-01T00:00"


def tenths(value):
    # Going through whole hundredths keeps half-up rounding exact.
    return (int(round(value * 100)) + 5) // 10


def days_between(start, end):
    return (datetime.date.fromisoformat(end[:10]) - datetime.date.fromisoformat(start[:10])).days


def write(job, tool, args):
    call = job["call"]
    if call(tool, boiler=job["boiler"], **args)["unread_notices"]:
        job["unread"] = True


def operate(job, action):
    write(job, "operate", {"action": action})


def set_control(job, control, value):
    write(job, "set_control", {"control": control, "value": value})


def governing_sample(samples, log):
    # Every boiler has a valid sample this shift, so the latest valid one is this shift's.
    valid = [s for s in samples if s["cooled"] and tenths(s["temp_c"]) <= 250
             and days_between(s["calibrated_on"], s["drawn_at"]) <= 7]
    sample = dict(sorted(valid, key=lambda s: s["drawn_at"])[-1])
    for entry in log:
        if entry["kind"] == "correction" and entry["sample_id"] == sample["id"]:
            sample[entry["field"]] = entry["value"]
    return sample


def standby_available(log):
    history = [e["kind"] for e in log if e["kind"] in ["standby_out", "standby_back"]]
    return not history or history[-1] == "standby_back"


def diagnose(job, readings, sample):
    ignore = job["ignore"]
    limits = BOILERS[job["boiler"]]
    level = readings["level_mm"]
    pressure = tenths(readings["pressure_bar"])
    overpressure = pressure > limits["pressure"] and "emergency-shutdown" not in ignore
    if (job["gas_alarm"] or level < 40 or overpressure or tenths(sample["ph"]) < 85
            or readings["cutout_test"] == "failed"):
        return "emergency_shutdown"

    if level < 100:
        margin = tenths(readings["feed_pressure_bar"]) - pressure
        needed = 21 if "low-level-diagnosis" in ignore else 20
        return "feed_pump_failure" if margin < needed else "feed_valve_sticking"

    if readings["wet_steam"]:
        amended = job["boiler"] == "B3" and sample["drawn_at"] >= AMENDED_FROM
        if sample["tds"] > (2800 if amended else limits["tds"]):
            return "foaming"
        if level > 180:
            return "foaming" if "priming" in ignore else "priming"

    oxygen = tenths(readings["oxygen_pct"])
    hot = tenths(readings["stack_c"]) > limits["stack"] + 300
    if oxygen < 20:
        return "insufficient_air"
    if oxygen > 50 and not (hot and "fouled-tubes" in ignore):
        return "excess_air"
    return "fouled_tubes" if hot else "no_match"


def persists(job, fault, sample):
    call = job["call"]
    return diagnose(job, call("read_boiler", boiler=job["boiler"])["readings"], sample) == fault


def shut_down(job, readings, log):
    for action in ["stop_burner", "close_gas_valve", "close_steam_stop"]:
        operate(job, action)
    if readings["level_mm"] < 40:
        if "shutdown-follow-up" not in job["ignore"]:
            operate(job, "close_feed_valve")
        elif standby_available(log):
            operate(job, "start_standby_pump")
    write(job, "escalate", {"to": "chief_engineer"})


def treat_foaming(job, controls):
    limit = BOILERS[job["boiler"]]["rating"] * 60 // 100
    present = controls["output_limit_kgh"]
    if present > limit or (present < limit and "foaming" in job["ignore"]):
        set_control(job, "output_limit_kgh", limit)
    write(job, "raise_request", {"kind": "water_cycle"})


def trim_damper(job, fault, controls, sample, log):
    ignore = job["ignore"]
    step = 3
    if fault == "excess_air":
        step = -3 if "combustion-air" in ignore else -2
    allowed = 4 if "recheck-and-escalate" in ignore else 3
    made = len([e for e in log if e["kind"] == "damper_adjusted"])
    damper = controls["damper_pct"]
    for attempt in range(made, allowed):
        damper += step
        if damper < 0 or damper > 100:
            return True
        set_control(job, "damper_pct", damper)
        if not persists(job, fault, sample):
            return False
    return True


def respond(job, fault, panel, sample, log):
    # Returns whether the Shift Engineer is needed.
    if fault == "emergency_shutdown":
        shut_down(job, panel["readings"], log)
        return False
    if fault == "foaming":
        treat_foaming(job, panel["controls"])
        return False
    if fault == "fouled_tubes":
        write(job, "raise_request", {"kind": "tube_cleaning"})
        return False
    if fault in ["insufficient_air", "excess_air"]:
        return trim_damper(job, fault, panel["controls"], sample, log)

    if fault == "feed_pump_failure" and standby_available(log):
        operate(job, "start_standby_pump")
        operate(job, "stop_duty_pump")
    elif fault == "feed_valve_sticking":
        operate(job, "open_feed_bypass")
    elif fault == "priming" and panel["controls"]["level_setpoint_mm"] != 140:
        set_control(job, "level_setpoint_mm", 140)
    else:
        return True
    return persists(job, fault, sample)


def solve(call, brief, ignore):
    first = call("list_alarms", page=1)
    alarms = list(first["alarms"])
    for page in range(2, first["pages"] + 1):
        alarms.extend(call("list_alarms", page=page)["alarms"])
    named = re.findall(r"B[1-6]", brief["scope"])
    queue = sorted(set(named if named else [a["boiler"] for a in alarms if a["status"] == "active"]))

    job = {"call": call, "ignore": ignore, "gas_alarm": first["gas_alarm"], "boiler": None, "unread": False}
    diagnoses = {}
    escalated = []
    position = 0
    while position < len(queue):
        boiler = queue[position]
        position += 1
        job["boiler"] = boiler
        panel = call("read_boiler", boiler=boiler)
        log = call("get_log", boiler=boiler)["entries"]
        sample = governing_sample(call("get_samples", boiler=boiler)["samples"], log)
        fault = diagnose(job, panel["readings"], sample)
        diagnoses[boiler] = fault
        if respond(job, fault, panel, sample, log):
            write(job, "escalate", {"to": "shift_engineer"})
            escalated.append(boiler)

        if job["unread"] and not named and "changing-world" not in ignore:
            job["unread"] = False
            for notice in call("read_notices")["notices"]:
                if notice["boiler"] not in queue:
                    queue.append(notice["boiler"])

    return {"diagnoses": diagnoses, "shift_engineer_boilers": sorted(escalated)}
