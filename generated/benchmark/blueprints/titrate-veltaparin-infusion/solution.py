import datetime
import re

HOUR = 60
# Write tool to the answer list it puts the patient on
REPORTED = {"start_infusion": "started", "change_rate": "rate_changed",
            "stop_infusion": "stopped", "send_message": "doctor_contacted"}


def shift(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def nearest(thousandths, unit):
    # Weights are in grams, so doses arrive in thousandths of a unit. Halves go up.
    return (thousandths + 500 * unit) // (1000 * unit) * unit


def message(reason):
    recipient = "prescriber" if reason == "prerequisite_needed" else "attending"
    return ("send_message", {"recipient": recipient, "reason": reason})


def draw(time, minutes, stable=False):
    return ("schedule_draw", {"due_at": shift(time, minutes), "stable": stable})


def change(rate, pause=0):
    return ("change_rate", {"rate": rate, "pause_minutes": pause})


def stop():
    return [("stop_infusion", {}), message("infusion_stopped")]


def valid(lab, ignore):
    if "invalid-results" in ignore:
        return True
    early = bool(lab["due_at"]) and lab["drawn_at"] < shift(lab["due_at"], -HOUR)
    return not early and not lab["haemolysed"] and lab["site"] != "infusion_line"


def in_target(lab):
    return 60 <= lab["value"] <= 85


def read_patient(call, patient_id):
    chart = call("get_chart", patient_id=patient_id)
    labs = call("get_labs", patient_id=patient_id)["labs"]
    orders = [o for o in call("get_orders", patient_id=patient_id)["orders"] if o["signed"]]
    infusion = call("get_infusion", patient_id=patient_id)

    replaced = [lab["corrects"] for lab in labs]
    labs = sorted([lab for lab in labs if lab["id"] not in replaced], key=lambda lab: lab["drawn_at"])
    clearances = [lab["value"] for lab in labs if lab["test"] == "clearance"]
    clearance = clearances[-1] if clearances else None
    renal = clearance is not None and clearance < 30
    weight = chart["admission_weight_g"]
    return {
        "now": chart["now"],
        "chart": chart,
        "orders": orders,
        "infusion": infusion,
        "indexes": [lab for lab in labs if lab["test"] == "clotting_index"],
        "platelets": [lab for lab in labs if lab["test"] == "platelets"],
        "clearance": clearance,
        "renal": renal,
        "renal_failure": clearance is not None and clearance < 15,
        "grams": min(weight, 120000) if weight else None,
        "cap": min([1500 if renal else 2200] + [o["value"] for o in orders if o["kind"] == "cap"]),
    }


def starting_dose(p, ignore):
    chart = p["chart"]
    if "starting-dose" in ignore:
        grams = chart["latest_weight_g"] or chart["admission_weight_g"]
        bolus = nearest(60 * grams, 100)
        omit = chart["age"] > 80
    else:
        grams = p["grams"]
        bolus = min(nearest(60 * grams, 100), 6000)
        surgery = chart["surgery_ended_at"]
        omit = chart["age"] >= 80 or (bool(surgery) and surgery >= shift(p["now"], -48 * HOUR))
    rate = min(nearest((10 if p["renal"] else 14) * grams, 10), p["cap"])
    return {"bolus_units": 0 if omit or p["renal"] else bolus, "rate": rate}


def plan_start(p, ignore):
    now = p["now"]
    platelets = p["platelets"][-1] if p["platelets"] else None
    allergic = any(["veltaparin" in drug.lower() for drug in p["chart"]["allergies"] or []])
    if allergic or p["renal_failure"] or (platelets is not None and platelets["value"] < 100):
        return [message("order_refused")]

    ordered = any([o["kind"] == "protocol" for o in p["orders"]])
    if not ordered or p["grams"] is None or p["clearance"] is None or platelets is None:
        return [message("prerequisite_needed")]
    if platelets["drawn_at"] < shift(now, -24 * HOUR) and "start-conditions" not in ignore:
        return [message("prerequisite_needed")]
    return [("start_infusion", starting_dose(p, ignore)), draw(now, 6 * HOUR)]


def platelets_halved(p):
    history = p["infusion"]["history"]
    counts = p["platelets"]
    if not counts:
        return False
    before = [lab for lab in counts if history and lab["drawn_at"] < history[0]["at"]]
    baseline = before[-1] if before else counts[0]
    return 2 * counts[-1]["value"] < baseline["value"]


def three_increases(history, earlier):
    raised = [history[i]["lab_id"] for i in range(1, len(history)) if history[i]["rate"] > history[i - 1]["rate"]]
    return len(earlier) >= 3 and all([lab["id"] in raised for lab in earlier[-3:]])


def plan_adjustment(p, index, earlier, ignore):
    now = p["now"]
    rate = p["infusion"]["rate"]
    value = index["value"]
    if in_target(index):
        if "next-draw-and-stability" in ignore:
            return [draw(now, 6 * HOUR)]
        stable = len(earlier) > 0 and in_target(earlier[-1])
        return [draw(index["drawn_at"], (24 if stable else 6) * HOUR, stable)]

    if value < 60:
        fourth = three_increases(p["infusion"]["history"], earlier) and "call-without-change" not in ignore
        if rate >= p["cap"] or fourth:
            return [message("below_target_no_increase"), draw(index["drawn_at"], 6 * HOUR)]
        step = 3 if value <= 44 else 2
        if p["renal"] and "reduced-clearance" not in ignore:
            step = 1
    else:
        step = -2 if value <= 100 else -3

    stepped = rate + step if "table-adjustment" in ignore else nearest(rate * 1000 + step * p["grams"], 10)
    new_rate = min(stepped, p["cap"])
    if new_rate < 300:
        return stop()
    if value <= 100:
        return [change(new_rate), draw(now, 6 * HOUR)]
    pause = 0 if "table-adjustment" in ignore else 60
    timed_from = now if "next-draw-and-stability" in ignore else shift(now, pause)
    return [change(new_rate, pause), draw(timed_from, 4 * HOUR)]


def plan_running(p, ignore):
    now = p["now"]
    infusion = p["infusion"]
    reviewed = infusion["last_review_at"] or ""
    new = [lab for lab in p["indexes"] if lab["reported_at"] > reviewed]
    index = new[-1] if new else None

    if index is not None and valid(index, ignore) and index["value"] > 130:
        return stop() + [draw(now, 2 * HOUR)]
    bleeding = any([o["kind"] == "active_bleeding" for o in p["chart"]["observations"] or []])
    if bleeding or p["renal_failure"] or (platelets_halved(p) and "stop-rules" not in ignore):
        return stop()

    excessive = [o for o in p["orders"] if o["kind"] == "rate" and o["value"] > p["cap"]]
    if excessive:
        if "prescriber-orders" in ignore:
            return [change(excessive[-1]["value"]), draw(now, 6 * HOUR)]
        return [message("order_exceeds_cap")]
    if infusion["rate"] > p["cap"]:
        return [change(p["cap"]), draw(now, 6 * HOUR)]

    if index is None:
        return []
    if not valid(index, ignore):
        stable = bool(infusion["stable"]) and "next-draw-and-stability" not in ignore
        return [draw(index["reported_at"], 45, stable)]
    earlier = [lab for lab in p["indexes"] if lab["reported_at"] <= reviewed and valid(lab, ignore)]
    return plan_adjustment(p, index, earlier, ignore)


def patients_in_scope(call, scope):
    named = re.findall(r"PT-\d+", scope)
    if named:
        return named
    ward = scope.split("listed on ward")[-1].strip(" .,")
    first = call("list_patients", ward=ward, page=1)
    rows = list(first["patients"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_patients", ward=ward, page=page)["patients"])
    return [row["id"] for row in rows]


def solve(call, brief, ignore):
    answer = {"started": [], "rate_changed": [], "stopped": [], "doctor_contacted": []}
    total = 0
    for patient_id in patients_in_scope(call, brief["scope"]):
        p = read_patient(call, patient_id)
        status = p["infusion"]["status"]
        plan = []
        if status == "not_started":
            plan = plan_start(p, ignore)
        elif status == "running":
            plan = plan_running(p, ignore)

        rate = p["infusion"]["rate"]
        for tool, arguments in plan:
            rate = call(tool, patient_id=patient_id, **arguments)["rate"]
            if tool in REPORTED:
                answer[REPORTED[tool]].append(patient_id)
        total += rate
    answer["total_rate"] = total
    answer["summary"] = f"Round complete; the combined rate is {total} units/hour."
    return answer
