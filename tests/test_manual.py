"""The manual agrees with the code, and builds as a site."""

import inspect
import pkgutil
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import proofs
from tests.report.tex import compiled, needs_tex
from tests.test_docs import run_page

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"


def documented():
    """Each name in the first column of the API page, with the arguments shown."""
    cells = re.findall(r"^\| (`.*?) \|", (DOCS / "api.md").read_text(encoding="utf-8"), re.MULTILINE)
    calls = re.findall(r"`([\w.]+)(?:\((.*?)\))?`", " ".join(cells))
    return {name: re.findall(r"\w+", arguments) for name, arguments in calls}


def test_the_api_page_has_every_public_name():
    wanted = {"bounds", "plots"} ^ set(proofs.__all__)
    wanted |= {f"{name}.{member}" for name in ("bounds", "plots") for member in getattr(proofs, name).__all__}
    for kind in proofs.Network, proofs.AlphaModel:
        methods = inspect.getmembers(kind, inspect.isroutine)
        wanted |= {f"{kind.__name__}.{name}" for name, _ in methods if not name.startswith("_")}
    assert wanted - documented().keys() == set()


def test_the_api_page_shows_only_what_exists():
    for name, arguments in documented().items():
        is_module = name.startswith(("testing.", "sklearn."))
        value = pkgutil.resolve_name(f"proofs.{name}" if is_module else f"proofs:{name}")
        if arguments:
            parameters = inspect.signature(value).parameters
            takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
            assert takes_any or set(arguments) <= set(parameters), name


def test_the_errata_are_current(catalog_outcomes):
    page = runpy.run_path(str(DOCS / "errata.py"))["page"](catalog_outcomes)
    current = (DOCS / "errata.md").read_text(encoding="utf-8")
    assert current.splitlines() == page.splitlines(), "run python docs/errata.py"


@needs_tex
def test_the_draft_of_the_latex_page_compiles(tmp_path):
    page = tmp_path / "page.md"
    page.write_text((DOCS / "report.md").read_text(encoding="utf-8").split("\n## ")[1], encoding="utf-8")
    assert run_page(page, tmp_path).returncode == 0
    assert "lemma-verdict.tex" in compiled((tmp_path / "draft.tex").read_text(), tmp_path)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", ".mkdocs.yml", "-d", folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {page.stem: page.read_text(encoding="utf-8") for page in folder.glob("*.html")}


def test_the_site_renders_its_mathematics(site):
    assert 'display="block"' in site["errata"] and "<mfrac>" in site["errata"]
    for name, text in site.items():
        prose = re.sub(r"<(code|script)\b.*?</\1>|<[^>]*>", "", text, flags=re.DOTALL)
        assert re.findall(r".{0,20}(?:\$|\\[A-Za-z(\[]).{0,20}", prose) == [], name


def test_the_site_loads_nothing_from_elsewhere(site):
    assert [
        name for name, text in site.items() if re.search(r'<(script|link|img)[^>]*="(https?:)?//', text)
    ] == []
