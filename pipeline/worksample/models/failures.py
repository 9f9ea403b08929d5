"""Sorts a provider's errors by what can be done about them."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from worksample.errors import ContextOverflow, InputError, ModelError, WorksampleError
from worksample.records.model import ModelSpec, Usage

_QUOTA = re.compile(r"insufficient[_ ](quota|credits|balance)|credit balance is too low|exceeded your current quota")
_PASSING_QUOTA = re.compile(r"retry in|retrydelay|perminute")
"""Gemini words its limit per minute like an exhausted quota."""
_KEY = re.compile(r"api[_ ]key.{0,30}(must be set|not valid|invalid|missing)|missing.{0,30}(api[_ ]key|credentials)")
_UNKNOWN = re.compile(r"provider not provided|model_not_found|invalid model|not a valid model|no such model")
_OVERFLOW = re.compile(r"contextwindowexceeded|context[_ ](length|window|size)|prompt is too long")
_UNREACHABLE = re.compile(r"cannot connect to host|connection refused|connect call failed")
_WRAPPING = re.compile(r"^(litellm\.\w+: |\w+Error: |\w+Exception( \w+)? ?[-:] )+")


class Transient(ModelError):
    """Worth another try."""

    retry_after_s: float | None = None


class RateLimited(Transient):
    """Everyone who uses this model should wait."""


class Unreachable(Transient):
    """Nothing listens at the address."""


class Unanswered(ModelError):
    """The retries ran out, after replies that were paid for but could not be used."""

    def __init__(self, message: str, paid: Usage | None = None) -> None:
        super().__init__(message)
        self.paid = paid or Usage()  # Optional, or the error could not be unpickled from a worker.


def classify(spec: ModelSpec, status: int | None, text: str, headers: Mapping[str, str]) -> WorksampleError:
    lower, said = text.lower(), _WRAPPING.sub("", " ".join(text.split()))[:240]
    if status == 402 or (_QUOTA.search(lower) and not _PASSING_QUOTA.search(lower)):
        return InputError(f"{spec.name}: the account's quota is used up; add credit, then run again ({said})")
    if status == 401 or _KEY.search(lower):
        variable = spec.api_key_env or "the provider's key variable"
        return InputError(f"{spec.name}: the key is missing or was refused; check {variable} ({said})")
    if "provider not provided" in lower:
        return InputError(f"{spec.name}: unknown model; name it with its provider, as in openai/{spec.model}")
    if status == 404 or _UNKNOWN.search(lower):
        return InputError(f"{spec.name}: unknown model; check its name and --api-base ({said})")
    if status == 403 and "moderation" not in lower:
        return InputError(f"{spec.name}: access was denied; check that the key may use this model ({said})")
    if "unsupportedparams" in lower or "unsupported parameter" in lower or "unsupported value" in lower:
        return InputError(f"{spec.name}: a parameter was refused; change `parameters` in worksample.yaml ({said})")
    if status == 413 or (status != 429 and _OVERFLOW.search(lower)):
        return ContextOverflow(f"{spec.name}: the request is too long for the model ({said})")
    if status in (400, 403, 422):
        return ModelError(f"{spec.name} refused the request: {said}")
    kind = RateLimited if status in (429, 529) else Unreachable if _UNREACHABLE.search(lower) else Transient
    failure = kind(said)
    failure.retry_after_s = _retry_after_s({name.lower(): value for name, value in headers.items()})
    return failure


def _retry_after_s(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
