// Small charts that sit in table cells. Each has its figure beside it, so none depends on colour.

const bar = (share, tone = "accent") => el(`div.bar.${tone}`, el("i", { style: `width: ${share * 100 || 0}%` }));

function interval({ value, low, high }, from = 0, to = 1) {
  const place = (point) => ((point - from) / (to - from)) * 100;
  const band = el("i", { style: `left: ${place(low)}%; width: ${place(high) - place(low)}%` });
  return el("div.interval", band, el("b", { style: `left: ${place(value)}%` }));
}

const axis = (...labels) =>
  el(
    "div.axis",
    labels.map((label) => el("span", label)),
  );
const span = ({ low, high }) => `${Math.round(low * 100)}–${percent(high)}`;

/** The share of a group's scored episodes that passed, as a shaded cell. */
function heat(group) {
  if (!group?.scored) return el("span", NONE);
  const share = group.completion?.value ?? group.passed / group.scored;
  const title = group.completion && `95% interval: ${span(group.completion)}`;
  return el(
    "span",
    { style: `--share: ${share}`, title },
    percent(share),
    el("small", `${number(group.passed)} of ${number(group.scored)}`),
  );
}

function costCard(usage) {
  const roles = Object.entries(usage)
    .filter(([, used]) => used.calls)
    .sort(([, a], [, b]) => b.cost_usd - a.cost_usd);
  if (!roles.length) return card("Cost by role", "", empty("No model was called."));
  const unpriced = sum(roles.map(([, used]) => used.unpriced_calls));
  const layout = [
    ["Role", ([role]) => role],
    ["", ([, used]) => bar(used.cost_usd / roles[0][1].cost_usd), "wide"],
    ["Cost", ([, used]) => (used.unpriced_calls === used.calls ? "unknown" : dollars(used.cost_usd)), "number"],
    ["Calls", ([, used]) => number(used.calls), "number"],
    ["Tokens in", ([, used]) => number(used.input_tokens), "number"],
    ["Tokens out", ([, used]) => number(used.output_tokens), "number"],
  ];
  return card(
    "Cost by role",
    unpriced > 0 && `The cost leaves out ${count(unpriced, "call")} of unknown price.`,
    table(layout, roles),
  );
}

function costFigure(usage) {
  const total = (name) => sum(Object.values(usage).map((used) => used[name]));
  const unpriced = total("unpriced_calls") > 0 && `${number(total("unpriced_calls"))} unpriced`;
  return ["Spent", dollars(total("cost_usd")), dotted(count(total("calls"), "model call"), unpriced)];
}
