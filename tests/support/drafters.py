"""A scripted team that drafts the loans fixture, for driving the real prompts, parsers and graph."""

import json
import re
from collections import defaultdict

from support.paths import LOANS

DESIGN = json.loads((LOANS / "blueprint.json").read_text())
CODE = {part: (LOANS / f"{part}.py").read_text() for part in ("tools", "cases", "solution", "checks")}
POLICY = (LOANS / "policy.md").read_text()
DESCRIBED = ("id", "scenario", "industry", "domain", "occupation", "archetype", "rules")
SCENARIO = {key: DESIGN[key] for key in DESCRIBED}
WRONG_SOLUTION = CODE["solution"].replace("<= 2", "< 2") + "# marker of the solution\n"


def fenced(data=None, code=None):
    blocks = [f"```json\n{json.dumps(data)}\n```"] if data is not None else []
    return "Here it is.\n\n" + "\n\n".join(blocks + ([f"```python\n{code}```"] if code else []))


def review(prompt, **findings):
    rules = json.loads(re.search(r"<blueprint>\n(.*)\n</blueprint>", prompt)[1])["rules"]
    verdicts = [{"id": rule["id"], "faithful": True} for rule in rules]
    return fenced({"rules": verdicts, "conventions": [], "leaks": []} | findings)


def architecture(**changes):
    chosen = ("outcome", "environment", "instruction", "answer_schema", "answer_free_text")
    brief_schema = {"type": "object", "properties": {"branch": {"type": "string"}}}
    return fenced({key: DESIGN[key] for key in chosen} | {"brief_schema": brief_schema} | changes)


def toolkit(code=CODE["tools"]):
    return fenced({"tools": DESIGN["tools"]}, code)


def exam(code=CODE["checks"], criteria=DESIGN["criteria"]):
    return fenced({"criteria": criteria}, code)


GOOD = {
    "author": fenced({"title": "Lending", "industry": "Education & Culture"})
    + f"\n```markdown\n{POLICY[POLICY.index('## 1') :]}\n{'Be kind to members. ' * 100}\n```",
    "analyst": fenced({"scenarios": [SCENARIO]}),
    "architect": architecture(),
    "cases": fenced(code=CODE["cases"]),
    "toolsmith": toolkit(),
    "solver": fenced(code=CODE["solution"]),
    "examiner": exam(),
    "reviewer": review,
}


class Drafters:
    """Answers a request's body. Each role gives its scripted replies in turn, and after them the good one."""

    def __init__(self, **scripts):
        self.scripts = {role: list(replies) for role, replies in scripts.items()}
        self.prompts = defaultdict(list)

    def __call__(self, body):
        role = role_of(body["messages"][0]["content"])
        prompt = "\n".join(message["content"] for message in body["messages"])
        self.prompts[role].append(prompt)
        reply = self.scripts[role].pop(0) if self.scripts.get(role) else GOOD[role]
        return reply(prompt) if callable(reply) else reply

    @property
    def calls(self):
        return {role: len(prompts) for role, prompts in self.prompts.items() if prompts}


def role_of(prompt):
    for mark, role in [
        ("now writing `cases.py`", "cases"),
        ("Was that fair?", "fairness"),
        ("operating manual", "author"),
    ]:
        if mark in prompt:
            return role
    return re.search(r"You are the \*\*(\w+)\*\*", prompt)[1]


def answer_batch(run, answer):
    """Play the provider for one round, and say how many requests it held."""
    requests = [json.loads(line) for file in (run / "batch").glob("*.requests.jsonl") for line in file.open()]
    if not requests:
        return 0
    with (run / "batch" / "output.jsonl").open("a") as output:
        for request in requests:
            message = {"role": "assistant", "content": answer(request["body"])}
            response = {"status_code": 200, "body": {"choices": [{"message": message, "finish_reason": "stop"}]}}
            print(json.dumps({"custom_id": request["custom_id"], "response": response}), file=output)
    return len(requests)
