import json

from support.models import FakeModels
from worksample.probing.agents import resolve_agent
from worksample.probing.episodes import run_episode
from worksample.probing.sitting import Sitting
from worksample.records.blueprint import Criterion
from worksample.records.episode import Conditions
from worksample.records.model import ModelSpec
from worksample.records.settings import Settings
from worksample.records.task import Bundle, Task

SIMULATOR, JUDGE, USER = (ModelSpec(name=name, model=f"openai/{name}") for name in ("simulator", "judge", "user"))
PUMP_PROMPT = """You are a pump station. On an unknown pump, return {{"error": "No such pump"}}.
{{initial_state}}: {{"pumps": {{"P1": {{"bar": 7}}}}}}
{action_set_definitions}: {"get_pump": {"example_output": {"bar": 1}}}"""


async def play(bundle, agent, answer=None, **conditions):
    """One episode. `answer` plays all the models, or is a FakeModels."""
    models = answer if isinstance(answer, FakeModels) else FakeModels(answer)
    return await run_episode(bundle, resolve_agent(agent, Settings()), Conditions(**conditions), models)


async def perform(bundle, calls, answer=None, models=None, **conditions):
    """The episode of an agent that makes these calls, each a tool and its arguments, whatever comes back."""
    sitting = Sitting(bundle, "script", Conditions(**conditions), models)
    for tool, arguments in calls:
        await sitting.call(tool, arguments)
    return await sitting.close(answer)


def reference_calls(bundle):
    return [(call.tool, call.arguments) for call in bundle.task.reference_calls]


def turns(*replies):
    """A model that gives these replies turn by turn, and then the last one for ever."""

    def answer(request):
        messages = request["messages"] if isinstance(request, dict) else request.messages
        return replies[min(sum(message["role"] == "assistant" for message in messages), len(replies) - 1)]

    return answer


def ruling(met, criterion="plan", **fields):
    return json.dumps({"rulings": [{"criterion": criterion, "evidence": f"Call 1: {met}.", "met": met, **fields}]})


def imported():
    """A task like OccuBench's: no code, no documents, no `finish`, one judged criterion."""
    parameters = {"type": "object", "properties": {"pump": {"type": "string"}}, "required": ["pump"]}
    functions = [{"name": name, "description": "", "parameters": parameters} for name in ("get_pump", "stop_pump")]
    task = Task(
        id="pumps-1",
        blueprint="pumps",
        industry="Utilities",
        domain="Water",
        scenario="Pumps",
        level=1,
        seed=0,
        drafter="imported",
        instruction="Report the pressure of pump P1.",
        tools=[{"type": "function", "function": function} for function in functions],
        criteria=[Criterion(id="plan", kind="outcome", text="It reads P1 and reports 7 bar.", judged=True)],
        imported={"task": {}, "config": {"world_model_system_prompt": PUMP_PROMPT}, "scenario": {}},
    )
    return Bundle(task=task, blueprint=None, documents=[])


def with_code(bundle, **files):
    blueprint = bundle.blueprint
    return bundle.replace(blueprint=blueprint.replace(code=blueprint.code.replace(**files)))
