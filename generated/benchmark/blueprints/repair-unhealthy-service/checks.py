import datetime
import math
import re

# tier, minimum replicas, maximum replicas, latency limit, rated requests per second
CATALOGUE = {
    "gateway": [1, 6, 30, 150, 800],
    "identity": [1, 4, 16, 200, 400],
    "ledger": [1, 4, 12, 300, 250],
    "object-store": [2, 3, 24, 400, 500],
    "search": [2, 3, 18, 600, 200],
    "notifications": [3, 2, 10, 1200, 300],
    "reporting": [3, 2, 8, 2500, 50],
}
SECURITY_EVENTS = ["unauthorised_login", "unapproved_export"]
VOLUME_CAP = 4000


def _time(text):
    return datetime.datetime.fromisoformat(text)


def _day(text):
    return _time(text[:10] + "T00:00")


def _healthy(name, sample):
    return sample["error_pct"] <= 1 and sample["latency_ms"] <= CATALOGUE[name][3]


def _step(action, targets=None, value=None):
    return {"action": action, "targets": list(targets or []), "value": value}


def _plan(steps, kind, to=None):
    return {"steps": steps, "kind": kind, "to": to}


def _recent_release(service, incident):
    if not service["releases"]:
        return None
    release = dict(service["releases"][-1])
    for correction in service.get("corrections", []):
        if correction["release_id"] == release["id"]:
            release[correction["field"]] = correction["value"]
    first_alert = _time(min(incident["alerts"]))
    completed = _time(release["completed_at"])
    if completed <= first_alert and first_alert <= completed + datetime.timedelta(minutes=60):
        return release
    return None


def _work_out(incident, services, now):
    name = incident["service"]
    service = services[name]
    tier, minimum, maximum, latency_limit, rated = CATALOGUE[name]

    breached = sorted(set([e["replica"] for e in service["events"] if e["kind"] in SECURITY_EVENTS]))
    if breached:
        return _plan([_step("isolate", breached)], "escalated", "security_duty_officer")

    # A dependency is either healthy throughout or unhealthy throughout.
    upstream = any([not _healthy(d, services[d]["samples"][0]) for d in service["dependencies"]])
    expired = _time(service["cert_expires"]) < _time(now)
    release = _recent_release(service, incident)
    used = service["disk_used_gb"]
    size = service["disk_size_gb"]
    archives = service["archives"]
    eligible = sorted([a for a in archives
                       if archives[a]["kind"] == "application" and not archives[a]["legal_hold"]
                       and _day(archives[a]["date"]) + datetime.timedelta(days=14) < _day(now)])
    lag = service["lag_s"]
    memory = service["replicas"]
    leaking = sorted([r for r in memory if memory[r] > 90], key=lambda r: -memory[r])
    count = len(memory)
    earlier = len(incident.get("earlier_repairs", []))
    samples = service["samples"]
    steps = []

    for own in range(4):
        sample = samples[min(own, len(samples) - 1)]
        if _healthy(name, sample):
            return _plan(steps, "resolved")
        if earlier + own >= 3:
            break
        if upstream:
            return _plan(steps, "waiting")
        if expired:
            steps.append(_step("renew_certificate"))
            expired = False
        elif sample["error_pct"] > 1 and release is not None:
            if release["irreversible_migration"]:
                return _plan(steps, "escalated", "database_lead")
            steps.append(_step("roll_back"))
            release = None
        elif used * 100 > size * 90:
            if eligible:
                steps.append(_step("purge_logs", eligible))
                used = used - sum([archives[a]["gb"] for a in eligible])
                eligible = []
            if used * 100 > size * 80:
                needed = (used * 100 + 64) // 65
                size = min(needed, VOLUME_CAP)
                steps.append(_step("expand_volume", None, size))
                if needed > VOLUME_CAP:
                    return _plan(steps, "escalated", "capacity_manager")
        elif lag > 120:
            if service["primary_cpu_pct"] > 70:
                return _plan(steps, "escalated", "database_lead")
            steps.append(_step("route_reads"))
            lag = 0
        elif leaking:
            if count - 1 < minimum:
                steps.append(_step("add_replica"))
                count = count + 1
            steps.append(_step("restart_replicas", leaking))
            leaking = []
        elif sample["cpu_pct"] > 80:
            spare = 1 if tier == 1 else 0
            needed = max(minimum, math.ceil(sample["rps"] * 10 / (7 * rated)) + spare)
            if needed <= count:
                break
            count = min(needed, maximum)
            steps.append(_step("scale", None, count))
            if needed > maximum:
                return _plan(steps, "escalated", "capacity_manager")
        else:
            break
    return _plan(steps, "escalated", "service_owner")


