"""Imported once by the process that `support.forking` forks from."""

import worksample.cli.app
import worksample.drafting.graph
import worksample.probing.binomial
import worksample.probing.rasch
import worksample.runs.api  # noqa: F401
from worksample.models.client import Client
from worksample.records.model import ModelSpec

Client(ModelSpec(name="warm", model="openai/stand-in", api_base="http://127.0.0.1"))  # Imports litellm; sends nothing.
