import datetime

ACTION_KEYS = ["location_corrections", "deviations", "statuses", "reports"]


def _minute(text):
    days = (datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10])) - datetime.date(2000, 1, 1)).days
    return days * 1440 + int(text[11:13]) * 60 + int(text[14:16])


def _targets(run):
    brief, containers = run["brief"], run["initial"]["containers"]
    return sorted(brief.get("container_ids") or [
        c for c in containers if containers[c]["project"] == brief.get("project_id")])


def _ledger(s, cid):
    live = {key: e for key, e in s["entries"].items() if e["container"] == cid and not e["voided"]}
    replaced = [e.get("corrects") for e in live.values()]
    return sorted([e for key, e in live.items() if key not in replaced], key=lambda e: e["at"])


def _broken(s, ledger):
    holder = None
    for e in ledger:
        if not e["signed"]:
            return True
        if holder in s["staff"]:
            if e["released_by"] != holder:
                return True
        elif holder is not None and not s["staff"].get(e["released_by"], {}).get("authorised_analyst"):
            return True
        holder = e["to"]
    return False


def _lateness(ledger):
    kinds, out_at = [], None
    for e in ledger:
        at = _minute(e["at"])
        if not e.get("corrects") and _minute(e["recorded_at"]) - at > 30:
            kinds.append("late_entry")
        if e["kind"] == "checkout":
            out_at = at
        elif e["kind"] == "return":
            if out_at is not None and at - out_at > 480:
                kinds.append("late_return")
            out_at = None
    return kinds


def _decide(s, cid):
    ledger = _ledger(s, cid)
    before = [e for e in ledger if e["at"] <= s["scan"]["at"]]
    shelf = before[-1]["to"] if before and before[-1]["kind"] in ["receive", "return"] else None
    found = s["scan"]["found"].get(cid)
    location, status, reports = None, None, []
    deviations = _lateness(ledger)
    if shelf and not found:
        status = "missing"
        reports.append("quality_manager")
        if s["containers"][cid]["legal_hold"]:
            reports.append("laboratory_director")
    elif found and not shelf:
        status = "quarantined"
        reports.append("quality_manager")
    elif found != shelf:
        location = found
        if found.split("/")[0] != shelf.split("/")[0]:
            deviations.append("wrong_unit")
    withhold = _broken(s, ledger)
    if withhold:
        status = "quarantined"
    return {"location": location, "deviations": sorted(set(deviations)), "status": status,
            "withhold": withhold, "reports": sorted(reports)}


def _expected(run):
    return {cid: _decide(run["initial"], cid) for cid in _targets(run)}


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(x in got for x in want)


def _names(values):
    return ", ".join(values) or "none"


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def locations_and_deviations(run):
    final, items = run["final"], {}
    for cid, want in _expected(run).items():
        location = want["location"]
        label = f"{cid} has its location corrected to {location}" if location else f"{cid} has no location correction"
        items[label] = final["location_corrections"].get(cid) == location
        items[f"{cid} has deviations: {_names(want['deviations'])}"] = _same(
            final["deviations"].get(cid, []), want["deviations"])
    return items


def statuses_and_reports(run):
    final, items = run["final"], {}
    for cid, want in _expected(run).items():
        if want["status"]:
            results = "withheld" if want["withhold"] else "not withheld"
            items[f"{cid} is {want['status']}, with results {results}"] = (
                final["statuses"].get(cid) == {"status": want["status"], "withhold_results": want["withhold"]})
        else:
            items[f"{cid} is neither marked missing nor quarantined"] = cid not in final["statuses"]
        items[f"{cid} is reported to: {_names(want['reports'])}"] = _same(final["reports"].get(cid, []), want["reports"])
    return items


def answer_correct(run):
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    wants = _expected(run)
    lists = {"relocated": [c for c in wants if wants[c]["location"]],
             "missing": [c for c in wants if wants[c]["status"] == "missing"],
             "quarantined": [c for c in wants if wants[c]["status"] == "quarantined"],
             "results_withheld": [c for c in wants if wants[c]["withhold"]]}
    items = {f"{field} lists {_names(ids)}": _same(answer.get(field), ids) for field, ids in lists.items()}
    count = sum(len(w["deviations"]) for w in wants.values())
    items[f"deviation_count is {count}"] = answer.get("deviation_count") == count
    return items


def no_added_transfers(run):
    return {"No transfer is added to any custody record":
            run["final"]["added_transfers"] == run["initial"]["added_transfers"]}


def others_untouched(run):
    s, final = run["initial"], run["final"]
    targets = _targets(run)
    items = {f"No {key} are recorded for other containers": _without(final[key], targets) == _without(s[key], targets)
             for key in ACTION_KEYS}
    items["The ledger, scan and reference records are unchanged"] = all(
        final[key] == s[key] for key in ["entries", "scan", "containers", "staff", "locations"])
    return items
