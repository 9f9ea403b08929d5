import datetime

# rating kg/h, maximum pressure (tenths), TDS limit, reference stack (tenths)
BOILERS = {
    "B1": (6000, 100, 3500, 2100),
    "B2": (6000, 100, 3500, 2150),
    "B3": (9000, 130, 3000, 2250),
    "B4": (12000, 160, 2500, 2350),
    "B5": (12000, 160, 2500, 2300),
    "B6": (3000, 80, 3200, 1950),
}
TRIGGERS = {"pump": "start_standby_pump", "valve": "open_feed_bypass",
            "priming": "level_setpoint_mm", "low_air": "damper_pct", "high_air": "damper_pct"}
AIR = ["low_air", "high_air"]
WET = ["foaming", "priming", "no_match"]
SYMPTOMS = {
    "level": "Water level low", "pump": "Water level low", "valve": "Water level low",
    "pressure": "Steam pressure high", "ph": "Boiler water quality alarm",
    "cutout": "Level controls alarm", "foaming": "Wet steam at outlet",
    "priming": "Wet steam at outlet", "no_match": "Wet steam at outlet",
    "low_air": "Flue oxygen out of band", "high_air": "Flue oxygen out of band",
    "fouled": "Stack temperature high",
}
OLD_ALARMS = ["Water level low", "Wet steam at outlet", "Flue oxygen out of band",
              "Stack temperature high"]
REMARKS = ["Gauge glasses blown through; both clear.",
           "Shift handover walk-round completed.",
           "Panel lamp test completed; all lamps working.",
           "Floor around the firing end swept and cleared."]
PUMP_JOBS = ["a leaking mechanical seal", "a motor bearing change", "a damaged coupling"]


def stamp(now, ago):
    return (now - datetime.timedelta(minutes=ago)).isoformat()[:16]


