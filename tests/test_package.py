"""The wheel and the sdist, and the command once it is installed away from the checkout with no extras."""

import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXTRAS = ("pandas", "sklearn", "safetensors", "distributed", "pytest", "hypothesis")


def output(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    output(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz")), next(folder.glob("*.whl"))


def test_the_wheel_holds_the_library_and_nothing_else(built):
    with zipfile.ZipFile(built[1]) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    sources = {path.relative_to(ROOT).as_posix() for path in (ROOT / "proofs").rglob("*.py")}
    assert names == {*sources, "proofs/py.typed"}


def test_the_sdist_can_be_tested_and_has_no_leftovers(built):
    with tarfile.open(built[0]) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert {"proofs/py.typed", "verify/test_catalog.py", "docs/index.md", "README.md"} <= names
    assert [name for name in names if "cache" in name or name.startswith(".hypothesis")] == []


@pytest.fixture(scope="module")
def scripts(deep, tmp_path_factory):
    """The ``bin`` folder of an empty environment."""
    if not deep:
        pytest.skip("installs the dependencies from a package index; run with --deep")
    folder = tmp_path_factory.mktemp("environment")
    output(sys.executable, "-m", "venv", folder, cwd=folder)
    return folder / "bin"


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_works(origin, scripts, built, tmp_path):
    def run(program, *arguments):
        return output(scripts / program, *arguments, cwd=tmp_path)

    run("pip", "uninstall", "--yes", "dropout-proofs")
    run("pip", "install", "--no-compile", built[1] if origin == "wheel" else f"git+{ROOT.as_uri()}")
    code = f"import importlib.util as u, proofs; print(proofs.__file__, any(map(u.find_spec, {EXTRAS})))"
    location, has_extra = run("python", "-c", code).rsplit(maxsplit=1)
    assert Path(location).is_relative_to(scripts.parent) and has_extra == "False"

    records = json.loads(run("dropout-proofs", "verify", "--json"))
    assert {"proved", "refuted", "supported", "contradicted"} <= {record["status"] for record in records}
    run("dropout-proofs", "latex", "gao-zhou/theorem-3", "-o", "report.tex")
    assert r"\frac{56}{81}" in (tmp_path / "report.tex").read_text()
    best = run("dropout-proofs", "alpha", "--mu", "2x2,-2x2,0x121", "--n", "2000", "--keep", "0.25")
    assert "2.17078922786425850216" in best
    rows = [f"{k % 2},{k % 2 + k % 7 / 4},{k % 5 - k % 2}" for k in range(40)]
    (tmp_path / "data.csv").write_text("\n".join(["y,a,b", *rows]))
    assert "tuned ridge" in run("dropout-proofs", "alpha", "data.csv", "--label", "y", "--keep", "0.5")
