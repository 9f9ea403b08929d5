import datetime

# Tuition per credit and materials fee, in dollars
RATES = {"Humanities": [385, 20], "Social Sciences": [395, 25], "Education": [360, 30], "Business": [440, 35],
         "Natural Sciences": [455, 90], "Engineering": [510, 120], "Fine Arts": [425, 145]}
BANDS = [[8, 100], [15, 75], [22, 50], [35, 25]]


def days_between(start, end):
    return (datetime.date.fromisoformat(end) - datetime.date.fromisoformat(start)).days


def share(cents, percent):
    return (cents * percent + 50) // 100


def band(day):
    for last, percent in BANDS:
        if day <= last:
            return percent
    return 0


def of_kind(records, kinds):
    return [r for r in records if r["kind"] in kinds]


def course_refunds(case, enrolments, percent, with_materials, ignore):
    total = 0
    for course in enrolments:
        if course["ended_by"] == case["id"]:
            school = course["teaching_school"]
            if "course-charges" in ignore and case["home_school"] in RATES:
                school = case["home_school"]
            rate, materials = RATES[school]
            total += share(course["credits"] * rate * 100, percent) + (materials * 100 if with_materials else 0)
    return total


def notice_date(documents, ignore):
    notices = of_kind(documents, ["signed_notice"])
    if not notices:
        return None
    notice = notices[0]
    if "refund-schedule" in ignore:
        return notice["written_date"]
    corrected = [d["corrected_date"] for d in of_kind(documents, ["date_stamp_correction"]) if d["corrects"] == notice["id"]]
    return corrected[-1] if corrected else notice["received_date"]


def medical_approved(case, documents):
    if case["reason"] != "medical" or not case["last_attended"] or not of_kind(documents, ["dean_approval"]):
        return False
    evidence = of_kind(documents, ["medical_evidence"])
    return any([days_between(case["last_attended"], d["received_date"]) <= 21 for d in evidence])


def first_steps(case, documents, enrolments, first_day, today, ignore):
    # Returns the course refunds, the registration fee and the processing charge.
    if case["source"] == "misconduct_dismissal" and "misconduct-dismissal" not in ignore:
        return 0, 0, 0
    if case["source"] == "college_cancellation":
        return course_refunds(case, enrolments, 100, True, ignore), 0, 0

    withdrawal = all([course["ended_by"] is not None for course in enrolments])
    if withdrawal and case["reason"] == "military" and of_kind(documents, ["active_duty_orders"]):
        fee = 0 if "full-refund-exceptions" in ignore else 11000
        return course_refunds(case, enrolments, 100, True, ignore), fee, 0
    if withdrawal and medical_approved(case, documents):
        day = days_between(first_day, case["last_attended"]) + 1
        percent = max(band(day), 0 if "medical-withdrawal" in ignore else 40)
        return course_refunds(case, enrolments, percent, day <= 8, ignore), 0, 0

    # Only a dismissal mistaken for a withdrawal gets here without a notice.
    effective = notice_date(documents, ignore) or case["last_attended"] or today
    day = days_between(first_day, effective) + 1
    courses = course_refunds(case, enrolments, band(day), day <= 8, ignore)
    ceiling = 8500 if effective >= "2026-09-01" and "processing-charge" not in ignore else 6000
    return courses, 0, (min(share(courses, 5), ceiling) if withdrawal and day > 8 else 0)


def posted(ledger, kinds):
    return sum([entry["amount_cents"] for entry in of_kind(ledger, kinds)])


def settle(call, case_id, term, today, ignore):
    case = call("get_case", case_id=case_id)
    documents = call("list_documents", case_id=case_id)["documents"]
    enrolments = call("get_enrolments", student_id=case["student_id"])["enrolments"]
    account = call("get_account", student_id=case["student_id"])

    courses, fee, charge = first_steps(case, documents, enrolments, term["first_day"], today, ignore)
    undone = [entry["reverses"] for entry in account["ledger"]]
    ledger = [e for e in account["ledger"] if e["term"] == term["id"] and e["id"] not in undone]
    paid = posted(ledger, ["student_payment", "sponsor_payment"])
    refunded = 0 if "limit-to-paid" in ignore else posted(ledger, ["refund_to_student", "refund_to_sponsor"])
    limited = max(0, min(courses + fee - charge, paid - refunded))
    figures = {"course_refunds_cents": courses, "registration_fee_cents": fee,
               "processing_charge_cents": charge, "limited_cents": limited}

    owed = sum([b["amount_cents"] for b in account["prior_balances"] if b["due_date"] < today])
    overdue = min(limited, owed if "allocate-refund" in ignore else min(owed, 20000))
    tested = limited - overdue if "bursar-referral" in ignore else limited
    if tested > 500000 or any([d["status"] == "open" for d in account["disputes"]]):
        return call("refer_to_bursar", case_id=case_id, **figures)

    unrecovered = max(0, posted(ledger, ["sponsor_payment"]) - posted(ledger, ["refund_to_sponsor"]))
    sponsor = min(limited - overdue, unrecovered)
    figures.update({"overdue_cents": overdue, "sponsor_cents": sponsor, "student_cents": limited - overdue - sponsor})
    return call("file_refund", case_id=case_id, **figures)


def targets(call, brief):
    if brief["case_ids"]:
        return brief["case_ids"]
    first = call("list_cases", queue=brief["queue"], status="open", page=1)
    rows = list(first["cases"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_cases", queue=brief["queue"], status="open", page=page)["cases"])
    return [row["id"] for row in rows]


def solve(call, brief, ignore):
    current = call("get_term")
    answer = {"student_total_cents": 0, "sponsor_total_cents": 0, "overdue_total_cents": 0, "referred_case_ids": []}
    for case_id in targets(call, brief):
        result = settle(call, case_id, current["term"], current["now"][:10], ignore)
        if result["status"] == "referred":
            answer["referred_case_ids"].append(case_id)
        else:
            for payee in ["student", "sponsor", "overdue"]:
                answer[payee + "_total_cents"] += result["worksheet"][payee + "_cents"]
    return answer
