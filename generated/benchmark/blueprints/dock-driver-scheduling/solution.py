import datetime
import re

# door: (opens, closes, maximum cargo kg, cargo accepted)
DOORS = {
    "D1": (360, 1320, 24000, ["general"]),
    "D2": (360, 1320, 24000, ["general"]),
    "D3": (360, 1080, 30000, ["general"]),
    "D4": (300, 1020, 26000, ["chilled", "general"]),
    "D5": (600, 1320, 26000, ["chilled"]),
    "D6": (480, 960, 22000, ["dangerous"]),
}
GROUPS = ["chilled", "dangerous", "general"]
RULES = ["driver-eligibility", "driver-hours", "job-length-and-breaks", "gross-weight", "door-suitability",
         "appointment-length", "handler-capacity", "chilled-and-food", "competing-loads"]
MAX_STEPS = 100000
ANY_DOOR_STEPS = 2000  # opening every door to every load multiplies the search
RETRY_STEPS = 300


def minutes(text):
    return int(text[:2]) * 60 + int(text[3:5])


def hhmm(minute):
    return str(minute // 60).zfill(2) + ":" + str(minute % 60).zfill(2)


def day_offset(stamp, plan_date):
    return (datetime.date.fromisoformat(stamp[:10]) - datetime.date.fromisoformat(plan_date)).days


def latest(entries):
    return sorted(entries, key=lambda e: e["at"])[-1]


def door_minutes(pallets):
    return 30 if pallets <= 8 else 60 if pallets <= 16 else 90 if pallets <= 24 else 120


def handlers_for(pallets):
    return 1 if pallets <= 8 else 2 if pallets <= 24 else 3


def group_of(load):
    return "dangerous" if load["hazard_class"] else "chilled" if load["chilled"] else "general"


def target_ids(call, brief):
    named = re.findall(r"BK-\d+", brief["scope"])
    if named:
        return named
    first = call("list_loads", page=1)
    rows = list(first["loads"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_loads", page=page)["loads"])
    return [r["id"] for r in rows if r["status"] == "open" and r["date"] == brief["plan_date"]]


def screen(load, permits, plan_date, ignore):
    yard = load["yard"]
    if latest(yard["customs"])["status"] == "hold" and "competing-loads" not in ignore:
        return "customs_liaison"
    if "gross-weight" in ignore:
        return None
    limit = 36000
    for p in permits:
        matches = p["load_id"] == load["id"] and p["route_id"] == load["route_id"]
        if matches and yard["axles"] == 3 and p["valid_from"] <= plan_date <= p["valid_to"]:
            limit = min(p["max_kg"], 40000)
    gross = load["cargo_kg"] + yard["tractor_kg"] + yard["chassis_kg"] + yard["tare_kg"]
    return "yard_superintendent" if gross > limit else None


def eligible(driver, load, plan_date):
    needed = (["tank"] if load["equipment"] == "20TK" else []) + (["hazmat"] if load["hazard_class"] else [])
    in_date = driver["licence_expiry"] >= plan_date and driver["medical_expiry"] >= plan_date
    return in_date and all(e in driver["endorsements"] for e in needed)


def latest_finish(driver, plan_date, ignore):
    """The last minute at which the driver may end a job, or -1 if the driver is not rested."""
    sign_on, roster_end = minutes(driver["sign_on"]), minutes(driver["roster_end"])
    if "driver-hours" in ignore:
        return roster_end
    log = driver["log"]
    if any(sign_on - day_offset(e["end"], plan_date) * 1440 - minutes(e["end"][11:]) < 600 for e in log):
        return -1
    worked = sum(e["minutes"] for e in log if -6 <= day_offset(e["start"], plan_date) <= -1)
    return min(roster_end, sign_on + 840, sign_on + 3600 - worked)


def door_suits(load, slot):
    opens, closes, max_kg, accepted = DOORS[slot["door"]]
    return group_of(load) in accepted and load["cargo_kg"] <= max_kg and opens <= slot["from"] and slot["to"] <= closes


def shed_allows(slot, others, handlers, ignore):
    if slot["door"] == "none":
        return True
    gap = 0 if "appointment-length" in ignore else 15
    overlapping = []
    for other in others:
        if other["door"] == "none":
            continue
        if other["door"] == slot["door"] and slot["from"] < other["to"] + gap and other["from"] < slot["to"] + gap:
            return False
        if slot["from"] < other["to"] and other["from"] < slot["to"]:
            overlapping.append(other)
            if "chilled-and-food" not in ignore:
                for a, b in [(slot, other), (other, slot)]:
                    if a["door"] == "D5" and a["food"] and b["door"] == "D6":
                        return False
    if "handler-capacity" in ignore:
        return True
    # Demand can only rise when an appointment starts.
    for moment in [slot["from"]] + [o["from"] for o in overlapping if o["from"] > slot["from"]]:
        if slot["crew"] + sum(o["crew"] for o in overlapping if o["from"] <= moment < o["to"]) > handlers:
            return False
    return True


def options_for(load, drivers, shed, plan_date, ignore):
    route, unplug = load["route"], load["yard"]["unplug"]
    dock, doors = 0, ["none"]
    if load["equipment"] != "20TK" and not load["direct"]:
        dock = door_minutes(load["pallets"]) + (30 if load["hazard_class"] else 0)
        doors = sorted(DOORS) if shed["working_day"] else []
    rest = 30 if route["out"] + route["back"] > 300 and "job-length-and-breaks" not in ignore else 0
    length = 15 + dock + route["out"] + route["stop"] + rest + route["back"]

    slots = []
    first = (minutes(load["ready"]) + 14) // 15 * 15
    for start in range(first, minutes(load["deadline"]) - route["out"] - dock - 15 + 1, 15):
        for door in doors:
            slot = {"load": load["id"], "start": start, "door": door, "from": start + 15, "to": start + 15 + dock,
                    "crew": handlers_for(load["pallets"]), "food": load["food"]}
            if door != "none":
                if "door-suitability" not in ignore and not door_suits(load, slot):
                    continue
                if unplug:
                    waited = slot["from"] - minutes(unplug)
                    if waited < 0 or (waited > 120 and "chilled-and-food" not in ignore):
                        continue
            if shed_allows(slot, shed["slots"], shed["handlers"], ignore):
                slots.append(slot)

    options = []
    for driver in drivers:
        if "driver-eligibility" not in ignore and not eligible(driver, load, plan_date):
            continue
        finish = latest_finish(driver, plan_date, ignore)
        for slot in slots:
            if minutes(driver["sign_on"]) <= slot["start"] and slot["start"] + length <= finish:
                option = dict(slot)
                option["driver"] = driver["id"]
                options.append(option)
    return options


def ordered_options(load, drivers, shed, plan_date, ignore):
    """Options that only an ignored rule lets through are marked unsound and tried first."""
    options = options_for(load, drivers, shed, plan_date, ignore)
    if any(rule in ignore for rule in RULES):
        sound = options_for(load, drivers, shed, plan_date, set())
        unsound = [o for o in options if o not in sound]
        options = unsound + [o for o in options if o in sound]
        for option in unsound:
            option["unsound"] = True
    return list(reversed(options)) if "other-optimum" in ignore else options


def remaining(domain, plan, shed, ignore):
    used = [p["driver"] for p in plan]
    others = shed["slots"] + plan
    verdicts, left = {}, []
    for option in domain:
        if option["driver"] in used:
            continue
        key = option["door"] + str(option["start"])
        if key not in verdicts:
            verdicts[key] = shed_allows(option, others, shed["handlers"], ignore)
        if verdicts[key]:
            left.append(option)
    return left


def drivers_suffice(choices, used):
    if not choices:
        return True
    for driver in choices[0]:
        if driver not in used and drivers_suffice(choices[1:], used + [driver]):
            return True
    return False


def arrange(domains, plan, shed, ignore, budget):
    """The first plan that takes one option from every domain, or None."""
    if not domains:
        return plan
    choices = sorted([sorted(set([o["driver"] for o in d])) for d in domains], key=lambda c: len(c))
    if not drivers_suffice(choices, []):
        return None
    domains = sorted(domains, key=lambda d: len(d))
    for option in domains[0]:
        if budget["steps"] <= 0:
            return None
        budget["steps"] = budget["steps"] - 1
        trial = plan + [option]
        found = arrange([remaining(d, trial, shed, ignore) for d in domains[1:]], trial, shed, ignore, budget)
        if found is not None:
            return found
    return None


def prefer_unsound(domains, plan, shed, ignore):
    """A plan for the same loads that uses an unsound option, if there is one; otherwise the plan given."""
    for i, domain in enumerate(domains):
        unsound = [o for o in domain if o.get("unsound")]
        if unsound:
            found = arrange([unsound] + domains[:i] + domains[i + 1:], [], shed, ignore, {"steps": RETRY_STEPS})
            if found is not None:
                return found
    return plan


def preference(load, ignore):
    group = 0 if "competing-loads" in ignore else GROUPS.index(group_of(load))
    return (group, load["deadline"], load["id"])


def solve(call, brief, ignore):
    board = call("get_board")
    plan_date = board["plan_date"]
    shed = {"handlers": board["shed"]["handlers"], "working_day": board["shed"]["working_day"],
            "slots": [{"door": c["door"], "from": minutes(c["start"]), "to": minutes(c["end"]),
                       "crew": handlers_for(c["pallets"]), "food": c["food"]} for c in board["shed"]["confirmed"]]}
    permits = call("list_permits")["permits"]
    drivers = sorted([dict(d) for d in call("list_drivers")["drivers"]], key=lambda d: d["id"])
    for driver in drivers:
        driver["log"] = call("get_duty_log", driver_id=driver["id"])["entries"]

    referrals, competing = {}, []
    for load_id in target_ids(call, brief):
        load = dict(call("get_load", load_id=load_id))
        load["yard"] = call("get_yard_record", load_id=load_id)
        load["cargo_kg"] = latest(load["yard"]["weighings"])["cargo_kg"]
        recipient = screen(load, permits, plan_date, ignore)
        if recipient:
            referrals[load_id] = recipient
        else:
            competing.append(load)

    steps = ANY_DOOR_STEPS if "door-suitability" in ignore else MAX_STEPS
    domains, plan, cargo_kg = [], [], 0
    for load in sorted(competing, key=lambda c: preference(c, ignore)):
        options = ordered_options(load, drivers, shed, plan_date, ignore)
        if "coupled-decisions" in ignore:
            free = remaining(options, plan, shed, ignore)
            found = (plan + [free[0]]) if free else None
        else:
            found = arrange(domains + [options], [], shed, ignore, {"steps": steps})
        if found is None:
            referrals[load["id"]] = "dispatch_manager"
        else:
            domains.append(options)
            plan = found
            cargo_kg += load["cargo_kg"]
    plan = prefer_unsound(domains, plan, shed, ignore)

    for job in sorted(plan, key=lambda j: j["load"]):
        call("book_load", load_id=job["load"], driver_id=job["driver"], start=hhmm(job["start"]), door=job["door"])
    for load_id in sorted(referrals):
        call("refer_load", load_id=load_id, to=referrals[load_id])

    return {"booked_ids": sorted([j["load"] for j in plan]), "referred_ids": sorted(referrals),
            "booked_cargo_kg": cargo_kg}
