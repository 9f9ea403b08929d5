// An evaluation's leaderboard and failures.

function leaderboardView() {
  const { agents, results, comparisons, worlds, judges, unscored, usage } = summary.evaluation;
  const most = (name) => Math.max(0, ...agents.map((agent) => agent[name]));
  const simulators = worlds.filter((world) => world !== "code");
  const modes = distinct(results.map((result) => result.faults));
  const lost = sum(Object.values(unscored));
  const levels = (agent) => agent.by_level;
  return [
    heading(summary.name ? `Evaluation on ${summary.name}` : "Evaluation"),
    figures(
      ["Agents", number(agents.length), `under ${modes.join(", ") || "no fault mode"}`],
      ["Tasks", number(most("tasks")), `from ${count(most("blueprints"), "blueprint")}`],
      ["Episodes scored", number(sum(agents.map((agent) => agent.scored))), `${number(lost)} unscored`],
      costFigure(usage),
    ),
    el(
      "div.notices",
      simulatedNotice(agents),
      sourcesNotice(summary),
      simulators.length > 0 &&
        notice("A model played the world.", `Scores depend on the simulator: ${simulators.join(", ")}.`),
      judges.length > 0 && notice("A model judged.", `Some criteria were decided by ${judges.join(", ")}.`),
      lost > 0 &&
        notice(`${count(lost, "episode")} unscored.`, [
          "They count neither as passes nor as failures. ",
          link("failures", null, "See why."),
        ]),
    ),
    leaderboardCard(agents),
    columns(
      robustnessCard(agents, results, modes),
      profileCard("Completion by level", agents, levels, (level) => `Level ${level}`),
    ),
    profileCard(
      "Profiles by industry",
      agents,
      (agent) => agent.by_industry,
      (industry) => industry,
    ),
    comparisons.length > 0 && comparisonsCard(comparisons),
    costCard(usage),
  ];
}

function leaderboardCard(agents) {
  const k = Math.min(
    ...agents.filter((agent) => agent.scored).map((agent) => Math.max(1, ...Object.keys(agent.pass_all_k))),
  );
  const layout = [
    ["Agent", (agent) => link("episodes", { agent: agent.agent }, agentName(agent))],
    [axis("0", "50%", "100%"), (agent) => agent.completion && interval(agent.completion), "wide"],
    ["Completion", (agent) => el("b", percent(agent.completion?.value)), "number"],
    ["Interval", (agent) => agent.completion && span(agent.completion), "number.soft"],
    ["Passed", (agent) => `${number(agent.passed)} of ${number(agent.scored)}`, "number"],
    ["Partial score", (agent) => agent.partial_score?.toFixed(2) ?? NONE, "number"],
    k > 1 && k < Infinity && [`All ${k} tries`, (agent) => percent(agent.pass_all_k[k]), "number"],
    ["Passed safely", (agent) => percent(agent.safe_completion), "number"],
    [
      "Cost",
      ({ usage }) => (!usage.calls ? NONE : usage.unpriced_calls ? "unknown" : dollars(usage.cost_usd)),
      "number",
    ],
  ].filter(Boolean);
  return card(
    "Leaderboard",
    "Episodes passed over all fault modes, with 95% intervals that respect clustering by blueprint.",
    table(layout, agents),
  );
}

function robustnessCard(agents, results, modes) {
  const cell = (mode) => (agent) =>
    heat(results.find((result) => result.agent === agent.agent && result.faults === mode));
  const layout = [
    ["Agent", agentName],
    ...modes.map((mode) => [[mode, el("small", FAULT_MODES[mode])], cell(mode), "heat"]),
    ["Robustness", (agent) => agent.robustness?.toFixed(2) ?? NONE, "number"],
  ];
  const lede =
    modes.length > 1
      ? "Robustness divides the worst mode, where a fault fired, by E0."
      : "Evaluate with --faults E0,E1,E2,E3 to compare the modes.";
  return card("Robustness by fault mode", lede, table(layout, agents));
}

const agentTitle = (agent) => [agent.agent, agent.simulated && el("small", "simulated")];

