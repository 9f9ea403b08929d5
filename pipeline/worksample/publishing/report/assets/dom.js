// Building blocks. Every string becomes a text node or an attribute's value: nothing is ever parsed as HTML.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An element from "tag.class.class", optional attributes, and children. Empty children are left out. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (key === "style") node.style.cssText = value;
    else if (value !== false && value != null) node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren(...present(children));
  return node;
}

const address = (view, query) => `#${view}${query ? `?${new URLSearchParams(query)}` : ""}`;
const link = (view, query, ...children) => el("a", { href: address(view, query) }, children);
const tag = (text, tone = "plain") => el(`span.tag.${tone}`, text);
const tags = (...children) => el("span.tags", children);
const empty = (text) => el("p.empty", text);
const columns = (...cards) => el("div.columns", cards);
const notice = (lead, text) => el("p.notice", el("b", `${lead} `), text);
const heading = (title, ...lines) =>
  el(
    "div.heading",
    el("h1", title),
    present(lines).map((line) => el("p.soft", line)),
  );
const card = (title, lede, ...body) => el("section.card", title && el("h2", title), lede && el("p.lede", lede), body);
const data = (value) => el("pre", typeof value === "string" ? value : JSON.stringify(value, null, 2));
const disclosure = (title, ...body) => el("details.item", el("summary", title), body);

const pairs = (name, entries) =>
  el(
    name,
    entries.filter(([, value]) => value || value === 0).map(([term, value]) => [el("dt", term), el("dd", value)]),
  );
const facts = (entries) => pairs("dl.facts", entries);

/** Headline numbers, each [label, figure, remark]. */
const figures = (...entries) =>
  card(
    "",
    "",
    el(
      "dl.figures",
      entries.map(([label, figure, remark]) => el("div", el("dt", label), el("dd", figure, el("small", remark)))),
    ),
  );

/** Each column is [title, row => content, optional class]. */
function table(layout, rows) {
  const cell = (name, kind, content) => el(kind ? `${name}.${kind}` : name, [content]);
  return el(
    "table",
    el(
      "thead",
      el(
        "tr",
        layout.map(([title, , kind]) => cell("th", kind, title)),
      ),
    ),
    el(
      "tbody",
      rows.map((row) =>
        el(
          "tr",
          layout.map(([, content, kind]) => cell("td", kind, content(row))),
        ),
      ),
    ),
  );
}

const pager = (label, back, forth) =>
  el(
    "div.pager",
    el("span", { role: "status" }, label),
    el("button", { onclick: back, disabled: !back }, "Previous"),
    el("button", { onclick: forth, disabled: !forth }, "Next"),
  );
