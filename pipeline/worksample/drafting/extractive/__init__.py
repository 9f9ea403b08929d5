"""The drafter that needs no model: what patterns can read safely becomes the audit of a compliance log."""

from worksample.drafting.extractive.blueprints import draft
from worksample.drafting.extractive.limits import read_rules

__all__ = ["draft", "read_rules"]
