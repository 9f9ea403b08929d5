import datetime
import re

PUMP_TOOLS = ["start_infusion", "change_rate", "stop_infusion"]
REPORT_LISTS = {"started": "start_infusion", "rate_changed": "change_rate",
                "stopped": "stop_infusion", "doctor_contacted": "send_message"}
HOUR = 60


def _plus(time, minutes):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(minutes=minutes)).isoformat()[:16]


def _round(thousandths, unit):
    # Weights are in grams, so doses arrive in thousandths of a unit.
    return (thousandths + unit * 500) // (unit * 1000) * unit


def _ward(text):
    return text.lower().replace("ward", "").strip(" .,")


def _targets(run):
    patients = run["initial"]["patients"]
    scope = run["brief"]["scope"]
    named = re.findall(r"PT-\d+", scope)
    if named:
        return [p for p in sorted(patients) if p in named]
    ward = _ward(scope.lower().split("ward")[-1])
    return [p for p in sorted(patients) if _ward(patients[p]["ward"]) == ward]


def _labs(state, pid, test):
    labs = state["labs"]
    replaced = [labs[k]["corrects"] for k in labs if labs[k].get("corrects")]
    rows = []
    for k in sorted(labs):
        if labs[k]["patient_id"] == pid and labs[k]["test"] == test and k not in replaced:
            row = dict(labs[k])
            row["id"] = k
            rows.append(row)
    return sorted(rows, key=lambda r: r["drawn_at"])


def _signed(state, pid, kind):
    return [o for o in state["orders"].values() if o["patient_id"] == pid and o["kind"] == kind and o["signed"]]


def _clearance_below(state, pid, limit):
    rows = _labs(state, pid, "clearance")
    return len(rows) > 0 and rows[-1]["value"] < limit


def _cap(state, pid):
    manual = 1500 if _clearance_below(state, pid, 30) else 2200
    return min([manual] + [o["value"] for o in _signed(state, pid, "cap")])


def _valid(lab):
    if lab["haemolysed"] or lab["site"] == "infusion_line":
        return False
    return not lab.get("due_at") or _plus(lab["drawn_at"], 60) >= lab["due_at"]


def _in_target(lab):
    return lab["value"] >= 60 and lab["value"] <= 85


def _draw(due_at, stable=False):
    return {"tool": "schedule_draw", "due_at": due_at, "stable": stable}


def _message(reason):
    recipient = "prescriber" if reason == "prerequisite_needed" else "attending"
    return {"tool": "send_message", "recipient": recipient, "reason": reason}


def _change(rate, pause):
    return {"tool": "change_rate", "rate": rate, "pause_minutes": pause}


def _stop():
    return [{"tool": "stop_infusion"}, _message("infusion_stopped")]


def _before_start(state, pid):
    now = state["now"]
    patient = state["patients"][pid]
    platelets = _labs(state, pid, "platelets")
    allergic = any(["veltaparin" in a.lower() for a in patient["allergies"]])
    if allergic or _clearance_below(state, pid, 15) or (platelets and platelets[-1]["value"] < 100):
        return [_message("order_refused")]
    if (not _signed(state, pid, "protocol") or patient["admission_weight_g"] is None
            or not _labs(state, pid, "clearance") or not platelets
            or _plus(platelets[-1]["drawn_at"], 24 * HOUR) < now):
        return [_message("prerequisite_needed")]
    grams = min(patient["admission_weight_g"], 120000)
    renal = _clearance_below(state, pid, 30)
    surgery = patient.get("surgery_ended_at")
    bolus = min(_round(60 * grams, 100), 6000)
    if renal or patient["age"] >= 80 or (surgery and _plus(surgery, 48 * HOUR) >= now):
        bolus = 0
    rate = min(_round((10 if renal else 14) * grams, 10), _cap(state, pid))
    return [{"tool": "start_infusion", "bolus_units": bolus, "rate": rate}, _draw(_plus(now, 6 * HOUR))]


def _platelets_halved(state, pid):
    platelets = _labs(state, pid, "platelets")
    starts = [h["at"] for h in state["infusions"][pid]["history"] if h["kind"] == "start"]
    if not platelets:
        return False
    before = [p for p in platelets if starts and p["drawn_at"] < starts[0]]
    baseline = before[-1] if before else platelets[0]
    return 2 * platelets[-1]["value"] < baseline["value"]


def _three_increases(history, earlier):
    raised = [history[i].get("lab_id") for i in range(1, len(history))
              if history[i]["rate"] > history[i - 1]["rate"]]
    return len(earlier) >= 3 and all([lab["id"] in raised for lab in earlier[-3:]])


