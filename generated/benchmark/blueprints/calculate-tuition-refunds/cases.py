from datetime import date, timedelta

TERM = "2026-FA"
# Tuition per credit and materials fee in dollars, and course prefixes.
SCHOOLS = {"Humanities": (385, 20, ["HIS", "PHI", "LIT"]), "Social Sciences": (395, 25, ["PSY", "SOC", "POL"]),
           "Education": (360, 30, ["EDU", "CUR"]), "Business": (440, 35, ["ACC", "FIN", "MKT"]),
           "Natural Sciences": (455, 90, ["BIO", "CHM", "PHY"]), "Engineering": (510, 120, ["MEC", "CIV", "ELE"]),
           "Fine Arts": (425, 145, ["ART", "MUS"])}
FIRST = ["Aisha", "Bram", "Celia", "Diego", "Erin", "Felix", "Gita", "Henry", "Isla", "Jamal", "Kira", "Leo"]
LAST = ["Adeyemi", "Brandt", "Castillo", "Doyle", "Eng", "Fraser", "Greco", "Hussain", "Ito", "Jensen", "Kaur", "Lowe"]
QUEUES = ["amber", "cedar", "harbour", "maple", "slate"]
AMENDED = date(2026, 9, 1)

# A case is a list of tags: its kind first, then anything that complicates it.
LARGE = ["big", "capped", "over"]
EXCEPTIONS = ["medical", "medical", "military", "cancel"]
FAILURES = ["medical_late", "medical_late", "medical_refused", "medical_pending", "military_fail", "military_fail"]
ALLOCATIONS = [["sponsor"], ["overdue"], ["sponsor", "overdue"]]
REFERRALS = [["withdrawal", "big"], ["military", "big"], ["withdrawal", "over", "overdue"],
             ["military", "over", "overdue"], ["drop", "dispute"], ["withdrawal", "dispute"]]


def has(tags, names):
    return any(n in tags for n in names)


def on(first, day):
    """The date of a term day."""
    return (first + timedelta(days=day - 1)).isoformat()


def new_id(pools, prefix):
    return f"{prefix}-{pools[prefix].pop()}"


def part(rng, cents, low, high):
    return cents * rng.randint(low, high) // 10000 * 100


def refund(courses, day, floor):
    percent = max(floor, [100, 75, 50, 25, 0][len([edge for edge in (8, 15, 22, 35) if day > edge])])
    total = 0
    for course in courses:
        rate, fee, _ = SCHOOLS[course["teaching_school"]]
        total += course["credits"] * rate * percent + (fee * 100 if day <= 8 else 0)
    return total


