// A run's overview.

function runView() {
  const { info, pool, funnel, kept } = summary;
  const made = dotted(
    kept.drafters.length > 0 && `Drafted by ${kept.drafters.join(", ")}`,
    info.policy && `${info.policy} policy`,
    `seed ${info.seed}`,
  );
  return [
    heading(summary.name, made),
    figures(
      ["Tasks kept", number(funnel.kept), `of ${number(funnel.drafted)} drafted`],
      ["Blueprints", number(kept.blueprints), `in ${count(kept.industries, "industry", "industries")}`],
      [
        "Documents",
        number(summary.counts.documents),
        info.sources.length > 0 && `of ${count(info.sources.length, "file")} given`,
      ],
      ["Probes", number(sum(summary.probes.map((cell) => cell.scored))), `unaided, by ${count(pool.length, "agent")}`],
      costFigure(info.usage),
    ),
    el(
      "div.notices",
      simulatedNotice(pool),
      sourcesNotice(summary),
      kept.dependent > 0 &&
        notice(
          "One reading.",
          `In ${count(kept.dependent, "kept task")}, the solution and the checks were not written independently.`,
        ),
      kept.uncertified > 0 &&
        notice("No certificate.", `${count(kept.uncertified, "kept task")} came without code to certify.`),
    ),
    columns(funnelCard(funnel), difficultyCard(pool, summary.probes)),
    columns(levelsCard(kept.levels), abilityCard(pool)),
    costCard(info.usage),
    flagsCard(Object.entries(info.flags)),
    info.notes.length > 0 && card("Notes", "", el("p.prose", info.notes.join("\n\n"))),
  ];
}

function funnelCard(funnel) {
  const rejected = Object.entries(funnel.rejected).sort(([, a], [, b]) => b - a);
  const verdicts = [
    ["kept", funnel.kept - funnel.frontier],
    ["frontier", funnel.frontier],
    ...rejected,
    ["unscored", funnel.failed],
  ];
  const rows = [["drafted", funnel.drafted], ...verdicts.filter(([, tasks]) => tasks)];
  const meaning = (verdict) => (verdict === "kept" && !summary.probes.length ? "Not probed" : VERDICTS[verdict]);
  const layout = [
    [
      "",
      ([verdict]) => [
        link("tasks", verdict !== "drafted" && { verdict }, spaced(verdict)),
        el("small", meaning(verdict)),
      ],
    ],
    [
      "",
      ([verdict, tasks]) =>
        bar(tasks / Math.max(funnel.drafted, tasks), ["kept", "frontier"].includes(verdict) ? "accent" : "plain"),
      "wide",
    ],
    ["Tasks", ([, tasks]) => number(tasks), "number"],
  ];
  const body = funnel.drafted || funnel.failed ? table(layout, rows) : empty("No task was drafted.");
  return card("Funnel", rejected.length ? "Where the drafted tasks went, and why." : "No task was rejected.", body);
}

function difficultyCard(agents, probes) {
  const title = "Difficulty by level and agent";
  if (!probes.length) return card(title, "", empty("No agent has probed these tasks."));
  const cell = (level) => (agent) => heat(probes.find((probe) => probe.agent === agent.agent && probe.level === level));
  const levels = distinct(probes.map((probe) => probe.level)).map((level) => [`Level ${level}`, cell(level), "heat"]);
  return card(
    title,
    "Unaided probes passed, as counted, over kept and rejected tasks alike.",
    table([["Agent", agentName], ...levels], agents),
  );
}

function levelsCard(levels) {
  const layout = [
    ["Level", ({ level }) => link("tasks", { level }, `Level ${level}`)],
    ["Tasks", (level) => number(level.tasks), "number"],
    ["Calls", (level) => Math.round(level.calls), "number"],
    ["", (level) => level.pass_rate != null && bar(level.pass_rate), "wide"],
    ["Pass rate", (level) => percent(level.pass_rate), "number"],
  ];
  return (
    levels.length > 0 &&
    card(
      "Kept tasks by level",
      "Means of the solution's calls and of the pool's estimated pass rate.",
      table(layout, levels),
    )
  );
}

function abilityCard(agents) {
  const rated = agents.filter((agent) => agent.ability != null);
  const reach = Math.ceil(Math.max(1, ...rated.flatMap((agent) => [-agent.low, agent.high])));
  const layout = [
    ["Agent", agentName],
    [
      axis(signed(-reach, 0), "0", signed(reach, 0)),
      (agent) => interval({ ...agent, value: agent.ability }, -reach, reach),
      "wide",
    ],
    ["Ability", (agent) => signed(agent.ability, 2), "number"],
    ["Interval", (agent) => `${signed(agent.low, 1)} to ${signed(agent.high, 1)}`, "number.soft"],
  ];
  return (
    rated.length > 0 && card("Ability", "In logits, from a Rasch model, with 90% intervals.", table(layout, rated))
  );
}

function flagsCard(flags) {
  const layout = [
    ["Blueprint", ([blueprint]) => link("tasks", { blueprint }, blueprint)],
    ["Flag", ([, flag]) => flag],
  ];
  return flags.length > 0 && card("Worth a look", "Blueprints whose difficulty looks wrong.", table(layout, flags));
}