def tenths(value):
    return str(value // 10) + "." + str(value % 10)


def spec(kind, extra=None):
    """need: damper steps that would clear the fault; prior: steps already logged."""
    s = {"kind": kind, "cause": None, "persist": False, "need": 1, "prior": 0, "standby": None,
         "restricted": False, "invalid": False, "corrected": False, "compete": False}
    s.update(extra or {})
    return s


def cost(s):
    """Writes and rechecks that a boiler takes."""
    kind = s["kind"]
    if kind == "shutdown":
        return 5 if s["cause"] == "level" else 4
    if kind in AIR:
        left = 3 - s["prior"]
        return 2 * min(left, s["need"]) + (1 if s["need"] > left else 0)
    if kind == "foaming":
        return 1 if s["restricted"] else 2
    if kind in ("fouled", "no_match") or s["standby"] == "out":
        return 1
    return (3 if kind == "pump" else 2) + (1 if s["persist"] else 0)


def chance(rng, p):
    return rng.random() < p


def shutdown(rng, causes):
    return spec("shutdown", {"cause": rng.choice(causes), "compete": chance(rng, 0.6)})


def feed_fault(rng, kind):
    return spec(kind, {"persist": chance(rng, 0.35), "compete": chance(rng, 0.4),
                       "standby": rng.choice([None, "back"])})


def plan(rng, level):
    """Specs for the boilers in alarm at the start."""
    if level == 1:
        kind = rng.choice(["valve", "priming", "low_air", "high_air", "fouled"])
        return [shutdown(rng, ["pressure", "ph", "cutout"]),
                spec(kind, {"compete": chance(rng, 0.5)})]
    wet = rng.choice(["foaming", "foaming", "priming", "priming", "no_match"])
    extra = {"restricted": wet == "foaming" and chance(rng, 0.5),
             "persist": wet == "priming" and chance(rng, 0.35), "compete": chance(rng, 0.5)}
    if level == 2:
        extra["invalid"] = not extra["restricted"] or chance(rng, 0.5)
        specs = [spec(wet, extra),
                 spec(rng.choice(AIR), {"need": rng.randint(1, 2), "compete": True})]
        if chance(rng, 0.65):
            specs.append(shutdown(rng, ["level", "level", "pressure", "ph", "cutout"]))
        else:
            specs.append(feed_fault(rng, "pump"))
        room = 13 - sum([cost(s) for s in specs])
        options = [spec("fouled", {"invalid": chance(rng, 0.5)}),
                   spec("pump", {"standby": "out"}), spec("no_match"),
                   feed_fault(rng, "valve"), feed_fault(rng, "valve"), feed_fault(rng, "pump")]
        specs.append(rng.choice([s for s in options if cost(s) <= room]))
        return specs
    extra["corrected"] = True
    extra["invalid"] = chance(rng, 0.4)
    stop = shutdown(rng, ["level", "level", "pressure", "ph", "cutout"])
    stop["corrected"] = stop["cause"] == "ph" and chance(rng, 0.6)
    # Either kind of decisive log entry leads to an escalation.
    if chance(rng, 0.5):
        logged = spec("pump", {"standby": "out", "compete": chance(rng, 0.4)})
        kind = rng.choice(["valve", "valve", "fouled", "foaming"])
    else:
        prior = rng.randint(1, 2)
        logged = spec(rng.choice(AIR), {"prior": prior, "need": 4 - prior})
        kind = rng.choice(["pump", "pump", "valve", "fouled"])
    fifth = feed_fault(rng, kind) if kind in ("pump", "valve") else spec(kind)
    fifth["invalid"] = True
    damper = spec(rng.choice(AIR), {"need": rng.choice([2, 3, 3, 4]), "compete": chance(rng, 0.7)})
    specs = [stop, spec(wet, extra), logged, damper, fifth]
    if sum([cost(s) for s in specs]) < 13:  # keep the case long enough for its level
        damper["need"] = 3
    return specs


def normal(rng, boiler):
    _, top, _, ref = BOILERS[boiler]
    pressure = top - rng.choice([0, 1, rng.randint(3, 12), rng.randint(3, 12)])
    return {"level_mm": rng.choice([100, 180, rng.randint(120, 170), rng.randint(120, 170)]),
            "pressure": pressure, "feed_pressure": pressure + rng.randint(22, 35),
            "stack": ref + rng.choice([300, rng.randint(0, 280), rng.randint(0, 200)]),
            "oxygen": rng.choice([195, 504, rng.randint(230, 470), rng.randint(230, 470)]),
            "wet_steam": False, "cutout_test": "passed"}


def changed(stage, changes):
    out = dict(stage)
    out.update(changes)
    return out


def air_stages(rng, s, good, hot):
    if s["kind"] == "low_air":
        last, step = rng.choice([194, 190, rng.randint(165, 189)]), -rng.randint(16, 26)
        clear = rng.choice([195, 200, last - step + 15])
    else:
        last, step = rng.choice([505, 510, rng.randint(512, 535)]), rng.randint(22, 40)
        clear = rng.choice([504, 500, rng.randint(475, 498)])
    stages = []
    for i in range(s["need"]):
        left = s["need"] - 1 - i
        stage = changed(good, {"oxygen": last + step * left})
        if s["compete"]:
            stage["stack"] = hot + 25 * left
        stages.append(stage)
    return stages + [changed(good, {"oxygen": clear})]


def make_plant(rng, boiler, s):
    _, top, _, ref = BOILERS[boiler]
    kind = s["kind"]
    good = normal(rng, boiler)
    hot = ref + rng.choice([301, 305, rng.randint(310, 420)])
    if kind in AIR:
        return {"trigger": TRIGGERS[kind], "stages": air_stages(rng, s, good, hot)}
    first = dict(good)
    if s["compete"] and kind not in ("fouled", "no_match", "quiet"):
        first.update(rng.choice([{"oxygen": rng.randint(515, 620)},
                                 {"oxygen": rng.randint(140, 188)}, {"stack": hot}]))
    later = None
    if kind == "shutdown":
        if s["cause"] == "level":
            first["level_mm"] = rng.choice([39, 38, rng.randint(25, 37)])
            first["feed_pressure"] = first["pressure"] + rng.randint(5, 26)
        elif s["cause"] == "pressure":
            first["pressure"] = top + rng.choice([1, 1, 2, 3])
            first["feed_pressure"] = first["pressure"] + rng.randint(22, 30)
        elif s["cause"] == "cutout":
            first["cutout_test"] = "failed"
    elif kind in ("pump", "valve"):
        margins = [19, 19, rng.randint(4, 18)] if kind == "pump" else [20, 20, rng.randint(21, 32)]
        first["feed_pressure"] = first["pressure"] + rng.choice(margins)
        first["level_mm"] = rng.choice([40, 99, rng.randint(41, 98), rng.randint(41, 98)])
        if s["persist"]:
            later = changed(first, {"level_mm": min(99, first["level_mm"] + rng.randint(2, 20))})
        else:
            later = changed(good, {"level_mm": rng.choice([100, rng.randint(102, 135)])})
    elif kind in WET:
        first["wet_steam"] = True
        if kind == "priming" or (kind == "foaming" and chance(rng, 0.7)):
            first["level_mm"] = rng.choice([181, rng.randint(183, 215), rng.randint(183, 215)])
        if kind == "priming" and s["persist"]:
            later = changed(first, {"level_mm": max(181, first["level_mm"] - rng.randint(2, 12))})
        elif kind == "priming":
            later = changed(good, {"level_mm": rng.randint(140, 172)})
    elif kind == "fouled":
        first["stack"] = hot
    return {"trigger": TRIGGERS.get(kind), "stages": [first] if later is None else [first, later]}


def sample(rng, now, ago, tds, ph):
    return {"id": None, "drawn_at": stamp(now, ago), "cooled": True,
            "temp": rng.choice([250, rng.randint(185, 248), rng.randint(185, 248)]),
            "calibrated_on": stamp(now, ago + 1440 * rng.randint(1, 5))[:10], "tds": tds, "ph": ph}


def make_samples(rng, now, elapsed, boiler, s, level):
    """The boiler's samples, and the correction to the governing one (or None)."""
    limit = BOILERS[boiler][2]
    # Shifts here never span midnight, so every sample has today's limit.
    if boiler == "B3" and stamp(now, 0) >= "2026-05-01":
        limit = 2800
    over = limit + rng.choice([1, 10, rng.randint(20, 190), rng.randint(20, 190)])
    under = limit - rng.choice([0, 10, rng.randint(20, 190), rng.randint(200, 700)])
    acid, sound = rng.choice([84, 84, 83, 81]), rng.randint(106, 117)
    foaming, low_ph = s["kind"] == "foaming", s["cause"] == "ph"
    tds, ph = (over if foaming else under), (acid if low_ph else sound)
    # The figure that would lead to a different diagnosis
    if s["kind"] in WET:
        field, wrong = "tds", (under if foaming else over)
    else:
        field, wrong = "ph", (sound if low_ph else acid)

    rows = []
    if level > 1 or chance(rng, 0.5):
        ago = elapsed + rng.randint(30, 120) if chance(rng, 0.6) else rng.randint(90, 140)
        old = limit - rng.randint(100, 700)
        if level > 1 and s["kind"] in ("priming", "no_match") and chance(rng, 0.5):
            old = limit + rng.randint(20, 150)
        rows.append(sample(rng, now, ago, old, rng.randint(105, 116)))
    ago = rng.randint(20, 45)
    governing = sample(rng, now, ago, tds, ph)
    rows.append(governing)
    fix = None
    if s["corrected"]:
        fix = {"row": governing, "field": field, "value": governing[field],
               "ago": rng.randint(3, ago - 5)}
        governing[field] = wrong
    if s["invalid"]:
        ago = rng.randint(6, 15)
        bad = sample(rng, now, ago, tds, ph)
        bad[field] = wrong
        if field == "tds":
            bad["tds"] += rng.randint(5, 40) * (-1 if foaming else 1)
        defect = rng.choice(["cooler", "warm", "calibration"])
        if defect == "cooler":
            bad["cooled"] = False
            bad["temp"] = rng.choice([rng.randint(225, 248), rng.randint(450, 700)])
        elif defect == "warm":
            bad["temp"] = rng.choice([251, 255, rng.randint(260, 320)])
        else:
            bad["calibrated_on"] = stamp(now, ago + 1440 * rng.randint(9, 14))[:10]
        rows.append(bad)
    return rows, fix


def entry(now, ago, kind, text):
    return {"at": stamp(now, ago), "kind": kind, "text": text}


def correction(now, fix):
    row, field, value = fix["row"], fix["field"], fix["value"]
    if field == "tds":
        words = "TDS was entered as " + str(row["tds"]) + " ppm and should read " + str(value) + " ppm."
    else:
        words = "pH was entered as " + tenths(row["ph"]) + " and should read " + tenths(value) + "."
    return changed(entry(now, fix["ago"], "correction", "Correction to sample " + row["id"] + ": " + words),
                   {"sample_id": row["id"], "field": field, "value": value})


def make_log(rng, now, elapsed, s, controls, alarm, fix):
    log = [entry(now, elapsed - rng.randint(5, 50), "remark", rng.choice(REMARKS))]
    if s["restricted"]:
        log.append(entry(now, elapsed + rng.randint(60, 600), "remark",
                         "Output restricted to 50 percent of rating (" + str(controls["output_limit_kgh"])
                         + " kg/h) by the Chief Engineer until the burner is next serviced."
                         + " The restriction is set and remains in force."))
    if s["standby"]:
        ago = elapsed + rng.randint(200, 1500)
        if s["standby"] == "out" and chance(rng, 0.4):
            log.append(entry(now, ago + 2900, "standby_out",
                             "Standby feed pump out of service for inspection."))
            log.append(entry(now, ago + 2500, "standby_back",
                             "Standby feed pump tested and back in service."))
        log.append(entry(now, ago, "standby_out",
                         "Standby feed pump out of service for " + rng.choice(PUMP_JOBS) + "."))
        if s["standby"] == "back":
            log.append(entry(now, rng.randint(70, elapsed), "standby_back",
                             "Standby feed pump tested and back in service."))
    step = 3 if s["kind"] == "low_air" else -2
    for i in range(s["prior"]):
        after = controls["damper_pct"] - step * (s["prior"] - 1 - i)
        log.append(entry(now, alarm["ago"] - 3 - 12 * i, "damper_adjusted",
                         "Air damper " + ("opened" if step > 0 else "closed") + " from "
                         + str(after - step) + " to " + str(after) + " percent for alarm "
                         + alarm["id"] + "."))
    if fix:
        log.append(correction(now, fix))
    return sorted(log, key=lambda e: e["at"])


def symptom(s):
    return SYMPTOMS[s["cause"] or s["kind"]]


def make_case(rng, level):
    elapsed = rng.randint(160, 420)
    start = datetime.datetime(2026, rng.choice([4, 4, 5, 5, 6, 7]), rng.randint(1, 30), rng.choice([6, 14]))
    now = start + datetime.timedelta(minutes=elapsed)
    names = sorted(BOILERS)
    order = rng.sample(names, 6)
    planned = plan(rng, level)
    if planned[0]["kind"] in WET or level == 3:
        # Often put the TDS question on B3, whose limit was amended.
        index = 1 if level == 3 else 0
        if chance(rng, 0.3):
            order = [b for b in order if b != "B3"]
            order.insert(index, "B3")
    targets, quiet = order[:len(planned)], order[len(planned):]
    specs = {b: s for b, s in zip(targets, planned)}
    for b in quiet:
        specs[b] = spec("quiet", {"invalid": level == 2 and chance(rng, 0.3),
                                  "restricted": level > 1 and chance(rng, 0.15)})
    late = quiet[0] if level == 3 else None
    late_spec = None
    if late:
        kind = rng.choice(["pump", "valve", "priming", "low_air", "high_air"])
        late_spec = spec(kind, {"need": rng.randint(1, 2), "persist": chance(rng, 0.25),
                                "compete": chance(rng, 0.4)})

    rows = []
    for b in targets:
        s = specs[b]
        rows.append({"boiler": b, "status": "active", "text": symptom(s),
                     "ago": rng.randint(28, 45) if s["prior"] else rng.randint(2, 14)})
    cleared = quiet[:level] if level < 3 else quiet + rng.sample(targets, rng.randint(1, 3))
    for b in cleared:
        rows.append({"boiler": b, "status": "cleared", "text": rng.choice(OLD_ALARMS),
                     "ago": rng.randint(75, elapsed + 120)})
    rng.shuffle(rows)
    first_alarm = rng.randint(101, 180)
    alarms, active = {}, {}
    for i, row in enumerate(sorted(rows, key=lambda r: -r["ago"])):
        alarm_id = "A-" + str(first_alarm + i)
        alarms[alarm_id] = {"boiler": row["boiler"], "at": stamp(now, row["ago"]),
                            "status": row["status"], "text": row["text"]}
        if row["status"] == "active":
            active[row["boiler"]] = {"id": alarm_id, "ago": row["ago"]}

    plant, controls, samples, fixes, drawn = {}, {}, {}, {}, []
    for b in names:
        s, rating = specs[b], BOILERS[b][0]
        plant[b] = make_plant(rng, b, s)
        controls[b] = {"damper_pct": rng.randint(30, 68),
                       "level_setpoint_mm": rng.choice([150, 155, 160, 165, 170]),
                       "output_limit_kgh": rating // 2 if s["restricted"] else rating}
        taken, fix = make_samples(rng, now, elapsed, b, s, level)
        samples[b] = taken
        fixes[b] = fix
        drawn.extend(taken)
    first_sample = rng.randint(201, 280)
    for i, row in enumerate(sorted(drawn, key=lambda r: r["drawn_at"])):
        row["id"] = "S-" + str(first_sample + i)
    logs = {b: make_log(rng, now, elapsed, specs[b], controls[b], active.get(b), fixes[b])
            for b in names}

    pending = None
    if late:
        alarm_id = "A-" + str(first_alarm + len(rows))
        text = symptom(late_spec)
        pending = {
            "boiler": late, "alarm_id": alarm_id,
            "alarm": {"boiler": late, "at": stamp(now, 0), "status": "active", "text": text},
            "notice_id": "N-1",
            "notice": {"at": stamp(now, 0), "boiler": late,
                       "text": "New alarm " + alarm_id + " on " + late + ": " + text + "."},
            "plant": make_plant(rng, late, late_spec),
        }

    scope = "every boiler that is in alarm at any point before you finish"
    if level == 1:
        scope = "the alarms on " + " and ".join(sorted(targets))
    state = {"now": stamp(now, 0), "gas_alarm": False, "alarms": alarms, "plant": plant,
             "controls": controls, "samples": samples, "logs": logs, "notices": {},
             "actions": {b: [] for b in names},
             "feed": {"writes": 0, "unread": 0, "pending": pending}}
    return {"state": state, "brief": {"now": state["now"], "scope": scope}}
