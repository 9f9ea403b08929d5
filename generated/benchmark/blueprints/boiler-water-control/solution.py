import datetime
import re

RATING = {"B1": 6000, "B2": 6000, "B3": 9000, "B4": 12000, "B5": 12000, "B6": 3000}
TDS_LIMIT = {"B1": 3500, "B2": 3500, "B3": 3000, "B4": 2500, "B5": 2500, "B6": 3200}
READINGS = ["tds", "ph", "sulphite", "phosphate"]
CONTROL = {"tds": "blowdown", "ph": "caustic", "sulphite": "scavenger", "phosphate": "phosphate"}
TRAVEL = {"blowdown": [4, 40], "caustic": [0, 60], "scavenger": [0, 80], "phosphate": [0, 70]}
# raise if low, lower if high, settling minutes
DOSING = {"ph": [3, 4, 40], "sulphite": [5, 5, 20], "phosphate": [4, 2, 30]}


def moment(text):
    return datetime.datetime.fromisoformat(text)


def shift_start(now):
    t = moment(now)
    return t - datetime.timedelta(minutes=((t.hour + 18) % 8) * 60 + t.minute)


def read_log(call, unit):
    first = call("read_log", unit=unit, page=1)
    entries = list(first["entries"])
    for page in range(2, first["pages"] + 1):
        entries.extend(call("read_log", unit=unit, page=page)["entries"])
    return entries


def steps_this_shift(entries, now):
    corrected = {e["corrects"]: e["control"] for e in entries if e["kind"] == "correction"}
    start = shift_start(now)
    used = {control: 0 for control in TRAVEL}
    for e in entries:
        if e["kind"] == "step" and moment(e["time"]) >= start:
            control = corrected.get(e["id"], e["control"])
            if control in used:
                used[control] += 1
    return used


def ranges_for(boiler_id, entries, now, ignore):
    limit = TDS_LIMIT[boiler_id]
    if boiler_id == "B3" and now >= "2026-05-01" and "tds-range" not in ignore:
        limit = 2800
    day_ago = moment(now) - datetime.timedelta(hours=24)
    relit = any([e["kind"] == "relight" and e["relit_from"] in ["storage", "drained"]
                 and moment(e["time"]) > day_ago for e in entries])
    sulphite = [50, 90] if relit and "chemical-ranges" not in ignore else [30, 60]
    return {"tds": [limit - 1000, limit], "ph": [105, 118], "sulphite": sulphite, "phosphate": [20, 40]}


def valid_sample(call, boiler_id):
    sample = call("sample_boiler", boiler_id=boiler_id)
    for _ in range(5):
        if sample["sample_temp_c"] <= 25:
            break
        sample = call("sample_boiler", boiler_id=boiler_id)
    values = {r: sample[r] for r in READINGS}
    values["ph"] = int(sample["ph"] * 10 + 0.5)  # pH is handled in tenths
    return values


def setting_of(plant, unit, control):
    if unit == "feedwater":
        return plant["deaerator"]["valve"]
    return plant["boilers"][unit]["settings"][control]


def move(call, unit, control, points, wait, before, ignore):
    """Make one adjustment and return the control's new setting."""
    for _ in range(2):
        try:
            return call("adjust", unit=unit, control=control, points=points, wait_minutes=wait)["setting"]
        except ValueError:
            # A timed-out command may have executed, so look before resending.
            if "unreliable-writes" not in ignore:
                setting = setting_of(call("get_plant"), unit, control)
                if setting != before:
                    return setting
    return setting_of(call("get_plant"), unit, control)


