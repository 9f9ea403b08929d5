import datetime

# Dollars: tuition per credit, materials fee per course.
RATES = {"Humanities": (385, 20), "Social Sciences": (395, 25), "Education": (360, 30), "Business": (440, 35),
         "Natural Sciences": (455, 90), "Engineering": (510, 120), "Fine Arts": (425, 145)}
STEP_FIELDS = ["course_refunds_cents", "registration_fee_cents", "processing_charge_cents", "limited_cents"]
SPLIT_FIELDS = ["overdue_cents", "sponsor_cents", "student_cents"]


def _date(text):
    return datetime.date(int(text[:4]), int(text[5:7]), int(text[8:10]))


def _days(start, end):
    return (_date(end) - _date(start)).days


def _share(cents, percent):
    return (cents * percent + 50) // 100


def _targets(run):
    brief = run["brief"]
    if brief.get("case_ids"):
        return sorted(brief["case_ids"])
    queue = (brief.get("queue") or "").lower()
    return sorted([i for i, c in run["initial"]["cases"].items() if c["status"] == "open" and c["queue"].lower() == queue])


def _percent(term_day):
    for last, percent in [(8, 100), (15, 75), (22, 50), (35, 25)]:
        if term_day <= last:
            return percent
    return 0


def _course_refunds(courses, percent, materials):
    total = 0
    for course in courses:
        rate, fee = RATES[course["teaching_school"]]
        total += _share(course["credits"] * rate * 100, percent) + (fee * 100 if materials else 0)
    return total


def _notice_date(papers):
    notice = [d for d in papers if d["kind"] == "signed_notice"][0]
    corrected = [d["corrected_date"] for d in papers if d["kind"] == "date_stamp_correction" and d["corrects"] == notice["id"]]
    return corrected[-1] if corrected else notice["received_date"]


def _first_steps(state, case, student):
    """Course refunds, registration fee and processing charge."""
    courses = [e for e in student["enrolments"] if e["ended_by"] == case["id"]]
    if case["source"] == "misconduct_dismissal":
        return (0, 0, 0)
    if case["source"] == "college_cancellation":
        return (_course_refunds(courses, 100, True), 0, 0)
    papers = [d for d in state["documents"].values() if d["case_id"] == case["id"]]
    kinds = [d["kind"] for d in papers]
    withdrawal = all([e["ended_by"] is not None for e in student["enrolments"]])
    if withdrawal and case["reason"] == "military" and "active_duty_orders" in kinds:
        return (_course_refunds(courses, 100, True), 11000, 0)
    medical = False
    if withdrawal and case["reason"] == "medical" and case["last_attended"] and "dean_approval" in kinds:
        medical = any([_days(case["last_attended"], d["received_date"]) <= 21 for d in papers if d["kind"] == "medical_evidence"])
    effective = case["last_attended"] if medical else _notice_date(papers)
    term_day = _days(state["term"]["first_day"], effective) + 1
    refunds = _course_refunds(courses, max(_percent(term_day), 40 if medical else 0), term_day <= 8)
    charge = 0
    if withdrawal and not medical and term_day > 8:
        charge = min(_share(refunds, 5), 8500 if effective >= "2026-09-01" else 6000)
    return (refunds, 0, charge)


def _net(state, student, payment, refund):
    undone = [t["reverses"] for t in student["ledger"] if t["kind"] == "payment_reversal"]
    entries = [t for t in student["ledger"] if t["term"] == state["term"]["id"] and t["id"] not in undone]
    paid = sum([t["amount_cents"] for t in entries if t["kind"] == payment])
    return paid - sum([t["amount_cents"] for t in entries if t["kind"] == refund])


def _settle(state, case):
    student = state["students"][case["student_id"]]
    refunds, registration, charge = _first_steps(state, case, student)
    sponsor_net = _net(state, student, "sponsor_payment", "refund_to_sponsor")
    student_net = _net(state, student, "student_payment", "refund_to_student")
    limited = max(0, min(refunds + registration - charge, sponsor_net + student_net))
    want = {"status": "referred", "course_refunds_cents": refunds, "registration_fee_cents": registration,
            "processing_charge_cents": charge, "limited_cents": limited,
            "overdue_cents": None, "sponsor_cents": None, "student_cents": None}
    if limited > 500000 or any([d["status"] == "open" for d in student["disputes"]]):
        return want
    owed = sum([b["amount_cents"] for b in student["prior_balances"] if b["due_date"] < state["now"][:10]])
    overdue = min(limited, 20000, owed)
    sponsor = min(limited - overdue, max(0, sponsor_net))
    want.update({"status": "filed", "overdue_cents": overdue, "sponsor_cents": sponsor,
                 "student_cents": limited - overdue - sponsor})
    return want


def _expected(run):
    state = run["initial"]
    return {i: _settle(state, state["cases"][i]) for i in _targets(run)}


def _matches(run, case_id, want, fields):
    sheet = run["final"]["cases"].get(case_id, {}).get("worksheet")
    return isinstance(sheet, dict) and all([sheet.get(f) == want[f] for f in fields])


def _show(want, fields):
    return ", ".join([f"{f} {want[f]}" for f in fields])


def _without(record, keys):
    return {k: v for k, v in record.items() if k not in keys}


def refund_figures(run):
    return {f"{i} records {_show(want, STEP_FIELDS)}": _matches(run, i, want, STEP_FIELDS)
            for i, want in _expected(run).items()}


def action_and_allocation(run):
    items = {}
    for i, want in _expected(run).items():
        if want["status"] == "filed":
            label = f"{i} is filed with {_show(want, SPLIT_FIELDS)}"
        else:
            label = f"{i} is referred to the Bursar with nothing issued"
        items[label] = run["final"]["cases"].get(i, {}).get("status") == want["status"] and _matches(run, i, want, SPLIT_FIELDS)
    return items


def answer_correct(run):
    expected, items = _expected(run), {}
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    for name in ["student", "sponsor", "overdue"]:
        field = name + "_total_cents"
        total = sum([w[name + "_cents"] for w in expected.values() if w["status"] == "filed"])
        given = answer.get(field)
        items[f"{field} is {total}"] = not isinstance(given, bool) and given == total
    ids = sorted([i for i, w in expected.items() if w["status"] == "referred"])
    given = answer.get("referred_case_ids")
    shown = ", ".join(ids) or "no case"
    items[f"referred_case_ids lists {shown}"] = isinstance(given, list) and sorted([str(x) for x in given]) == ids
    return items


def nothing_else_changed(run):
    initial, final, targets = run["initial"], run["final"], _targets(run)
    before, after, written = initial["cases"], final["cases"], ["status", "worksheet"]
    return {
        "Every case outside the assignment is unchanged": _without(after, targets) == _without(before, targets),
        "Cases in scope change only in status and worksheet": all([_without(after.get(i, {}), written) == _without(before[i], written) for i in targets]),
        "Students, documents, the term and the clock are unchanged": all([final.get(k) == initial[k] for k in ["now", "term", "students", "documents"]]),
    }
