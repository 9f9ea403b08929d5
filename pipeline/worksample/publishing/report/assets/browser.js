// A list to search, filter and page through. Its state lives in the address, so Back and links return to it.

const PAGE_SIZE = 25;

/** `filters` gives each filterable field's plural. `hidden` fields filter only by link. */
function browser(kind, query, { layout, filters, hidden = [], searched }) {
  const rows = rowsOf(kind);
  const results = el("div");
  const fields = [...Object.keys(filters), ...hidden];

  function matching() {
    const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const text = (row) => (row.text ??= searched(row).flat().join(" ").toLowerCase());
    const wanted = fields.filter((field) => query.has(field)).map((field) => [field, query.get(field)]);
    const fits = (row) => wanted.every(([field, value]) => [row[field]].flat().map(String).includes(value));
    return rows.filter((row) => fits(row) && words.every((word) => text(row).includes(word)));
  }

  function show() {
    const found = matching();
    const pages = Math.ceil(found.length / PAGE_SIZE);
    const page = Math.max(1, Math.min(Number(query.get("page")) || 1, pages));
    const shown = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    const first = (page - 1) * PAGE_SIZE + 1;
    const label = `${number(first)}–${number(first + shown.length - 1)} of ${number(found.length)}`;
    const turn = (to) => to >= 1 && to <= pages && (() => set("page", to));
    fill(
      results,
      found.length ? [table(layout, shown), pager(label, turn(page - 1), turn(page + 1))] : empty(`No ${kind} match.`),
    );
  }

  function set(field, value) {
    query.delete("page");
    if (value) query.set(field, value);
    else query.delete(field);
    history.replaceState(null, "", address(kind, query));
    show();
  }

  function select([field, plural]) {
    const values = distinct([...rows.flatMap((row) => row[field] ?? []).map(String), ...query.getAll(field)]);
    const options = values.map((value) =>
      el("option", { value, selected: query.get(field) === value }, field === "level" ? `Level ${value}` : value),
    );
    const onchange = (event) => set(field, event.target.value);
    return (
      values.length > 0 &&
      el("select", { "aria-label": field, onchange }, el("option", { value: "" }, `All ${plural}`), options)
    );
  }

  function chip(field) {
    const onclick = (event) => (event.currentTarget.remove(), set(field, ""));
    return (
      query.has(field) &&
      el("button", { onclick, title: "Remove this filter" }, `${spaced(field)}: ${query.get(field)} ×`)
    );
  }

  const oninput = (event) => set("q", event.target.value);
  const search = el("input", {
    type: "search",
    placeholder: `Search ${kind}`,
    "aria-label": "Search",
    value: query.get("q"),
    oninput,
  });
  show();
  return card("", "", el("div.controls", search, Object.entries(filters).map(select), hidden.map(chip)), results);
}
