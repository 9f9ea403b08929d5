import datetime
import re

INBOUND = ["delivery", "transfer_in", "return"]


def read_all(call, tool, key, arguments):
    first = call(tool, page=1, **arguments)
    rows = list(first[key])
    pages = (first["total"] + first["page_size"] - 1) // first["page_size"]
    for page in range(2, pages + 1):
        rows.extend(call(tool, page=page, **arguments)[key])
    return rows


def target_ids(call, brief):
    named = brief.get("line_ids") or re.findall(r"L-\d+", brief["scope"])
    if named:
        return list(named)
    sheet = brief.get("sheet_id") or re.findall(r"CS-\d+", brief["scope"])[0]
    return [r["id"] for r in read_all(call, "list_lines", "lines", {"sheet_id": sheet}) if r["closure"] is None]


def expected_at(line, movements, time, ignore):
    replaced = [m["corrects"] for m in movements]
    total = line["frozen_qty"]
    for m in movements:
        if m["id"] in replaced or m["location"] != "saleable" or m["physical_at"] >= time:
            continue
        in_frozen = m["booked_at"] is not None and m["booked_at"] < line["frozen_at"]
        if in_frozen and not (m["kind"] == "delivery" and "expected-quantity" in ignore):
            continue
        total += m["units"] if m["kind"] in INBOUND else -m["units"]
    return total


def counted(count, product, ignore):
    places = ["floor", "stockroom"]
    if "counted-quantity" in ignore:
        places.append("paid_awaiting_collection")
    return sum([r["loose"] + r["cases"] * product["pack_size"] for r in count["rows"] if r["location"] in places])


def needs_recount(variance, expected, product, ignore):
    if variance == 0:
        return False
    if product["serialised"] or abs(variance) * product["unit_cost_cents"] > 10000:
        return True
    return abs(variance) * 100 > 5 * expected and "recount-trigger" not in ignore


def choose_counter(call, cache, first_counter):
    if "staff" not in cache:
        cache["staff"] = call("list_staff")["staff"]
    return min([s["id"] for s in cache["staff"]
                if s["role"] == "counter" and s["on_duty"] and s["id"] != first_counter])


def reconcile(call, line, cache, ignore):
    """Find a line's final variance, obtaining a recount where one is required."""
    product = call("get_product", sku=line["sku"])
    movements = read_all(call, "list_movements", "movements", {"sku": line["sku"]})
    first = line["counts"][0]
    expected = expected_at(line, movements, first["at"], ignore)
    variance = counted(first, product, ignore) - expected
    requested = False
    if needs_recount(variance, expected, product, ignore):
        valid = [c for c in line["counts"][1:] if c["by"] != first["by"]]
        if valid:
            recount = valid[0]
        else:
            recount = call("request_recount", line_id=line["id"],
                           counter_id=choose_counter(call, cache, first["by"]))
            requested = True
        if "valid-recount" not in ignore:
            expected = expected_at(line, movements, recount["at"], ignore)
        variance = counted(recount, product, ignore) - expected
    return {"id": line["id"], "today": line["now"][:10], "product": product,
            "variance": variance, "requested": requested}


def shared_words(left, right):
    words = re.findall(r"\w+", right["product"]["name"].lower())
    return len([w for w in re.findall(r"\w+", left["product"]["name"].lower()) if w in words])


def net_off(items):
    """The variance-value mistake: offset each shortage against the most similar product's overage."""
    for short in items:
        overs = [i for i in items if i["variance"] > 0]
        if short["variance"] < 0 and overs:
            over = sorted(overs, key=lambda i: -shared_words(short, i))[0]
            units = min(-short["variance"], over["variance"])
            short["variance"] += units
            over["variance"] -= units


def outcome_of(item, ignore):
    variance, product = item["variance"], item["product"]
    if variance == 0:
        return "no_variance"
    since = (datetime.date.fromisoformat(item["today"]) - datetime.timedelta(days=90)).isoformat()
    shortages = [a for a in product["adjustments"]
                 if a["units"] < 0 and a["line"] != item["id"] and since <= a["date"] <= item["today"]]
    repeat = len(shortages) >= 2 and "loss-prevention-escalation" not in ignore
    if abs(variance) * product["unit_cost_cents"] > 100000 or (variance < 0 and (product["serialised"] or repeat)):
        return "loss_prevention"
    return "adjusted"


def post(call, line_id, units, ignore):
    for _ in range(3):
        try:
            call("post_adjustment", line_id=line_id, units=units)
            return
        except ValueError:
            # A timed-out posting may have gone through, so look before retrying.
            if "unreliable-writes" not in ignore and call("get_line", line_id=line_id)["adjustments"]:
                return


def solve(call, brief, ignore):
    cache = {}
    items = []
    for line_id in target_ids(call, brief):
        line = call("get_line", line_id=line_id)
        if line["closure"] is None:
            items.append(reconcile(call, line, cache, ignore))
    if "variance-value" in ignore:
        net_off(items)

    answer = {"no_variance": [], "adjusted": [], "loss_prevention": []}
    posted = 0
    for item in items:
        line_id, variance = item["id"], item["variance"]
        outcome = outcome_of(item, ignore)
        if outcome == "adjusted":
            value = abs(variance) * item["product"]["unit_cost_cents"]
            if value > 25000 and "posting-authority" not in ignore:
                call("request_approval", line_id=line_id, units=variance)
            post(call, line_id, variance, ignore)
            posted += value
        call("close_line", line_id=line_id, outcome=outcome, variance_units=variance)
        answer[outcome].append(line_id)

    answer["recounts_requested"] = [i["id"] for i in items if i["requested"]]
    answer["posted_value_cents"] = posted
    answer["summary"] = f"Closed {len(items)} line(s) and posted adjustments worth {posted} cents."
    return answer
