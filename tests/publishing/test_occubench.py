import dataclasses
import json

import pytest
from jsonschema import Draft202012Validator

from support.cli import worksample
from support.paths import SHARED, needs_shared
from support.tasks import bundle
from worksample.errors import InputError
from worksample.publishing.dataset import write_dataset
from worksample.publishing.excerpts import BUDGET_CHARS, excerpts
from worksample.publishing.occubench import CONFIGS, SCENARIOS, TASKS, read_occubench
from worksample.publishing.output import files_in, write_lines
from worksample.records.dataset import TaskSet
from worksample.records.document import Section
from worksample.runs.exporting import export
from worksample.worlds.model import simulator_prompt

NO_PARAMETERS = {"type": "object", "properties": {}}
LINE = {
    "task_id": 7,
    "difficulty_level": 2,
    "task_scenario_name": "Kiln Firing",
    "agent_instruction": "Fire kiln 2 to cone 6.\u2028Report its peak in °C.",
    "env_name": "env_kiln",
    "verification_plan": "The peak is 1222.",
    "remark": "a key that we do not use",
}


@pytest.fixture
def data(tmp_path):
    """A data folder with each of the quirks of the real one."""
    folder = tmp_path / "data"
    (folder / CONFIGS).mkdir(parents=True)
    actions = [
        {"name": "absent", "description": "", "parameters": NO_PARAMETERS},
        {"name": "null", "description": "", "parameters": NO_PARAMETERS, "example_output": None},
        {"name": "array", "description": "", "parameters": NO_PARAMETERS, "example_output": [0.3]},
        {"name": "inside", "description": "", "parameters": NO_PARAMETERS | {"example_output": {"peak": 1}}},
    ]
    config = {
        "environment_name": "env_kiln",
        "world_model_system_prompt": 'You are a kiln. {{initial_state}}\n{{initial_state}}: {{"cone": 6}}',
        "action_set_definitions": actions,
        "state_description": {"cone": "The target."},
        "task_initial_state": {"cone": 6},
    }
    (folder / CONFIGS / "env_kiln.json").write_text(json.dumps(config))
    write_lines(folder / TASKS, [LINE])
    names = ("Glaze Mixing", "Kiln Firing")
    write_lines(
        folder / SCENARIOS, [{"category": "Crafts", "domain": "Pottery", "task_scenario_name": n} for n in names]
    )
    return folder


def parsed(folder):
    def parse(path):
        return [
            json.loads(text)
            for text in (path.read_bytes().splitlines() if path.suffix == ".jsonl" else [path.read_bytes()])
        ]

    return {name: parse(folder / name) for name in files_in(folder) if ".json" in name}


def test_an_imported_task_is_judged_by_its_plan_and_shows_no_example_output(data):
    [task] = read_occubench(data)
    assert (task.industry, task.domain, task.blueprint, task.level) == ("Crafts", "Pottery", "kiln-firing", 2)
    assert (task.instruction, task.answer_schema, task.certificate) == (LINE["agent_instruction"], None, None)
    assert [(c.kind, c.judged, c.text) for c in task.criteria] == [("outcome", True, "The peak is 1222.")]
    assert [tool["function"]["parameters"] for tool in task.tools] == [NO_PARAMETERS] * 4
    assert "example_output" not in json.dumps(task.tools)


def test_import_then_export_gives_equal_data_even_by_way_of_a_dataset(data, tmp_path):
    write_dataset(read_occubench(data), tmp_path / "dataset")
    for source in (data, tmp_path / "dataset"):
        export(source, format="occubench", out=tmp_path / "out")
        assert parsed(tmp_path / "out") == parsed(data)


@needs_shared
def test_all_of_occubench_loads_and_exports_equal(tmp_path):
    tasks = read_occubench(SHARED / "occubench")
    assert len(list(tasks)) == 382
    assert len({task.blueprint for task in tasks}) == len({task.scenario for task in tasks})
    assert len({task.industry for task in tasks}) == 10
    assert not any("example_output" in json.dumps(task.tools) for task in tasks)
    export(tasks, format="occubench", out=tmp_path / "out")
    assert parsed(tmp_path / "out") == parsed(SHARED / "occubench")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([LINE | {"env_name": "../env_kiln"}], "plain name"),
        ([LINE | {"env_name": "env_lost"}], r"env_lost\.json: missing"),
        ([LINE | {"task_scenario_name": "Wedging"}], "no scenario 'Wedging'"),
        ([LINE | {"task_id": "seven"}], r"jsonl:1: task_id"),
        ([LINE, LINE], r"jsonl:2: task_id 7 is given twice"),
        (["text"], "expected keys and values"),
    ],
)
def test_bad_data_is_named_with_its_line(data, lines, said):
    write_lines(data / TASKS, lines)
    with pytest.raises(InputError, match=said):
        read_occubench(data)


