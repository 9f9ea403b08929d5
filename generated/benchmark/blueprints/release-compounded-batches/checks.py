import datetime

CLASS_A = ["Morvadone", "Fenzaril", "Oxelmorin", "Ketrazane"]
CLASS_B = ["Lorvexam", "Midrazene", "Barbitrel"]
# Days without, and with, a passing sterility result.
STORAGE_DAYS = {"room": (3, 28), "refrigerated": (7, 42), "frozen": (40, 60)}
STATUS_AFTER = {"pass": "released", "hold": "held", "reject": "rejected"}
PASS = ("pass", None)
REJECT = ("reject", None)


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _days(start, end):
    return (_date(end) - _date(start)).days


def _clock(text):
    return int(text[11:13]) * 60 + int(text[14:16])


def _percent_tenths(part, whole):
    return (2000 * part + whole) // (2 * whole)


def _review(state, batch_id):
    return state["reviews"].get(batch_id) or {"status": "quarantine", "log": [], "release": None}


def _targets(run):
    state, brief = run["initial"], run["brief"]
    batches = dict(state["batches"])
    pending = state["feed"]["pending"]
    if pending:
        batches[pending["batch"]["id"]] = pending["batch"]
    if brief.get("batch_id"):
        return {brief["batch_id"]: batches[brief["batch_id"]]}
    return {i: batches[i] for i in sorted(batches)
            if batches[i]["room"] == brief.get("room") and _review(state, i)["status"] in ("quarantine", "held")}


def _lots(state, batch):
    return [state["lots"][i] for i in batch["lot_ids"]]


def _recalled(state, batch):
    return any([lot["recalled_on"] is not None for lot in _lots(state, batch)])


def _accepted(batch, gate, role):
    return any([a["gate"] == gate and a["role"] == role and a["signed_at"] is not None for a in batch["acceptances"]])


def _defective(batch):
    return batch["particles"] + batch["leaks"] + batch["discoloured"]


def _results(batch, test):
    voided = [r["voids"] for r in batch["lab"] if r["test"] == "void_notice"]
    return [r for r in batch["lab"] if r["test"] == test and r["id"] not in voided]


def _values(batch, test):
    return [r["value_hundredths"] for r in _results(batch, test) if r["value_hundredths"] is not None]


def _sterile(batch):
    clear = [r for r in _results(batch, "sterility") if r["culture"] == "no_growth" and r["reported_at"] and r["incubation_start"]]
    return any([_days(r["incubation_start"], r["reported_at"]) >= 14 for r in clear])


def _beyond_use(state, batch):
    start = batch["start"]
    days = STORAGE_DAYS[batch["storage"]][1 if _sterile(batch) else 0]
    if batch["storage"] == "refrigerated" and not _sterile(batch) and start < "2026-07-01":
        days = 9
    stored = (_date(start) + datetime.timedelta(days=days)).isoformat() + start[10:16]
    return min([stored] + [lot["expiry"] + "T23:59" for lot in _lots(state, batch)])


def _releaser(state, batch):
    if state["user_id"] not in batch["compounder_ids"]:
        return state["user_id"]
    others = sorted([i for i, s in state["staff"].items()
                     if s["profession"] == "pharmacist" and s["on_duty"] and i not in batch["compounder_ids"]])
    return others[0] if others else None


def _ingredients(state, batch):
    day, lots = batch["start"][:10], _lots(state, batch)
    if _recalled(state, batch) or any([lot["expiry"] < day for lot in lots]):
        return REJECT
    for person in batch["compounder_ids"]:
        dates = [d for d in state["staff"][person]["qualifications"] if d <= day]
        if not dates or _days(max(dates), day) > 180:
            return REJECT
    return PASS if all([lot["certificate_on_file"] for lot in lots]) else ("hold", "compounding_supervisor")


def _environment(state, batch):
    readings = [r for r in state["readings"] if r["room"] == batch["room"] and batch["start"] <= r["time"] <= batch["end"]]
    sound = len(readings) > 0 and all([r["temp_tenths_c"] <= 200 and r["room_pa"] - r["anteroom_pa"] >= 5 for r in readings])
    return PASS if sound or _accepted(batch, 2, "quality_pharmacist") else ("hold", "quality_pharmacist")


def _inspection(batch):
    if _percent_tenths(_defective(batch), batch["filled"]) > 40:
        return REJECT
    if _percent_tenths(batch["filled"], batch["planned"]) < 900 and not _accepted(batch, 3, "compounding_supervisor"):
        return ("hold", "compounding_supervisor")
    return PASS


