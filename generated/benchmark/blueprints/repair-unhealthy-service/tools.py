import copy
import datetime

PAGE_SIZE = 10
REPLICA_QUOTA = 500
REPAIRS = ["renew_certificate", "roll_back", "purge_logs", "route_reads", "restart_replicas", "scale"]
TAKES_TARGETS = ["purge_logs", "restart_replicas", "isolate"]
TAKES_VALUE = ["expand_volume", "scale"]


def _incident(state, incident_id):
    if incident_id not in state["incidents"]:
        raise ValueError(f"Unknown incident: {incident_id}.")
    return state["incidents"][incident_id]


def _service(state, name):
    if name not in state["services"]:
        known = ", ".join(sorted(state["services"]))
        raise ValueError(f"Unknown service: {name}. The services are {known}.")
    return state["services"][name]


def _monitor(state, name):
    return state["monitor"].get(name, {"minutes": 0, "seen": 0})


def _actions_on(state, name):
    found = []
    for incident_id in sorted(state["actions"]):
        if state["incidents"][incident_id]["service"] == name:
            found.extend(state["actions"][incident_id])
    return found


def _repair_count(state, name):
    return len([a for a in _actions_on(state, name) if a["action"] in REPAIRS])


def _sample(state, name):
    samples = state["services"][name]["samples"]
    return dict(samples[min(_monitor(state, name)["seen"], len(samples) - 1)])


def _number(replica_id):
    return int(replica_id.split("-")[-1])


def _replica_ids(replicas):
    return sorted(replicas, key=lambda r: _number(r))


def _resize(name, replicas, count):
    ids = _replica_ids(replicas)
    for replica_id in ids[count:]:
        replicas.pop(replica_id)
    last = _number(ids[-1]) if ids else 0
    for i in range(count - len(ids)):
        replicas[f"{name}-{last + i + 1}"] = 40


def _view(state, name):
    # The stored record is never rewritten: actions are replayed over a copy.
    view = copy.deepcopy(_service(state, name))
    view["isolated"] = []
    view["rolled_back"] = []
    replicas = view["replicas"]
    for entry in _actions_on(state, name):
        action = entry["action"]
        if action == "renew_certificate":
            expiry = datetime.datetime.fromisoformat(state["now"]) + datetime.timedelta(days=90)
            view["cert_expires"] = expiry.isoformat()[:16]
        elif action == "roll_back":
            view["rolled_back"] = [r["id"] for r in view["releases"][-1:]]
        elif action == "purge_logs":
            for target in entry["targets"]:
                if target in view["archives"]:
                    archive = view["archives"].pop(target)
                    view["disk_used_gb"] = view["disk_used_gb"] - archive["gb"]
        elif action == "expand_volume":
            view["disk_size_gb"] = entry["value"]
        elif action == "route_reads":
            view["lag_s"] = 0
        elif action == "restart_replicas":
            for target in entry["targets"]:
                if target in replicas:
                    replicas[target] = 40
        elif action == "add_replica":
            _resize(name, replicas, len(replicas) + 1)
        elif action == "scale":
            _resize(name, replicas, entry["value"])
            view["isolated"] = [r for r in view["isolated"] if r in replicas]
        elif action == "isolate":
            view["isolated"].extend(entry["targets"])
    view["running"] = len([r for r in replicas if r not in view["isolated"]])
    return view


def _shown_action(entry):
    return {"action": entry["action"], "targets": list(entry["targets"]), "value": entry["value"]}


def _row(state, incident_id):
    incident = _incident(state, incident_id)
    outcome = state["outcomes"].get(incident_id)
    status = incident["status"]
    shown = None
    if outcome:
        shown = {k: outcome[k] for k in ["kind", "to"] if k in outcome}
        if outcome["kind"] == "resolved":
            status = "resolved"
    return {"id": incident_id, "service": incident["service"], "assignee": incident["assignee"],
            "status": status, "outcome": shown}


def _open(state, incident_id):
    if _row(state, incident_id)["status"] == "resolved":
        raise ValueError(f"{incident_id} is already resolved.")
    return state["incidents"][incident_id]


def _undecided(state, incident_id):
    incident = _open(state, incident_id)
    if incident_id in state["outcomes"]:
        raise ValueError(f"{incident_id} has already been escalated.")
    return incident


def _written(state, result):
    feed = state["feed"]
    feed["writes"] = feed["writes"] + 1
    pending = feed.get("pending")
    if pending:
        name = pending["service_name"]
        notice = pending["notice"]
        if isinstance(notice, str):
            notice = {"incident_id": pending["incident_id"], "text": notice}
        state["incidents"][pending["incident_id"]] = pending["incident"]
        state["services"][name] = pending["service"]
        state["monitor"][name] = {"minutes": 0, "seen": 0}
        state["notices"].append(notice)
        feed["pending"] = None
    unread = len(state["notices"]) - feed["read"]
    if unread > 0:
        result["unread_notices"] = unread
    return result


