"""What the drafting roles work with."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from worksample.errors import InputError
from worksample.models.asking import Models, Speaker
from worksample.records.blueprint import Blueprint
from worksample.records.document import Document
from worksample.records.model import Reply, Request, Usage
from worksample.records.settings import Role, Settings
from worksample.records.task import Task

MakeTask = Callable[[Blueprint, Sequence[Document], int, int], Awaitable[Task]]
"""From a blueprint, its documents, a level and a seed to a task with its certificate."""


@dataclass(frozen=True)
class Team:
    models: Models
    settings: Settings
    make_task: MakeTask

    def __getitem__(self, role: Role) -> Speaker:
        name = self.settings.roles.get(role) or self.settings.model
        if name is None:
            raise InputError(f"the {role} needs a model; give --model")
        return Speaker(self.models, self.settings.spec(name), role)


class Metered:
    """Models, with a tally of what one piece of work has used of them, cached replies included."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self.usage = Usage()

    async def complete(self, request: Request) -> Reply:
        reply = await self._models.complete(request)
        self.usage += reply.usage
        return reply

    async def forget(self, request: Request) -> None:
        await self._models.forget(request)
