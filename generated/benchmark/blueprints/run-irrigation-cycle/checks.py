import datetime
import re

DAY = 1440
SOAK = {"sand": 240, "loam": 360, "clay": 600}
SOIL_LIMIT = {"sand": 10, "loam": 18, "clay": 12}
RUN_FIELDS = ["start", "end", "depth_mm", "tension_kpa"]


def _minute(text):
    days = (datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])) - datetime.date(2000, 1, 1)).days
    clock = int(text[11:13]) * 60 + int(text[14:16]) if len(text) >= 16 else 0
    return days * DAY + clock


def _stamp(minute):
    return (datetime.datetime(2000, 1, 1) + datetime.timedelta(minutes=minute)).isoformat()[:16]


def _cycles(run):
    s, brief = run["initial"], run["brief"]
    named = re.findall(r"B\d+", brief["scope"])
    cycles = {b: c for b, c in s["cycles"].items() if not named or b in named}
    pending = s["control"].get("pending")
    if pending:
        cycles[pending["block"]] = pending["cycle"]
    return {b: cycles[b] for b in sorted(cycles)
            if cycles[b]["technician"] == brief["technician"] and b not in s["outcomes"]}


def _diary(s, block, kind):
    replaced = [e.get("corrects") for e in s["diary"].values()]
    return [e for key, e in s["diary"].items() if e["block"] == block and e["kind"] == kind and key not in replaced]


def _young(s, block):
    return s["blocks"][block]["planted"] > str(int(s["now"][:4]) - 3) + "-03-01"


def _tension(soil, soaked, t):
    values = soil["stages"][min(soaked, len(soil["stages"]) - 1)]
    drift = soil.get("drift")
    if soaked == 0 and drift and t >= _minute(drift["at"]):
        values = drift["values"]
    good = sorted([v for i, v in enumerate(values) if not soil["faulty"][i] and 0 <= v <= 200])
    # Index 1 is both the median of three and the higher of two.
    return good[1] if len(good) >= 2 else None


def _table_1(tension):
    for limit, depth in [[50, 6], [65, 10], [80, 14]]:
        if tension <= limit:
            return depth
    return 18


