"""Keys come from the environment, and are kept out of whatever a server says back."""

import os

from worksample.errors import InputError
from worksample.records.model import ModelSpec

_ENDINGS = ("_API_KEY", "_ACCESS_KEY", "_AUTH_TOKEN", "_AD_TOKEN", "HF_TOKEN")
_SHORTEST_REAL_KEY = 12
"""Local servers are given words such as "anything" for a key, and a reply may well use those words."""


def configured_key(spec: ModelSpec) -> str | None:
    """None leaves it to litellm, which knows each provider's usual variable."""
    if spec.api_key_env is None:
        return None
    if key := os.environ.get(spec.api_key_env, "").strip():
        return key
    if not spec.api_key_env.isidentifier() or not spec.api_key_env.isupper():
        raise InputError(f"{spec.name}: api_key_env takes the name of a variable that is set, not the key itself")
    raise InputError(f"{spec.name}: the variable {spec.api_key_env} is not set; set it to the key")


class Secrets:
    def __init__(self, key: str | None = None) -> None:
        found = {key or "", *(value.strip() for name, value in os.environ.items() if name.endswith(_ENDINGS))}
        self._keys = sorted((key for key in found if len(key) > 3), key=len, reverse=True)

    def hidden_in_error(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, "[key]")
        return text

    def hidden_in_reply(self, text: str) -> str:
        for key in self._keys:
            if len(key) >= _SHORTEST_REAL_KEY:
                text = text.replace(key, "[key]")
        return text
