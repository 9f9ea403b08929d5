import dataclasses
import json
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.paths import FIXTURES, ROOT
from worksample.errors import InputError
from worksample.publishing import parquet
from worksample.publishing.dataset import read_dataset, read_manifest, write_dataset
from worksample.publishing.layout import MANIFEST
from worksample.publishing.output import files_in
from worksample.records.dataset import DatasetInfo, Source, Stream, TaskSet
from worksample.records.task import Call, Task


def task(id="t", **fields):
    basics = {"blueprint": "b", "industry": "i", "domain": "d", "scenario": "s", "level": 1, "seed": 0, "drafter": "x"}
    return Task(id=id, **basics | fields)


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def edit_manifest(folder, edit):
    manifest = json.loads((folder / MANIFEST).read_text())
    edit(manifest)
    (folder / MANIFEST).write_text(json.dumps(manifest))


def swap_tasks_file(folder, write):
    """As someone would who made a dataset with other tools, and got the hash right."""
    write(folder / "swapped")
    part = read_manifest(folder).parts[0].replace(sha256=parquet.sha256_of(folder / "swapped"))
    (folder / "swapped").rename(folder / part.path)
    edit_manifest(folder, lambda manifest: manifest.update(parts=[part.model_dump()]))


def refusal(folder):
    with pytest.raises(InputError) as refused:
        list(read_dataset(folder).tasks)
    assert "\n" not in str(refused.value)
    return str(refused.value)


@pytest.fixture
def folder(tmp_path):
    write_dataset(TaskSet([task()]), tmp_path / "dataset")
    return tmp_path / "dataset"


def test_everything_reads_back_on_every_pass(calibrated, tmp_path):
    write_dataset(calibrated, tmp_path / "d")
    read = read_dataset(tmp_path / "d")
    assert list(read.tasks) == list(read.tasks) == calibrated.tasks
    assert (list(read.probes), read.documents, read.info) == (calibrated.probes, calibrated.documents, calibrated.info)
    assert [b.version for b in read.blueprints.values()] == [b.version for b in calibrated.blueprints.values()]


def test_plain_datasets_opens_every_config(calibrated, tmp_path, load):
    write_dataset(calibrated, tmp_path / "d")
    tasks = load(tmp_path / "d")
    assert tasks.num_rows == {"test": 2, "frontier": 1, "train": 1}
    row, first = tasks["test"][0], calibrated.tasks[0]
    assert (row["pass_rate"], row["level"], row["instruction"]) == (0.3, 1, first.instruction)
    for column in ("tools", "initial_state", "brief", "criteria", "decisive_rules", "reference_calls", "certificate"):
        assert json.loads(row[column]) == first.model_dump()[column]
    for config, rows in {"trivial": 1, "rejected": 1, "blueprints": 1, "documents": 1, "probes": 6}.items():
        assert load(tmp_path / "d", config).num_rows == {"test": rows}


def test_datasets_serves_no_stale_rows_after_a_rewrite(folder, load):
    assert load(folder)["test"]["id"] == ["t"]
    write_dataset(TaskSet([task("u")]), folder)
    assert load(folder)["test"]["id"] == ["u"]
    assert len(list(folder.glob("data/*"))) == 1


def test_a_dataset_with_nothing_kept_is_still_read(tmp_path):
    for tasks in ([], [task(verdict="weak_checks")]):
        write_dataset(TaskSet(tasks), tmp_path / "d")
        read = read_dataset(tmp_path / "d")
        assert (list(read), list(read.tasks)) == ([], tasks)
        assert "No task was kept" in (tmp_path / "d" / "README.md").read_text()


def test_the_same_rows_give_the_same_bytes_even_when_rewritten_in_place(calibrated, tmp_path):
    write_dataset(calibrated, tmp_path / "a")
    write_dataset(calibrated, tmp_path / "b")
    write_dataset(read_dataset(tmp_path / "b"), tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_no_path_of_the_writer_is_stored(calibrated, tmp_path):
    blueprints = {id: b.replace(documents=[str(ROOT / "rules.md")]) for id, b in calibrated.blueprints.items()}
    skipped = Source(file=str(ROOT / "scan.pdf"), note=f"{ROOT / 'scan.pdf'}: scanned")
    info = DatasetInfo(sources=[skipped], policy=str(ROOT / "mine.yaml"))
    write_dataset(dataclasses.replace(calibrated, blueprints=blueprints, info=info), tmp_path / "d")
    read = read_dataset(tmp_path / "d")
    assert [b.documents for b in read.blueprints.values()] == [["rules.md"]]
    assert (read.info.sources, read.info.policy) == ([Source(file="scan.pdf", note="scan.pdf: scanned")], "mine.yaml")


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)
objects = st.dictionaries(st.text(), values, max_size=3)
rates = st.none() | st.floats(0, 1)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(rows=st.lists(st.tuples(objects, values, st.text(), rates), max_size=4))
@example(
    rows=[({}, None, "", None), ({"b": 0.3, "a": [1.0, -0.0, 2**80, "\ud83d"]}, "null", "\0\ufeff\u2028𠮷\r\n", 0.3)]
)
def test_any_rows_load_back_identical(tmp_path_factory, rows):
    tasks = [
        task(
            f"t{number}",
            initial_state=state,
            reference_calls=[Call(tool="act", arguments=state)],
            reference_answer=answer,
            instruction=text,
            pass_rate=rate,
        )
        for number, (state, answer, text, rate) in enumerate(rows)
    ]
    folder = tmp_path_factory.getbasetemp() / "round-trip"
    write_dataset(TaskSet(tasks), folder)
    assert repr(list(read_dataset(folder).tasks)) == repr(tasks)  # Unlike ==, this tells 1 from 1.0, and key order.


