"""Installs the product in a clean environment outside the checkout, and uses it there.

Usage: python -m tests.installed [--python PATH] [--git]
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Visitor, find_browser

ROOT = Path(__file__).resolve().parent.parent


def output(*command, folder):
    run = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8")
    return run.stdout


def build_wheel(folder):
    output(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT, folder=folder)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        top_level = {name.split("/")[0] for name in archive.namelist()}
    assert {name for name in top_level if not name.endswith(".dist-info")} == {"icu_models"}
    return wheel


def check_commands(folder):
    def rows(*words):
        printed = output(folder / "env/bin/icu-models", *words, folder=folder)
        return list(csv.DictReader(printed.splitlines()))

    (folder / "patient.csv").write_text("age,admission_type,gcs\n72,medical,9\n")
    (row,) = rows("score", "patient.csv")
    assert row["saps2"] == "28"
    assert 0 < float(row["sicula_low"]) < float(row["sicula_risk"]) < float(row["sicula_high"]) < 1
    (example,) = folder.glob("env/lib/*/*/icu_models/_app/assets/examples/timeline-shock.csv")
    assert any(hour["shock_onset"] == "1" and hour["ldss"] for hour in rows("trajectory", example))


def check_app(folder):
    with Server(folder, python=folder / "env/bin/python") as server, sync_playwright() as driver:
        visitor = Visitor(driver.chromium.launch(executable_path=find_browser()), server.url)
        for path, words in {"": "Analyse", "trajectory": "example", "evidence": "AUROC"}.items():
            visitor.open(path).page.get_by_text(words).first.wait_for()
        assert visitor.foreign_requests == []


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the Python to install on")
    parser.add_argument("--git", action="store_true", help="install from the local git URL")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        package = f"git+{ROOT.as_uri()}" if args.git else build_wheel(folder)
        output(args.python, "-m", "venv", "env", folder=folder)
        output(folder / "env/bin/pip", "install", "--quiet", "--no-compile", package, folder=folder)
        check_commands(folder)
        check_app(folder)
    print("The installed app, score and trajectory work.")


if __name__ == "__main__":
    main()
