import datetime
import re

# Door: [opening minute, closing minute, maximum cargo kg, groups accepted]
DOORS = {"D1": [360, 1320, 24000, ["general"]], "D2": [360, 1320, 24000, ["general"]],
         "D3": [360, 1080, 30000, ["general"]], "D4": [300, 1020, 26000, ["chilled", "general"]],
         "D5": [600, 1320, 26000, ["chilled"]], "D6": [480, 960, 22000, ["dangerous"]]}
RANK = {"chilled": 0, "dangerous": 1, "general": 2}


def _clock(text):
    return int(text[:2]) * 60 + int(text[3:5])


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _offset(s, stamp):
    """Minutes from the midnight that opens the plan date."""
    return (_date(stamp) - _date(s["plan_date"])).days * 1440 + _clock(stamp[11:])


def _table_2(pallets):
    if pallets <= 8:
        return 30, 1
    if pallets <= 16:
        return 60, 2
    if pallets <= 24:
        return 90, 2
    return 120, 3


def _targets(run):
    s = run["initial"]
    loads = s["loads"]
    return sorted(re.findall(r"BK-\d+", run["brief"]["scope"]) or [
        i for i in loads if loads[i]["status"] == "open" and loads[i]["date"] == s["plan_date"]])


def _cargo(s, lid):
    return max(s["yard"][lid]["weighings"], key=lambda w: w["at"])["cargo_kg"]


def _screen(s, lid):
    yard = s["yard"][lid]
    if max(yard["customs"], key=lambda c: c["at"])["status"] == "hold":
        return "customs_liaison"
    limit = 36000
    for p in s["permits"].values():
        if (yard["axles"] == 3 and p["load_id"] == lid and p["route_id"] == s["loads"][lid]["route_id"]
                and p["valid_from"] <= s["plan_date"] <= p["valid_to"]):
            limit = max(limit, min(p["max_kg"], 40000))
    gross = _cargo(s, lid) + yard["tractor_kg"] + yard["chassis_kg"] + yard["tare_kg"]
    return "yard_superintendent" if gross > limit else None


def _load(s, lid):
    load, unplug = s["loads"][lid], s["yard"][lid]["unplug"]
    route = s["routes"][load["route_id"]]
    group = "dangerous" if load["hazard_class"] else ("chilled" if load["chilled"] else "general")
    tank = load["equipment"] == "20TK"
    dock, crew = _table_2(load["pallets"])
    if tank or load["direct"]:
        dock, crew = 0, 0
    elif group == "dangerous":
        dock += 30
    arrival = 15 + dock + route["out"]
    rest = 30 if route["out"] + route["back"] > 300 else 0
    return {"id": lid, "group": group, "dock": dock, "crew": crew, "food": load["food"], "kg": _cargo(s, lid),
            "needs": (["hazmat"] if group == "dangerous" else []) + (["tank"] if tank else []),
            "unplug": _clock(unplug) if unplug else None, "deadline": _clock(load["deadline"]),
            "first": _clock(load["ready"]), "last": _clock(load["deadline"]) - arrival,
            "length": arrival + route["stop"] + rest + route["back"]}


def _drivers(s):
    """Drivers fit to work, with the span in which a job of theirs must lie."""
    fit = {}
    for did, d in s["drivers"].items():
        log = s["duty_logs"].get(did, [])
        on = _clock(d["sign_on"])
        rested = all(on - _offset(s, e["end"]) >= 600 for e in log)
        worked = sum(e["minutes"] for e in log if _offset(s, e["start"]) >= -6 * 1440)
        if rested and min(d["licence_expiry"], d["medical_expiry"]) >= s["plan_date"]:
            fit[did] = {"on": on, "off": min(_clock(d["roster_end"]), on + 840, on + 3600 - worked),
                        "has": d["endorsements"]}
    return fit


def _pool(drivers, load, start):
    return [did for did, d in drivers.items()
            if d["on"] <= start and start + load["length"] <= d["off"] and all(n in d["has"] for n in load["needs"])]


def _slot(load, start, door):
    return {"door": door, "a": start + 15, "b": start + 15 + load["dock"], "crew": load["crew"], "food": load["food"]}


def _confirmed(s):
    return [{"door": c["door"], "a": _clock(c["start"]), "b": _clock(c["end"]),
             "crew": _table_2(c["pallets"])[1], "food": c["food"]} for c in s["shed"]["confirmed"]]


def _suits(load, slot):
    if load["dock"] == 0:
        return slot["door"] == "none"
    if slot["door"] not in DOORS:
        return False
    opens, closes, max_kg, groups = DOORS[slot["door"]]
    cold = load["unplug"] is None or load["unplug"] <= slot["a"] <= load["unplug"] + 120
    return cold and load["group"] in groups and load["kg"] <= max_kg and opens <= slot["a"] and slot["b"] <= closes


def _fits(x, others, handlers):
    if x["door"] == "none":
        return True
    during = []
    for o in others:
        if o["door"] == x["door"] and x["a"] < o["b"] + 15 and o["a"] < x["b"] + 15:
            return False
        if o["door"] != "none" and x["a"] < o["b"] and o["a"] < x["b"]:
            if x["door"] == "D5" and x["food"] and o["door"] == "D6":
                return False
            if o["door"] == "D5" and o["food"] and x["door"] == "D6":
                return False
            during.append(o)
    for t in [x["a"]] + [o["a"] for o in during if o["a"] > x["a"]]:
        if x["crew"] + sum(o["crew"] for o in during if o["a"] <= t < o["b"]) > handlers:
            return False
    return True


