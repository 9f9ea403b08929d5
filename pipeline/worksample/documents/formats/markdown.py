"""Markdown, rendered to HTML so that the HTML inside it is read the same way."""

import re
from collections.abc import Iterator

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from worksample.documents import limits, wrapping
from worksample.documents.blocks import About, Block, tidy
from worksample.documents.formats import html
from worksample.documents.formats.plain import text_of
from worksample.errors import InputError

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:#.*\n)*[\w-]+:(?s:.*?))\n(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_SITE_TAG = re.compile(r"\{%[^%\n]*%\}|\{#[\w-]+\}")
_FIELDS = ("title", "industry", "occupation", "licence", "url")


def read(data: bytes) -> Iterator[Block]:
    text = text_of(data)
    if front := _FRONT_MATTER.match(text):
        yield _about(front[1])
        text = text[front.end() :]
    # Converters indent whole documents, and a reference document holds more prose than code.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING.most + 2})
    parser.enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse(_SITE_TAG.sub("", text))
    for token in tokens:
        limits.NESTING.check(token.level)
        if token.type == "list_item_open" and token.info:
            token.attrSet("data-marker", token.info + token.markup)
        _mend_line_breaks(token.children or [])
    yield from html.blocks(parser.renderer.render(tokens, parser.options, {}))


def _about(front_matter: str) -> About:
    try:
        given = yaml.load(front_matter, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError('corrupt: the front matter is not valid YAML; quote any value that holds ": "') from error
    texts = {key.lower().replace("license", "licence"): tidy(v) for key, v in _scalars(given)}
    fields = {key: texts[key] for key in _FIELDS if texts.get(key)}
    return About(fields | {"model_written": texts.get("model_written", "").lower() in ("true", "yes")})


def _scalars(given: object) -> list[tuple[str, str]]:
    return [(key, value) for key, value in given.items() if isinstance(value, str)] if isinstance(given, dict) else []


def _mend_line_breaks(tokens: list[Token]) -> None:
    """Markdown knows no "(a)" lists, and would put a space where a Chinese line was wrapped."""
    for above, token, below in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if token.type == "softbreak":
            if wrapping.starts_item(above.content, below.content):
                token.type = "hardbreak"
            else:
                token.type, token.content = "text", wrapping.gap(above.content, below.content)
