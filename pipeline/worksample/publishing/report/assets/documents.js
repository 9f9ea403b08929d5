// What of each document the kept tasks exercise.

function documentsView(query) {
  const share = (parts) => [
    bar(parts.exercised / parts.total),
    el("small", `${number(parts.exercised)} of ${number(parts.total)}`),
  ];
  const layout = [
    [
      "Document",
      (row) => [
        tags(link("document", { id: row.id }, row.title || row.file), modelWrittenTag(row)),
        el("small", row.file),
      ],
    ],
    ["Sections exercised", (row) => share(row.sections)],
    ["Drafted rules exercised", (row) => share(row.rules)],
    ["Kept tasks", (row) => number(row.tasks), "number"],
  ];
  const noted = summary.info.sources.filter((source) => source.note);
  return [
    heading(
      "Documents",
      "A rule is exercised when overlooking it fails a kept task, and a section when such a rule quotes it.",
    ),
    browser("documents", query, { layout, filters: {}, searched: (row) => [row.title, row.file, row.industry] }),
    noted.length > 0 &&
      card(
        "Files that were skipped or gave no task",
        "",
        table(
          [
            ["File", (source) => source.file],
            ["Why", (source) => source.note],
          ],
          noted,
        ),
      ),
  ];
}

function documentView(source) {
  const exercised = source.sections.filter((section) => section.tasks);
  const others = source.sections.filter((section) => !section.tasks);
  const most = Math.max(...exercised.map((section) => section.tasks));
  const strip = source.sections.map(({ id, tasks }) =>
    el(tasks ? "i.accent" : "i", { title: `${id}: ${count(tasks, "task")}` }),
  );
  const layout = [
    ["Section", (section) => section.id],
    ["", (section) => bar(section.tasks / most), "wide"],
    ["Kept tasks", (section) => number(section.tasks), "number"],
  ];
  const usage = (rule) =>
    rule.tasks
      ? link(
          "tasks",
          { blueprint: rule.blueprint, decisive_rules: rule.id },
          `decides ${count(rule.tasks, "kept task")}`,
        )
      : tag("decides no kept task");
  return [
    heading(
      source.title || source.file,
      tags(
        dotted(source.file, source.industry, source.licence, `SHA-256 ${source.sha256.slice(0, 12)}`),
        modelWrittenTag(source),
      ),
    ),
    card(
      "Sections",
      `Kept tasks exercise ${number(exercised.length)} of ${count(source.sections.length, "section")}, shown here in the document's order.`,
      el("div.strip", strip),
      exercised.length > 0 && table(layout, exercised),
      others.length > 0 &&
        disclosure(
          `${count(others.length, "section")} not exercised`,
          el(
            "ul",
            others.map((section) => el("li", section.id)),
          ),
        ),
    ),
    card(
      "Rules",
      "Those that were drafted. The document may hold more.",
      source.rules.map((rule) => ruleBesideQuote(rule, usage(rule))),
    ),
  ];
}
