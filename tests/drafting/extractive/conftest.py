import pytest

from worksample.documents.reading import parse


@pytest.fixture
def manual():
    """A Markdown manual with this text under one heading."""
    return lambda text: parse("manual.md", f"# Manual\n\n## 4.1 Duties\n\n{text}\n".encode())
