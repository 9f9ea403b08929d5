import datetime
import re

HOLDING_HOURS = {"nitrate": 48, "orthophosphate": 48, "ammonia": 672, "chloride": 672,
                 "sulfate": 672, "lead": 4320, "copper": 4320}
MINIMUM_ML = {"nitrate": 100, "orthophosphate": 50, "ammonia": 250, "chloride": 50,
              "sulfate": 75, "lead": 200, "copper": 200}
METALS = ["lead", "copper"]
CORRECTION = r"Signed correction from the sampler: the sample on form (COC-\d+) was collected at ([\d-]+)[T ](\d\d:\d\d)"
AMENDMENT = r"Signed project plan amendment, effective immediately: the holding time for (\w+) is ([\d,]+) hours"


def shift(time, hours):
    return (datetime.datetime.fromisoformat(time) + datetime.timedelta(hours=hours)).isoformat()[:16]


def minutes_between(start, end):
    days = (datetime.date.fromisoformat(end[:10]) - datetime.date.fromisoformat(start[:10])).days
    return days * 1440 + (int(end[11:13]) - int(start[11:13])) * 60 + int(end[14:16]) - int(start[14:16])


def tenths(value):
    return int(round(value * 10))


def read_client(call, client_id, ignore):
    record = call("get_client", client_id=client_id)
    client = {"standing_consent": record["standing_consent"], "consent": {}, "collected": {}, "hours": {}, "max_temp": 60}
    plan = record["plan"]
    if plan and plan["signed"]:
        client["hours"] = dict(plan["holding_hours"])
        if plan["max_temp_c"] is not None:
            client["max_temp"] = min(60, tenths(plan["max_temp_c"]))
    if not record["message_count"] or "scattered-facts" in ignore:
        return client

    for message in call("list_correspondence", client_id=client_id)["messages"]:
        text = message["text"]
        for form_id in re.findall(r"COC-\d+", text):
            if text.startswith("We consent in writing"):
                client["consent"][form_id] = True
            elif text.startswith("We withdraw any consent"):
                client["consent"][form_id] = False
        for form_id, date, clock in re.findall(CORRECTION, text):
            client["collected"][form_id] = date + "T" + clock
        for analyte, hours in re.findall(AMENDMENT, text):
            client["hours"][analyte.lower()] = int(hours.replace(",", ""))
    return client


def collection_time(form, client, ignore):
    if form["sample_type"] == "composite":
        return form["composite_start" if "holding-time" in ignore else "composite_end"]
    return client["collected"].get(form["id"], form["collected_at"])


def physically_unfit(container, ignore):
    short = container["volume_ml"] < MINIMUM_ML[container["analyte"]] and "physical-rejection" not in ignore
    return short or container["condition"] != "sound" or container["label_id"] is None


def queue_entry(received, deadline, ignore):
    left = minutes_between(received, deadline)
    hours = (left + 59) // 60 if "queue-priority" in ignore else left // 60
    if hours <= 8:
        priority, within = 1, 3
    elif hours <= 48:
        priority, within = 2, 8
    elif hours <= 240:
        priority, within = 3, 48
    else:
        priority, within = 4, 168
    target = shift(received, within)
    return {"priority": priority, "start_by": min(target, deadline) if left >= 0 else target}


def not_accepted(disposition):
    return {"disposition": disposition, "qualifiers": [], "acidify": False, "queue": None}


def assess(container, form, delivery, client, ignore):
    if physically_unfit(container, ignore):
        return not_accepted("reject")
    if "custody-holds" not in ignore:
        if container["seal"] == "broken":
            return not_accepted("hold_quality_manager")
        if not form["signed"] or form["sample_id"] != container["label_id"]:
            return not_accepted("hold_project_manager")
    collected = collection_time(form, client, ignore)
    if collected is None:
        return not_accepted("hold_project_manager")

    analyte, received = container["analyte"], delivery["received_at"]
    manual = HOLDING_HOURS[analyte]
    deadline = shift(collected, min(manual, client["hours"].get(analyte, manual)))
    cooling = delivery["on_ice"] and received <= shift(collected, 4) and "cooler-temperature" not in ignore
    warm = tenths(delivery["temp_c"]) > client["max_temp"] and analyte not in METALS + ["chloride"] and not cooling
    unpreserved = analyte in METALS + ["ammonia"] and tenths(container["ph"]) > 20
    acidify = unpreserved and (analyte in METALS or "acid-preservation" in ignore) and received <= shift(collected, 336)
    found = {"H": received > deadline, "P": unpreserved and not acidify, "T": warm}
    faults = [code for code in sorted(found) if found[code]]

    if faults:
        consent = client["consent"].get(form["id"], client["standing_consent"])
        if form["permit_compliance"] and not (consent and "faulted-sample-disposition" in ignore):
            return not_accepted("reject")
        if not consent:
            return not_accepted("hold_project_manager")
    return {"disposition": "accept_qualified" if faults else "accept", "qualifiers": faults,
            "acidify": acidify, "queue": queue_entry(received, deadline, ignore)}


def targets(call, brief):
    named = re.findall(r"CTR-\d+", brief["scope"])
    if named:
        return named
    first = call("list_containers", bench=brief["bench"], status="awaiting", page=1)
    rows = list(first["containers"])
    for page in range(2, first["pages"] + 1):
        rows.extend(call("list_containers", bench=brief["bench"], status="awaiting", page=page)["containers"])
    return [row["id"] for row in rows]


def solve(call, brief, ignore):
    answer = {"accepted_ids": [], "rejected_ids": [], "held_ids": []}
    deliveries, clients = {}, {}
    for container_id in targets(call, brief):
        container = call("get_container", container_id=container_id)
        form = call("get_custody_form", form_id=container["form_id"])
        delivery_id = container["delivery_id"]
        if delivery_id not in deliveries:
            deliveries[delivery_id] = call("get_delivery", delivery_id=delivery_id)
        client_id = deliveries[delivery_id]["client_id"]
        if client_id not in clients:
            clients[client_id] = read_client(call, client_id, ignore)

        result = assess(container, form, deliveries[delivery_id], clients[client_id], ignore)
        disposition = result["disposition"]
        call("record_disposition", container_id=container_id, disposition=disposition, qualifiers=result["qualifiers"])
        if result["queue"]:
            if result["acidify"]:
                call("acidify_container", container_id=container_id)
            call("queue_container", container_id=container_id, **result["queue"])
            answer["accepted_ids"].append(container_id)
        else:
            if disposition == "reject" or "client-notification" not in ignore:
                call("notify_client", container_id=container_id)
            answer["rejected_ids" if disposition == "reject" else "held_ids"].append(container_id)
    return answer
