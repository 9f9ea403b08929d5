import pytest

from support.drafters import POLICY
from worksample.drafting import sampling
from worksample.runs.progress import Progress


class Notes(Progress, list):
    def note(self, text):
        self.append(text)

    def __bool__(self):
        return True


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def policy(tmp_path, monkeypatch):
    """A document, in a working folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sampling, "SEEDS", 2)
    (tmp_path / "policy.md").write_text(POLICY)
    return tmp_path / "policy.md"
