"""One attempt at one request. The only module that imports litellm."""

import asyncio
import gc
import json
import logging
import os
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from worksample.errors import InputError
from worksample.models.failures import Transient, classify
from worksample.models.keys import Secrets, configured_key
from worksample.models.prices import billed, is_configured, price_of
from worksample.models.wire import input_tokens_of, read_reply, request_body
from worksample.records.base import JsonObject
from worksample.records.model import ModelSpec, Reply, Request

_ENVIRONMENT = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # This and the next: or it calls out by itself.
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_MODE": "PRODUCTION",  # Or it loads a .env file from above wherever it is installed.
    "EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER": "true",  # Its own pooled client takes less CPU than OpenAI's SDK.
}
_CALLBACKS = ("callbacks", "success_callback", "_async_success_callback")
_NEXT_TO_NOTHING = 1e-15
"""Stands for an unknown price, since litellm looks into every cost of exactly zero, at length."""


class Client:
    """For one model. Takes seconds to construct the first time, so use `open`."""

    def __init__(self, spec: ModelSpec) -> None:
        key = configured_key(spec)
        self._secrets = Secrets(key)
        self._litellm = _import_litellm()
        self._options = {
            "api_base": spec.api_base,
            "api_key": key or self._placeholder_key(spec),
            "timeout": spec.timeout_s,
            "max_retries": 0,  # Or its retries would multiply with ours.
            "num_retries": 0,
        }
        self._register_if_unknown(spec)

    @classmethod
    async def open(cls, spec: ModelSpec) -> "Client":
        return await asyncio.to_thread(cls, spec)

    async def send(self, request: Request) -> Reply:
        """Raises Transient, or another error that no retry would mend."""
        # Writing to a provider's prompt cache costs extra, and pays only where another turn will follow.
        caching = {"enable_prompt_caching": bool(request.tools) or len(request.messages) > 1}
        arguments = caching | request_body(request) | self._options
        started = time.monotonic()
        try:
            with _unlogged(self._litellm):
                response = await self._litellm.acompletion(**arguments)
        except Exception as error:  # Mostly openai.APIError, but the providers' adapters let others through.
            headers = getattr(error, "litellm_response_headers", None) or {}
            text = self._secrets.hidden_in_error(str(error))
            raise classify(request.model, getattr(error, "status_code", None), text, headers) from None
        latency_s = round(time.monotonic() - started, 3)
        reply = self._read(request, response)
        return reply.replace(usage=billed(reply.usage, _cost_usd(request.model, reply, response)), latency_s=latency_s)

    def _read(self, request: Request, response: Any) -> Reply:
        text = json.dumps(response.model_dump(include={"choices", "usage"}, warnings=False), default=str)
        body: JsonObject = json.loads(self._secrets.hidden_in_reply(text))
        for choice in body["choices"]:
            if (choice.get("provider_specific_fields") or {}).get("native_finish_reason") == "error":
                choice["finish_reason"] = "error"  # litellm calls it "stop".
        try:
            return read_reply(body, input_tokens_of(request))
        except ValueError as error:
            raise Transient(str(error)) from None

    def _placeholder_key(self, spec: ModelSpec) -> str | None:
        """litellm insists on a key even for a server that needs none."""
        missing = self._litellm.validate_environment(spec.model)["missing_keys"]
        if not missing or not all(name.endswith("_API_KEY") for name in missing):
            return None
        provider = missing[-1].removesuffix("_API_KEY")
        if spec.api_base or os.environ.get(f"{provider}_API_BASE") or os.environ.get(f"{provider}_BASE_URL"):
            return "none"
        raise InputError(f"{spec.name}: no key; set {missing[-1]}, or give --api-base for a server that needs none")

    def _register_if_unknown(self, spec: ModelSpec) -> None:
        """Or litellm would search its tables in vain, many times over, to price each reply."""
        provider = spec.model.partition("/")[0]
        if spec.api_base and provider in ("openai", "hosted_vllm"):
            try:
                self._litellm.get_model_info(spec.model)
            except Exception:  # It raises nothing more specific.
                free = {"input_cost_per_token": _NEXT_TO_NOTHING**2, "output_cost_per_token": _NEXT_TO_NOTHING**2}
                self._litellm.register_model({spec.model: {"litellm_provider": provider, "mode": "chat", **free}})


def _cost_usd(spec: ModelSpec, reply: Reply, response: Any) -> float | None:
    """litellm's figure knows long-context tiers and the price of writing to a cache. Zero is its shrug."""
    if not is_configured(spec) and (cost_usd := response._hidden_params.get("response_cost") or 0) > _NEXT_TO_NOTHING:
        return float(cost_usd)
    price = price_of(spec)
    return price.of(reply.usage) if price else None


@contextmanager
def _unlogged(litellm: Any) -> Iterator[None]:
    """A third of litellm's CPU goes on a log entry for each call, even with no callback to read it.

    Only the flag for its own inner calls turns that off. It is private, so without it calls are merely slower.
    """
    flag = getattr(getattr(litellm, "_internal_context", None), "is_internal_call", None)
    if flag is None or any(getattr(litellm, name, None) for name in _CALLBACKS):
        yield
        return
    token = flag.set(True)
    try:
        yield
    finally:
        flag.reset(token)


@cache
def _import_litellm() -> Any:
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings("ignore", ".*using the `ReadOnly` qualifier")  # Pydantic, about litellm's own types.
    import litellm

    litellm.suppress_debug_info = True
    gc.freeze()  # Or every full collection would walk all the objects that the import made.
    return litellm