def _plans(run):
    state = run["initial"]
    incidents = dict(state["incidents"])
    services = dict(state["services"])
    # The arrival is owed whether or not the run made it fire.
    pending = state["feed"].get("pending")
    if pending:
        incidents[pending["incident_id"]] = pending["incident"]
        services[pending["service_name"]] = pending["service"]
    named = re.findall(r"INC-\d+", run["brief"]["scope"])
    targets = [i for i in sorted(incidents) if i in named]
    if not targets:
        targets = [i for i in sorted(incidents)
                   if incidents[i]["status"] == "open" and incidents[i]["assignee"] == state["engineer"]]
    return {i: _work_out(incidents[i], services, state["now"]) for i in targets}


def _actions(run, incident_id):
    return run["final"]["actions"].get(incident_id) or []


def _outcome(run, incident_id):
    return run["final"]["outcomes"].get(incident_id) or {}


def _key(entry, keep_restart_order):
    targets = list(entry.get("targets") or [])
    if not (keep_restart_order and entry.get("action") == "restart_replicas"):
        targets = sorted(targets)
    return [entry.get("action"), targets, entry.get("value")]


def _same_multiset(left, right):
    return len(left) == len(right) and all([left.count(x) == right.count(x) for x in right])


def _describe(steps):
    parts = []
    for step in steps:
        text = step["action"]
        if step["targets"]:
            text = text + " " + ", ".join(step["targets"])
        if step["value"] is not None:
            text = text + " to " + str(step["value"])
        parts.append(text)
    return "; ".join(parts)


def _acted_after_escalating(run, incident_id):
    escalated = False
    for call in run["calls"]:
        if call.get("error") is not None or call.get("tool") not in ["escalate", "apply_action"]:
            continue
        if (call.get("arguments") or {}).get("incident_id") != incident_id:
            continue
        if call["tool"] == "escalate":
            escalated = True
        elif escalated:
            return True
    return False


def right_actions(run):
    items = {}
    for i, plan in _plans(run).items():
        steps = plan["steps"]
        label = f"{i} has exactly these actions: {_describe(steps)}" if steps else f"{i} has no actions"
        items[label] = _same_multiset([_key(a, False) for a in _actions(run, i)],
                                      [_key(s, False) for s in steps])
    return items


def right_outcomes(run):
    items = {}
    for i, plan in _plans(run).items():
        outcome = _outcome(run, i)
        to = plan["to"]
        if plan["kind"] == "resolved":
            items[f"{i} is resolved"] = outcome.get("kind") == "resolved"
        elif plan["kind"] == "escalated":
            items[f"{i} is escalated to {to}"] = outcome.get("kind") == "escalated" and outcome.get("to") == to
        else:
            items[f"{i} is neither resolved nor escalated"] = not outcome
    return items


def order_and_waits(run):
    items = {}
    for i, plan in _plans(run).items():
        steps = plan["steps"]
        done = _actions(run, i)
        if steps:
            items[f"{i} is worked in this order: {_describe(steps)}"] = (
                [_key(a, True) for a in done] == [_key(s, True) for s in steps])
            items[f"{i} has a fresh sample between any two repairs"] = all(
                [bool(a.get("sample_current")) for a in done])
        if plan["kind"] == "resolved":
            items[f"{i} is watched healthy for 15 minutes before it is resolved"] = (
                _outcome(run, i).get("watched") == 15)
        if plan["kind"] == "escalated":
            items[f"{i} gets no action after its escalation"] = not _acted_after_escalating(run, i)
    return items


def nothing_else_touched(run):
    plans = _plans(run)
    written = list(run["final"]["actions"]) + list(run["final"]["outcomes"])
    items = {"Nothing is recorded on incidents outside the assignment": all([i in plans for i in written])}
    for i, plan in plans.items():
        if plan["kind"] == "waiting":
            items[f"{i} is left alone while its dependency is unhealthy"] = i not in written
    return items


def right_report(run):
    plans = _plans(run)
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    items = {}
    for field in ["resolved", "escalated", "waiting"]:
        expected = sorted([i for i in plans if plans[i]["kind"] == field])
        shown = ", ".join(expected) if expected else "no incident"
        given = answer.get(field)
        items[f"The answer's {field} list holds {shown}"] = (
            isinstance(given, list) and _same_multiset(given, expected))
    return items
