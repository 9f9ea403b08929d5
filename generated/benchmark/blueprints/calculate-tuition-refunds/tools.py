import copy

PAGE_SIZE = 10
ROW_FIELDS = ["id", "student_id", "queue", "source", "status"]
FIGURES = [
    "course_refunds_cents", "registration_fee_cents", "processing_charge_cents",
    "limited_cents", "overdue_cents", "sponsor_cents", "student_cents",
]


def _case(state, case_id):
    if case_id not in state["cases"]:
        raise ValueError(f"No refund case has the id {case_id}.")
    return state["cases"][case_id]


def _student(state, student_id):
    if student_id not in state["students"]:
        raise ValueError(f"No student has the id {student_id}.")
    return state["students"][student_id]


def _record(state, case_id, status, amounts):
    case = _case(state, case_id)
    current = case["status"]
    if current != "open":
        raise ValueError(f"Case {case_id} is already {current}; recorded worksheets are final.")
    worksheet = {name: None for name in FIGURES}
    for name, amount in zip(FIGURES, amounts):
        if amount is not None:
            if amount < 0:
                raise ValueError(f"{name} cannot be negative.")
            worksheet[name] = int(amount)
    case["status"] = status
    case["worksheet"] = worksheet
    return {"id": case_id, "status": status, "worksheet": dict(worksheet)}


def get_term(state):
    return {"now": state["now"], "term": dict(state["term"])}


def list_cases(state, queue=None, status=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    rows = []
    for case_id in sorted(state["cases"]):
        case = state["cases"][case_id]
        if queue and case["queue"].lower() != queue.strip().lower():
            continue
        if status and case["status"] != status:
            continue
        rows.append({k: case[k] for k in ROW_FIELDS})
    start = min((page - 1) * PAGE_SIZE, len(rows))
    return {
        "cases": rows[start:start + PAGE_SIZE],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
    }


def get_case(state, case_id):
    case = copy.deepcopy(_case(state, case_id))
    student = _student(state, case["student_id"])
    case["name"] = student["name"]
    case["home_school"] = student["home_school"]
    return case


def list_documents(state, case_id):
    _case(state, case_id)
    rows = [dict(d) for d in state["documents"].values() if d["case_id"] == case_id]
    return {"documents": sorted(rows, key=lambda d: d["id"]), "total": len(rows)}


def get_enrolments(state, student_id):
    rows = copy.deepcopy(_student(state, student_id)["enrolments"])
    return {"student_id": student_id, "enrolments": rows, "total": len(rows)}


def get_account(state, student_id):
    student = _student(state, student_id)
    return {
        "student_id": student_id,
        "ledger": copy.deepcopy(student["ledger"]),
        "prior_balances": copy.deepcopy(student["prior_balances"]),
        "disputes": copy.deepcopy(student["disputes"]),
    }


def file_refund(state, case_id, course_refunds_cents, registration_fee_cents, processing_charge_cents,
                limited_cents, overdue_cents, sponsor_cents, student_cents):
    amounts = [course_refunds_cents, registration_fee_cents, processing_charge_cents,
               limited_cents, overdue_cents, sponsor_cents, student_cents]
    return _record(state, case_id, "filed", amounts)


def refer_to_bursar(state, case_id, course_refunds_cents, registration_fee_cents, processing_charge_cents,
                    limited_cents):
    amounts = [course_refunds_cents, registration_fee_cents, processing_charge_cents,
               limited_cents, None, None, None]
    return _record(state, case_id, "referred", amounts)
