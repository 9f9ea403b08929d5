"""Provisions become a blueprint: the shared audit design and code in templates/, with their data put in."""

from collections import Counter
from collections.abc import Collection
from functools import cache
from pathlib import Path
from pprint import pformat

import yaml

from worksample.drafting.extractive.duties import read_duties
from worksample.drafting.extractive.provisions import Provision
from worksample.drafting.extractive.quantities import plain
from worksample.drafting.extractive.selection import FEWEST, select
from worksample.drafting.extractive.tables import read_entries
from worksample.records.base import JsonObject, slug
from worksample.records.blueprint import Blueprint, Code, Rule
from worksample.records.document import Document

_TEMPLATES = Path(__file__).parent / "templates"
_MISTAKE = "Passes the record without looking up the figure."


def draft(document: Document, *, without: tuple[str, Collection[str]] = ("", ())) -> tuple[list[Blueprint], str]:
    """Up to two audits of the prose and one of the tables, or else the reason why there is none.

    `without` is a blueprint's id, and the ids of the rules to leave out of it.
    """
    duties, left = read_duties(document)
    entries = read_entries(document)
    groups = {f"limits-{n}": group for n, group in enumerate(select(duties, document, blueprints=2), 1)}
    groups |= zip(["tables"], select(entries, document, blueprints=1), strict=False)
    blueprints = []
    for name, group in groups.items():
        id = f"{slug(Path(document.file).stem)}-{name}"
        numbered = {f"provision-{n}": provision for n, provision in enumerate(group, 1)}
        kept = {rule: provision for rule, provision in numbered.items() if id != without[0] or rule not in without[1]}
        if len(kept) >= min(FEWEST, len(group)):
            blueprints.append(_blueprint(document, id, kept))
    return blueprints, "" if blueprints else _reason(document, len(duties), left)


def _blueprint(document: Document, id: str, by_id: dict[str, Provision]) -> Blueprint:
    design: JsonObject = yaml.safe_load(_template("audit.yaml"))
    kinds = {provision.kind for provision in by_id.values()}
    house = _house_rules(design.pop("house_rules"), kinds)
    rules = [Rule(id=key, statement=p.statement, quotes=p.quotes, mistake=_MISTAKE) for key, p in by_id.items()]
    design["criteria"][0]["rules"] = [rule.id for rule in rules + house]
    subject = "table entries" if "entry" in kinds else "limits and deadlines"
    return Blueprint(
        **design,
        id=id,
        industry=document.industry or "Unclassified",
        domain=document.title,
        scenario=f"{document.title}: audit of {subject}",
        occupation=document.occupation or "Compliance auditor",
        documents=[document.file],
        sources=[document.sha256],
        rules=rules + house,
        code=_code([_data(key, provision) for key, provision in by_id.items()]),
    )


def _house_rules(written: list[JsonObject], kinds: Collection[str]) -> list[Rule]:
    return [
        Rule(id=rule["id"], statement=rule["statement"], mistake=rule["mistake"], source="house")
        for rule in written
        if "only" not in rule or rule["only"] in kinds
    ]


def _data(rule: str, provision: Provision) -> JsonObject:
    return {
        "rule": rule,
        "kind": provision.kind,
        "section": provision.section.id,
        "clauses": provision.clauses,
        "unit": provision.unit or None,
        "bounds": [[sign, plain(quantity.value)] for sign, quantity in provision.bounds],
        "inside": [plain(value) for value in provision.inside],
        "outside": [plain(value) for value in provision.outside],
    }


def _code(provisions: list[JsonObject]) -> Code:
    constant = f"PROVISIONS = {pformat(provisions, width=120, sort_dicts=False)}"
    return Code(**{name: _template(f"{name}.py").replace("PROVISIONS = []", constant) for name in Code.model_fields})


@cache
def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _reason(document: Document, duties: int, left: Counter[str]) -> str:
    letters = [letter for section in document.sections for letter in section.text[:2000] if letter.isalpha()]
    if sum(map(str.isascii, letters)) < len(letters) / 2:
        prose = "the patterns read only English prose"
    elif duties or left:
        reasons = "".join(f", {count} {reason}" for reason, count in left.most_common())
        prose = f"too few plain limits (an audit needs {FEWEST}; sentences with a limit: {duties} plain{reasons})"
    else:
        prose = "no sentence sets a firm numeric limit or deadline"
    tables = sum(len(section.tables) for section in document.sections)
    rest = "no table gives figures by a unique key" if tables else "it has no table"
    return f"{prose}, and {rest}; --model can draft from it"