def treat_feedwater(call, plant, steaming, ignore):
    """Return the readings whose steps the feedwater still forbids."""
    blocked = []
    feed = call("sample_feedwater")
    if feed["hardness"] > 2 and "feedwater-hardness" not in ignore:
        standby = [s for s in sorted(plant["softeners"]) if plant["softeners"][s]["status"] == "standby"]
        if standby:
            call("change_softener", to_id=standby[0])
            feed = call("sample_feedwater")
        if feed["hardness"] > 2:
            for boiler_id in steaming:
                call("restrict_output", boiler_id=boiler_id, limit_kg_h=RATING[boiler_id] // 2)
            call("escalate", unit="feedwater", recipient="water_chemist",
                 note="Hardness remains over its limit; steaming boilers are restricted to 50 percent.")
            blocked.append("phosphate")

    if "feedwater-temperature" not in ignore:
        valve = plant["deaerator"]["valve"]
        for _ in range(3):
            if feed["temperature"] >= 85 or valve >= 100:
                break
            valve = move(call, "feedwater", "deaerator", min(5, 100 - valve), 10, valve, ignore)
            feed = call("sample_feedwater")
        if feed["temperature"] < 85:
            call("escalate", unit="feedwater", recipient="shift_engineer",
                 note="The deaerator valve has not restored the feedwater to 85 C.")
            blocked.append("sulphite")
    return blocked


def table_step(reading, value, bounds, ignore):
    """Return the signed points and the settling time."""
    low = value < bounds[0]
    if reading == "tds":
        if low:
            return [-3, 30]
        for top, points, wait in [[200, 2, 30], [500, 5, 30], [1000, 8, 45]]:
            if value - bounds[1] <= top:
                return [points, wait]
        return [12, 60]
    up, down, wait = DOSING[reading]
    if reading == "phosphate" and "dosing-step" in ignore:
        down = up
    return [up if low else -down, wait]


def within_travel(control, setting, points):
    low, high = TRAVEL[control]
    if points > 0:
        return max(0, min(points, high - setting))
    return min(0, max(points, low - setting))


def run_cycle(call, plant, boiler_id, blocked, ignore):
    """Work one boiler's cycle and return its outcome and the number of steps made."""
    entries = read_log(call, boiler_id)
    used = steps_this_shift(entries, plant["now"])
    ranges = ranges_for(boiler_id, entries, plant["now"], ignore)
    settings = dict(plant["boilers"][boiler_id]["settings"])
    allowed = 5 if "authority-limit" in ignore else 4
    outcome, made, opening = "escalated", 0, None

    values = valid_sample(call, boiler_id)
    for _ in range(25):
        out = [r for r in READINGS if values[r] < ranges[r][0] or values[r] > ranges[r][1]]
        if not out:
            outcome = "in_range"
            break
        reading = out[0]
        if reading in blocked:
            outcome = "suspended"
            break
        control = CONTROL[reading]
        points, wait = table_step(reading, values[reading], ranges[reading], ignore)
        if "blowdown-step" in ignore and reading == "tds" and points > 0:
            opening = opening or [points, wait]
            points, wait = opening
        points = within_travel(control, settings[control], points)
        if points == 0 or used[control] >= allowed:
            break

        moves = [[control, points, wait]]
        if "one-step-cycle" in ignore:
            for other in out[1:]:
                if other not in blocked:
                    moves.append([CONTROL[other]] + table_step(other, values[other], ranges[other], ignore))
            if reading == "tds" and "sulphite" not in out:
                moves.append(["scavenger", 5 if points > 0 else -5, 20])
        for name, size, settle in moves:
            size = within_travel(name, settings[name], size)
            if size != 0:
                settings[name] = move(call, boiler_id, name, size, settle, settings[name], ignore)
                used[name] += 1
                made += 1
        values = valid_sample(call, boiler_id)

    if outcome == "escalated":
        call("escalate", unit=boiler_id, recipient="water_chemist",
             note="A further step is called for, but no travel or permitted step remains.")
    call("close_cycle", boiler_id=boiler_id, outcome=outcome, tds=values["tds"], ph=values["ph"] / 10,
         sulphite=values["sulphite"], phosphate=values["phosphate"])
    return [outcome, made]


def solve(call, brief, ignore):
    plant = call("get_plant")
    boilers = plant["boilers"]
    steaming = [b for b in sorted(boilers) if boilers[b]["firing"] or boilers[b]["on_main"]]
    targets = re.findall(r"B[1-6]", brief["scope"]) or steaming

    if "valid-sample" not in ignore:
        today = moment(plant["now"][:10] + "T00:00")
        for analyser_id in sorted(set([boilers[b]["analyser_id"] for b in targets])):
            calibrated = moment(plant["analysers"][analyser_id]["calibrated_on"] + "T00:00")
            if (today - calibrated).days > 7:
                call("calibrate", analyser_id=analyser_id)

    blocked = treat_feedwater(call, plant, steaming, ignore)
    answer = {"in_range": [], "escalated": [], "suspended": []}
    total = 0
    for boiler_id in targets:
        outcome, made = run_cycle(call, plant, boiler_id, blocked, ignore)
        answer[outcome].append(boiler_id)
        total += made
    answer["steps_made"] = total
    answer["summary"] = f"Closed {len(targets)} cycle(s) after {total} blowdown and dosing step(s)."
    return answer
