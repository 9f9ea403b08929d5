// From the address to a view: "#tasks?level=2" is a list, and "#task?id=..." one of its members.

const LISTS = {
  run: { overview: runView, documents: documentsView, tasks: tasksView },
  evaluation: { leaderboard: leaderboardView, failures: failuresView, episodes: episodesView, tasks: tasksView },
}[summary.kind];
const MEMBERS = { document: documentView, task: taskView, episode: episodeView };

async function member(name, id) {
  const detail = await detailOf(`${name}s`, id);
  return detail ? MEMBERS[name](detail) : empty(`This report holds no such ${name}.`);
}

function tab(name, current) {
  const total = summary.counts[name];
  const attributes = { href: address(name), "aria-current": name === current && "page" };
  return el("a", attributes, name[0].toUpperCase() + name.slice(1), total != null && el("span", number(total)));
}

async function route() {
  const asked = location.hash;
  const [name, search] = asked.slice(1).split("?");
  const query = new URLSearchParams(search);
  const isMember = Object.hasOwn(MEMBERS, name);
  const current = Object.keys(LISTS).find((list) => list === (isMember ? `${name}s` : name)) ?? Object.keys(LISTS)[0];
  document.onkeydown = null;
  const view = await (isMember ? member(name, query.get("id")) : LISTS[current](query));
  if (location.hash !== asked) return; // The reader moved on while this was unpacked.
  fill(
    document.querySelector("nav"),
    Object.keys(LISTS).map((list) => tab(list, current)),
  );
  fill(document.querySelector("main"), view);
  scrollTo(0, 0);
}

document.title = dotted(summary.name, `worksample ${summary.kind}`);
fill(
  document.querySelector("footer"),
  `Written by worksample ${summary.version}. This page shows solutions: keep it from the agents that you test.`,
);
addEventListener("hashchange", route);
route();
