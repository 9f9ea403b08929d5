from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "reference_docs" / "samples"
FIXTURES = ROOT / "tests" / "fixtures"
LOANS = FIXTURES / "loans"
"""A small blueprint that uses no harder feature."""
DEPOT = FIXTURES / "depot"
"""A blueprint whose levels use each of the harder features."""
SHARED = ROOT.parent / "shared"
"""Third-party documents and data, which are not part of the project."""

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no third-party test data beside the checkout")
