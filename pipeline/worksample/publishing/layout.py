"""Which records go into which file of a dataset, and the manifest that lists those files."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from worksample.records.base import FORMAT, Record
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import DatasetInfo, Probe
from worksample.records.document import Document
from worksample.records.task import USABLE, Task

Config = Literal["default", "trivial", "rejected", "blueprints", "documents", "probes"]
Split = Literal["test", "frontier", "train"]
SPLITS: tuple[Split, ...] = get_args(Split)
KINDS: dict[Config, type[Record]] = {
    "default": Task,
    "trivial": Task,
    "rejected": Task,
    "blueprints": Blueprint,
    "documents": Document,
    "probes": Probe,
}

CARD = "README.md"
DATA = "data"
MANIFEST = "worksample.manifest"
"""JSON, under a name that `datasets` takes neither for data nor for its own metadata."""


class Part(Record):
    """One Parquet file."""

    config: Config
    split: Split
    rows: int
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]

    @property
    def path(self) -> str:
        """Named for its content: `datasets` caches by file name, and would serve old rows after a rewrite.

        It is derived, never stored, so that a manifest cannot point outside its folder.
        """
        return f"{DATA}/{self.config}-{self.split}-{self.sha256[:16]}.parquet"


class Manifest(Record):
    format: int = FORMAT
    parts: list[Part]
    info: DatasetInfo


def config_of(task: Task) -> Config:
    if task.verdict in USABLE:
        return "default"
    return "trivial" if task.verdict == "trivial" else "rejected"