def _laboratory(batch):
    low, high = (950, 1050) if batch["drug"] in CLASS_A else (920, 1080)
    potency, endotoxin = _values(batch, "potency"), _values(batch, "endotoxin")
    failures = [not low <= (v + 5) // 10 <= high for v in potency] + [v > 25 for v in endotoxin]
    if any(failures) or any([r["culture"] == "growth" for r in _results(batch, "sterility")]):
        return REJECT
    if not potency or not endotoxin or (batch["filled"] > 40 and not _sterile(batch)):
        return ("hold", "quality_pharmacist")
    return PASS


def _dating(state, batch):
    until, now = _beyond_use(state, batch), state["now"]
    if _days(now, until) * 1440 + _clock(until) - _clock(now) < 720:
        return REJECT
    return PASS if _releaser(state, batch) else ("hold", "pharmacist_in_charge")


def _work(state, batch):
    review = _review(state, batch["id"])
    held = review["status"] == "held"
    if held and _recalled(state, batch):
        return {"status": "rejected", "entries": [(1, "reject", None)], "release": None, "receipt": None}
    first = review["log"][-1]["gate"] if held else 1
    verdicts = [_ingredients(state, batch), _environment(state, batch), _inspection(batch), _laboratory(batch), _dating(state, batch)]
    entries, result = [], "pass"
    for gate in range(first, 6):
        result, held_for = verdicts[gate - 1]
        # A hold that continues at the same gate needs no entry.
        if not (held and gate == first and result == "hold"):
            entries.append((gate, result, held_for))
        if result != "pass":
            break
    want = {"status": STATUS_AFTER[result], "entries": entries, "release": None, "receipt": None}
    if result == "pass":
        units = batch["filled"] - _defective(batch) - batch["samples"]
        want["release"] = {"units": units, "beyond_use": _beyond_use(state, batch), "pharmacist_id": _releaser(state, batch)}
        if batch["drug"] in CLASS_A or batch["drug"] in CLASS_B:
            want["receipt"] = {"units": units}
    return want


def _expected(run):
    return {i: _work(run["initial"], batch) for i, batch in _targets(run).items()}


def _log(state, batch_id):
    return [(e["gate"], e["result"], e["held_for"]) for e in _review(state, batch_id)["log"]]


def _bag(entries):
    return sorted([(e[0], e[1], e[2] or "") for e in entries])


def _show(entries):
    return ", ".join([f"gate {e[0]} {e[1]}" + (f" for {e[2]}" if e[2] else "") for e in entries]) or "none"


def _without(records, keys):
    return {k: v for k, v in records.items() if k not in keys}


def gate_results(run):
    initial, final, items = run["initial"], run["final"], {}
    for i, want in _expected(run).items():
        items[f"{i} gains exactly these entries: {_show(want['entries'])}"] = _bag(_log(final, i)) == _bag(_log(initial, i) + want["entries"])
        items[f"{i} ends as {want['status']}"] = _review(final, i)["status"] == want["status"]
    return items


def releases_and_receipts(run):
    final, items = run["final"], {}
    for i, want in _expected(run).items():
        release, receipt = want["release"], want["receipt"]
        label = f"{i} has no release"
        if release:
            label = f"{i} is released as {release['units']} units, beyond-use {release['beyond_use']}, by {release['pharmacist_id']}"
        items[label] = _review(final, i)["release"] == release
        label = f"{i} has a register receipt for {receipt['units']} units" if receipt else f"{i} has no register receipt"
        items[label] = final["register"].get(i) == receipt
    return items


def gates_in_order(run):
    items = {}
    for i in _targets(run):
        before, after = _log(run["initial"], i), _log(run["final"], i)
        new = after[len(before):]
        ordered = all([new[n - 1][1] == "pass" and new[n][0] == new[n - 1][0] + 1 for n in range(1, len(new))])
        items[f"New entries for {i} follow its existing log in gate order, each after a pass"] = after[:len(before)] == before and ordered
    return items


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for status in ["released", "rejected", "held"]:
        field = status + "_ids"
        ids = sorted([i for i, want in expected.items() if want["status"] == status])
        given = answer.get(field)
        shown = ", ".join(ids) or "no batch"
        items[f"{field} lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    total = sum([want["release"]["units"] for want in expected.values() if want["release"]])
    given = answer.get("units_released")
    items[f"units_released is {total}"] = not isinstance(given, bool) and given == total
    return items


def nothing_else_changed(run):
    initial, final, targets = run["initial"], run["final"], _targets(run)
    return {
        "Reviews of batches outside the assignment are unchanged": _without(final["reviews"], targets) == _without(initial["reviews"], targets),
        "Register entries outside the assignment are unchanged": _without(final["register"], targets) == _without(initial["register"], targets),
        "Existing batch records are unchanged": all([final["batches"].get(i) == b for i, b in initial["batches"].items()]),
        "Staff, lots, readings and the clock are unchanged": all([final.get(k) == initial[k] for k in ["now", "user_id", "staff", "lots", "readings"]]),
    }