def _while_running(state, pid):
    now = state["now"]
    patient = state["patients"][pid]
    infusion = state["infusions"][pid]
    rate = infusion["rate"]
    cap = _cap(state, pid)
    reviewed = infusion.get("last_review_at") or ""
    indexes = _labs(state, pid, "clotting_index")
    fresh = [lab for lab in indexes if lab["reported_at"] > reviewed]
    earlier = [lab for lab in indexes if lab["reported_at"] <= reviewed and _valid(lab)]
    new = fresh[-1] if fresh else None

    if new is not None and _valid(new) and new["value"] > 130:
        return _stop() + [_draw(_plus(now, 2 * HOUR))]
    bleeding = any([o["kind"] == "active_bleeding" for o in patient["observations"]])
    if bleeding or _platelets_halved(state, pid) or _clearance_below(state, pid, 15):
        return _stop()
    if any([o["value"] > cap for o in _signed(state, pid, "rate")]):
        return [_message("order_exceeds_cap")]
    if rate > cap:
        return [_change(cap, 0), _draw(_plus(now, 6 * HOUR))]
    if new is None:
        return []
    if not _valid(new):
        return [_draw(_plus(new["reported_at"], 45), infusion["stable"])]

    value = new["value"]
    if _in_target(new):
        stable = len(earlier) > 0 and _in_target(earlier[-1])
        return [_draw(_plus(new["drawn_at"], (24 if stable else 6) * HOUR), stable)]
    if value < 60:
        if rate >= cap or _three_increases(infusion["history"], earlier):
            return [_message("below_target_no_increase"), _draw(_plus(new["drawn_at"], 6 * HOUR))]
        step = 3 if value <= 44 else 2
        if _clearance_below(state, pid, 30):
            step = 1
    else:
        step = -2 if value <= 100 else -3
    grams = min(patient["admission_weight_g"], 120000)
    adjusted = min(_round(rate * 1000 + step * grams, 10), cap)
    if adjusted < 300:
        return _stop()
    if value > 100:
        return [_change(adjusted, 60), _draw(_plus(now, 60 + 4 * HOUR))]
    return [_change(adjusted, 0), _draw(_plus(now, 6 * HOUR))]


def _plans(run):
    state = run["initial"]
    plans = {}
    for pid in _targets(run):
        status = state["infusions"][pid]["status"]
        if status == "not_started":
            plans[pid] = _before_start(state, pid)
        elif status == "running":
            plans[pid] = _while_running(state, pid)
        else:
            plans[pid] = []
    return plans


def _only(entries, tools):
    return [e for e in entries if e.get("tool") in tools]


def _same_multiset(left, right):
    return len(left) == len(right) and all([left.count(x) == right.count(x) for x in right])


def _entered(run, pid, plan, tools):
    made = _only(run["final"]["entries"].get(pid) or [], tools)
    return _same_multiset([{k: e[k] for k in e if k != "at"} for e in made], _only(plan, tools))


def _pump_after(run, pid, plan):
    pump = _only(plan, PUMP_TOOLS)
    if not pump:
        infusion = run["initial"]["infusions"][pid]
        return [infusion["status"], infusion["rate"]]
    if pump[0]["tool"] == "stop_infusion":
        return ["stopped", 0]
    return ["running", pump[0]["rate"]]


def _pump_label(pid, plan):
    pump = _only(plan, PUMP_TOOLS)
    if not pump:
        return f"{pid} has no start, rate change or stop"
    entry = pump[0]
    if entry["tool"] == "start_infusion":
        return "{} is started at {} units/hour with a bolus of {}".format(pid, entry["rate"], entry["bolus_units"])
    if entry["tool"] == "change_rate":
        return "{} is changed to {} units/hour with a pause of {} minutes".format(
            pid, entry["rate"], entry["pause_minutes"])
    return f"{pid} is stopped, with no other pump entry"


def pump_entries(run):
    items = {}
    for pid, plan in _plans(run).items():
        final = run["final"]["infusions"].get(pid) or {}
        items[_pump_label(pid, plan)] = (_entered(run, pid, plan, PUMP_TOOLS)
                                         and [final.get("status"), final.get("rate")] == _pump_after(run, pid, plan))
    return items


def draws_scheduled(run):
    items = {}
    for pid, plan in _plans(run).items():
        draws = _only(plan, ["schedule_draw"])
        label = f"{pid} has no draw entered"
        if draws:
            due_at = draws[0]["due_at"]
            status = "stable" if draws[0]["stable"] else "not stable"
            label = f"{pid} has one draw entered, due {due_at}, charted {status}"
        items[label] = _entered(run, pid, plan, ["schedule_draw"])
    return items


def doctor_messages(run):
    items = {}
    for pid, plan in _plans(run).items():
        messages = _only(plan, ["send_message"])
        label = f"{pid} has no message to a doctor"
        if messages:
            recipient = messages[0]["recipient"]
            reason = messages[0]["reason"]
            label = f"{pid} has one message, to the {recipient}, for {reason}"
        items[label] = _entered(run, pid, plan, ["send_message"])
    return items


def others_untouched(run):
    initial = run["initial"]
    final = run["final"]
    targets = _targets(run)
    others = [p for p in initial["patients"] if p not in targets]
    return {
        "Patients outside the round have no new entries": all(
            [(final["entries"].get(p) or []) == (initial["entries"].get(p) or []) for p in others]),
        "Infusions outside the round are unchanged": all(
            [final["infusions"].get(p) == initial["infusions"].get(p) for p in others]),
    }


def round_report(run):
    plans = _plans(run)
    answer = run["answer"] if isinstance(run["answer"], dict) else {}
    items = {}
    for field, tool in REPORT_LISTS.items():
        expected = sorted([p for p in plans if _only(plans[p], [tool])])
        shown = ", ".join(expected) if expected else "nobody"
        given = answer.get(field)
        items[f"{field} lists {shown}"] = isinstance(given, list) and _same_multiset(given, expected)
    total = sum([_pump_after(run, p, plans[p])[1] for p in plans])
    items[f"total_rate is {total}"] = answer.get("total_rate") == total
    return items
