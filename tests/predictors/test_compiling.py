"""Numba's cache is a pickle, so it is used only where no other user can have written it."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numba
import pytest

from icu_models.predictors.compiling import compiled


def doubled(number):
    return 2 * number


@pytest.mark.skipif(os.name != "posix", reason="these are Unix's permissions")
@pytest.mark.parametrize(
    ("outer", "inner", "is_kept"),
    [
        (0o755, 0o755, True),
        (0o700, 0o777, True),
        (0o1777, 0o755, True),
        (0o777, 0o755, False),
        (0o755, 0o775, False),
        (0o755, 0o1777, False),
    ],
)
def test_compiled_code_is_kept_only_in_a_folder_of_our_own(monkeypatch, outer, inner, is_kept):
    # Not `tmp_path`, which lies in a folder that no other user can enter.
    with TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.setattr(numba.config, "CACHE_DIR", folder)
        cache = Path(compiled(doubled).stats.cache_path)
        cache.parent.chmod(outer)
        cache.chmod(inner)
        assert compiled(doubled)(21) == 42
        assert any(cache.iterdir()) == is_kept
