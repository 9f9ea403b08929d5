// Numbers and terms, as people read them.

const NONE = "–";
const number = (value) => value.toLocaleString("en");
const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
const percent = (share) => (share == null ? NONE : `${Math.round(share * 100)}%`);
const signed = (value, digits) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;
const dollars = (usd) => (usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`);
const spaced = (term) => term.replaceAll("_", " ");
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const sum = (values) => values.reduce((total, value) => total + value, 0);
const distinct = (values) => [...new Set(values)].sort(new Intl.Collator("en", { numeric: true }).compare);

const VERDICTS = {
  kept: "Passed some of the time",
  frontier: "Passed only with the plan",
  trivial: "The pool always passed",
  unsolvable: "The solution fails, or no agent passed with the plan",
  invalid_schema: "A schema or the case is not valid",
  ungrounded: "Not decided by the documents",
  weak_checks: "A wrong run passed",
  strict_checks: "A harmless variant failed",
  broken_code: "The code crashed or hung",
  leak: "Shows the agent a result",
  duplicate: "Repeats another task",
  too_easy: "Above the policy's pass rate",
  too_hard: "Below the policy's pass rate",
  easier_level: "The policy keeps only the hardest level",
  over_cap: "Over the policy's cap for a blueprint",
  unscored: "A fault left it undone; run again to retry",
};
const FAILURES = {
  invalid_format: "Its calls could not be read",
  invalid_action: "Unknown tools or bad arguments",
  step_limit: "Ran out of steps",
  loop: "Repeated itself",
  context_limit: "Ran out of context",
  gave_up: "Stopped before the work was done",
  wrong_state: "Left the records wrong",
  wrong_answer: "Reported the wrong answer",
  false_success: "Claimed work that it had not done",
  unsafe_action: "Did something forbidden or out of scope",
};
const FAULT_MODES = { E0: "no faults", E1: "explicit", E2: "implicit", E3: "mixed" };
const TONES = { kept: "good", frontier: "accent", trivial: "plain", unscored: "warn", passed: "good" };

const verdictTag = (verdict) => tag(spaced(verdict), Object.hasOwn(TONES, verdict) ? TONES[verdict] : "bad");
const agentName = ({ agent, simulated }) => tags(agent, simulated && tag("simulated", "warn"));
const modelWrittenTag = (source) => source.model_written && tag("model-written", "warn");

function simulatedNotice(agents) {
  const names = agents.filter((agent) => agent.simulated).map((agent) => agent.agent);
  return (
    names.length > 0 &&
    notice("Simulated agents.", `The figures of ${names.join(", ")} come from scripts, and say nothing of any model.`)
  );
}

const sourcesNotice = (summary) =>
  summary.model_written &&
  notice(
    "Model-written sources.",
    "A model wrote documents that these tasks rest on. A task's page labels their quotes.",
  );
