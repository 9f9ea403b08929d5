import copy
import datetime
import re

PAGE_SIZE = 10
MINUTES_PER_MM = 15
SOAK_MINUTES = {"sand": 240, "loam": 360, "clay": 600}


def _parse(text):
    match = re.match(r"^(\d{4})-(\d{2})-(\d{2})[T ](\d{2}):(\d{2})(?::00)?$", text.strip())
    if match is None:
        raise ValueError(f"Invalid time '{text}'. Use YYYY-MM-DDTHH:MM.")
    year, month, day, hour, minute = [int(match.group(i)) for i in range(1, 6)]
    if not 2000 <= year <= 2100:
        raise ValueError(f"Time '{text}' is outside the console's calendar.")
    try:
        return datetime.datetime(year, month, day, hour, minute)
    except ValueError:
        raise ValueError(f"'{text}' is not a real date and time.")


def _stamp(moment):
    return moment.isoformat()[:16]


def _not_past(state, text):
    moment = _parse(text)
    now = state["now"]
    if moment < _parse(now):
        raise ValueError(f"{text} is before the console clock, {now}.")
    return moment


def _known(records, record_id, label):
    key = record_id.strip().upper()
    if key not in records:
        raise ValueError(f"Unknown {label}: {record_id}.")
    return key


def _open_block(state, block_id):
    block = _known(state["blocks"], block_id, "block")
    if block not in state["cycles"]:
        raise ValueError(f"Block {block} has no irrigation cycle.")
    if block in state["outcomes"]:
        raise ValueError(f"The cycle on block {block} is already closed.")
    return block


def _view(records, key):
    row = {"id": key}
    row.update(copy.deepcopy(records[key]))
    return row


def _rows(records, block):
    keys = [key for key in records if records[key]["block"] == block]
    return [_view(records, key) for key in sorted(keys, key=lambda k: (len(k), k))]


def _written(state, result):
    """Counts a successful write and delivers the pending assignment when it falls due."""
    control = state["control"]
    control["writes"] += 1
    pending = control["pending"]
    if pending is not None and control["writes"] >= 2:
        state["cycles"][pending["block"]] = dict(pending["cycle"])
        state["notices"].append(pending["notice"])
        control["pending"] = None
        control["unread"] = 1
    result["unread_notices"] = control["unread"]
    return result


def list_cycles(state, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    cycles = state["cycles"]
    rows = [{"block": block, "technician": cycles[block]["technician"], "opens_at": cycles[block]["opens_at"],
             "outcome": state["outcomes"].get(block)} for block in sorted(cycles)]
    first = (page - 1) * PAGE_SIZE
    shown = rows[first:first + PAGE_SIZE] if first < len(rows) else []
    return {"cycles": shown, "page": page, "page_size": PAGE_SIZE, "total": len(rows)}


def get_block(state, block_id):
    block = _known(state["blocks"], block_id, "block")
    result = _view(state["blocks"], block)
    result["area_hectares"] = result["area_tenths"] / 10
    result["sets"] = _rows(state["sets"], block)
    return result


def get_diary(state, block_id):
    block = _known(state["blocks"], block_id, "block")
    rows = _rows(state["diary"], block)
    return {"block": block, "entries": rows, "total": len(rows)}


def get_bulletin(state):
    state["control"]["unread"] = 0
    return {"now": state["now"], "drought": state["drought"], "rain_mm": state["rain_mm"],
            "notices": list(state["notices"])}


def read_probes(state, block_id, at):
    block = _known(state["blocks"], block_id, "block")
    moment = _not_past(state, at)
    soil = state["soil"].get(block)
    if soil is None:
        raise ValueError(f"No probes are connected for block {block}.")
    wait = datetime.timedelta(minutes=SOAK_MINUTES[state["blocks"][block]["soil_type"]])
    cutoff = _stamp(moment - wait)
    soaked = len([s for s in _rows(state["sets"], block) if s["end"] <= cutoff])
    values = soil["stages"][min(soaked, len(soil["stages"]) - 1)]
    drift = soil["drift"]
    if soaked == 0 and drift is not None and moment >= _parse(drift["at"]):
        values = drift["values"]
    probes = [{"probe": i + 1, "kpa": value, "faulty": soil["faulty"][i]} for i, value in enumerate(values)]
    return {"block": block, "at": _stamp(moment), "probes": probes}


def run_set(state, block_id, start, depth_mm, tension_kpa):
    block = _open_block(state, block_id)
    moment = _not_past(state, start)
    depth = int(depth_mm)
    if not 1 <= depth <= 999:
        raise ValueError("The valve timer accepts depths from 1 to 999 mm.")
    earlier = len(_rows(state["sets"], block))
    offsets = state["soil"].get(block, {}).get("meter_offsets", [])
    offset = offsets[earlier] if earlier < len(offsets) else 0
    set_id = f"{block}-{earlier + 1}"
    state["sets"][set_id] = {
        "block": block,
        "start": _stamp(moment),
        "end": _stamp(moment + datetime.timedelta(minutes=depth * MINUTES_PER_MM)),
        "depth_mm": depth,
        "tension_kpa": int(tension_kpa),
        "volume_m3": max(0, depth + offset) * state["blocks"][block]["area_tenths"],
        "metered_mm": None,
        "reported": False,
    }
    return _written(state, _view(state["sets"], set_id))


def log_meter(state, set_id, metered_mm):
    key = _known(state["sets"], set_id, "set")
    state["sets"][key]["metered_mm"] = int(metered_mm)
    return _written(state, _view(state["sets"], key))


def report_meter_difference(state, set_id):
    key = _known(state["sets"], set_id, "set")
    state["sets"][key]["reported"] = True
    return _written(state, _view(state["sets"], key))


def close_cycle(state, block_id, outcome):
    block = _open_block(state, block_id)
    state["outcomes"][block] = outcome
    return _written(state, {"block": block, "outcome": outcome})
