import datetime
import re

# Table 1: tier, minimum replicas, maximum replicas, latency limit, rated requests per second
CATALOGUE = {
    "gateway": (1, 6, 30, 150, 800),
    "identity": (1, 4, 16, 200, 400),
    "ledger": (1, 4, 12, 300, 250),
    "object-store": (2, 3, 24, 400, 500),
    "search": (2, 3, 18, 600, 200),
    "notifications": (3, 2, 10, 1200, 300),
    "reporting": (3, 2, 8, 2500, 50),
}
MAX_REPAIRS = 3
MAX_VOLUME_GB = 4000


def minutes_between(start, end):
    gap = datetime.datetime.fromisoformat(end) - datetime.datetime.fromisoformat(start)
    return int(gap.total_seconds()) // 60


def days_between(start, end):
    return minutes_between(start[:10] + "T00:00", end[:10] + "T00:00") // 1440


def ceil_div(a, b):
    return int((a + b - 1) // b)


def healthy(name, sample):
    return sample["error_pct"] <= 1 and sample["latency_ms"] <= CATALOGUE[name][3]


def write(job, tool, args):
    call = job["call"]
    result = call(tool, **args)
    if result.get("unread_notices"):
        job["unread"] = True
    return result


def act(job, incident, action, targets=None, value=None):
    args = {"incident_id": incident["id"], "action": action}
    if targets:
        args["targets"] = targets
    if value is not None:
        args["value"] = value
    return write(job, "apply_action", args)


def escalate(job, incident, to):
    write(job, "escalate", {"incident_id": incident["id"], "to": to})
    return "escalated"


def latest_release(history):
    release = dict(history["releases"][-1])
    for correction in history["corrections"]:
        if correction["release_id"] == release["id"]:
            release[correction["field"]] = correction["value"]
    return release


def leaking(service):
    hot = [r for r in service["replicas"] if r["memory_pct"] > 90]
    return [r["id"] for r in sorted(hot, key=lambda r: -r["memory_pct"])]


def upstream_fault(service, ignore):
    if "unhealthy-dependency" in ignore:
        return any([d["error_pct"] > 1 for d in service["dependencies"]])
    return any([not healthy(d["service"], d) for d in service["dependencies"]])


def free_disk(job, incident, service, logs):
    eligible = [a["id"] for a in logs["archives"]
                if a["kind"] == "application" and days_between(a["date"], incident["now"]) > 14
                and (not a["legal_hold"] or "purge-then-expand" in job["ignore"])]
    disk = service
    if eligible:
        disk = act(job, incident, "purge_logs", targets=eligible)
        logs["archives"] = [a for a in logs["archives"] if a["id"] not in eligible]
    if disk["disk_used_gb"] * 100 <= disk["disk_size_gb"] * 80:
        return None
    size = ceil_div(disk["disk_used_gb"] * 100, 65)
    if disk["disk_size_gb"] < MAX_VOLUME_GB:
        act(job, incident, "expand_volume", value=min(size, MAX_VOLUME_GB))
    return "capacity_manager" if size > MAX_VOLUME_GB else None


def restart(job, incident, service):
    minimum = CATALOGUE[incident["service"]][1]
    if service["running_replicas"] <= minimum and "rolling-restart" not in job["ignore"]:
        act(job, incident, "add_replica")
    act(job, incident, "restart_replicas", targets=leaking(service))
    return None


def scale(job, incident, service):
    tier, minimum, maximum, latency, rated = CATALOGUE[incident["service"]]
    spare = 1 if tier == 1 and "scale-for-overload" not in job["ignore"] else 0
    count = max(minimum, ceil_div(service["sample"]["rps"] * 10, 7 * rated) + spare)
    present = service["running_replicas"]
    if count <= present:
        return "service_owner"
    if present < maximum:
        act(job, incident, "scale", value=min(count, maximum))
    return "capacity_manager" if count > maximum else None


def repair(job, incident, service, logs, release):
    # Table 3, rows 2 to 8. Returns the role to escalate to, or None after a completed repair.
    ignore = job["ignore"]
    sample = service["sample"]
    if service["cert_expires"] < incident["now"]:
        if "first-matching-row" in ignore and sample["cpu_pct"] > 80:
            return scale(job, incident, service)
        act(job, incident, "renew_certificate")
        return None
    lead = minutes_between(release["completed_at"], min(incident["alerts"]))
    if sample["error_pct"] > 1 and not release["rolled_back"] and 0 <= lead <= 60:
        if release["irreversible_migration"] and "rollback-limits" not in ignore:
            return "database_lead"
        act(job, incident, "roll_back")
        release["rolled_back"] = True
        return None
    if service["disk_used_gb"] * 100 > service["disk_size_gb"] * 90:
        return free_disk(job, incident, service, logs)
    if service["lag_s"] > 120:
        if service["primary_cpu_pct"] > 70 and "busy-primary" not in ignore:
            return "database_lead"
        act(job, incident, "route_reads")
        return None
    if leaking(service):
        return restart(job, incident, service)
    if sample["cpu_pct"] > 80:
        return scale(job, incident, service)
    return "service_owner"


def handle(job, incident_id):
    call = job["call"]
    ignore = job["ignore"]
    incident = call("get_incident", incident_id=incident_id)
    name = incident["service"]
    service = call("get_service", service=name)
    logs = call("get_logs", service=name)
    release = latest_release(call("get_deployments", service=name))

    breaches = [e for e in logs["events"] if e["kind"] in ["unauthorised_login", "unapproved_export"]]
    if breaches:
        exported = any([e["kind"] == "unapproved_export" for e in breaches])
        if "security-stop" in ignore and exported and leaking(service):
            restart(job, incident, service)
        act(job, incident, "isolate", targets=sorted(set([e["replica"] for e in breaches])))
        return escalate(job, incident, "security_duty_officer")

    earlier = 0 if "confirm-and-limit" in ignore else len(incident["earlier_repairs"])
    sample = service["sample"]
    watched = 0
    for own in range(MAX_REPAIRS + 1):
        if healthy(name, sample):
            call("observe", service=name, minutes=15 - watched)
            write(job, "resolve", {"incident_id": incident_id})
            return "resolved"
        if earlier + own >= MAX_REPAIRS:
            break
        if own > 0:
            service = call("get_service", service=name)
        # An unhealthy dependency is always escalated unrepaired, so it will not recover later.
        if upstream_fault(service, ignore):
            return "waiting"
        role = repair(job, incident, service, logs, release)
        if role:
            return escalate(job, incident, role)
        sample = call("observe", service=name, minutes=5)["sample"]
        watched = 5
    return escalate(job, incident, "service_owner")


def assigned(call, engineer):
    first = call("list_incidents", page=1)
    rows = list(first["incidents"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_incidents", page=page)["incidents"])
    return [r["id"] for r in rows if r["assignee"] == engineer and r["status"] == "open"]


def solve(call, brief, ignore):
    job = {"call": call, "ignore": ignore, "unread": False}
    answer = {"resolved": [], "escalated": [], "waiting": []}
    named = re.findall(r"INC-\d+", brief["scope"])
    queue = list(named) if named else assigned(call, brief["engineer"])
    position = 0
    while position < len(queue):
        incident_id = queue[position]
        position += 1
        answer[handle(job, incident_id)].append(incident_id)
        if job["unread"] and not named and "changing-world" not in ignore:
            job["unread"] = False
            for notice in call("read_notices")["notices"]:
                if notice["incident_id"] not in queue:
                    queue.append(notice["incident_id"])

    resolved = sorted(answer["resolved"])
    escalated = sorted(answer["escalated"])
    waiting = sorted(answer["waiting"])
    summary = f"Resolved {len(resolved)}, escalated {len(escalated)}, {len(waiting)} waiting on another service."
    return {"resolved": resolved, "escalated": escalated, "waiting": waiting, "summary": summary}
