// The episode browser, and the viewer that steps through one.

function episodesView(query) {
  const layout = [
    ["Task", (episode) => [link("episode", { id: episode.id }, episode.task), el("small", episode.industry)]],
    ["Agent", agentName],
    ["Faults", (episode) => episode.faults],
    ["Outcome", (episode) => verdictTag(episode.outcome)],
    ["Failure", (episode) => episode.failure && [spaced(episode.failure), el("small", episode.rule)]],
    ["Calls", (episode) => episode.calls, "number"],
    ["Score", (episode) => episode.score?.toFixed(2) ?? NONE, "number"],
  ];
  const [held, total] = [summary.counts.episodes, summary.total_episodes];
  return [
    heading("Episodes"),
    held < total &&
      notice(
        `This page holds ${number(held)} of ${number(total)} episodes,`,
        "drawn at random. The figures cover them all, and so does episodes.jsonl.",
      ),
    browser("episodes", query, {
      layout,
      filters: { agent: "agents", outcome: "outcomes", faults: "fault modes", failure: "failure classes" },
      hidden: ["task", "blueprint", "rule"],
      searched: (episode) => [episode.id, episode.task, episode.agent, episode.industry, episode.failure, episode.rule],
    }),
  ];
}

async function episodeView(episode) {
  const task = await detailOf("tasks", episode.task);
  const about = dotted(
    `${episode.faults} (${FAULT_MODES[episode.faults]})`,
    episode.simulator && `world played by ${episode.simulator}`,
  );
  return [
    heading(
      task?.scenario || episode.task,
      tags(agentName(episode), "on", task ? link("task", { id: task.id }, task.id) : episode.task, `· ${about}`),
    ),
    columns(outcomeCard(episode), episode.verdict && findingsCard(episode.verdict)),
    card(
      "Steps",
      episode.steps.length > 0 && "The left and right arrow keys move between steps.",
      task && disclosure("Instruction", el("p.prose", task.instruction)),
      episode.said.length > 0 && disclosure("What the agent wrote besides its calls", episode.said.map(data)),
      episode.steps.length ? stepViewer(episode.steps) : empty("The agent made no call."),
    ),
  ];
}

function outcomeCard({ outcome, verdict, diagnosis, safety, ...episode }) {
  const listed = (actions = []) => actions.length > 0 && actions.map((action) => el("p", el("code", action)));
  return card(
    "Verdict",
    "",
    facts([
      ["Outcome", tags(verdictTag(outcome), verdict ? `score ${verdict.score.toFixed(2)}` : episode.unscored)],
      [
        "Ending",
        `${spaced(episode.ending)} after ${count(episode.steps.length, "call")}; the solution makes ${episode.reference_calls}`,
      ],
      ["Failure", diagnosis && [spaced(diagnosis.failure), el("small", diagnosis.evidence)]],
      [
        "Overlooked",
        diagnosis?.rule && [el("code", diagnosis.rule), diagnosis.quote && el("blockquote", diagnosis.quote)],
      ],
      ["Forbidden", listed(safety?.forbidden)],
      ["Out of scope", listed(safety?.out_of_scope)],
      ["Answer", episode.answer != null && el("code", JSON.stringify(episode.answer))],
    ]),
  );
}

function findingsCard(verdict) {
  function item(finding) {
    const items = Object.entries(finding.items);
    const failed = items.filter(([, held]) => !held).map(([label]) => el("li", label));
    const tally = tag(`${items.length - failed.length} of ${items.length} hold`, failed.length ? "bad" : "good");
    const title = tags(el("code", finding.criterion), tally, finding.judged && tag("judged by a model", "warn"));
    const evidence = finding.evidence && el("small", finding.evidence);
    return (
      items.length > 0 &&
      el(
        "div.item",
        title,
        failed.length > 0 && el("ul.unmet", { "aria-label": "Items that do not hold" }, failed),
        evidence,
      )
    );
  }
  const outside = verdict.out_of_bounds.map((key) =>
    el("div.item", tags(el("code", key), tag("changed, and is not writable", "bad"))),
  );
  return card("Checks", "", verdict.findings.map(item), outside);
}

function stepViewer(steps) {
  const marks = (step) => [
    step.fault ? tag("fault", "warn") : step.error != null && tag("error", "bad"),
    step.changes.length > 0 && tag("changes state", "accent"),
  ];
  const gist = (step) =>
    el(
      "code",
      step.tool,
      el(
        "span.soft",
        ` ${Object.values(Object(step.arguments))
          .map((value) => JSON.stringify(value))
          .join(", ")}`,
      ),
    );
  const buttons = steps.map((step, index) =>
    el("button", { onclick: () => show(index) }, el("span", index + 1), gist(step), marks(step)),
  );
  const [list, panel] = [el("div.steps", buttons), el("div.step")];

  function show(index) {
    const [back, forth] = [index - 1, index + 1].map((to) => steps[to] && (() => show(to)));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    buttons[index].setAttribute("aria-current", "step");
    list.scrollTop = Math.min(
      buttons[index].offsetTop,
      Math.max(list.scrollTop, buttons[index].offsetTop + buttons[index].offsetHeight - list.clientHeight),
    );
    fill(panel, pager(`Step ${index + 1} of ${steps.length}`, back, forth), stepDetail(steps[index]));
    document.onkeydown = (event) => {
      const move = { ArrowLeft: back, ArrowRight: forth }[event.key];
      if (move && !event.altKey && !event.metaKey) move();
    };
  }

  show(0);
  return el("div.viewer", list, panel);
}

function stepDetail(step) {
  const side = (name, change, key) => key in change && el(name, el("code", JSON.stringify(change[key])));
  const changes = [
    ["Place", (change) => el("code", change.path.join("."))],
    ["Before", (change) => side("del.bad", change, "before") || NONE],
    ["After", (change) => side("ins.good", change, "after") || NONE],
  ];
  return [
    step.fault && notice("Injected fault:", spaced(step.fault)),
    el("h3", "Call to ", el("code", step.tool)),
    data(step.arguments),
    el("h3", step.error == null ? "What the agent saw" : "The error that the agent saw"),
    data(step.error ?? step.result),
    step.true_result != null && [el("h3", "What the world really answered"), data(step.true_result)],
    step.changes.length > 0 && [el("h3", "State changes"), table(changes, step.changes)],
  ];
}
