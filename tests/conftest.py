import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def unavailable():
    """Skips a test for want of something, except under CI, where nothing may be lacking."""
    return pytest.fail if os.environ.get("ICU_MODELS_REQUIRE_ALL") else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    """The folder of open data and worked cases."""
    folder = Path(os.environ.get("ICU_MODELS_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        unavailable("the open data and worked cases were not found: set ICU_MODELS_SHARED")
    return folder.resolve()
