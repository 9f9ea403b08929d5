import copy
import datetime
import re

PAGE_SIZE = 20
SLOTS = ["morning", "afternoon", "evening"]
ROW_FIELDS = ["id", "course", "school", "status", "placement"]


def _exam(state, exam_id):
    if exam_id not in state["exams"]:
        raise ValueError(f"No examination has the id {exam_id}.")
    return state["exams"][exam_id]


def _check_date(text):
    message = "date must be a real date in the form YYYY-MM-DD."
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        raise ValueError(message)
    try:
        datetime.date(int(text[:4]), int(text[5:7]), int(text[8:]))
    except ValueError:
        raise ValueError(message)


def _check_ids(ids, known, label):
    for one in ids:
        if one not in known:
            raise ValueError(f"No {label} has the id {one}.")
        if ids.count(one) > 1:
            raise ValueError(f"{one} is listed more than once.")


def _cohorts(state, exam_id):
    _exam(state, exam_id)
    cohorts = [c for c in state["cohorts"].values() if exam_id in c["exam_ids"]]
    return sorted(cohorts, key=lambda c: c["id"])


def _chronological(rows):
    return sorted(rows, key=lambda r: (r["date"], SLOTS.index(r["slot"])))


def _duties(state, invigilator_id):
    duties = []
    for exam_id in sorted(state["exams"]):
        place = state["exams"][exam_id]["placement"]
        if place and invigilator_id in place["invigilator_ids"]:
            duties.append({"date": place["date"], "slot": place["slot"], "room": place["room"]})
    for key, person in state["suite_staff"].items():
        if person == invigilator_id:
            date, slot = key.split("/")
            duties.append({"date": date, "slot": slot, "room": "Access Suite"})
    return _chronological(duties)


def get_calendar(state):
    return {"now": state["now"], "calendar": copy.deepcopy(state["calendar"])}


def list_room_availability(state):
    rows = _chronological(copy.deepcopy(state["availability"]))
    return {"availability": rows, "total": len(rows)}


def list_exams(state, school=None, status=None, page=1):
    page = int(page)
    if page < 1:
        raise ValueError("page must be 1 or more.")
    wanted = (school or "").lower().replace("school of ", "").strip()
    rows = []
    for exam_id in sorted(state["exams"]):
        exam = state["exams"][exam_id]
        if wanted and exam["school"].lower() != wanted:
            continue
        if status and exam["status"] != status:
            continue
        rows.append({k: copy.deepcopy(exam[k]) for k in ROW_FIELDS})
    start = min((page - 1) * PAGE_SIZE, len(rows))
    return {
        "exams": rows[start:start + PAGE_SIZE],
        "total": len(rows),
        "page": page,
        "pages": max(1, (len(rows) + PAGE_SIZE - 1) // PAGE_SIZE),
    }


def get_exam(state, exam_id):
    return copy.deepcopy(_exam(state, exam_id))


def list_cohorts(state, exam_id):
    cohorts = copy.deepcopy(_cohorts(state, exam_id))
    return {"cohorts": cohorts, "total": len(cohorts)}


def list_accommodations(state, exam_id):
    cohort_ids = [c["id"] for c in _cohorts(state, exam_id)]
    rows = [copy.deepcopy(r) for r in state["accommodations"].values() if r["cohort_id"] in cohort_ids]
    return {"accommodations": sorted(rows, key=lambda r: r["id"]), "total": len(rows)}


def list_invigilators(state):
    rows = []
    for invigilator_id in sorted(state["invigilators"]):
        person = copy.deepcopy(state["invigilators"][invigilator_id])
        person["duties"] = _duties(state, invigilator_id)
        rows.append(person)
    return {"invigilators": rows, "total": len(rows)}


def place_exam(state, exam_id, date, slot, room, invigilator_ids, access):
    exam = _exam(state, exam_id)
    _check_date(date)
    _check_ids(invigilator_ids, state["invigilators"], "invigilator")
    students = [r["student_id"] for r in state["accommodations"].values()]
    _check_ids([a["student_id"] for a in access], students, "student in the accommodation records")
    if any(a["extra_minutes"] < 0 for a in access):
        raise ValueError("extra_minutes cannot be negative.")
    places = [{"student_id": a["student_id"], "extra_minutes": int(a["extra_minutes"])} for a in access]
    exam["status"] = "scheduled"
    exam["placement"] = {
        "date": date,
        "slot": slot,
        "room": room,
        "invigilator_ids": sorted(invigilator_ids),
        "access": sorted(places, key=lambda a: a["student_id"]),
    }
    return copy.deepcopy(exam)


def staff_access_suite(state, date, slot, invigilator_id):
    _check_date(date)
    key = f"{date}/{slot}"
    previous = state["suite_staff"].get(key)
    if invigilator_id is None:
        state["suite_staff"].pop(key, None)
    else:
        _check_ids([invigilator_id], state["invigilators"], "invigilator")
        state["suite_staff"][key] = invigilator_id
    return {"date": date, "slot": slot, "invigilator_id": invigilator_id, "previous_invigilator_id": previous}


def refer_exam(state, exam_id):
    exam = _exam(state, exam_id)
    exam["status"] = "referred"
    exam["placement"] = None
    return copy.deepcopy(exam)
