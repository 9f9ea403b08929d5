import copy
from datetime import datetime, timedelta

# tier, minimum, maximum, latency limit, rated requests per second
TABLE = {
    "gateway": (1, 6, 30, 150, 800),
    "identity": (1, 4, 16, 200, 400),
    "ledger": (1, 4, 12, 300, 250),
    "object-store": (2, 3, 24, 400, 500),
    "search": (2, 3, 18, 600, 200),
    "notifications": (3, 2, 10, 1200, 300),
    "reporting": (3, 2, 8, 2500, 50),
}
MAY_USE = {
    "gateway": ["identity", "ledger", "object-store", "search"],
    "identity": [],
    "ledger": ["identity", "object-store"],
    "object-store": ["identity"],
    "search": ["identity", "object-store"],
    "notifications": ["identity", "ledger"],
    "reporting": ["ledger", "object-store", "search"],
}
PEOPLE = ["a.okafor", "m.lindqvist", "p.raman", "j.whitlock", "s.haddad",
          "t.nakamura", "l.ferreira", "d.kowalski", "r.mbeki", "c.duarte"]
# Repairs by Table 3 row. "expand" is purge then expand; "add" is add a replica then restart.
ROWS = {2: ["cert"], 3: ["release"], 4: ["purge", "expand"], 5: ["lag"],
        6: ["restart", "add"], 7: ["scale"]}
EARLIER = {2: "renew_certificate", 4: "purge_logs", 5: "route_reads", 6: "restart_replicas"}
STOPS = ["security", "irreversible", "busy", "no_gain", "unknown"]
CAPS = ["disk_cap", "scale_cap"]
DAY = 1440


