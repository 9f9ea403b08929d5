import copy


def _known(records, record_id, label):
    key = record_id.strip().upper()
    if key not in records:
        raise ValueError(f"Unknown {label}: {record_id}.")
    return key


def _open_line(state, line_id):
    line = _known(state["lines"], line_id, "count line")
    if line in state["closures"]:
        raise ValueError(f"Line {line} is closed.")
    return line


def _view(head, record):
    row = dict(head)
    row.update(copy.deepcopy(record))
    return row


def _rows(records, field, value):
    keys = [key for key in records if records[key][field] == value]
    return [_view({"id": key}, records[key]) for key in sorted(keys, key=lambda k: (len(k), k))]


def _page(name, rows, page, size):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    start = (page - 1) * size
    shown = rows[start:start + size] if start < len(rows) else []
    return {name: shown, "page": page, "page_size": size, "total": len(rows)}


def list_lines(state, sheet_id=None, page=1):
    wanted = (sheet_id or "").strip().upper()
    rows = []
    for line in sorted(state["lines"]):
        record = state["lines"][line]
        if not wanted or record["sheet"] == wanted:
            rows.append({"id": line, "sheet": record["sheet"], "sku": record["sku"],
                         "closure": copy.deepcopy(state["closures"].get(line))})
    return _page("lines", rows, page, 10)


def get_line(state, line_id):
    line = _known(state["lines"], line_id, "count line")
    result = _view({"now": state["now"], "id": line}, state["lines"][line])
    recount = state["recounts"].get(line)
    if recount is not None:
        result["counts"].append(copy.deepcopy(recount))
    result["recount_requested"] = recount is not None
    result["approval"] = state["approvals"].get(line)
    result["adjustments"] = _rows(state["adjustments"], "line", line)
    result["closure"] = copy.deepcopy(state["closures"].get(line))
    return result


def get_product(state, sku):
    sku = _known(state["products"], sku, "product")
    result = _view({"sku": sku}, state["products"][sku])
    result["adjustments"] = sorted(_rows(state["adjustments"], "sku", sku), key=lambda row: row["date"])
    return result


def list_movements(state, sku, page=1):
    sku = _known(state["products"], sku, "product")
    return _page("movements", _rows(state["movements"], "sku", sku), page, 15)


def list_staff(state):
    rows = [_view({"id": key}, state["staff"][key]) for key in sorted(state["staff"])]
    return {"staff": rows, "total": len(rows)}


def request_recount(state, line_id, counter_id):
    line = _open_line(state, line_id)
    counter = _known(state["staff"], counter_id, "staff id")
    if line in state["recounts"]:
        raise ValueError(f"A recount has already been requested for line {line}.")
    state["recounts"][line] = {"by": counter, "at": state["now"], "rows": copy.deepcopy(state["shelf"][line])}
    return _view({"line": line}, state["recounts"][line])


def request_approval(state, line_id, units):
    line = _open_line(state, line_id)
    state["approvals"][line] = int(units)
    return {"line": line, "approved": True, "units": int(units)}


def post_adjustment(state, line_id, units):
    line = _open_line(state, line_id)
    units = int(units)
    if units == 0:
        raise ValueError("An adjustment cannot be for zero units.")
    number = len(_rows(state["adjustments"], "line", line)) + 1
    adjustment_id = f"ADJ-{line}-{number}"
    record = {"sku": state["lines"][line]["sku"], "line": line, "date": state["now"][:10], "units": units,
              "approved": state["approvals"].get(line) == units}
    state["adjustments"][adjustment_id] = record
    if state["faults"].get("timeout_line") == line:
        # Returned rather than raised, so that the posting stands.
        state["faults"]["timeout_line"] = None
        return {"$error": "Stock ledger timed out; outcome unknown"}
    return _view({"id": adjustment_id}, record)


def close_line(state, line_id, outcome, variance_units):
    line = _open_line(state, line_id)
    state["closures"][line] = {"outcome": outcome, "variance_units": int(variance_units)}
    return _view({"line": line}, state["closures"][line])
