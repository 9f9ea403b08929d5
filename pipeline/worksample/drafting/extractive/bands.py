"""A table's column of ranges, such as "Up to 8", "9 to 48" and "More than 48"."""

import re
from dataclasses import dataclass
from decimal import Decimal

from worksample.drafting.extractive.quantities import NUMBER, QUANTITY, Quantity, last_place, parse

_FIGURE = rf"{QUANTITY}|{NUMBER}"
_FORMS = [
    rf"(?:from |(?P<above>over|above|more than) )?(?P<low>{_FIGURE}),? (?:to|through|(?:and )?up to(?: and including)?)"
    rf" (?:(?P<below>under|below|less than) )?(?P<high>{_FIGURE})",
    rf"(?:up to(?: and including)?|(?P<below>under|below|less than|fewer than)) (?P<high>{_FIGURE})",
    rf"(?P<high>{_FIGURE}) or (?:less|fewer|below|under)",
    rf"(?:at least|(?P<above>over|above|more than)) (?P<low>{_FIGURE})",
    rf"(?P<low>{_FIGURE}) (?:or|and) (?:more|above|over)",
]


@dataclass(frozen=True)
class _Band:
    low: Quantity | None
    high: Quantity | None
    above: bool
    below: bool
    """Like `above`: whether that end is itself left out."""

    def holds(self, value: Decimal) -> bool:
        over = not self.low or value > self.low.value or (value == self.low.value and not self.above)
        return over and (not self.high or value < self.high.value or (value == self.high.value and not self.below))


def values_in_bands(cells: list[str]) -> dict[str, list[str]]:
    """For each cell, values at and near its ends that no other band claims. Empty unless each is another band."""
    bands = {cell: band for cell in cells if (band := _band(cell))}
    ends = [end for band in bands.values() for end in (band.low, band.high) if end]
    units = {end.unit for end in ends} - {""}
    if len(bands) < max(2, len(cells)) or len(units) > 1:
        return {}
    step = min(last_place(end.value) for end in ends)
    near = sorted({end.value + n * step for end in ends for n in (-3, -1, 0, 1, 3)})
    clear = [value for value in near if value > 0 and sum(band.holds(value) for band in bands.values()) == 1]
    unit = next(iter(units), "")
    return {cell: [f"{value} {unit}".strip() for value in clear if band.holds(value)] for cell, band in bands.items()}


def _band(cell: str) -> _Band | None:
    spelled_out = re.sub(r"^(\S+)\+(.*)", r"\1\2 or more", re.sub(r"(?<=[\d%]) ?[-–] ?(?=[\d$£€])", " to ", cell))
    for form in _FORMS:
        if match := re.fullmatch(form, spelled_out, re.I):
            parts = match.groupdict()
            low, high = parse(parts.get("low") or ""), parse(parts.get("high") or "")
            return _Band(low, high, bool(parts.get("above")), bool(parts.get("below"))) if low or high else None
    return None
