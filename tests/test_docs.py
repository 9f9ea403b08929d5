"""The manual's examples run. `console` and `python` blocks need no model; of `sh` blocks, the flags must exist."""

import re
import shlex
import shutil
import sys

import pytest
import typer
import yaml

import worksample
from support.paths import ROOT, SAMPLES
from worksample.cli.app import app, main
from worksample.records.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def commands(block, prompt=""):
    lines = block.replace("\\\n", " ").splitlines()
    return [
        shlex.split(line.removeprefix(prompt), comments=True)
        for line in lines
        if line.startswith(f"{prompt}worksample ")
    ]


@pytest.fixture(scope="module")
def after_make_run(tmp_path_factory):
    """A small likeness of a checkout in which `make run` has finished."""
    folder = tmp_path_factory.mktemp("checkout")
    (folder / "reference_docs/samples").mkdir(parents=True)
    manual = shutil.copy(SAMPLES / "building-permits.md", folder / "reference_docs/samples")
    worksample.generate(manual, out=folder / "generated/runs/samples", per_level=1)
    return folder


@each_page
def test_the_examples_run(page, after_make_run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(after_make_run, tmp_path / "checkout"))
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    names = {"__name__": "example"}
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(block, names)
        for command in commands(block, "$ ") if language == "console" else []:
            monkeypatch.setattr(sys, "argv", command)
            with pytest.raises(SystemExit) as end:
                main()
            assert end.value.code == 0, command


@each_page
def test_the_other_examples_use_real_flags_and_settings(page):
    known = typer.main.get_command(app).commands
    for language, block in BLOCK.findall(page.read_text()):
        for _, name, *arguments in commands(block) if language == "sh" else []:
            flags = {flag for parameter in known[name].params for flag in parameter.opts}
            assert {argument for argument in arguments if argument.startswith("--")} <= flags
        if language == "yaml" and block[0] != "-" and {"model", "agents", "sources"} & yaml.safe_load(block).keys():
            Settings.model_validate(yaml.safe_load(block))


@each_page
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_setting_and_public_name_is_documented():
    configuration, api = ((ROOT / "docs" / name).read_text() for name in ("configuration.md", "python.md"))
    assert [name for name in Settings.model_fields if f"`{name}`" not in configuration] == []
    assert [name for name in worksample.__all__ if f"`{name}" not in api] == ["__version__"]
    assert all(getattr(worksample, name) for name in worksample.__all__)
