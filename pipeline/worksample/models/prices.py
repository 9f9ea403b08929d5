"""What tokens cost: the configured price, or else the one in litellm's table."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from worksample.records.base import JsonObject, Record
from worksample.records.model import ModelSpec, Usage


class Price(Record):
    """Dollars for a million tokens."""

    input: float
    cached: float
    output: float

    def of(self, usage: Usage) -> float:
        fresh = usage.input_tokens - usage.cached_tokens
        return (fresh * self.input + usage.cached_tokens * self.cached + usage.output_tokens * self.output) / 1e6


def estimate_usd(spec: ModelSpec, input_tokens: int, output_tokens: int) -> float | None:
    """None if the price is unknown."""
    price = price_of(spec)
    return price.of(Usage(input_tokens=input_tokens, output_tokens=output_tokens)) if price else None


def price_of(spec: ModelSpec) -> Price | None:
    listed = _listed(spec.model)
    if not is_configured(spec):
        return listed
    rest = listed or Price(input=0, cached=0, output=0)
    return Price(
        input=rest.input if spec.input_usd_per_mtok is None else spec.input_usd_per_mtok,
        cached=rest.cached if spec.input_usd_per_mtok is None else spec.input_usd_per_mtok,
        output=rest.output if spec.output_usd_per_mtok is None else spec.output_usd_per_mtok,
    )


def is_configured(spec: ModelSpec) -> bool:
    return spec.input_usd_per_mtok is not None or spec.output_usd_per_mtok is not None


def billed(usage: Usage, cost_usd: float | None) -> Usage:
    return usage.replace(unpriced_calls=usage.calls) if cost_usd is None else usage.replace(cost_usd=cost_usd)


@cache
def _listed(model: str) -> Price | None:
    provider, _, bare = model.partition("/")
    row = _table().get(model) or _table().get(bare, {})
    if model not in _table() and not row.get("litellm_provider", "").startswith(provider):
        return None
    if "input_cost_per_token" not in row or "output_cost_per_token" not in row:
        return None
    cached = row.get("cache_read_input_token_cost") or row["input_cost_per_token"]
    return Price(
        input=row["input_cost_per_token"] * 1e6, cached=cached * 1e6, output=row["output_cost_per_token"] * 1e6
    )


@cache
def _table() -> dict[str, JsonObject]:
    """Read as a file, which spares a dry run or a batch round the seconds that importing litellm takes."""
    file = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    return dict(json.loads(Path(str(file)).read_bytes()))
