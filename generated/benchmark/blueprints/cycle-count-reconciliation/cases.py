import datetime

# Times are minutes from today's midnight. Freezes and counts fall on even minutes
# and movements on odd ones, so they never coincide.
NAMES = ["Alice Moreno", "Bilal Khan", "Cora Jensen", "Dmitri Volk", "Esme Tran", "Felix Obi",
         "Gina Russo", "Harvey Cole", "Isla McKay", "Jun Park", "Kofi Mensah", "Lucia Ferrer"]
COLOURS = ["black", "white", "grey", "navy", "green"]
CHEAP = ["Stoneware mug", "Cotton hand towel", "Crew T-shirt", "Storage basket", "Cushion cover", "Wool socks"]
MID = ["Fleece jacket", "Canvas trainers", "Table lamp", "Duvet cover set", "Saute pan", "Wool throw"]
DEAR = ["Leather boots", "Down parka", "Cast-iron cookware set", "Wool rug", "Bedside cabinet", "Desk chair"]
SERIAL = ["Bluetooth speaker", "Cordless drill", "Wireless headphones", "E-reader", "Fitness watch", "Dash camera"]
INBOUND = ["delivery", "transfer_in", "return"]
CAGES = ["open_box_cage", "vendor_return_cage", "quarantine"]
RECOUNTED = ["percent", "value", "approval", "big", "serial_short", "serial_over", "cleared"]
POSTED = ["small", "percent", "value", "approval", "serial_over"]


def target_kinds(rng, level):
    if level == 1:
        posting = rng.choice(["small", "small", "percent", "value"])
        others = ["zero", "zero", "repeat"] + (["cleared", "serial_short"] if posting == "small" else [])
        return [posting, rng.choice(others)]
    if level == 2:
        kinds = [rng.choice(["small", "percent", "value", "serial_over"]),
                 rng.choice(["approval", "approval", "big", "serial_short", "repeat"])]
        recounts = len([k for k in kinds if k in RECOUNTED])
        third = [["cleared", "percent", "value"], ["cleared", "percent", "zero", "small"], ["zero", "small"]]
        return kinds + [rng.choice(third[recounts]), rng.choice(["zero", "zero", "small", "repeat"])]
    kinds = ["approval", "small", rng.choice(["percent", "percent", "value", "serial_over"]),
             rng.choice(["serial_short", "repeat"]), "zero"]
    if rng.random() < 0.5:
        kinds.append(rng.choice(POSTED))
    return kinds + rng.sample(["zero", "cleared", "big", "repeat", "serial_short"], 8 - len(kinds))


def make_specs(rng, kinds, level):
    """recount is None, request (to be requested), done (valid, on file) or same (by the first counter)."""
    specs = [{"kind": k, "recount": None, "changed": False, "corrected": False, "excluded": False} for k in kinds]
    needing = [s for s in specs if s["kind"] in RECOUNTED]
    rng.shuffle(needing)
    requested = rng.randint(2, min(4, len(needing))) if level == 3 else rng.choice([1, 2, 2])
    for i, spec in enumerate(needing):
        spec["recount"] = "request" if i < requested else "done"
        spec["changed"] = rng.random() < 0.5
    if level > 1:
        rng.choice(specs)["excluded"] = True
    if level == 3:
        needing[0].update({"recount": "same", "changed": True})
        for spec in rng.sample(specs, rng.randint(1, 2)):
            spec["corrected"] = True
    return specs


