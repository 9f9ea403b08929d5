"""HTML pages."""

import re
from collections.abc import Iterator

from lxml import etree

from worksample.documents.blocks import About, Block, tidy
from worksample.documents.formats.markup import Element, Walker, tag
from worksample.documents.formats.plain import text_of

_UNSEEN = ["title", "script", "style", "template", "nav", "del", "s", "strike", "svg", "select", "button"]
_BREAKS = re.compile(
    "address|article|aside|blockquote|body|br|caption|center|d[dlt]|details|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|li|main|[ou]l|p|pre|section|summary|table|t[dhr]|tbody|tfoot|thead"
)


def read(data: bytes) -> Iterator[Block]:
    return blocks(text_of(data))


def blocks(text: str) -> Iterator[Block]:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode() or b" ", parser)
    if root is None:
        return
    if title := tidy(root.findtext("head/title") or ""):
        yield About({"title": title})
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    yield from Walker(_is_inline, _level).read(root)


def _is_inline(element: Element) -> bool:
    return not _BREAKS.fullmatch(tag(element))


def _level(element: Element) -> int:
    return int(tag(element)[1]) if re.fullmatch("h[1-6]", tag(element)) else 0
