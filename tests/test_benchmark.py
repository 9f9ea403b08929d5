"""The committed benchmark is what its blueprints give, and what the manual says of it."""

import json
from statistics import mean
from typing import get_args

import pytest

import worksample
from support.paths import ROOT
from worksample.drafting.folders import find_blueprints, load_blueprint
from worksample.records.blueprint import Archetype

BENCHMARK = ROOT / "generated" / "benchmark"


@pytest.fixture(scope="module")
def benchmark():
    return worksample.load(BENCHMARK / "dataset")


def test_it_is_broad_and_long(benchmark):
    kept = list(benchmark)
    assert len(kept) >= 300
    assert len({task.blueprint for task in kept}) >= 20
    assert len({task.industry for task in kept}) == 10
    assert {task.archetype for task in kept} == set(get_args(Archetype))
    assert len({task.blueprint for task in kept if task.features}) >= 5
    assert mean(len(task.tools) for task in kept) >= 6
    assert mean(len(task.reference_calls) for task in kept) >= 20


def test_the_dataset_and_funnel_follow_the_blueprints_and_manuals(benchmark):
    """If this fails after an edit, run `make benchmark`."""
    on_disk = [load_blueprint(folder) for folder in find_blueprints(BENCHMARK / "blueprints")]
    assert {blueprint.version for blueprint, _ in on_disk} == {task.blueprint_version for task in benchmark.tasks}
    assert {document.sha256 for _, documents in on_disk for document in documents} == set(benchmark.documents)
    assert json.loads((BENCHMARK / "funnel.json").read_text()) == benchmark.info.funnel.model_dump()


def test_a_sample_of_the_certificates_is_earned_again(benchmark):
    # A step that is no multiple of the five tasks in a level reaches every level and seed.
    proof = worksample.certify(benchmark, every=19)
    assert proof.refused == {}
    assert proof.certified >= 16