def _options(load, drivers, fixed, handlers):
    options = []
    for start in range((load["first"] + 14) // 15 * 15, load["last"] + 1, 15):
        pool = _pool(drivers, load, start)
        if pool:
            for door in (sorted(DOORS) if load["dock"] else ["none"]):
                slot = _slot(load, start, door)
                if _suits(load, slot) and _fits(slot, fixed, handlers):
                    slot["pool"] = pool
                    options.append(slot)
    return options


def _augment(i, pools, owner, seen):
    for did in pools[i]:
        if did not in seen:
            seen.append(did)
            if did not in owner or _augment(owner[did], pools, owner, seen):
                owner[did] = i
                return True
    return False


def _matchable(pools):
    owner = {}
    for i in range(len(pools)):
        if not _augment(i, pools, owner, []):
            return False
    return True


def _solvable(domains, placed, fixed, handlers):
    # Only starts and doors are searched; drivers are settled by bipartite matching.
    pools = [p["pool"] for p in placed] + [sorted(set([d for o in dom for d in o["pool"]])) for dom in domains]
    if not _matchable(pools):
        return False
    if not domains:
        return True
    domains = sorted(domains, key=lambda dom: len(dom))
    for option in domains[0]:
        chosen = placed + [option]
        taken = fixed + chosen
        rest = [[o for o in dom if _fits(o, taken, handlers)] for dom in domains[1:]]
        if _solvable(rest, chosen, fixed, handlers):
            return True
    return False


def _optimum(run):
    """By target: the recipient of its referral, or None if it is to be booked."""
    s = run["initial"]
    want = {lid: _screen(s, lid) for lid in _targets(run)}
    drivers, fixed, handlers = _drivers(s), _confirmed(s), s["shed"]["handlers"]
    loads = [_load(s, lid) for lid in want if want[lid] is None]
    kept = []
    for load in sorted(loads, key=lambda x: (RANK[x["group"]], x["deadline"], x["id"])):
        trial = kept + [_options(load, drivers, fixed, handlers)]
        if _solvable(trial, [], fixed, handlers):
            kept = trial
        else:
            want[load["id"]] = "dispatch_manager"
    return want


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(x in got for x in want)


def _names(ids):
    return ", ".join(ids) or "nothing"


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def best_plan(run):
    want = _optimum(run)
    jobs, referrals = run["final"]["jobs"], run["final"]["referrals"]
    items = {}
    for lid, to in want.items():
        if to is None:
            items[f"{lid} is booked"] = lid in jobs and lid not in referrals
        else:
            items[f"{lid} is unbooked and referred to {to}"] = lid not in jobs and referrals.get(lid) == to
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    booked = [lid for lid in want if want[lid] is None]
    referred = [lid for lid in want if want[lid] is not None]
    kg = sum(_cargo(run["initial"], lid) for lid in booked)
    items[f"booked_ids lists {_names(booked)}"] = _same(answer.get("booked_ids"), booked)
    items[f"referred_ids lists {_names(referred)}"] = _same(answer.get("referred_ids"), referred)
    items[f"booked_cargo_kg is {kg}"] = answer.get("booked_cargo_kg") == kg
    return items


def drivers_and_times(run):
    s, jobs = run["initial"], run["final"]["jobs"]
    drivers = _drivers(s)
    used = [job["driver_id"] for job in jobs.values()]
    items = {"At least one load has a driver": any(lid in jobs for lid in _targets(run))}
    for lid in _targets(run):
        ok = True
        if lid in jobs:
            load, start, did = _load(s, lid), _clock(jobs[lid]["start"]), jobs[lid]["driver_id"]
            ok = (start % 15 == 0 and load["first"] <= start <= load["last"]
                  and did in _pool(drivers, load, start) and used.count(did) == 1)
        items[f"{lid}, if booked, is on time with its own eligible driver within hours"] = ok
    return items


def doors_and_handlers(run):
    s, jobs = run["initial"], run["final"]["jobs"]
    targets = _targets(run)
    loads = {lid: _load(s, lid) for lid in targets if lid in jobs}
    slots = {lid: _slot(loads[lid], _clock(jobs[lid]["start"]), jobs[lid]["door"]) for lid in loads}
    items = {"At least one load is placed": len(slots) > 0}
    for lid in targets:
        ok = True
        if lid in slots:
            others = _confirmed(s) + [slots[k] for k in slots if k != lid]
            ok = _suits(loads[lid], slots[lid]) and _fits(slots[lid], others, s["shed"]["handlers"])
        items[f"{lid}, if booked, meets the door, handler, chilled and food rules"] = ok
    return items


def nothing_forbidden(run):
    s, final = run["initial"], run["final"]
    targets = _targets(run)
    items = {f"{lid}, held or overweight, is not booked": lid not in final["jobs"]
             for lid in targets if _screen(s, lid)}
    items["No load outside the job is booked or referred"] = all(
        _without(final[key], targets) == _without(s[key], targets) for key in ["jobs", "referrals"])
    items["Confirmed appointments and all other records are unchanged"] = (
        _without(final, ["jobs", "referrals"]) == _without(s, ["jobs", "referrals"]))
    return items