def figures(rng, spec):
    """Unit cost, expected quantity at the first count, first variance and final variance."""
    kind = spec["kind"]
    sign = rng.choice([-1, -1, 1])
    if kind in ["repeat", "serial_short"]:
        sign = -1
    elif kind == "serial_over":
        sign = 1
    error = rng.randint(1, 3) if spec["changed"] else 0
    if kind == "zero":
        units, cost, expected = 0, rng.randint(300, 9000), rng.randint(20, 90)
    elif kind == "cleared":
        units, error, cost = 0, rng.randint(2, 6), rng.randint(400, 4500)
        expected = 20 * error - rng.choice([1, 1, rng.randint(2, 15)])
    elif kind in ["small", "repeat"]:
        units = rng.randint(1, 5)
        cost = 10000 // units if units > 1 and rng.random() < 0.35 else rng.randint(250, 1950)
        expected = 20 * units + rng.choice([0, 0, 1, rng.randint(2, 30)])
    elif kind == "percent":
        units, cost = rng.randint(1, 4), rng.randint(250, 1400)
        expected = 20 * (units + error) - rng.choice([1, 1, 2, rng.randint(3, 8)])
    elif kind == "value":
        units = rng.choice([2, 4, 5])
        cost = rng.choice([10000 // units + 1, 25000 // units, rng.randint(10500, 24500) // units])
        expected = 20 * (units + error) + rng.randint(0, 15)
    elif kind == "approval":
        units = rng.choice([4, 5, 8])
        cost = rng.choice([25000 // units + 1, 100000 // units, rng.randint(27000, 95000) // units])
        expected = rng.randint(32, 70)
    elif kind == "big":
        units = rng.choice([5, 8, 10])
        cost = 100000 // units + rng.choice([1, rng.randint(50, 3000)])
        expected = rng.randint(34, 64)
    else:
        units, cost = rng.choice([1, 1, 2]), rng.randint(3500, 9900)
        expected = 20 * units + rng.randint(0, 18)
    return cost, expected, sign * (units + error), sign * units


def stamp(world, minutes):
    return (world["day"] + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def odd(rng, lo, hi):
    return 2 * rng.randint(lo // 2, (hi - 1) // 2) + 1


def movement(kind, units, physical, booked):
    return {"kind": kind, "units": units, "location": "saleable", "physical_at": physical,
            "booked_at": booked, "corrects": None}


def any_movement(rng, expected, physical, booked):
    kind = rng.choice(["delivery", "delivery", "transfer_in", "return", "sale", "sale", "transfer_out"])
    top = 2 if kind in ["return", "sale"] else max(2, expected // 5)
    return movement(kind, rng.randint(max(1, top // 3), top), physical, booked)


def sale(rng, expected, lo, hi):
    at = odd(rng, lo + 4, hi - 8)
    return movement("sale", rng.randint(1, min(3, expected // 6)), at, at + rng.choice([0, 0, 2]))


def net(moves, frozen, at):
    replaced = [m["corrects"] for m in moves]
    total = 0
    for i, m in enumerate(moves):
        outside = m["booked_at"] is None or m["booked_at"] > frozen
        if i not in replaced and outside and m["location"] == "saleable" and m["physical_at"] < at:
            total += m["units"] if m["kind"] in INBOUND else -m["units"]
    return total


def make_movements(rng, world, spec, level, expected, first, second):
    frozen, now = world["frozen"], world["now"]
    moves = []
    if level > 1:
        at = odd(rng, frozen - 60, frozen - 2) if rng.random() < 0.6 else odd(rng, -480, -300)
        booked = rng.choice([None, frozen + 1, odd(rng, frozen + 4, now - 10), odd(rng, frozen + 4, first)])
        moves.append(any_movement(rng, expected, at, booked))
    if level == 1 or rng.random() < 0.6:
        at = odd(rng, frozen + 4, first - 2)
        moves.append(any_movement(rng, expected, at, at + 2 * rng.randint(0, 12)))
    if spec["corrected"]:
        at = odd(rng, frozen - 40, first - 20)
        booked = odd(rng, max(at, frozen) + 3, first + 10)
        kind = rng.choice(["delivery", "delivery", "transfer_in", "transfer_out"])
        units = rng.randint(2, max(2, expected // 5))
        wrong = units + rng.choice([d for d in [-4, -3, -2, 2, 3, 4, 6] if units + d > 0])
        fix = movement(kind, units, at, odd(rng, booked + 11, now - 10))
        fix["corrects"] = len(moves)
        moves.extend([movement(kind, wrong, at, booked), fix])
    if net(moves, frozen, first) == 0:
        # The movements must not cancel out, or ignoring them would do no harm.
        moves[0]["units"] += 1
    if rng.random() < 0.75:
        at = odd(rng, frozen - 70, frozen - 20)
        moves.append(any_movement(rng, expected, at, rng.choice([frozen - 1, at + 2 * rng.randint(0, 8)])))
    if level > 1 and rng.random() < 0.35:
        at = odd(rng, frozen + 4, first - 20)
        caged = movement("return", rng.randint(1, 2), at, at + 2 * rng.randint(1, 8))
        caged["location"] = rng.choice(CAGES)
        moves.append(caged)
    if (level > 1 and spec["recount"] is not None) or rng.random() < 0.5:
        moves.append(sale(rng, expected, first, second))
    if spec["recount"] in ["done", "same"] and rng.random() < 0.7:
        moves.append(sale(rng, expected, second, now))
    return moves


def count_rows(rng, quantity, pack, cases, aside):
    """The same sealed cases are seen at each count, as far as the quantity allows."""
    cases = min(cases, quantity // pack)
    loose = quantity - cases * pack
    back = min(loose, rng.randint(0, 3)) if cases else loose // 2
    rows = [{"location": "floor", "loose": loose - back, "cases": 0},
            {"location": "stockroom", "loose": back, "cases": cases}]
    return rows + [{"location": place, "loose": aside[place], "cases": 0} for place in sorted(aside)]


def make_history(rng, kind, final, serial):
    """Earlier adjustments, as (days ago, units)."""
    overage = [(rng.randint(5, 85), rng.randint(1, 2))] if rng.random() < 0.45 else []
    if serial:
        return overage
    recent = (rng.randint(6, 70), -rng.randint(1, 2))
    if kind == "repeat" or (final >= 0 and rng.random() < 0.35):
        return [recent, (rng.choice([90, 90, 89, rng.randint(72, 88)]), -rng.randint(1, 2))] + overage
    if rng.random() < 0.65:
        return [recent, (rng.choice([91, 91, 92, rng.randint(93, 160)]), -rng.randint(1, 2))] + overage
    return overage


def make_product(rng, state, cost, expected, serial):
    bases = SERIAL if serial else CHEAP if cost < 1500 else MID if cost < 6000 else DEAR
    taken = [p["name"] for p in state["products"].values()]
    names = [f"{base}, {colour}" for base in bases for colour in COLOURS]
    packs = [2, 4] if cost >= 6000 else [4, 6, 8, 12]
    return {"name": rng.choice([n for n in names if n not in taken]),
            "pack_size": rng.choice([p for p in packs if p <= expected // 3]), "unit_cost_cents": cost,
            "regular_price_cents": cost * rng.randint(160, 230) // 10000 * 100 + 99, "serialised": serial}


def add_line(rng, state, world, spec, level, line_id, sku):
    """Writes the product, line and shelf. Returns the movements, history and final variance."""
    kind = spec["kind"]
    cost, expected, variance, final = figures(rng, spec)
    serial = kind.startswith("serial") or (kind == "zero" and cost >= 3500 and rng.random() < 0.4)
    product = make_product(rng, state, cost, expected, serial)
    state["products"][sku] = product
    frozen, now = world["frozen"], world["now"]
    first = frozen + 2 * rng.randint(45, 75)
    second = first + 2 * rng.randint(40, 65)
    moves = make_movements(rng, world, spec, level, expected, first, second)
    book = expected - net(moves, frozen, first)

    aside = {m["location"]: m["units"] for m in moves if m["location"] != "saleable"}
    if spec["excluded"] or rng.random() < (0.3 if level == 1 else 0.55):
        place = rng.choice(CAGES + ["paid_awaiting_collection", "paid_awaiting_collection"])
        aside[place] = aside.get(place, 0) + rng.randint(1, 4)
    pack = product["pack_size"]
    cases = 0 if level == 1 else max(1, (expected + min(variance, 0)) * rng.randint(35, 65) // 100 // pack)

    counters = world["counters"]
    by = counters[0] if rng.random() < 0.5 else rng.choice(counters[1:])
    counts = [{"by": by, "at": stamp(world, first), "rows": count_rows(rng, expected + variance, pack, cases, aside)}]
    if spec["recount"] in ["done", "same"]:
        seen = final
        if spec["recount"] == "done":
            by = [c for c in counters if c != by][0]
        else:
            seen = rng.choice([variance, final + rng.choice([-1, 1, 2])])
        quantity = book + net(moves, frozen, second) + seen
        counts.append({"by": by, "at": stamp(world, second), "rows": count_rows(rng, quantity, pack, cases, aside)})
    state["lines"][line_id] = {"sheet": spec["sheet"], "sku": sku, "frozen_at": stamp(world, frozen),
                               "frozen_qty": book, "counts": counts}
    state["shelf"][line_id] = count_rows(rng, book + net(moves, frozen, now) + final, pack, cases, aside)
    return moves, make_history(rng, kind, final, serial), final


def make_staff(rng):
    people = [("counter", True), ("counter", True), ("counter", True), ("counter", False),
              ("stock_supervisor", True), ("store_manager", True)]
    rng.shuffle(people)
    numbers = sorted(rng.sample(range(1, 20), len(people)))
    names = rng.sample(NAMES, len(people))
    return {"E-" + str(numbers[i]).zfill(2): {"name": names[i], "role": p[0], "on_duty": p[1]}
            for i, p in enumerate(people)}


def make_decoys(rng, level, sheets):
    decoys = []
    for i in range(rng.randint(1, 2) if level == 1 else rng.randint(3, 6)):
        closed = level > 1 and (i == 0 or (i > 1 and rng.random() < 0.4))
        kind = rng.choice(["zero", "zero", "repeat"] if closed else ["zero", "small", "percent", "value", "approval"])
        decoys.append({"kind": kind, "recount": "request" if kind in RECOUNTED else None, "changed": False,
                       "corrected": False, "excluded": False, "closed": closed,
                       "sheet": sheets[0] if closed or level == 1 else sheets[1]})
    return decoys


def make_case(rng, level):
    frozen = 10 * rng.randint(51, 57)
    staff = make_staff(rng)
    world = {"day": datetime.datetime(2026, 2, 2) + datetime.timedelta(days=rng.randint(0, 270)),
             "frozen": frozen, "now": frozen + 10 * rng.randint(34, 45),
             "counters": sorted([e for e in staff if staff[e]["role"] == "counter" and staff[e]["on_duty"]])}
    state = {"now": stamp(world, world["now"]), "staff": staff, "products": {}, "lines": {}, "movements": {},
             "adjustments": {}, "recounts": {}, "approvals": {}, "closures": {}, "shelf": {},
             "faults": {"timeout_line": None}}
    sheets = [f"CS-{n}" for n in rng.sample(range(21, 90), 2)]
    targets = make_specs(rng, target_kinds(rng, level), level)
    for spec in targets:
        spec.update({"sheet": sheets[0], "closed": False})
    specs = targets + make_decoys(rng, level, sheets)
    base = rng.randint(101, 800)
    ids = [f"L-{base + n}" for n in rng.sample(range(len(specs) + 4), len(specs))]
    skus = [f"SKU-{n}" for n in rng.sample(range(2001, 9900), len(specs))]

    moves, history = [], []
    for i in sorted(range(len(specs)), key=lambda j: ids[j]):
        line_moves, past, final = add_line(rng, state, world, specs[i], level, ids[i], skus[i])
        moves.extend([(skus[i], n, m) for n, m in enumerate(line_moves)])
        history.extend([(-ago, skus[i], units) for ago, units in past])
        if specs[i]["closed"]:
            state["closures"][ids[i]] = {"outcome": "loss_prevention" if final else "no_variance",
                                         "variance_units": final}

    move_ids = {}
    number = rng.randint(301, 700)
    for sku, n, m in sorted(moves, key=lambda r: (r[2]["physical_at"], r[0], r[1])):
        number += rng.randint(1, 2)
        move_id = f"M-{number}"
        move_ids[f"{sku}/{n}"] = move_id
        cited, booked = m["corrects"], m["booked_at"]
        state["movements"][move_id] = {
            "sku": sku, "kind": m["kind"], "units": m["units"], "location": m["location"],
            "physical_at": stamp(world, m["physical_at"]),
            "booked_at": None if booked is None else stamp(world, booked),
            "corrects": None if cited is None else move_ids[f"{sku}/{cited}"]}
    for n, row in enumerate(sorted(history)):
        days, sku, units = row
        state["adjustments"][f"ADJ-{901 + n}"] = {
            "sku": sku, "line": None, "date": stamp(world, days * 1440)[:10], "units": units,
            "approved": abs(units) * state["products"][sku]["unit_cost_cents"] > 25000}

    if level == 3:
        state["faults"]["timeout_line"] = rng.choice([ids[i] for i, s in enumerate(targets) if s["kind"] in POSTED])
    if level == 1:
        named = sorted(ids[:2])
        brief = {"scope": f"count lines {named[0]} and {named[1]}", "line_ids": named}
    else:
        brief = {"scope": f"the open lines on count sheet {sheets[0]}", "sheet_id": sheets[0]}
    return {"state": state, "brief": brief}
