"""Models, requests to them, and what they cost."""

from pydantic import Field

from worksample.records.base import JsonObject, Record, digest


class ModelSpec(Record):
    """A model as configured. It names the variable that holds a key, never the key."""

    name: str
    model: str
    """A litellm model name."""
    api_base: str | None = None
    api_key_env: str | None = None
    system_prompt: str | None = None
    parameters: JsonObject = {}
    input_usd_per_mtok: float | None = Field(default=None, ge=0)
    output_usd_per_mtok: float | None = Field(default=None, ge=0)
    concurrency: int | None = Field(default=None, ge=1)
    requests_per_minute: float | None = Field(default=None, gt=0)
    timeout_s: float = Field(default=600, gt=0)
    retries: int = Field(default=7, ge=0)
    backoff_s: float = Field(default=1, ge=0)
    """The wait before the first retry. It doubles with each one."""

    @property
    def version(self) -> str:
        """Changes with whatever can change a reply."""
        return digest(self.model, self.api_base, self.system_prompt, self.parameters)


class Usage(Record):
    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    unpriced_calls: int = 0
    """Calls whose price is unknown, and so missing from the cost."""
    estimated_calls: int = 0
    """Calls whose tokens were estimated, because the reply did not count them."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: value + getattr(other, name) for name, value in self})


class Request(Record):
    model: ModelSpec
    role: str
    """Whose bill it goes on: analyst, agent, judge..."""
    messages: list[JsonObject]
    tools: list[JsonObject] = []
    attempt: str = ""
    """Tells apart requests that are alike but must be answered separately."""

    @property
    def key(self) -> str:
        return digest(self.model.version, self.role, self.messages, self.tools, self.attempt)


class Reply(Record):
    message: JsonObject
    """The whole assistant message, to be echoed back as it is."""
    truncated: bool = False
    usage: Usage = Usage(calls=1)
    latency_s: float = 0

    @property
    def text(self) -> str:
        return str(self.message.get("content") or "")