def figures(kind, courses, first, day, attended):
    """Course refunds, registration fee and processing charge."""
    if kind == "dismissal":
        return 0, 0, 0
    if kind in ("cancel", "military"):
        return refund(courses, 1, 0), (11000 if kind == "military" else 0), 0
    if kind == "medical":
        return refund(courses, attended, 40), 0, 0
    total = refund(courses, day, 0)
    if kind == "drop" or day <= 8:
        return total, 0, 0
    return total, 0, min((total + 10) // 20, 8500 if on(first, day) >= AMENDED.isoformat() else 6000)


def worksheet(courses, charge, sponsor):
    limited = courses - charge
    return {"course_refunds_cents": courses, "registration_fee_cents": 0, "processing_charge_cents": charge,
            "limited_cents": limited, "overdue_cents": 0, "sponsor_cents": sponsor, "student_cents": limited - sponsor}


def timing(rng, tags, first):
    """Term days of the notice's true receipt, its stamp and the last attendance."""
    kind = tags[0]
    if kind.startswith("medical") or kind == "dismissal":
        attended = rng.choice([8, 15, 22, 23, 28, 28, 36] if kind == "medical" else [8, 9, 15, 16, 22])
        return attended + 7, attended + 7, attended
    change = (AMENDED - first).days + 1
    days = [8, 9, 15, 16, 22, 23, 35, change - 1, change]
    if kind != "drop":
        days = [d for d in days if d > 8]
    if "earlier" in tags:
        days = [d for d in days if d >= 15]
    if has(tags, LARGE) and kind == "withdrawal":
        days = [2, 7, 8, 8]
    if "zero" in tags:
        days = [36]
    day = rng.choice(days)
    stamp = day
    if "corrected" in tags:
        day, stamp = rng.sample(rng.choice([[8, 9], [15, 16], [22, 23]]), 2)
    return day, stamp, max(1, min(day, stamp) - rng.choice([1, 2, 7, 7]))


def add_document(state, pools, first, case_id, kind, written, received):
    did = new_id(pools, "DOC")
    state["documents"][did] = {"id": did, "case_id": case_id, "kind": kind, "written_date": on(first, written),
                               "received_date": on(first, received), "corrects": None, "corrected_date": None}
    return state["documents"][did]


def add_papers(rng, state, pools, first, cid, tags, reason, day, stamp, attended):
    kind = tags[0]
    papers = []
    if kind not in ("cancel", "dismissal"):
        if "unsigned" in tags:
            add_document(state, pools, first, cid, "unsigned_notice", day - 8, day - 7)
        notice = add_document(state, pools, first, cid, "signed_notice", min(day, stamp) - rng.randint(1, 5), stamp)
        if "corrected" in tags:
            fixed = max(day, stamp) + rng.choice([6, 7])
            correction = add_document(state, pools, first, cid, "date_stamp_correction", fixed, fixed)
            correction.update({"corrects": notice["id"], "corrected_date": on(first, day)})
    if reason == "medical":
        lag = 22 if kind == "medical_late" else rng.choice([n for n in (7, 14, 21, 21, 21) if attended + n <= 49])
        received = attended + lag
        papers.append(("medical_evidence", received - rng.randint(1, 4), received))
        if kind != "medical_pending":
            papers.append(("dean_refusal" if kind == "medical_refused" else "dean_approval", received + 1, received + 1))
        if kind == "medical_pending" or rng.random() < 0.3:
            papers.append(("instructor_support_letter", day - 1, day))
    if reason == "military":
        papers.append(("recruiter_letter" if kind == "military_fail" else "active_duty_orders", day - rng.randint(4, 9), day))
    for paper, written, received in papers:
        add_document(state, pools, first, cid, paper, written, received)


def post(ledger, pools, term, day, kind, amount, reverses):
    if amount > 0:
        ledger.append({"id": new_id(pools, "TX"), "term": term, "date": day, "kind": kind,
                       "amount_cents": amount, "reverses": reverses})


def prior_balances(rng, first, today):
    balances = [{"term": "2026-SP", "amount_cents": rng.choice([6500, 12000, 14550, 19900, 20000, 20100, 45000]),
                 "due_date": f"2026-04-{rng.randint(10, 28)}"}]
    if rng.random() < 0.6:
        balances.append({"term": "2026-SU", "amount_cents": rng.randint(8, 36) * 500,
                         "due_date": on(first, today + rng.choice([-20, -1, 1, 14]))})
    return balances


def add_case(rng, state, pools, first, today, level, tags, queue):
    kind = tags[0]
    day, stamp, attended = timing(rng, tags, first)
    sid = new_id(pools, "S")
    earlier_id, cid = sorted([new_id(pools, "RF"), new_id(pools, "RF")])

    courses = []
    for number in rng.sample(range(101, 400), 5):
        school = rng.choice(sorted(SCHOOLS))
        courses.append({"code": f"{rng.choice(SCHOOLS[school][2])}-{number}", "teaching_school": school,
                        "credits": 4 if has(tags, LARGE) else rng.choice([2, 3, 3, 4]), "ended_by": None})
    dropped = courses.pop()
    dropped["credits"] = rng.randint(2, 3)
    if not has(tags, LARGE):
        courses = courses[:rng.randint(3, 4)]
    count = 1 if kind == "cancel" else (rng.randint(1, 2) if kind == "drop" else len(courses))
    ended, kept = courses[:count], courses[count:]
    # Only the large kinds may pass $5,000; a single course never does.
    for _ in range(3):
        total, fee, charge = figures(kind, ended, first, day, attended)
        if total + fee - charge > 500000 and not has(tags, LARGE):
            ended.pop()
    total, fee, charge = figures(kind, ended, first, day, attended)
    due = total + fee - charge
    for course in ended:
        course["ended_by"] = cid
    enrolments = ended + kept

    drop_day, returned = rng.choice([2, 8, 9]), 0
    if "earlier" in tags:
        dropped["ended_by"] = earlier_id
        enrolments.append(dropped)
        returned = refund([dropped], drop_day, 0)
    billed = refund(enrolments, 1, 0) + 11000
    paid = billed
    if has(tags, ["reversal", "short"]):
        paid = returned + part(rng, due, 45, 85)
    if "capped" in tags:
        paid = rng.choice([500000, 500000, 495000])
    if "over" in tags:
        paid = rng.choice([500100, 505000, 512000])
    sponsored = 0
    if "sponsor" in tags:
        sponsored = min(paid, returned + part(rng, min(due, paid - returned), 25, 115))

    ledger = []
    if level > 1 and rng.random() < 0.4:
        post(ledger, pools, "2026-SP", f"2026-01-{rng.randint(12, 16)}", "student_payment", rng.randint(250, 600) * 1000, None)
    post(ledger, pools, TERM, on(first, -rng.choice([13, 14, 20])), "sponsor_payment", sponsored, None)
    own = paid - sponsored
    deposit = part(rng, own, 30, 60) if rng.random() < 0.4 else 0
    post(ledger, pools, TERM, on(first, -12), "student_payment", deposit, None)
    post(ledger, pools, TERM, on(first, -rng.choice([6, 7])), "student_payment", own - deposit, None)
    if "reversal" in tags:
        post(ledger, pools, TERM, on(first, -5), "student_payment", billed - paid, None)
        post(ledger, pools, TERM, on(first, rng.randint(1, 2)), "payment_reversal", billed - paid, ledger[-1]["id"])
    if "earlier" in tags:
        recovered = min(returned, sponsored)
        post(ledger, pools, TERM, on(first, drop_day + 5), "refund_to_sponsor", recovered, None)
        post(ledger, pools, TERM, on(first, drop_day + 5), "refund_to_student", returned - recovered, None)
        state["cases"][earlier_id] = {"id": earlier_id, "student_id": sid, "queue": queue, "source": "student_notice",
                                      "reason": "academic", "last_attended": on(first, drop_day - 1),
                                      "status": "filed", "worksheet": worksheet(returned, 0, recovered)}
        add_document(state, pools, first, earlier_id, "signed_notice", drop_day - 1, drop_day)
    closed = "closed" in tags
    if closed:
        post(ledger, pools, TERM, on(first, day + 7), "refund_to_student", due, None)

    disputes = []
    if "dispute" in tags or (level > 1 and rng.random() < 0.2):
        disputes.append({"opened_date": on(first, rng.choice([1, 2, 8])), "status": "open" if "dispute" in tags else "resolved"})
    reason = rng.choice(["personal", "academic"])
    if kind.startswith("medical"):
        reason = "medical"
    elif kind.startswith("military"):
        reason = "military"
    elif kind == "dismissal":
        reason = rng.choice(["medical", "medical", "military", None])
    elif kind == "cancel":
        reason = None

    state["students"][sid] = {"id": sid, "name": pools["names"].pop(), "home_school": rng.choice(sorted(SCHOOLS)),
                              "enrolments": sorted(enrolments, key=lambda c: c["code"]), "ledger": ledger,
                              "prior_balances": prior_balances(rng, first, today) if "overdue" in tags else [],
                              "disputes": disputes}
    source = {"cancel": "college_cancellation", "dismissal": "misconduct_dismissal"}.get(kind, "student_notice")
    state["cases"][cid] = {"id": cid, "student_id": sid, "queue": queue, "source": source, "reason": reason,
                           "last_attended": on(first, attended), "status": "filed" if closed else "open",
                           "worksheet": worksheet(total, charge, 0) if closed else None}
    add_papers(rng, state, pools, first, cid, tags, reason, day, stamp, attended)
    return cid


def target_tags(rng, level):
    if level == 1:
        return [["drop"], ["withdrawal"]]
    maybe = ALLOCATIONS + [[], []]
    ordinary = ["drop", "withdrawal"]
    if level == 2:
        return [[rng.choice(EXCEPTIONS)] + rng.choice(maybe),
                ["withdrawal"] + rng.choice(ALLOCATIONS),
                rng.choice([["drop"], ["drop", "unsigned"], ["drop", "overdue"], ["drop", "zero"], [rng.choice(FAILURES)]]),
                rng.choice(REFERRALS + [["dismissal"], ["dismissal"], ["military", "capped"], ["withdrawal", "unsigned"],
                                        ["medical", "sponsor"], ["cancel"], [rng.choice(FAILURES)]])]
    return [[rng.choice(ordinary), "corrected"] + rng.choice(maybe),
            rng.choice([["withdrawal", "reversal"], ["military", "reversal"], ["withdrawal", "reversal", "overdue"],
                        ["withdrawal", "earlier", "short"]]),
            ["withdrawal", "earlier"] + rng.choice([["sponsor"], ["sponsor"], ["sponsor", "short"], []]),
            [rng.choice(FAILURES)] + rng.choice(maybe),
            rng.choice(REFERRALS),
            ["medical"] + rng.choice(ALLOCATIONS),
            [rng.choice(["military", "cancel"])] + rng.choice(maybe),
            rng.choice([["dismissal"], ["dismissal"], ["dismissal", "overdue"], ["withdrawal", "capped", "overdue"],
                        ["military", "capped", "sponsor"], ["drop", "unsigned"], ["drop", "zero"],
                        rng.choice(REFERRALS), rng.choice(REFERRALS)])]


def make_case(rng, level):
    # Starting Tuesday to Thursday puts both sides of every band edge on a weekday.
    first = date(2026, 8, rng.choice([11, 12, 13, 18, 19, 20, 25, 26]))
    today = rng.choice([50, 51])
    pools = {"RF": rng.sample(range(1001, 2000), 40), "S": rng.sample(range(2001, 3000), 20),
             "DOC": sorted(rng.sample(range(301, 1000), 120), reverse=True),
             "TX": sorted(rng.sample(range(401, 1000), 160), reverse=True),
             "names": rng.sample([f"{a} {b}" for a in FIRST for b in LAST], 20)}
    state = {"now": on(first, today) + rng.choice(["T13:30", "T14:15", "T15:00"]),
             "term": {"id": TERM, "orientation_day": on(first, -rng.choice([5, 6, 7])), "first_day": first.isoformat()},
             "students": {}, "cases": {}, "documents": {}}
    queues = rng.sample(QUEUES, 3)
    plan = [(tags, queues[0], True) for tags in target_tags(rng, level)]
    for _ in range(rng.randint(1, 2) if level == 1 else rng.randint(3, 5)):
        kinds = ["drop", "withdrawal"] + ([] if level == 1 else EXCEPTIONS + ["drop", "military_fail"])
        plan.append(([rng.choice(kinds)], rng.choice(queues[1:]), False))
    if level > 1:
        for _ in range(rng.randint(2, 3)):
            plan.append(([rng.choice(["drop", "withdrawal"]), "closed"], queues[0], False))
    rng.shuffle(plan)

    targets = []
    for tags, queue, wanted in plan:
        cid = add_case(rng, state, pools, first, today, level, tags, queue)
        if wanted:
            targets.append(cid)
    for table in ("students", "cases", "documents"):
        state[table] = {k: state[table][k] for k in sorted(state[table])}
    targets = sorted(targets)
    if level == 1:
        brief = {"scope": f"refund cases {targets[0]} and {targets[1]}", "queue": None, "case_ids": targets}
    else:
        brief = {"scope": f"all open refund cases in the {queues[0]} queue", "queue": queues[0], "case_ids": []}
    return {"state": state, "brief": brief}