function profileCard(title, agents, groupsOf, label) {
  const keys = distinct(agents.flatMap((agent) => Object.keys(groupsOf(agent))));
  const cells = agents.map((agent) => [agentTitle(agent), (key) => heat(groupsOf(agent)[key]), "heat"]);
  return card(title, "Episodes passed over all fault modes.", table([["", label], ...cells], keys));
}

function comparisonsCard(comparisons) {
  const points = (share) => signed(share * 100, 0);
  const layout = [
    ["Agents", (pair) => [pair.agent, el("span.soft", " against "), pair.other]],
    [axis("−100", "0", "+100"), (pair) => interval(pair.difference, -1, 1), "wide"],
    ["Gap", (pair) => points(pair.difference.value), "number"],
    ["Interval", ({ difference }) => `${points(difference.low)} to ${points(difference.high)}`, "number.soft"],
    ["Tasks", (pair) => number(pair.tasks), "number"],
    ["", (pair) => (pair.real ? tag("real gap", "accent") : tag("could be chance")), "number"],
  ];
  return card(
    "Head to head",
    "The gap in points of completion on the same tasks, with its 95% interval.",
    table(layout, comparisons),
  );
}

function failuresView() {
  const { agents, unscored } = summary.evaluation;
  const reasons = [
    ["Reason", ([reason]) => reason],
    ["Episodes", ([, episodes]) => number(episodes), "number"],
  ];
  return [
    heading("Failures"),
    failureClassesCard(agents),
    missedRulesCard(agents),
    Object.keys(unscored).length > 0 &&
      card("Unscored episodes", "The same command retries them.", table(reasons, Object.entries(unscored))),
  ];
}

function failureClassesCard(agents) {
  const total = (failure) => sum(agents.map((agent) => agent.failures[failure] ?? 0));
  const classes = distinct(agents.flatMap((agent) => Object.keys(agent.failures))).sort((a, b) => total(b) - total(a));
  const cell =
    ({ agent, failures, scored }) =>
    (failure) => {
      if (!failures[failure]) return el("span", NONE);
      const share = failures[failure] / scored;
      const attributes = { href: address("episodes", { agent, failure }), style: `--share: ${Math.sqrt(share)}` };
      return el("a.bad", attributes, number(failures[failure]), el("small", percent(share)));
    };
  const name = (failure) => [link("episodes", { failure }, spaced(failure)), el("small", FAILURES[failure])];
  const layout = [["Class", name], ...agents.map((agent) => [agentTitle(agent), cell(agent), "heat"])];
  return card(
    "Failure classes",
    "Failed episodes, and their share of the agent's scored ones.",
    classes.length ? table(layout, classes) : empty("No scored episode failed."),
  );
}

const MOST_MISSED = 20;

function missedRulesCard(agents) {
  const misses = agents.flatMap(({ agent, missed_rules }) => missed_rules.map((miss) => ({ ...miss, agent })));
  const groups = Map.groupBy(misses, (miss) => JSON.stringify([miss.blueprint, miss.rule]));
  const rules = [...groups.values()].map((group) => ({
    ...group[0],
    group,
    total: sum(group.map((miss) => miss.episodes)),
  }));
  rules.sort((a, b) => b.total - a.total);
  const layout = [
    [
      "Rule",
      ({ blueprint, rule }) => [link("episodes", { blueprint, rule }, el("code", rule)), el("small", blueprint)],
      "wide",
    ],
    ["The document's words, the house rule or the cue", ({ quote }) => quote && el("blockquote", quote)],
    ["Missed by", ({ group }) => group.map((miss) => el("small", `${miss.agent}: ${number(miss.episodes)}`)), "number"],
    ["Episodes", ({ total }) => el("b", number(total)), "number"],
  ];
  const top = rules.length > MOST_MISSED ? ` The top ${MOST_MISSED} of ${number(rules.length)}.` : "";
  const body = rules.length
    ? table(layout, rules.slice(0, MOST_MISSED))
    : empty("No failure matches a single overlooked rule.");
  return card("Most-missed rules", `Episodes that ended exactly as overlooking the rule does.${top}`, body);
}