def test_long_scenario_names_that_begin_alike_stay_separate_clusters(data):
    names = ["Firing " * 10 + ending for ending in ("stoneware", "porcelain")]
    write_lines(data / SCENARIOS, [{"category": "c", "domain": "d", "task_scenario_name": name} for name in names])
    write_lines(data / TASKS, [LINE | {"task_id": n, "task_scenario_name": name} for n, name in enumerate(names)])
    assert len({task.blueprint for task in read_occubench(data)}) == 2


def test_an_imported_name_cannot_lead_out_of_the_export(data, tmp_path):
    [task] = read_occubench(data)
    strayed = task.replace(imported=task.imported | {"task": LINE | {"env_name": "../../outside"}})
    with pytest.raises(InputError, match="plain name"):
        export(TaskSet([strayed]), format="occubench", out=tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_our_tasks_come_back_with_all_that_solving_and_judging_them_takes(calibrated, tmp_path):
    export(calibrated, format="occubench", out=tmp_path / "out")
    imported = read_occubench(tmp_path / "out")
    [document], [blueprint] = calibrated.documents.values(), calibrated.blueprints.values()
    for ours, theirs in zip(calibrated, imported, strict=True):
        assert (theirs.tools, theirs.initial_state, theirs.plan) == (ours.tools, ours.initial_state, ours.plan)
        assert (theirs.industry, theirs.domain, theirs.level) == (ours.industry, ours.domain, ours.level)
        for needed in (ours.instruction, json.dumps(ours.answer_schema), *(s.text for s in document.sections)):
            assert needed in theirs.instruction
        for expected in (json.dumps(ours.reference_answer), *(criterion.text for criterion in ours.criteria)):
            assert expected in theirs.criteria[0].text
            assert expected not in theirs.instruction
        for known in (json.dumps(ours.initial_state), blueprint.environment.description):
            assert known in simulator_prompt(imported.bundle(theirs))
        for tool in theirs.tools:
            Draft202012Validator.check_schema(tool["function"]["parameters"])


def test_blueprints_that_share_a_scenario_name_keep_their_own_industries(calibrated, tmp_path):
    first, [blueprint] = calibrated.tasks[0], calibrated.blueprints.values()
    twin = first.replace(id="twin", blueprint="twin", industry="Another")
    both = dataclasses.replace(calibrated, tasks=[first, twin], blueprints={blueprint.id: blueprint, "twin": blueprint})
    export(both, format="occubench", out=tmp_path / "out")
    assert [task.industry for task in read_occubench(tmp_path / "out")] == [first.industry, "Another"]


def test_a_long_document_is_cut_down_to_the_sections_that_matter():
    [document] = bundle().documents
    filler = [Section(id=f"Annex {number}", text="Opening hours vary. " * 50) for number in range(400)]
    padded = document.replace(sha256="long", sections=[*filler[:200], *document.sections, *filler[200:]])
    [cut] = excerpts(bundle().replace(documents=[padded]))
    assert all(section in cut.sections for section in document.sections)
    assert BUDGET_CHARS / 2 < sum(len(section.text) for section in cut.sections) <= BUDGET_CHARS


def test_an_export_replaces_only_an_export(data, tmp_path, calibrated):
    before = parsed(data)
    with pytest.raises(InputError, match="holds other files"):
        export(calibrated, format="occubench", out=data)
    assert parsed(data) == before

    export(calibrated, format="occubench", out=tmp_path / "out")
    export(data, format="occubench", out=tmp_path / "out")
    assert parsed(tmp_path / "out") == before

    (tmp_path / "out" / CONFIGS / "mine.json").write_text("{}")
    with pytest.raises(InputError, match=r"mine\.json"):
        export(data, format="occubench", out=tmp_path / "out")


def test_the_command_exports_to_its_default_folder(data, tmp_path):
    done = worksample("export", data, "--format", "occubench", "--json", cwd=tmp_path)
    assert (done.code, done.json["tasks"]) == (0, 1)
    assert parsed(tmp_path / done.json["folder"]) == parsed(data)
