// The task browser, and one task in full.

const passRate = (task) => ({
  value: task.pass_rate,
  low: task.pass_rate_low ?? task.pass_rate,
  high: task.pass_rate_high ?? task.pass_rate,
});

function tasksView(query) {
  const wording = block("wording");
  const rules = (task) => task.decisive_rules.map((rule) => `${rule} ${wording[task.blueprint]?.[rule] ?? ""}`);
  const layout = [
    ["Task", (task) => [link("task", { id: task.id }, task.id), el("small", task.scenario)]],
    ["Industry", (task) => task.industry],
    ["Level", (task) => task.level, "number"],
    ["Calls", (task) => task.calls || NONE, "number"],
    ["Verdict", (task) => verdictTag(task.verdict)],
    [axis("0", "100%"), (task) => task.pass_rate != null && interval(passRate(task))],
    ["Pass rate", (task) => percent(task.pass_rate), "number"],
  ];
  return [
    heading("Tasks"),
    simulatedNotice(summary.pool),
    browser("tasks", query, {
      layout,
      filters: { verdict: "verdicts", level: "levels", industry: "industries", features: "features" },
      hidden: ["blueprint", "decisive_rules"],
      searched: (task) => [task.id, task.scenario, task.industry, task.opening, rules(task), task.features],
    }),
  ];
}

async function taskView(task) {
  const shared = [task.tools, task.criteria, task.answer_schema, task.grounds];
  const [tools, criteria, answerSchema, grounds] = await Promise.all(shared.map((key) => key && unpack(key)));
  const about = dotted(task.id, task.industry, task.occupation, `level ${task.level}`, `drafted by ${task.drafter}`);
  const episodes = summary.counts.episodes > 0 && link("episodes", { task: task.id }, "See its episodes");
  return [
    heading(task.scenario || task.id, about, tags(verdictTag(task.verdict), task.evidence, episodes)),
    task.instruction && card("Instruction", "", el("p.prose", task.instruction)),
    grounds && rulesCard(task, grounds),
    columns(certificateCard(task, grounds), calibrationCard(task)),
    columns(toolsCard(tools, answerSchema), criteriaCard(criteria)),
    task.reference_calls.length > 0 && referenceCard(task),
  ];
}

function quotation(citation) {
  const place = citation.file
    ? tags(dotted(citation.file, citation.section), modelWrittenTag(citation))
    : tag("not found in the documents", "bad");
  return el("blockquote", citation.quote, el("small", place));
}

function ruleBesideQuote(rule, remark) {
  const quotes =
    rule.source === "house"
      ? el("p.soft", "A house rule: it stands in the instruction.")
      : rule.citations.map(quotation);
  const words = [
    tags(el("code", rule.id), remark),
    el("p.prose", rule.statement),
    rule.mistake && el("small", `If overlooked: ${rule.mistake}`),
  ];
  return el("div.rule", el("div", words), el("div", quotes));
}

function rulesCard(task, grounds) {
  const decides = (rule) => task.decisive_rules.includes(rule.id);
  const others = grounds.rules.filter((rule) => !decides(rule));
  const feature = ({ kind, description, mistake }) =>
    el(
      "div.rule",
      el("div", tags(el("code", kind), tag("feature", "accent")), el("small", `If overlooked: ${mistake}`)),
      el("p.prose", description),
    );
  return card(
    "Rules",
    "Overlooking a decisive rule fails this task.",
    grounds.rules.filter(decides).map((rule) => ruleBesideQuote(rule, tag("decisive", "accent"))),
    grounds.features.filter(({ kind }) => task.features.includes(kind)).map(feature),
    others.length > 0 &&
      disclosure(
        `${count(others.length, "other rule")} of the blueprint`,
        others.map((rule) => ruleBesideQuote(rule)),
      ),
  );
}

function toolsCard(tools, answerSchema) {
  const finish = answerSchema && { name: "finish", description: "Gives the answer.", parameters: answerSchema };
  const item = ({ name, description, parameters = {} }) =>
    disclosure(
      [
        el("code", name, el("span.soft", `(${Object.keys(parameters?.properties ?? {}).join(", ")})`)),
        el("small", [description]),
      ],
      data(parameters),
    );
  return tools.length > 0 && card("Tools", "", present([tools.map((tool) => tool.function), finish]).map(item));
}

function criteriaCard(criteria) {
  const item = (criterion) =>
    el(
      "div.item",
      tags(el("code", criterion.id), tag(criterion.kind), criterion.judged && tag("judged by a model", "warn")),
      el("small.prose", criterion.text),
    );
  return criteria.length > 0 && card("Criteria", "", criteria.map(item));
}

function certificateCard({ certificate }, grounds) {
  if (!certificate) return card("Certificate", "", empty("None: this task has no code, and a model judges it."));
  if (certificate.reason)
    return card(
      "Certificate",
      "",
      facts([
        ["Refused", verdictTag(certificate.reason)],
        ["Evidence", certificate.evidence],
      ]),
    );
  return card(
    "Certificate",
    "",
    facts([
      ["Solution", tags(tag("certified", "good"), "passes the checks, and replays exactly")],
      ["Wrong runs", `${number(certificate.wrong_runs)} fail, as they should`],
      ["Harmless variants", `${number(certificate.harmless_variants)} pass`],
      [
        "Checks",
        certificate.independent ? "Written without sight of the solution" : "Not written independently of the solution",
      ],
      ["Also pass", certificate.tolerated.length > 0 && certificate.tolerated.map((what) => el("p", el("code", what)))],
      ["Model's review", grounds?.review],
    ]),
  );
}

function calibrationCard(task) {
  const range =
    task.difficulty_low != null ? ` (${signed(task.difficulty_low, 1)} to ${signed(task.difficulty_high, 1)})` : "";
  return (
    task.pass_rate != null &&
    card(
      "Difficulty",
      "Estimates for this pool, with 90% intervals.",
      facts([
        [
          "Pool",
          tags(
            task.pool.replaceAll(",", ", "),
            summary.pool.some((agent) => agent.simulated) && tag("simulated", "warn"),
          ),
        ],
        ["Pass rate", `${percent(task.pass_rate)} (${span(passRate(task))})`],
        ["Difficulty", task.difficulty != null && `${signed(task.difficulty, 2)} logits${range}`],
        ["Without documents", task.pass_rate_without_documents != null && percent(task.pass_rate_without_documents)],
        ["Split", task.split],
        ["Flags", task.flags.join("; ")],
      ]),
    )
  );
}

function referenceCard(task) {
  const calls = task.reference_calls.map((call) => `${call.tool}(${JSON.stringify(call.arguments)})`);
  return card(
    "Solution",
    "",
    disclosure(count(calls.length, "call"), data(calls.join("\n"))),
    disclosure("Answer", data(task.reference_answer)),
  );
}
