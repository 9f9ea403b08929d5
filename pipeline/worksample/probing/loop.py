"""The tool-calling loop of a model agent."""

from dataclasses import dataclass

from worksample.errors import ContextOverflow, ModelError
from worksample.models.prompts import prompt_versions, render
from worksample.probing.sitting import Sitting
from worksample.records.base import JsonObject, digest
from worksample.records.blueprint import SEARCH_REFERENCE
from worksample.records.model import ModelSpec, Reply, Request


@dataclass(frozen=True)
class ModelAgent:
    spec: ModelSpec
    prompts: dict[str, str]
    """The versions of the prompts it is given."""
    simulated = False

    @classmethod
    def of(cls, spec: ModelSpec) -> "ModelAgent":
        return cls(spec, {"prompt agent": prompt_versions()["agent"]})

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def version(self) -> str:
        return digest(self.spec.version, self.prompts)

    async def work(self, sitting: Sitting) -> None:
        sitting.versions |= {"model": self.spec.model, **self.prompts}
        sitting.messages += opening(sitting, self.spec.system_prompt)
        while not sitting.done and (reply := await self._reply(sitting)):
            if calls := reply.message.get("tool_calls"):
                sitting.messages += [await _result(sitting, call) for call in calls]
            elif sitting.bundle.task.answer_schema is None:
                await sitting.submit(reply.text)
            else:
                sitting.end("stopped")

    async def _reply(self, sitting: Sitting) -> Reply | None:
        """The model's next turn, or None when the episode has outgrown its context."""
        request = Request(
            model=self.spec, role="agent", messages=sitting.messages, tools=sitting.tools, attempt=sitting.attempt
        )
        try:
            reply = await sitting.models.complete(request)
        except ContextOverflow:
            sitting.end("context_limit")
            return None
        sitting.usage += reply.usage
        sitting.latency_s += reply.latency_s
        sitting.messages.append(reply.message)
        if reply.truncated:
            await sitting.models.forget(request)
            raise ModelError(f"{self.name} was cut off at its output limit; raise max_tokens in its parameters")
        return reply


def opening(sitting: Sitting, system_prompt: str | None = None) -> list[JsonObject]:
    """The first messages. They hold nothing that varies between runs, so that providers can cache them."""
    system = render(
        "agent",
        has_reference=any(tool["function"]["name"] == SEARCH_REFERENCE for tool in sitting.tools),
        has_finish=sitting.bundle.task.answer_schema is not None,
    )
    system = f"{system_prompt}\n\n{system}" if system_prompt else system
    return [{"role": "system", "content": system}, {"role": "user", "content": sitting.instruction}]


async def _result(sitting: Sitting, call: JsonObject) -> JsonObject:
    function = call.get("function") or {}
    shown = await sitting.call(str(function.get("name") or ""), function.get("arguments"))
    return {"role": "tool", "tool_call_id": call.get("id", ""), "content": shown}
