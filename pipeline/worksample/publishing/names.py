"""A dataset holds names, never paths: none of its writer's machine, and none that lead out of its reader's folder."""

from collections.abc import Iterable
from pathlib import Path

from worksample.errors import InputError
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import DatasetInfo, Source


def check_names(where: object, names: Iterable[object]) -> None:
    for name in names:
        if not isinstance(name, str) or name in ("", "..") or "\0" in name or Path(name).name != name:
            raise InputError(f"{where}: {name!r:.80} stands where a plain name belongs; do not trust this data")


def portable_blueprint(blueprint: Blueprint) -> Blueprint:
    return blueprint.replace(documents=[Path(path).name for path in blueprint.documents])


def portable_info(info: DatasetInfo) -> DatasetInfo:
    """Also without the order in which its writer's work happened to finish."""
    return info.replace(
        policy=Path(info.policy).name,
        sources=[_portable_source(source) for source in info.sources],
        funnel=info.funnel.replace(rejected=dict(sorted(info.funnel.rejected.items()))),
        usage=dict(sorted(info.usage.items())),
        flags=dict(sorted(info.flags.items())),
    )


def _portable_source(source: Source) -> Source:
    name = Path(source.file).name
    return source.replace(file=name, note=source.note.replace(source.file, name))