def test_a_column_that_starts_null_takes_a_value_in_a_later_row_group(tmp_path, load):
    tasks = [task("a", instruction="x" * 2**21), task("b", pass_rate=0.3, answer_schema={})]
    write_dataset(TaskSet(tasks), tmp_path / "d")
    assert pq.ParquetFile(next(tmp_path.glob("d/data/*"))).num_row_groups == 2
    assert load(tmp_path / "d")["test"]["pass_rate"] == [None, 0.3]
    assert list(read_dataset(tmp_path / "d")) == tasks


def test_a_dataset_is_written_and_read_in_a_fraction_of_its_size(folder):
    count, chars = 1000, 50_000
    tasks = Stream(lambda: (task(f"t{n}", brief={"text": str(n) + "x" * chars}) for n in range(count)))
    tracemalloc.start()
    try:
        write_dataset(TaskSet(tasks), folder)
        assert sum(1 for _ in read_dataset(folder)) == count
        assert tracemalloc.get_traced_memory()[1] < count * chars / 4
    finally:
        tracemalloc.stop()


def test_a_write_that_fails_leaves_the_old_dataset(folder):
    def tasks():
        yield task("u")
        raise OSError("No space left on device")

    before = contents(folder.parent)
    with pytest.raises(OSError, match="No space"):
        write_dataset(TaskSet(Stream(tasks)), folder)
    assert contents(folder.parent) == before


def test_a_folder_with_other_files_is_not_replaced(folder):
    (folder / "data" / "mine.parquet").write_text("mine")
    with pytest.raises(InputError, match=r"holds other files, such as data/mine\.parquet"):
        write_dataset(TaskSet([]), folder)
    assert (folder / "data" / "mine.parquet").read_text() == "mine"


def test_a_dataset_of_format_1_still_opens():
    read = read_dataset(FIXTURES / "formats" / "dataset-1")
    bundle = read.bundle(next(iter(read)))
    assert bundle.task.certificate.certified
    assert bundle.blueprint.code.checks
    assert bundle.documents[0].sections
    assert list(read.probes)


def test_a_newer_format_is_refused_whatever_else_it_holds(folder):
    edit_manifest(folder, lambda manifest: manifest.update(format=99, shards=[]))
    assert "format 99 is newer" in refusal(folder)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda folder: (folder / MANIFEST).unlink(), "not a worksample dataset"),
        (lambda folder: (folder / MANIFEST).write_text('{"format": 1, "pa'), "damaged"),
        (lambda folder: (folder / MANIFEST).write_text("[]"), "expected keys and values"),
        (lambda folder: next(folder.glob("data/*")).unlink(), "missing"),
        (lambda folder: next(folder.glob("data/*")).write_bytes(b"PAR1"), "hash differs"),
        (lambda folder: swap_tasks_file(folder, lambda path: path.write_text("id\n1")), "cannot be read as Parquet"),
        (lambda folder: swap_tasks_file(folder, lambda p: pq.write_table(pa.table({"q": [1]}), p)), 'unknown key "q"'),
        (lambda folder: swap_tasks_file(folder, lambda p: pq.write_table(pa.table({"brief": ["{"]}), p)), "JSON text"),
        (lambda folder: edit_manifest(folder, lambda m: m["parts"][0].update(sha256="/../../x")), "sha256"),
        (lambda folder: write_dataset(TaskSet([task(documents=["0" * 64])]), folder), "needs a document"),
        (lambda folder: write_dataset(TaskSet([task(tools=[{"name": "act"}])]), folder), "function format"),
        (lambda folder: write_dataset(TaskSet([task(imported={"task": {}})]), folder), "column imported"),
    ],
)
def test_a_damaged_dataset_gives_one_line(folder, damage, said):
    damage(folder)
    assert said in refusal(folder)


@pytest.mark.parametrize("name", ["../outside", "/outside", "..", "a/b"])
@pytest.mark.parametrize("field", ["id", "blueprint"])
def test_an_id_that_is_a_path_is_refused(folder, field, name):
    write_dataset(TaskSet([task(**{field: name})]), folder)
    assert "plain name" in refusal(folder)


def test_a_document_named_by_a_path_is_refused(calibrated, folder):
    documents = {sha256: document.replace(file="../rules.md") for sha256, document in calibrated.documents.items()}
    write_dataset(dataclasses.replace(calibrated, documents=documents), folder)
    assert "plain name" in refusal(folder)


def test_a_row_group_past_the_limit_is_refused(folder, monkeypatch):
    monkeypatch.setattr(parquet, "MAX_GROUP_BYTES", 10)
    assert "more than the limit" in refusal(folder)
