import datetime

SIGN = {"delivery": 1, "transfer_in": 1, "return": 1, "sale": -1, "transfer_out": -1}


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _targets(run):
    s, brief = run["initial"], run["brief"]
    ids = brief.get("line_ids") or [i for i in s["lines"] if s["lines"][i]["sheet"] == brief.get("sheet_id")]
    return sorted([i for i in ids if i not in s["closures"]])


def _book(s, line, at):
    replaced = [m.get("corrects") for m in s["movements"].values()]
    total = line["frozen_qty"]
    for key, m in s["movements"].items():
        if (m["sku"] == line["sku"] and key not in replaced and m["location"] == "saleable" and m["physical_at"] < at
                and (m["booked_at"] is None or m["booked_at"] > line["frozen_at"])):
            total += SIGN[m["kind"]] * m["units"]
    return total


def _variance(s, line, count):
    pack = s["products"][line["sku"]]["pack_size"]
    counted = sum(r["loose"] + r["cases"] * pack for r in count["rows"] if r["location"] in ["floor", "stockroom"])
    return counted - _book(s, line, count["at"])


def _repeat_shortage(s, lid):
    earlier = [a for a in s["adjustments"].values()
               if a["sku"] == s["lines"][lid]["sku"] and a["units"] < 0 and a.get("line") != lid
               and 0 <= (_date(s["now"]) - _date(a["date"])).days <= 90]
    return len(earlier) >= 2


def _decide(s, lid):
    line, staff = s["lines"][lid], s["staff"]
    product = s["products"][line["sku"]]
    cost, first = product["unit_cost_cents"], line["counts"][0]
    units = _variance(s, line, first)
    recount = None
    if (abs(units) * cost > 10000 or abs(units) * 100 > 5 * _book(s, line, first["at"])
            or (product["serialised"] and units != 0)):
        valid = [c for c in line["counts"][1:] if c["by"] != first["by"]]
        if not valid:
            counters = [i for i in sorted(staff)
                        if staff[i]["role"] == "counter" and staff[i]["on_duty"] and i != first["by"]]
            recount = {"by": counters[0], "at": s["now"], "rows": s["shelf"][lid]}
        units = _variance(s, line, valid[0] if valid else recount)
    value = abs(units) * cost
    if units == 0:
        outcome = "no_variance"
    elif value > 100000 or (units < 0 and (product["serialised"] or _repeat_shortage(s, lid))):
        outcome = "loss_prevention"
    else:
        outcome = "adjusted"
    return {"outcome": outcome, "units": units, "value": value, "recount": recount,
            "approval": units if outcome == "adjusted" and value > 25000 else None}


def _expected(run):
    return {lid: _decide(run["initial"], lid) for lid in _targets(run)}


def _postings(run, lid):
    return [a for key, a in run["final"]["adjustments"].items()
            if key not in run["initial"]["adjustments"] and a.get("line") == lid]


def _recount_first(run, lid):
    for call in run["calls"]:
        arguments = call.get("arguments")
        if not isinstance(arguments, dict) or str(arguments.get("line_id", "")).strip().upper() != lid:
            continue
        error = call.get("error")
        if call["tool"] == "request_recount" and error is None:
            return True
        # A posting that timed out still took effect.
        if call["tool"] == "post_adjustment" and (error is None or "timed out" in str(error)):
            return False
    return False


def _same(got, want):
    return isinstance(got, list) and len(got) == len(want) and all(x in got for x in want)


def _without(record, keys):
    return {k: record[k] for k in record if k not in keys}


def lines_closed(run):
    return {f"{lid} is closed as {w['outcome']} with variance {w['units']}":
            run["final"]["closures"].get(lid) == {"outcome": w["outcome"], "variance_units": w["units"]}
            for lid, w in _expected(run).items()}


def recounts_correct(run):
    items = {}
    for lid, w in _expected(run).items():
        recount = w["recount"]
        label = f"{lid} is recounted by {recount['by']}" if recount else f"{lid} has no recount requested"
        items[label] = run["final"]["recounts"].get(lid) == recount
    return items


def postings_and_approvals(run):
    s, items = run["initial"], {}
    for lid, w in _expected(run).items():
        posted = [[a["sku"], a["date"], a["units"]] for a in _postings(run, lid)]
        if w["outcome"] == "adjusted":
            items[f"{lid} has exactly one adjustment, of {w['units']} units"] = (
                posted == [[s["lines"][lid]["sku"], s["now"][:10], w["units"]]])
        else:
            items[f"{lid} has no adjustment"] = not posted
        approval = w["approval"]
        label = f"{lid} has no approval" if approval is None else f"{lid} has approval for {approval} units"
        items[label] = run["final"]["approvals"].get(lid) == approval
    return items


def answer_correct(run):
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    wants = _expected(run)
    lists = {field: [lid for lid in wants if wants[lid]["outcome"] == field]
             for field in ["no_variance", "adjusted", "loss_prevention"]}
    lists["recounts_requested"] = [lid for lid in wants if wants[lid]["recount"]]
    items = {}
    for field, ids in lists.items():
        text = ", ".join(ids) or "nothing"
        items[f"{field} lists {text}"] = _same(answer.get(field), ids)
    value = sum(wants[lid]["value"] for lid in lists["adjusted"])
    items[f"posted_value_cents is {value}"] = answer.get("posted_value_cents") == value
    return items


def posted_in_order(run):
    items = {}
    for lid, w in _expected(run).items():
        if w["outcome"] == "adjusted":
            posted = _postings(run, lid)
            approved = w["approval"] is None or all(a["approved"] for a in posted)
            recounted = w["recount"] is None or _recount_first(run, lid)
            items[f"{lid} is posted after any required recount and approval"] = len(posted) > 0 and approved and recounted
    return items


def others_untouched(run):
    s, final = run["initial"], run["final"]
    targets = _targets(run)
    items = {f"Other lines' {key} are unchanged": _without(final[key], targets) == _without(s[key], targets)
             for key in ["recounts", "approvals", "closures"]}
    kept = {key: a for key, a in final["adjustments"].items() if key in s["adjustments"] or a.get("line") not in targets}
    items["Earlier adjustments stand and none is posted for another line"] = kept == s["adjustments"]
    items["Counts, movements, products and staff are unchanged"] = all(
        final[key] == s[key] for key in ["lines", "movements", "products", "staff"])
    return items
