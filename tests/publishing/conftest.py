import dataclasses

import pytest

from support.tasks import task_set
from worksample.records.dataset import Ability, DatasetInfo, Funnel, Probe, Source

FATES = [
    {"verdict": "kept", "split": "test", "pass_rate": 0.3},
    {"verdict": "kept", "split": "test", "pass_rate": 0.5},
    {"verdict": "frontier", "split": "frontier", "pass_rate": 0.0},
    {"verdict": "kept", "split": "train", "pass_rate": 0.75},
    {"verdict": "trivial", "pass_rate": 1.0},
    {"verdict": "leak", "evidence": "the fee is in the instruction"},
]


@pytest.fixture
def calibrated():
    """Six certified tasks, with one in each split and config."""
    made = task_set(per_level=6)
    tasks = [task.replace(**fate) for task, fate in zip(made.tasks, FATES, strict=False)]
    outcome = {"agent": "builtin/junior", "agent_version": "1", "aid": "unaided", "phase": "screen", "repeat": 0}
    info = DatasetInfo(
        name="loans",
        pool="builtin/junior",
        agents=[Ability(agent="builtin/junior", simulated=True, ability=0.4, low=-0.5, high=1.3, episodes=6, passed=6)],
        funnel=Funnel(drafted=6, kept=4, frontier=1, rejected={"trivial": 1, "leak": 1}),
        sources=[Source(file=document.file) for document in made.documents.values()],
    )
    probes = [Probe(task=task.id, passed=True, score=1, **outcome) for task in tasks]
    return dataclasses.replace(made, tasks=tasks, probes=probes, info=info)


@pytest.fixture
def load(tmp_path):
    """Plain `datasets.load_dataset`, with a cache that lasts for the test."""
    from datasets import load_dataset

    return lambda folder, *config: load_dataset(str(folder), *config, cache_dir=str(tmp_path / "datasets-cache"))