def stamp(t, minutes=0):
    return (t + timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M")


def plan(steps, end="ok", lures=None, earlier=None, twist=None):
    """steps: the repairs due; lures: symptoms that are present but must not be repaired."""
    return {"steps": steps, "end": end, "lures": lures or [], "earlier": earlier or [], "twist": twist}


def repairs(rng, rows, n):
    return [rng.choice(ROWS[r]) for r in sorted(rng.sample(rows, n))]


def draw(rng, kind):
    if kind in ("one", "two"):
        return plan(repairs(rng, [2, 3, 4, 5, 6, 7], 1 if kind == "one" else 2))
    if kind == "quiet_release":
        return plan(repairs(rng, [4, 5, 6, 7], 1), twist="quiet")
    if kind == "then_stop":
        end = rng.choice(["busy", "unknown", "no_gain"])
        return plan(["expand" if end == "busy" else rng.choice(["expand", "add"])], end)
    if kind in ("limit", "third"):
        rows = sorted(rng.sample([2, 4, 5, 6, 7], 4 if kind == "limit" else 3))
        k = rng.choice([1, 2, 2])
        due = [rng.choice(ROWS[r]) for r in rows]
        return plan(due[k:3], "limit" if kind == "limit" else "ok", due[3:], [EARLIER[r] for r in rows[:k]])
    if kind == "corrected":
        twist = rng.choice(["in", "out", "cleared", "flagged"])
        if twist == "flagged":
            return plan([], "irreversible", repairs(rng, [5, 6, 7], 1), twist=twist)
        if twist == "out":
            return plan(repairs(rng, [4, 5, 6, 7], 1), twist=twist)
        return plan(["release"] + repairs(rng, [4, 5, 6, 7], rng.randint(0, 1)), twist=twist)
    if kind == "arrival":
        # Only faults that can appear suddenly on a healthy service.
        end = rng.choice(["ok", "ok", "ok", "ok", "busy", "security", "scale_cap"])
        if end == "ok":
            return plan(repairs(rng, [5, 6, 7], 1))
        return plan([], end, [] if end == "scale_cap" else ["restart"])
    later = {"security": [3, 4, 6], "waiting": [2, 3, 5, 6, 7], "irreversible": [4, 5, 6, 7], "busy": [6, 7]}
    return plan([], kind, repairs(rng, later[kind], 1) if kind in later else [])


def cost(p):
    """Rough number of calls after an incident's first four reads."""
    work = sum([4 if s in ("expand", "add") else 3 for s in p["steps"]])
    return work + {"waiting": 0, "security": 2, "scale_cap": 2, "disk_cap": 4}.get(p["end"], 1)


def draw_plans(rng, level):
    """At level 3 the order is: upstream, dependent, three others, arrival."""
    low, high = {1: (4, 7), 2: (8, 12), 3: (15, 25)}[level]
    for _ in range(60):
        if level == 1:
            kinds = [rng.choice(["one", "one", "two", "two", "quiet_release", "then_stop", "then_stop"])]
        elif level == 2:
            kinds = [rng.choice(STOPS[:4] + CAPS), rng.choice(["one", "one", "two", "quiet_release"]),
                     rng.choice(["one", "one", "one", "quiet_release", "then_stop", "security", "unknown"])]
        else:
            kinds = [rng.choice(STOPS + ["security", "security", "busy"]), "waiting",
                     rng.choice(["limit", "limit", "third"]), "corrected",
                     rng.choice(["two", "two", "two", "quiet_release", "then_stop"] + CAPS), "arrival"]
        plans = [draw(rng, k) for k in kinds]
        if low <= sum([cost(p) for p in plans]) <= high:
            return plans
    if level == 1:
        return [plan(["add"])]
    if level == 2:
        return [draw(rng, "busy"), plan(["add"]), plan(["scale"])]
    return [draw(rng, "security"), draw(rng, "waiting"),
            plan(["add"], "limit", ["scale"], [EARLIER[2], EARLIER[5]]),
            plan(["release"], twist="in"), plan(["expand"]), plan(["scale"])]


def sample(rng, name, mode, rps, hot=False):
    limit = TABLE[name][3]
    error = rng.choice([1.0, rng.randint(1, 9) / 10, rng.randint(1, 40) / 100])
    latency = rng.choice([limit, rng.randint(limit // 3, limit - 1), rng.randint(limit // 3, limit - 1)])
    if mode == "errors":
        error = rng.choice([1.04, 1.2, rng.randint(15, 90) / 10, rng.randint(40, 380) / 10])
    if mode == "slow" or (mode == "errors" and rng.random() < 0.6):
        latency = limit + rng.choice([1, rng.randint(2, limit // 5), rng.randint(limit // 5, limit)])
    if hot:
        cpu = rng.choice([80.4, rng.randint(81, 98), rng.randint(85, 98)])
    elif mode == "healthy":
        cpu = rng.randint(38, 72)
    else:
        cpu = rng.choice([80, rng.randint(40, 79), rng.randint(40, 79)])
    return {"error_pct": error, "latency_ms": latency, "cpu_pct": cpu, "rps": rps}


def make_samples(rng, name, p, rps, overloaded):
    steps, out = p["steps"], []
    for i in range(len(steps) + 1):
        if i == len(steps) and p["end"] == "ok":
            out.append(sample(rng, name, "healthy", rps))
            continue
        left = steps[i:] + p["lures"] + [p["end"]]
        # Errors stop after a rollback, so row 3 cannot be read as matching again.
        if p["twist"] == "quiet" or "release" in steps[:i]:
            mode = "slow"
        elif p["twist"] == "out" or any([s in left for s in ("cert", "release", "irreversible")]):
            mode = "errors"
        else:
            mode = rng.choice(["errors", "slow"])
        spike = i == 0 and len(steps) > 0 and rng.random() < 0.4
        out.append(sample(rng, name, mode, rps, overloaded or spike))
    if p["end"] in CAPS:
        out.append(sample(rng, name, "healthy", rps))
    return out


def make_load(rng, name, has):
    tier, low, high, _, rated = TABLE[name]
    unit, spare = rated * 7 // 10, 1 if tier == 1 else 0
    count = low + rng.randint(1 if "restart" in has else 0, 2)
    if "add" in has:
        count = low
    if "scale_cap" in has:
        count, need = high - rng.randint(1, 3), high + rng.randint(1, 2)
    elif "scale" in has:
        need = min(high, count + rng.randint(2, 5))
    elif "no_gain" in has:
        need = max(low, count - rng.choice([0, 0, 1]))
    else:
        return count, count * unit * rng.randint(55, 85) // 100
    return count, (need - spare) * unit - rng.choice([0, unit - 1, rng.randint(1, unit - 2), rng.randint(1, unit - 2)])


def make_disk(rng, now, has, purged, ids):
    size = 100 * rng.randint(33, 36) if "disk_cap" in has else 50 * rng.randint(8, 40)
    if "purge" in has or "expand" in has or "disk_cap" in has:
        used = size * rng.randint(91, 98) // 100
        after = rng.choice([80, rng.randint(62, 79)]) if "purge" in has else rng.randint(81, 87)
        freed = used - size * after // 100
    else:
        used = size * rng.randint(45, 78) // 100
        freed = size * rng.randint(3, 8) // 100
    rows = []
    if not purged:
        cuts = [0] + sorted(rng.sample(range(1, freed), rng.randint(1, 2))) + [freed]
        ages = [rng.choice([15, 15, 16])] + rng.sample(range(17, 60), 2)
        rows = [("application", ages[i], cuts[i + 1] - cuts[i], False) for i in range(len(cuts) - 1)]
    kept = [("application", rng.randint(18, 90), True), ("audit", rng.randint(20, 200), False),
            ("application", rng.choice([13, 13, 12]), False), ("application", rng.randint(1, 11), False)]
    for kind, age, hold in kept[:rng.randint(3, 4)]:
        rows.append((kind, age, size * rng.randint(15, 60) // 1000, hold))
    rng.shuffle(rows)
    archives = {}
    for number, row in zip(sorted([ids.pop() for _ in rows]), rows):
        archives["A-" + str(number)] = {"kind": row[0], "date": stamp(now, -row[1] * DAY)[:10],
                                        "gb": row[2], "legal_hold": row[3]}
    return used, size, archives


def make_releases(rng, first, has, twist, settled, number):
    inside = rng.choice([60, 59, rng.randint(5, 58)])
    outside = rng.choice([61, rng.randint(62, 95)])
    if settled:
        gap = rng.randint(6 * DAY, 12 * DAY)
    elif "release" in has or "irreversible" in has or twist == "quiet":
        gap = inside
    else:
        gap = outside if twist == "out" else rng.choice([outside, rng.randint(180, 4 * DAY)])
    flag = "irreversible" in has or ("release" not in has and twist is None and rng.random() < 0.2)
    latest = {"id": "REL-" + str(number), "completed_at": stamp(first, -gap), "irreversible_migration": flag}
    corrections = []
    if twist in ("in", "out", "cleared", "flagged"):
        field = "completed_at" if twist in ("in", "out") else "irreversible_migration"
        corrections.append({"at": stamp(first, rng.randint(1, 25)), "release_id": latest["id"],
                            "field": field, "value": latest[field]})
        latest[field] = {"in": stamp(first, -outside), "out": stamp(first, -inside),
                         "cleared": True, "flagged": False}[twist]
    releases = [latest]
    for i in range(rng.randint(1, 2)):
        gap += rng.randint(2 * DAY, 9 * DAY)
        releases.insert(0, {"id": "REL-" + str(number - i - 1), "completed_at": stamp(first, -gap),
                            "irreversible_migration": rng.random() < 0.2})
    return releases, corrections


def make_service(rng, name, p, now, age, earlier, pools):
    """age: minutes since the first alert; 0 for healthy services and the arrival."""
    first = now - timedelta(minutes=age)
    has = p["steps"] + p["lures"] + [p["end"]]
    count, rps = make_load(rng, name, has)
    names = [name + "-" + str(i + 1) for i in range(count)]
    replicas = {r: rng.randint(35, 84) for r in names}
    if age and "restart_replicas" not in p["earlier"] and rng.random() < 0.4:
        replicas[rng.choice(names)] = 90
    leaking = []
    if "restart" in has or "add" in has:
        leaking = rng.sample(names, min(count, rng.choice([1, 2, 2, 3])))
        for r, value in zip(leaking, rng.sample([90.3, 91, 92, 93, 94, 95, 96, 97, 98], len(leaking))):
            replicas[r] = value

    cert = stamp(now, rng.choice([rng.randint(2 * DAY, 6 * DAY), rng.randint(7 * DAY, 80 * DAY)]))
    if "cert" in has:
        cert = stamp(first, -rng.randint(1, 5))
    lag = rng.choice([120, rng.randint(60, 119), rng.randint(1, 30)]) if age else rng.randint(1, 30)
    primary = rng.randint(30, 78)
    if "lag" in has or "busy" in has:
        lag = rng.choice([121, rng.randint(122, 200), rng.randint(200, 700)])
        primary = rng.choice([70.4, 71, rng.randint(72, 88)] if "busy" in has else [70, rng.randint(35, 69)])
    for repair in earlier:
        if repair["action"] == "renew_certificate":
            cert = stamp(datetime.fromisoformat(repair["at"]), 90 * DAY)
        if repair["action"] == "route_reads":
            lag, primary = 0, rng.randint(45, 69)

    events = [{"at": stamp(now, -rng.randint(3, 150)), "replica": rng.choice(names),
               "kind": rng.choice(["authorised_login", "approved_export"])} for _ in range(rng.randint(1, 3))]
    if has != ["ok"]:
        for _ in range(rng.randint(1, 3)):
            events.append({"at": stamp(first, rng.randint(0, age)), "replica": rng.choice(names), "kind": "app_error"})
    if "security" in has:
        for r in rng.sample(names, rng.randint(1, 2)):
            events.append({"at": stamp(first, rng.randint(0, age)), "replica": r,
                           "kind": rng.choice(["unauthorised_login", "unapproved_export"])})
    rng.shuffle(events)
    events.sort(key=lambda e: e["at"])

    used, size, archives = make_disk(rng, now, has, "purge_logs" in p["earlier"], pools["archives"])
    releases, corrections = make_releases(rng, first, has, p["twist"], age == 0, pools["releases"].pop())
    overloaded = any([s in has for s in ("scale", "no_gain", "scale_cap")])
    return {"dependencies": [], "samples": make_samples(rng, name, p, rps, overloaded), "replicas": replicas,
            "cert_expires": cert, "disk_used_gb": used, "disk_size_gb": size, "lag_s": lag,
            "primary_cpu_pct": primary, "events": events, "archives": archives,
            "releases": releases, "corrections": corrections}


def before_fault(rng, name, service, now):
    calm = copy.deepcopy(service)
    rps = len(calm["replicas"]) * TABLE[name][4] * rng.randint(40, 58) // 100
    calm["samples"] = [sample(rng, name, "healthy", rps)]
    calm["replicas"] = {r: m if m <= 90 else rng.randint(70, 86) for r, m in calm["replicas"].items()}
    calm["lag_s"] = min(calm["lag_s"], rng.randint(5, 40))
    calm["events"] = [e for e in calm["events"] if e["at"] < stamp(now)]
    return calm


def make_alerts(rng, now, age):
    later = sorted(rng.sample(range(4, 34), rng.randint(0, 2)))
    return [stamp(now, m - age) for m in [0] + later]


def make_case(rng, level):
    now = datetime(2026, 1, 12) + timedelta(days=rng.randint(0, 320), minutes=rng.randint(7 * 60, 22 * 60))
    people = rng.sample(PEOPLE, 4)
    engineer, others = people[0], people[1:]
    pools = {"archives": rng.sample(range(11, 400), 60), "releases": rng.sample(range(20, 900, 7), 7)}
    plans = draw_plans(rng, level)

    names = rng.sample(sorted(TABLE), 7)
    upstream, dependent, arriving = None, None, None
    if level == 3:
        dependent = rng.choice([n for n in names if MAY_USE[n]])
        upstream = rng.choice(MAY_USE[dependent])
        names = [upstream, dependent] + [n for n in names if n not in (upstream, dependent)]
        arriving = names[5]
    targets = names[:len(plans)]
    if level < 3 or rng.random() < 0.3:
        plans.append(draw(rng, rng.choice(["one", "one", "two", "busy"])))  # a colleague's incident
    faults = dict(zip(names, plans))
    healthy = [n for n in names if n not in faults]

    services, records = {}, []
    for name in TABLE:
        p = faults.get(name, plan([]))
        live = name in faults and name != arriving
        age = rng.randint(36, 110) if live else 0
        by = rng.choice(others)
        earlier = [{"at": stamp(now, 7 + 12 * i + rng.randint(0, 4) - age), "by": by, "action": action}
                   for i, action in enumerate(p["earlier"])]
        service = make_service(rng, name, p, now, age, earlier, pools)
        deps = [d for d in MAY_USE[name] if d in healthy and rng.random() < 0.8]
        service["dependencies"] = sorted(deps + ([upstream] if name == dependent else []))
        services[name] = service
        if live:
            records.append({"service": name, "assignee": engineer if name in targets else rng.choice(others),
                            "status": "open", "alerts": make_alerts(rng, now, age), "earlier_repairs": earlier})
        else:
            closed = rng.randint(level - 1 if level > 1 else 0, level)
            for days in rng.sample(range(1, 5), closed):
                records.append({"service": name, "assignee": rng.choice([engineer, rng.choice(others)]),
                                "status": "resolved", "earlier_repairs": [],
                                "alerts": make_alerts(rng, now, days * DAY + rng.randint(0, 600))})

    rng.shuffle(records)
    records.sort(key=lambda r: r["alerts"][0])
    number, incidents = rng.randint(100, 880), {}
    for record in records:
        number += rng.randint(1, 4)
        incidents["INC-" + str(number)] = record

    pending = None
    if arriving:
        new_id = "INC-" + str(number + rng.randint(1, 3))
        pending = {
            "incident_id": new_id,
            "incident": {"service": arriving, "assignee": engineer, "status": "open",
                         "alerts": [stamp(now)], "earlier_repairs": []},
            "service_name": arriving,
            "service": services[arriving],
            "notice": {"incident_id": new_id,
                       "text": f"{new_id} has been opened for {arriving} and assigned to {engineer}."},
        }
        services[arriving] = before_fault(rng, arriving, pending["service"], now)

    scope = "all open incidents assigned to you, including any assigned while you work,"
    if level == 1:
        scope = "incident " + [i for i, r in incidents.items() if r["service"] == targets[0]][0]
    state = {"now": stamp(now), "engineer": engineer, "incidents": incidents, "services": services,
             "notices": [], "actions": {}, "outcomes": {},
             "monitor": {n: {"minutes": 0, "seen": 0} for n in TABLE},
             "feed": {"writes": 0, "read": 0, "pending": pending}}
    return {"state": state, "brief": {"engineer": engineer, "now": stamp(now), "scope": scope}}