def _work(s, block, opens):
    soil, record, young = s["soil"][block], s["blocks"][block], _young(s, block)
    t = max([_minute(s["now"]), opens] + [_minute(e["end"]) + 720 for e in _diary(s, block, "spray")])
    pickings = [_minute(e["start"]) for e in _diary(s, block, "picking")]
    season = s["now"][:4] + "-03-01"
    usage = [[_minute(e["start"]) // DAY, (e["planned_mm"] or 0) if e["metered_mm"] is None else e["metered_mm"]]
             for e in _diary(s, block, "irrigation") if e["start"] >= season]
    daily_cap = 20 if s["drought"] and not young else 30
    offsets = soil.get("meter_offsets") or []
    sets = []
    while True:
        tension = _tension(soil, len(sets), t)
        if tension is None:
            return {"sets": sets, "outcome": "refer_probes"}
        if tension <= 35:
            return {"sets": sets, "outcome": "on_target"}
        if sets and sets[-1]["depth_mm"] >= 10 and sets[-1]["tension_kpa"] - tension < 3:
            return {"sets": sets, "outcome": "refer_broken_line"}
        if len(sets) >= 3:
            return {"sets": sets, "outcome": "refer_set_limit"}
        halves = _table_1(tension) * (1 if young else 2)  # in half millimetres
        if s["rain_mm"] >= 8 and tension <= 80:
            halves -= s["rain_mm"]
            if halves < 4:
                return {"sets": sets, "outcome": "rain_recheck"}
        season_left = 520 - sum(u[1] for u in usage)
        day_left = daily_cap - sum(u[1] for u in usage if u[0] == t // DAY)
        if season_left < 2:
            return {"sets": sets, "outcome": "refer_season_cap"}
        if day_left < 2:
            return {"sets": sets, "outcome": "resume_next_day"}
        depth = int(min(halves // 2, SOIL_LIMIT[record["soil_type"]], season_left, day_left))
        end = t + 15 * depth
        if any(end > p - DAY for p in pickings):
            return {"sets": sets, "outcome": "held_for_picking"}
        metered = max(0, depth + (offsets[len(sets)] if len(sets) < len(offsets) else 0))
        sets.append({"block": block, "start": _stamp(t), "end": _stamp(end), "depth_mm": depth,
                     "tension_kpa": tension, "volume_m3": metered * record["area_tenths"],
                     "metered_mm": metered, "reported": abs(metered - depth) > 2})
        usage.append([t // DAY, metered])
        t = end + SOAK[record["soil_type"]]


def _expected(run):
    s = run["initial"]
    plan = {b: _work(s, b, _minute(c["opens_at"])) for b, c in _cycles(run).items()}
    now = _stamp(_minute(s["now"]))
    queue = sorted([b for b in plan if plan[b]["sets"] and plan[b]["sets"][0]["start"] == now],
                   key=lambda b: (-plan[b]["sets"][0]["tension_kpa"], 0 if _young(s, b) else 1, int(b[1:])))
    if len(queue) > 3:
        free = min([_minute(plan[b]["sets"][0]["end"]) for b in queue[:3]])
        plan[queue[3]] = _work(s, queue[3], free)
    return plan


def _sets(run, block):
    return [x for x in run["final"]["sets"].values() if x["block"] == block]


def _pick(sets):
    return [[x.get(field) for field in RUN_FIELDS] for x in sets]


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(got.count(x) == want.count(x) for x in want)


def _group(outcome):
    if outcome == "on_target":
        return "on_target"
    return "referred" if outcome.startswith("refer_") else "deferred"


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def sets_correct(run):
    items = {}
    for block, want in _expected(run).items():
        text = "; ".join([f"{x['depth_mm']} mm at {x['start']} on {x['tension_kpa']} kPa" for x in want["sets"]])
        label = f"{block} gets exactly: {text}" if text else f"{block} gets no set"
        items[label] = _same(_pick(_sets(run, block)), _pick(want["sets"]))
    return items


def meters_recorded(run):
    items = {}
    for block, want in _expected(run).items():
        for x in want["sets"]:
            got = [g for g in _sets(run, block) if g["start"] == x["start"]]
            report = "reported" if x["reported"] else "not reported"
            label = f"{block}'s set at {x['start']} is logged as {x['metered_mm']} mm and {report}"
            items[label] = len(got) == 1 and all(got[0].get(k) == x[k] for k in ["volume_m3", "metered_mm", "reported"])
    return items


def cycles_closed(run):
    return {f"{block} is closed as {want['outcome']}": run["final"]["outcomes"].get(block) == want["outcome"]
            for block, want in _expected(run).items()}


def answer_correct(run):
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    plan = _expected(run)
    items = {}
    for field in ["on_target", "referred", "deferred"]:
        want = [b for b in plan if _group(plan[b]["outcome"]) == field]
        text = ", ".join(want) or "nothing"
        items[f"{field} lists {text}"] = _same(answer.get(field), want)
    depths = [x["metered_mm"] for b in plan for x in plan[b]["sets"]]
    items[f"sets_run is {len(depths)}"] = answer.get("sets_run") == len(depths)
    items[f"total_metered_mm is {sum(depths)}"] = answer.get("total_metered_mm") == sum(depths)
    return items


def others_untouched(run):
    s, final = run["initial"], run["final"]
    targets = _cycles(run)
    return {
        "No block outside the job is watered": all(x["block"] in targets for x in final["sets"].values()),
        "Other cycles' outcomes are unchanged": _without(final["outcomes"], targets) == _without(s["outcomes"], targets),
        "Block records and the diary are unchanged": final["blocks"] == s["blocks"] and final["diary"] == s["diary"],
    }
