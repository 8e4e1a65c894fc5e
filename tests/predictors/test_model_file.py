import json
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from icu_models.errors import Refusal
from icu_models.predictors import Ensemble, Linear, ModelFile, archive

# Made up, and never to be rewritten: every later release must open it.
VERSION_1 = Path(__file__).with_name("version-1.icumodel")
ROWS = [[3.0, 1.0], [-1.0, np.nan]]


def edited(change):
    """The fixture with its document changed and a valid checksum."""
    with zipfile.ZipFile(VERSION_1) as source:
        document = json.loads(source.read("header.json"))
        arrays = [np.frombuffer(source.read(name), np.uint8) for name in source.namelist()[1:]]
    change(document)
    return archive.pack(document, arrays)


def test_a_version_1_file_always_opens():
    model = ModelFile.load(VERSION_1, "example")
    assert model.header == {"note": "made up", "seed": 1}
    assert model.arrays["counts"].tolist() == [[1, 2], [3, 4]]
    margins = {name: one.margin(ROWS).tolist() for name, one in model.predictors.items()}
    assert margins == {"line": [7, 1], "stump": [20, 10], "network": [5, 21], "mix": [12.5, 15.5]}
    assert [one.link for one in model.predictors.values()][:2] == ["logit", "identity"]


def test_saving_what_was_loaded_gives_the_same_bytes_on_any_day(monkeypatch):
    saved = ModelFile.load(VERSION_1).to_bytes()
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert ModelFile.load(saved).to_bytes() == saved


def test_scoring_a_few_rows_imports_only_numpy():
    script = (
        "import sys; from pathlib import Path; from icu_models.predictors import ModelFile\n"
        "for one in ModelFile.load(Path(sys.argv[1])).predictors.values(): one.predict([[1, 2]])\n"
        "print(*{'numba', 'scipy', 'sklearn', 'lightgbm'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script, VERSION_1], capture_output=True, check=True)
    assert not run.stdout.strip()


def test_any_changed_byte_and_any_cut_is_refused():
    data = VERSION_1.read_bytes()
    for place in range(len(data)):
        with pytest.raises(Refusal):
            ModelFile.load(data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :])
        with pytest.raises(Refusal):
            ModelFile.load(data[:place])


def test_other_files_are_refused(tmp_path):
    arrays = BytesIO()
    np.savez_compressed(arrays, weights=np.ones(3))
    for data in (b"age,gcs\n70,15\n", arrays.getvalue(), edited(lambda d: d.update(format="x"))):
        with pytest.raises(Refusal, match="not an icu-models model file"):
            ModelFile.load(data)
    for path in (tmp_path, tmp_path / "absent.icumodel"):
        with pytest.raises(Refusal, match="cannot be read"):
            ModelFile.load(path)


def test_a_newer_file_asks_for_an_upgrade():
    with pytest.raises(Refusal, match=r"version 2.*Upgrade"):
        ModelFile.load(edited(lambda document: document.update(version=2)))


def test_the_wrong_kind_of_model_is_refused():
    with pytest.raises(Refusal, match=r"holds a.* example model, but a sicula model"):
        ModelFile.load(VERSION_1, "sicula")


@pytest.mark.parametrize(
    "change",
    [
        lambda stump: stump.update(type="os.system"),
        lambda stump: stump.update(width=1),
        lambda stump: stump.update(intercept="1"),
        lambda stump: stump.update(extra=1),
        lambda stump: stump.pop("sizes"),
        lambda stump: stump["number"].update(dtype="|O"),
        lambda stump: stump["number"].update(shape=[10**12]),
        lambda stump: stump["number"].update(entry=999),
        lambda stump: stump["sizes"].update(stump["column"]),
    ],
)
def test_a_malformed_predictor_is_refused_when_first_used(change):
    model = ModelFile.load(edited(lambda document: change(document["predictors"]["stump"])))
    assert "stump" in model.predictors
    assert model.predictors["line"].n_columns == 2
    with pytest.raises(Refusal, match="damaged"):
        model.check()


def test_a_small_file_that_unpacks_to_too_much_is_refused(monkeypatch):
    data = ModelFile("example", {}, {}, {"zeros": np.zeros(200_000)}).to_bytes()
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100 * len(data))
    with pytest.raises(Refusal, match="too large"):
        ModelFile.load(data)


@pytest.mark.parametrize("array", [np.array([np.nan]), np.array([None]), np.array(["text"])])
def test_only_finite_numbers_are_saved(array):
    with pytest.raises(Refusal, match="an array holds"):
        ModelFile("example", {}, {}, {"bad": array}).to_bytes()


def test_a_foreign_predictor_is_refused_by_name_on_saving():
    class Custom(Linear):
        pass

    custom = Custom.on_columns([1])
    for predictor in (custom, Ensemble((custom,), np.ones(1))):
        with pytest.raises(Refusal, match="Custom"):
            ModelFile("example", {}, {"mine": predictor}).to_bytes()
    with pytest.raises(Refusal, match="object"):
        ModelFile("example", {}, {"mine": object()}).to_bytes()
