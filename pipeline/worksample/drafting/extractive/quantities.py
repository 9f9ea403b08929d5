"""Numbers with units, in the ways that English documents write them."""

import re
from dataclasses import dataclass
from decimal import Decimal

_SMALL = (
    "one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n + 1 for n, word in enumerate(_SMALL.split())} | {w: 10 * n + 20 for n, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "billion": 10**9}
_CURRENCIES = {"$": "USD", "£": "GBP", "€": "EUR"}
_PLURALS = {"inch": "inches", "foot": "feet"}
_METRES = {"inches": 0.0254, "feet": 0.3048, "mm": 0.001, "cm": 0.01, "m": 1.0}

_PERIOD = r"(?:(?:consecutive|calendar|business|working|full|elapsed) )*(?:second|minute|hour|day|week|month|year)s?"
_MEASURE = (
    r"%|per ?cent(?:um)?|° ?[CF]|degrees?(?: (?:Celsius|Fahrenheit|[CF]))?"
    r"|(?:(?:square|cubic|linear) )?(?:inch(?:es)?|f[oe]{2}t|yards?|miles?|(?:milli|centi|kilo)?(?:met|lit)(?:re|er)s?)"
    r"|pounds?(?: per square (?:foot|inch))?|tonnes?|tons?|gallons?|(?:milli|kilo)?grams?|dollars?"
    r"|(?:[mck]?m|[mk]?g|mcg|m?L|lbs?|ft|pp[mb]|psi|bar|[kM]Pa|k?Wh?|dBA?|[KMGT]i?B|ms|mph)(?:/\w+)?"
)
_NOT_A_NOUN = (
    r"(?:a|an|the|of|or|and|nor|to|in|on|at|by|for|from|per|with|within|before|after|if|when|where|unless|than|that"
    r"|which|is|are|was|has|as|its|this|plus|less|more|across|times|must|shall|may|will|hundred|thousand|million)\b"
)
_COUNTED = rf"(?:(?!{_NOT_A_NOUN})[a-z-]+ ){{0,2}}?(?!{_NOT_A_NOUN})[a-z-]+[a-rtv-z]s"
_DIGITS = r"[-−]?(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12}|(?=\.\d))(?:\.\d{1,6})?"
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SPELLED = rf"(?:{_WORD})(?: hundred(?: and)?)?(?:[- ](?:{_WORD})){{0,2}}\b(?: \(\d+\))?"

NUMBER = rf"(?<![\w.,/⁄–-])[$£€]?(?:{_DIGITS}(?![.,/:]?\d)|{_SPELLED})(?:(?-i:[KM])\b| (?:thousand|million|billion)\b)?"
UNIT = rf"(?:{_PERIOD}|{_MEASURE}|{_COUNTED})(?![\w/-])"
_TWIN = r" \((?:about )?[-−]?[\d.,]+ ?[^()\d]{1,14}\)"
QUANTITY = rf"(?:(?=[$£€]){NUMBER}(?!\w)|{NUMBER} ?{UNIT})(?:{_TWIN})?"
_PARTS = re.compile(rf"(?P<number>{NUMBER}) ?(?P<unit>{UNIT})?(?P<twin>{_TWIN})?", re.I)
_ANY = re.compile(rf"{QUANTITY}|{NUMBER}-{UNIT}", re.I)
_MEASURED = re.compile(rf"{_PERIOD}|{_MEASURE}", re.I)


@dataclass(frozen=True)
class Quantity:
    value: Decimal
    unit: str
    """Plural for periods; empty for a bare number."""

    @property
    def counted(self) -> bool:
        """Whether the unit is a thing, such as samples, and not a measure."""
        return self.unit not in _CURRENCIES.values() and not _MEASURED.fullmatch(self.unit)


def parse(text: str) -> Quantity | None:
    """The quantity that is all of the text. None if there is none, or it contradicts itself."""
    parts = _PARTS.fullmatch(text.strip())
    if not parts or (value := _value(parts["number"])) is None:
        return None
    quantity = Quantity(value, _CURRENCIES.get(parts["number"][0]) or _unit(parts["unit"] or ""))
    return quantity if not parts["twin"] or _agrees(quantity, parse(parts["twin"].strip(" ()"))) else None


def find_quantities(text: str) -> list[Quantity | None]:
    """Every quantity in the text, with None for one that cannot be parsed, such as "24-hour"."""
    return [parse(match[0]) for match in _ANY.finditer(text)]


def plain(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


def last_place(value: Decimal) -> Decimal:
    """The smallest step at the precision to which the value is written."""
    return Decimal(1).scaleb(min(0, int(value.as_tuple().exponent)))


def _value(number: str) -> Decimal | None:
    spelled, _, repeated = number.lower().replace("−", "-").partition("(")
    value = Decimal(0)
    for token in re.findall(r"-?[\d.]+|[a-z]+", spelled.replace(",", "")):
        if token in _SCALES:
            value = Decimal(int(value * _SCALES[token]))
        elif token != "and":
            value += _WORDS.get(token) or Decimal(token)
    return None if repeated and repeated != f"{value})" else value


def _unit(written: str) -> str:
    if re.fullmatch(_PERIOD, written, re.I):
        return written.lower().removesuffix("s") + "s"
    if re.fullmatch(r"%|per ?cent(um)?", written, re.I):
        return "percent"
    return re.sub(
        r"^dollars?$", "USD", re.sub(r"(?<!per square )\b(inch|foot)$", lambda word: _PLURALS[word[0]], written)
    )


def _agrees(quantity: Quantity, twin: Quantity | None) -> bool:
    """A length that is not its metric twin has lost a fraction in conversion."""
    if not twin or quantity.unit not in _METRES or twin.unit not in _METRES:
        return True
    converted = float(quantity.value) * _METRES[quantity.unit] / _METRES[twin.unit]
    return abs(converted - float(twin.value)) <= max(0.6 * float(last_place(twin.value)), 0.02 * converted)
