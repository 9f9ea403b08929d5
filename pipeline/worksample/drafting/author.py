"""The author: writes a reference manual for an occupation that comes without documents."""

import yaml

from worksample.drafting.scenarios import INDUSTRIES
from worksample.drafting.team import Team
from worksample.records.base import Record

_LEAST_CHARACTERS = 2_000


class Occupation(Record):
    name: str
    industry: str = ""
    domain: str = ""


class Manual(Record):
    title: str
    industry: str
    markdown: str


async def write_manual(team: Team, occupation: Occupation) -> str:
    """Markdown, marked as model-written both for readers and, in its front matter, for every citation."""

    def check(manual: Manual) -> list[str]:
        return [] if len(manual.markdown) >= _LEAST_CHARACTERS else ["the manual is far too short"]

    author = team["author"]
    manual = await author.ask("author", Manual, check=check, occupation=occupation, industries=INDUSTRIES)
    front = {"title": manual.title, "industry": manual.industry, "occupation": occupation.name, "model_written": True}
    notice = f"*Model-written ({author.spec.name}) for a fictional organisation. It is not professional advice.*"
    front_matter = yaml.safe_dump(front, sort_keys=False, allow_unicode=True)
    return f"---\n{front_matter}---\n# {manual.title}\n\n{notice}\n\n{manual.markdown}"
