"""Chooses the model that a pool can support."""

from collections.abc import Iterable

from worksample.probing.estimates import Estimates
from worksample.probing.sheets import Sheet


def fit(sheets: Iterable[Sheet]) -> Estimates:
    """Estimates for the tasks and agents that have a scored, unaided episode."""
    from worksample.probing.binomial import fit_binomial  # scipy is slow to import.
    from worksample.probing.rasch import fit_rasch

    probed = sorted((sheet for sheet in sheets if sheet.tally().attempts), key=lambda sheet: sheet.task)
    pool = sorted({mark.agent for sheet in probed for mark in sheet.marks if mark.aid == "unaided"})
    if not pool:
        return Estimates()
    return fit_rasch(probed, pool) if len(pool) > 1 else fit_binomial(probed)
