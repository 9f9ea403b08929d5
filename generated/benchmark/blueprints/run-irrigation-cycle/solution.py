import datetime
import re

SOIL_LIMIT = {"sand": 10, "loam": 18, "clay": 12}
SOAK_HOURS = {"sand": 4, "loam": 6, "clay": 10}
PUMP_PLACES = 3


def plus(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def open_cycles(call, brief):
    first = call("list_cycles", page=1)
    rows = list(first["cycles"])
    pages = (first["total"] + first["page_size"] - 1) // first["page_size"]
    for page in range(2, pages + 1):
        rows.extend(call("list_cycles", page=page)["cycles"])
    named = re.findall(r"B\d+", brief["scope"])
    return [r for r in rows if r["technician"] == brief["technician"] and r["outcome"] is None
            and (not named or r["block"] in named)]


def load_job(call, cycle, now, ignore):
    block = call("get_block", block_id=cycle["block"])
    entries = call("get_diary", block_id=cycle["block"])["entries"]
    replaced = [e["corrects"] for e in entries]
    entries = [e for e in entries if e["id"] not in replaced]
    young_after = str(int(now[:4]) - 3) + (now[4:10] if "starting-depth" in ignore else "-03-01")
    spray_wait = (8 if "valve-restrictions" in ignore else 12) * 60
    sprays_clear = [plus(e["end"], spray_wait) for e in entries if e["kind"] == "spray"]
    return {
        "id": cycle["block"],
        "soil": block["soil_type"],
        "area": block["area_tenths"],
        "young": block["planted"] > young_after,
        "t": max([now, cycle["opens_at"]] + sprays_clear),
        "usage": [[e["start"][:10], e["planned_mm"] if e["metered_mm"] is None else e["metered_mm"]]
                  for e in entries if e["kind"] == "irrigation"],
        "end_by": [plus(e["start"], -24 * 60) for e in entries if e["kind"] == "picking" and e["start"] >= now],
        "sets": [],
        "tension": None,
        "depth": 0,
        "outcome": None,
        "unread": False,
    }


def read_tension(call, job, ignore):
    probes = call("read_probes", block_id=job["id"], at=job["t"])["probes"]
    good = sorted([p["kpa"] for p in probes if not p["faulty"] and 0 <= p["kpa"] <= 200])
    if len(good) < 2:
        return None
    if len(good) == 2 and "probe-reading" in ignore:
        return (good[0] + good[1] + 1) // 2
    return good[1]  # the median of three, or the higher of two


def soak_hours(job, ignore):
    if job["soil"] == "clay" and "wait-and-reread" in ignore:
        return 6
    return SOAK_HOURS[job["soil"]]


def decide(job, bulletin, ignore):
    """Return [outcome, 0] if the cycle ends here, or [None, depth] for the next set."""
    tension = job["tension"]
    if tension is None:
        return ["refer_probes", 0]
    if tension <= 35:
        return ["on_target", 0]
    read_early = soak_hours(job, ignore) < SOAK_HOURS[job["soil"]]
    if job["sets"] and "stop-and-refer" not in ignore and not read_early:
        last = job["sets"][-1]
        if last["depth"] >= 10 and last["tension"] - tension < 3:
            return ["refer_broken_line", 0]
    if len(job["sets"]) >= 3:
        return ["refer_set_limit", 0]

    # Half millimetres keep the adjustments exact until the final rounding.
    table = 6 if tension <= 50 else (10 if tension <= 65 else (14 if tension <= 80 else 18))
    halves = table if job["young"] else 2 * table
    limit = SOIL_LIMIT[job["soil"]]
    if "rain-and-soil" in ignore:
        halves = min(halves, 2 * limit)
    if bulletin["rain_mm"] >= 8 and tension <= 80:
        halves -= bulletin["rain_mm"]
        if halves < 4:
            return ["rain_recheck", 0]

    drought = bulletin["drought"] and not job["young"] and "water-caps" not in ignore
    season_left = 520 - sum([u[1] for u in job["usage"]])
    day_left = (20 if drought else 30) - sum([u[1] for u in job["usage"] if u[0] == job["t"][:10]])
    if season_left < 2:
        return ["refer_season_cap", 0]
    if day_left < 2:
        return ["resume_next_day", 0]
    depth = min([halves // 2, limit, season_left, day_left])
    end = plus(job["t"], 15 * depth)
    if any([end > deadline for deadline in job["end_by"]]):
        return ["held_for_picking", 0]
    return [None, depth]


def assess(call, job, bulletin, ignore, fresh=True):
    if fresh:
        job["tension"] = read_tension(call, job, ignore)
    outcome, depth = decide(job, bulletin, ignore)
    job["outcome"] = outcome
    job["depth"] = depth


def share_pump(call, jobs, bulletin, ignore):
    """Delay any block that cannot have the pump at the start of the job."""
    queue = sorted([j for j in jobs if j["outcome"] is None and j["t"] == bulletin["now"]],
                   key=lambda j: (-j["tension"], 0 if j["young"] else 1, int(j["id"][1:])))
    ends = [plus(j["t"], 15 * j["depth"]) for j in queue[:PUMP_PLACES]]
    for job in queue[PUMP_PLACES:]:
        ends = sorted(ends)
        job["t"] = ends[0]
        assess(call, job, bulletin, ignore, "pump-queue" not in ignore)
        ends[0] = plus(job["t"], 15 * job["depth"])


def work(call, job, bulletin, ignore):
    results = []
    for _ in range(3):
        if job["outcome"] is not None:
            break
        depth = job["depth"]
        done = call("run_set", block_id=job["id"], start=job["t"], depth_mm=depth, tension_kpa=job["tension"])
        # 1 mm over a tenth of a hectare is 1 cubic metre.
        metered = (2 * done["volume_m3"] + job["area"]) // (2 * job["area"])
        results.append(done)
        results.append(call("log_meter", set_id=done["id"], metered_mm=metered))
        if abs(metered - depth) > 2 and "meter-log" not in ignore:
            results.append(call("report_meter_difference", set_id=done["id"]))
        job["sets"].append({"depth": depth, "tension": job["tension"], "metered": metered})
        job["usage"].append([done["start"][:10], metered])
        job["t"] = plus(done["end"], 60 * soak_hours(job, ignore))
        assess(call, job, bulletin, ignore)
    results.append(call("close_cycle", block_id=job["id"], outcome=job["outcome"]))
    job["unread"] = any([r.get("unread_notices", 0) > 0 for r in results])


def solve(call, brief, ignore):
    finished = []
    for _ in range(3):
        bulletin = call("get_bulletin")
        jobs = [load_job(call, cycle, bulletin["now"], ignore) for cycle in open_cycles(call, brief)]
        for job in jobs:
            assess(call, job, bulletin, ignore)
        share_pump(call, jobs, bulletin, ignore)
        for job in sorted(jobs, key=lambda j: (j["t"], j["id"])):
            work(call, job, bulletin, ignore)
        finished.extend(jobs)
        if "changing-world" in ignore or not any([j["unread"] for j in jobs]):
            break

    on_target = sorted([j["id"] for j in finished if j["outcome"] == "on_target"])
    referred = sorted([j["id"] for j in finished if j["outcome"].startswith("refer_")])
    deferred = sorted([j["id"] for j in finished if j["id"] not in on_target + referred])
    metered = [s["metered"] for j in finished for s in j["sets"]]
    return {
        "on_target": on_target,
        "referred": referred,
        "deferred": deferred,
        "sets_run": len(metered),
        "total_metered_mm": sum(metered),
        "summary": f"Closed {len(finished)} cycle(s) after {len(metered)} set(s) metering {sum(metered)} mm.",
    }