def list_incidents(state, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    ids = sorted(state["incidents"])
    start = (page - 1) * PAGE_SIZE
    return {"incidents": [_row(state, i) for i in ids[start:start + PAGE_SIZE]], "page": page,
            "pages": max(1, (len(ids) + PAGE_SIZE - 1) // PAGE_SIZE), "total": len(ids)}


def get_incident(state, incident_id):
    incident = _incident(state, incident_id)
    result = _row(state, incident_id)
    result["alerts"] = list(incident.get("alerts", []))
    result["earlier_repairs"] = copy.deepcopy(incident.get("earlier_repairs", []))
    result["actions"] = [_shown_action(a) for a in state["actions"].get(incident_id, [])]
    result["now"] = state["now"]
    return result


def get_service(state, service):
    view = _view(state, service)
    replicas = [{"id": r, "memory_pct": view["replicas"][r],
                 "status": "isolated" if r in view["isolated"] else "running"}
                for r in _replica_ids(view["replicas"])]
    dependencies = []
    for name in view["dependencies"]:
        sample = _sample(state, name)
        dependencies.append({"service": name, "error_pct": sample["error_pct"], "latency_ms": sample["latency_ms"]})
    result = {"service": service, "sample": _sample(state, service), "replicas": replicas,
              "running_replicas": view["running"]}
    for key in ["cert_expires", "disk_used_gb", "disk_size_gb", "lag_s", "primary_cpu_pct"]:
        result[key] = view[key]
    result["dependencies"] = dependencies
    return result


def get_logs(state, service):
    view = _view(state, service)
    archives = []
    for archive_id in sorted(view["archives"]):
        row = {"id": archive_id}
        row.update(view["archives"][archive_id])
        archives.append(row)
    return {"service": service, "events": view["events"], "archives": archives}


def get_deployments(state, service):
    view = _view(state, service)
    for release in view["releases"]:
        release["rolled_back"] = release["id"] in view["rolled_back"]
    return {"service": service, "releases": view["releases"], "corrections": view["corrections"]}


def observe(state, service, minutes):
    _service(state, service)
    total = _monitor(state, service)["minutes"] + int(minutes)
    if total < 5:
        state["monitor"][service] = {"minutes": total, "seen": _monitor(state, service)["seen"]}
        return {"service": service, "sample": None, "message": "no fresh sample"}
    state["monitor"][service] = {"minutes": total, "seen": _repair_count(state, service)}
    return {"service": service, "sample": _sample(state, service), "steady_for_minutes": total}


def read_notices(state):
    state["feed"]["read"] = len(state["notices"])
    return {"notices": copy.deepcopy(state["notices"]), "total": len(state["notices"])}


def apply_action(state, incident_id, action, targets=None, value=None):
    name = _open(state, incident_id)["service"]
    targets = list(targets or [])
    if action in TAKES_TARGETS:
        if not targets:
            raise ValueError(f"{action} needs at least one target.")
        if len(set(targets)) != len(targets):
            raise ValueError("List each target only once.")
        pool = "archives" if action == "purge_logs" else "replicas"
        known = _view(state, name)[pool]
        unknown = ", ".join([t for t in targets if t not in known])
        if unknown:
            raise ValueError(f"Not among the current {pool} of {name}: {unknown}.")
    elif targets:
        raise ValueError(f"{action} takes no targets.")
    if action in TAKES_VALUE:
        if value is None or value < 1:
            raise ValueError(f"{action} needs a positive whole number as value.")
        value = int(value)
        if action == "scale" and value > REPLICA_QUOTA:
            raise ValueError("The cluster cannot provision that many replicas.")
    elif value is not None:
        raise ValueError(f"{action} takes no value.")

    seen = _monitor(state, name)["seen"]
    entry = {"action": action,
             "targets": targets if action == "restart_replicas" else sorted(targets),
             "value": value,
             "sample_current": action not in REPAIRS or seen == _repair_count(state, name)}
    state["actions"][incident_id] = state["actions"].get(incident_id, []) + [entry]
    state["monitor"][name] = {"minutes": 0, "seen": seen}
    view = _view(state, name)
    return _written(state, {"incident_id": incident_id, "service": name, "recorded": _shown_action(entry),
                            "disk_used_gb": view["disk_used_gb"], "disk_size_gb": view["disk_size_gb"],
                            "running_replicas": view["running"]})


def escalate(state, incident_id, to):
    _undecided(state, incident_id)
    state["outcomes"][incident_id] = {"kind": "escalated", "to": to}
    return _written(state, _row(state, incident_id))


def resolve(state, incident_id):
    name = _undecided(state, incident_id)["service"]
    state["outcomes"][incident_id] = {"kind": "resolved", "watched": min(_monitor(state, name)["minutes"], 15)}
    return _written(state, _row(state, incident_id))
