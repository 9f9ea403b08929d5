"""One attempt at one request. The only module that imports litellm."""

import asyncio
import json
import logging
import os
import time
from functools import cache
from typing import Any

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
}
_CACHE_MARK = {"location": "message", "index": -1}


class Client:
    def __init__(self) -> None:
        self._opening = asyncio.Lock()
        self._litellm: Any = None
        self._session: Any = None
        self._access: dict[str, tuple[JsonObject, Secrets]] = {}

    async def open(self) -> None:
        async with self._opening:
            if self._session is None:
                self._litellm = await asyncio.to_thread(_import_litellm)
                import aiohttp

                # Limits caps the connections. litellm's own pool would outlive the event loop, and say so.
                self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()

    async def send(self, request: Request) -> Reply:
        """Raises Transient, or another error that no retry would mend."""
        spec = request.model
        if spec.name not in self._access:
            key = configured_key(spec)
            self._access[spec.name] = self._options(spec, key), Secrets(key)
        options, secrets = self._access[spec.name]
        arguments = request_body(request) | options
        started = time.monotonic()
        try:
            response = await self._litellm.acompletion(**arguments)
        except Exception as error:  # Mostly openai.APIError, but providers' adapters let others through.
            headers = getattr(error, "litellm_response_headers", None) or {}
            text = secrets.hidden_in_error(str(error))
            raise classify(spec, getattr(error, "status_code", None), text, headers) from None
        return _reply(request, response, secrets).replace(latency_s=round(time.monotonic() - started, 3))

    def _options(self, spec: ModelSpec, key: str | None) -> JsonObject:
        if key is None and spec.api_base and not self._litellm.validate_environment(spec.model)["keys_in_environment"]:
            key = "none"
        return {
            "api_base": spec.api_base,
            "api_key": key,
            "timeout": spec.timeout_s,
            "max_retries": 0,
            "num_retries": 0,
            "shared_session": self._session,
        }


def _reply(request: Request, response: Any, secrets: Secrets) -> Reply:
    body = json.loads(secrets.hidden_in_reply(json.dumps(response.model_dump(warnings=False), default=str)))
    for choice in body["choices"]:
        if (choice.get("provider_specific_fields") or {}).get("native_finish_reason") == "error":
            choice["finish_reason"] = "error"  # litellm calls it "stop".
    try:
        reply = read_reply(body, input_tokens_of(request))
    except ValueError as error:
        raise Transient(str(error)) from None
    price = price_of(request.model)
    cost_usd = None if is_configured(request.model) else response._hidden_params.get("response_cost")
    return reply.replace(usage=billed(reply.usage, cost_usd or (price.of(reply.usage) if price else None)))


@cache
def _import_litellm() -> Any:
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    import litellm

    litellm.suppress_debug_info = True
    logging.getLogger("LiteLLM").disabled = True
    return litellm
