PAGE_SIZE = 5


def _page(items, page):
    return {"items": items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], "page": page, "total": len(items)}


def _find(table, key, noun):
    if key not in table:
        raise ValueError(f"There is no {noun} {key}.")
    return table[key]


def list_records(state, page=1):
    rows = [{"id": key, "site": row["site"], "status": row["status"]} for key, row in sorted(state["records"].items())]
    return _page(rows, page)


def get_record(state, record_id):
    record = dict(_find(state["records"], record_id, "record"))
    record["finding"] = state["findings"].get(record_id)
    return record


def get_attachment(state, attachment_id):
    return _find(state["attachments"], attachment_id, "attachment")


def list_corrections(state, page=1):
    return _page(state["corrections"], page)


def get_calendar(state):
    return {"now": state["now"], "holidays": state["holidays"]}


def record_finding(state, record_id, finding, required=None):
    _find(state["records"], record_id, "record")
    if finding == "breach" and required is None:
        raise ValueError("A breach needs `required`: the figure in the document that was not met.")
    state["findings"][record_id] = {"finding": finding, "required": required if finding == "breach" else None}
    return {"record_id": record_id, "saved": True}
