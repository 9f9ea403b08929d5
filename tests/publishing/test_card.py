import dataclasses

import pytest
from huggingface_hub import DatasetCard
from markdown_it import MarkdownIt

from worksample.publishing.card import CANARY
from worksample.publishing.dataset import write_dataset
from worksample.publishing.output import files_in
from worksample.records.dataset import Ability


@pytest.fixture
def card(calibrated, tmp_path):
    def write(task=(), document=(), **info):
        changed = dataclasses.replace(
            calibrated,
            tasks=[each.replace(**dict(task)) for each in calibrated.tasks],
            documents={sha256: each.replace(**dict(document)) for sha256, each in calibrated.documents.items()},
            info=calibrated.info.replace(**info),
        )
        write_dataset(changed, tmp_path / "d")
        return DatasetCard.load(tmp_path / "d" / "README.md")

    return write


def test_the_metadata_lists_exactly_the_data_files(card, tmp_path):
    configs = card().data["configs"]
    listed = [file["path"] for config in configs for file in config["data_files"]]
    assert sorted(listed) == [name for name in files_in(tmp_path / "d") if name.startswith("data/")]
    assert configs[0]["config_name"] == "default"


def test_the_card_says_what_made_the_dataset(card, calibrated):
    text = card(document={"licence": "CC-BY-4.0", "model_written": True}, notes=["Checked in May."]).text
    for expected in (
        *calibrated.documents,
        "CC-BY-4.0",
        "(model-written)",
        "The documents' text is included",
        "| drafted | 6 |",
        "| rejected: leak | 1 |",
        "| builtin/junior (simulated) | 6 | 6 | 0.40 (-0.50 to 1.30) |",
        "| 39% |",
        "Checked in May.",
        "worksample evaluate path/to/dataset",
        CANARY,
    ):
        assert expected in text


def test_a_simulated_pool_is_never_passed_off_as_models(card):
    model, script = Ability(agent="some/model"), Ability(agent="builtin/junior", simulated=True)
    assert "The pool was simulated" in card(agents=[script]).text
    assert "Part of the pool was simulated" in card(agents=[model, script]).text
    assert "simulated" not in card(agents=[model], pool="some/model").text


def test_the_card_says_when_patterns_read_the_rules(card, calibrated):
    certificate = calibrated.tasks[0].certificate
    by_patterns = card(task={"drafter": "extractive", "certificate": certificate.replace(independent=False)}).text
    by_a_model = card(task={"drafter": "some/model", "certificate": certificate.replace(independent=True)}).text
    for claim in ("Patterns read the rules", "independent: false"):
        assert claim in by_patterns
        assert claim not in by_a_model


def test_text_from_documents_stays_text(card):
    markup = "<img src=x> ![a](b) *c* _d_ `e` | f\n---\nconfigs: []\n# {{ 6 * 7 }}"
    plain, marked = (card(document={"title": text}, name=text, notes=[text]) for text in ("plain", markup))

    def shape(card):
        blocks = MarkdownIt("commonmark").enable("table").parse(card.text)
        return [(block.type, [inline.type for inline in block.children or []]) for block in blocks]

    assert shape(marked) == shape(plain)
    assert marked.data["configs"][0] == plain.data["configs"][0]
    assert "&lt;img src=x&gt; ![a](b) *c* _d_ `e` | f --- configs: [] # {{ 6 * 7 }}" in MarkdownIt().render(marked.text)
