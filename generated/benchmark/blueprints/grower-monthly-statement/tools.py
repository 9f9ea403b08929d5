import copy

PAGE_SIZE = 10
MEMBER_FIELDS = ["name", "district", "advance_cents", "bank_changed_on"]
BLOCK_FIELDS = ["member", "variety", "organic_certificate", "sprays"]
LOT_FIELDS = ["member", "block", "pick_start", "pick_end", "delivered_at", "wooden_bins", "plastic_bins",
              "weighings", "spray_records_on", "sample", "notice_on", "regrade", "paid"]


def _find(state, kind, key):
    records = state[kind + "s"]
    if key not in records:
        raise ValueError(f"Unknown {kind}: {key}.")
    return records[key]


def _show(key, record, fields):
    shown = {"id": key}
    for field in fields:
        shown[field] = copy.deepcopy(record.get(field))
    return shown


def _page(name, rows, page):
    page = int(page)
    if page < 1:
        raise ValueError("Pages start at 1.")
    start = (page - 1) * PAGE_SIZE
    return {name: rows[start:start + PAGE_SIZE], "page": page,
            "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE), "total": len(rows)}


def _ids_for(records, member_id):
    return [key for key in sorted(records) if records[key]["member"] == member_id]


def _enter(state, lot_id, entry):
    _find(state, "lot", lot_id)
    replaced = lot_id in state["entries"]
    state["entries"][lot_id] = entry
    return {"lot_id": lot_id, "entry": dict(entry), "replaced": replaced}


def list_members(state, page=1):
    members = state["members"]
    return _page("members", [_show(m, members[m], ["name", "district"]) for m in sorted(members)], page)


def get_member(state, member_id):
    result = _show(member_id, _find(state, "member", member_id), MEMBER_FIELDS)
    result["note_count"] = len(_ids_for(state["notes"], member_id))
    result["statement"] = copy.deepcopy(state["statements"].get(member_id))
    result["now"] = state["now"]
    return result


def list_lots(state, member_id, page=1):
    _find(state, "member", member_id)
    rows = []
    for lot_id in _ids_for(state["lots"], member_id):
        lot = state["lots"][lot_id]
        row = _show(lot_id, lot, ["block", "delivered_at", "paid"])
        row["latest_weighing_on"] = lot["weighings"][-1]["on"] if lot["weighings"] else None
        rows.append(row)
    return _page("lots", rows, page)


def get_lot(state, lot_id):
    result = _show(lot_id, _find(state, "lot", lot_id), LOT_FIELDS)
    result["entry"] = copy.deepcopy(state["entries"].get(lot_id))
    return result


def get_block(state, block_id):
    result = _show(block_id, _find(state, "block", block_id), BLOCK_FIELDS)
    result["see_also"] = "Hail and drift reports are filed in member correspondence (list_notes)"
    return result


def list_notes(state, member_id, page=1):
    _find(state, "member", member_id)
    notes = state["notes"]
    rows = [_show(n, notes[n], ["at", "text"]) for n in _ids_for(notes, member_id)]
    return _page("notes", sorted(rows, key=lambda r: r["at"]), page)


def list_closures(state):
    rows = [{"start": c["start"], "end": c["end"]} for c in state["closures"]]
    return {"closures": sorted(rows, key=lambda r: r["start"]), "total": len(rows)}


def value_lot(state, lot_id, net_kg, grade, proceeds_cents):
    return _enter(state, lot_id, {"kind": "valued", "net_kg": int(net_kg), "grade": grade,
                                  "proceeds_cents": int(proceeds_cents)})


def exclude_lot(state, lot_id, reason):
    return _enter(state, lot_id, {"kind": "excluded", "reason": reason})


def file_statement(state, member_id, proceeds_cents, advance_recovered_cents, adjustment_cents,
                   carried_forward_cents, payment_cents, route):
    _find(state, "member", member_id)
    replaced = member_id in state["statements"]
    statement = {"proceeds_cents": int(proceeds_cents),
                 "advance_recovered_cents": int(advance_recovered_cents),
                 "adjustment_cents": int(adjustment_cents),
                 "carried_forward_cents": int(carried_forward_cents),
                 "payment_cents": int(payment_cents),
                 "route": route}
    state["statements"][member_id] = statement
    return {"member_id": member_id, "statement": dict(statement), "replaced": replaced}
