"""``proofs.latex`` on each kind of value and in each form."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import proofs
from proofs.evaluate.estimate import Estimate
from proofs.report.files import replacing
from proofs.report.terminal import table
from tests.report.tex import article, compiled, needs_tex

x = sp.Symbol("x")
REFUTED = proofs.Verdict(
    "refuted",
    "x = 1",
    claim=sp.Le(x, 0),
    witness=proofs.Witness({x: 1}, sp.Rational(56, 81), sp.Rational(2, 3)),
)


def entry(name="notes/one", verdict=REFUTED, **fields):
    fields = {"title": "T", "source": proofs.Source(authors="A", title="B"), "statement": "S"} | fields
    return proofs.Entry(id=name, expected=verdict.status, check=lambda deep: verdict, **fields)


@pytest.fixture(scope="module")
def best():
    model = proofs.AlphaModel(mu=[2, 2, -2, -2] + [0] * 121, n=2000, keep=0.25, ridge=0.01)
    return model.optimal_alpha(digits=40)


@pytest.mark.parametrize(
    ("value", "tex"),
    [
        (Fraction(2, 3), r"\frac{2}{3}"),
        (np.int64(7), "7"),
        (0.25, "0.25"),
        (0.1 + 0.2, "0.30000000000000004"),
        (np.array([1, 2]), r"1,\quad 2"),
        ({0: 1 - x, 2: x}, r"0 \mapsto 1 - x,\quad 2 \mapsto x"),
        (np.float32([[0.1], [2]]), r"\left[\begin{array}{c}0.1\\2.0\end{array}\right]"),
        (Estimate(-1.23456, 0.01789), r"-1.235 \pm 0.018"),
        (Estimate(456.7, 12.3), r"457 \pm 12"),
        (sp.Eq(1, 2, evaluate=False), "1 = 2"),
    ],
)
def test_plain_values(value, tex):
    assert proofs.latex(value) == tex


def test_a_solution_keeps_every_digit(best):
    assert str(best.alpha).startswith("2.17078922786425850216")
    assert proofs.latex(best.alpha) == str(best.alpha).rstrip("0")
    assert proofs.latex(best.alpha) in proofs.latex(best)
    assert "certified as the global minimum" in proofs.latex(best)


def test_formulas_come_in_the_papers_notation():
    tex = proofs.latex(proofs.formulas().m)
    assert r"\kappa" in tex and r"\delta = c q" in tex
    assert r"\eta" in proofs.latex(proofs.formulas("printed").nu)


@needs_tex
def test_every_kind_compiles_in_a_plain_article(best, tmp_path):
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 2
    on_data = proofs.AlphaModel.from_data(
        rng.normal(size=(60, 5)) + labels[:, None], labels, keep=0.5, ridge=0.01
    )
    formulas = [proofs.formulas(version) for version in ("printed", "corrected")]
    values = [
        best,
        best.model.optimal_alpha(digits=300),
        on_data.optimal_alpha(),
        *formulas,
        REFUTED,
        entry(),
    ]
    values += [formulas[0].stationarity, 2 * formulas[0].stationarity, [REFUTED, x, "50% of ρ"]]
    compiled(article("\n".join(proofs.latex(value, form="fragment") for value in values)), tmp_path)


@needs_tex
@pytest.mark.parametrize(("options", "width"), [("12pt", None), ("twocolumn", 22)])
def test_the_other_results_compile(best, tmp_path, options, width):
    rho, weights = sp.Symbol("rho"), [[[1, -2], [3, 1]], [[1, -1], [2, 1]]]
    sizes = {"dropout": "units", "widths": (8, 8), "n": 100}
    values = [best.stationary_points, best.tuned_ridge, best.advice, best.model.sweep(keep=[0.25, 0.5])]
    values += [best.model.simulate([0, 2], trials=2), proofs.bounds.candidates(**sizes, keep=rho)]
    values += [proofs.bounds.compare(**sizes, keep=keep) for keep in (rho, "1/2")]
    values += [
        proofs.rademacher([[1, 2], [2, 1]], widths=(2, 2), activation="tanh", dropout="weights", keep="2/3")
    ]
    for activation in "relu", "tanh":
        net = proofs.Network(weights, activation=activation, dropout="units")
        values += [call([1, 2], keep=rho) for call in (net.summary, net.distribution, net.cost, net.output)]
        values += [net.variance([1, 2], keep=rho, digits=100), net.monte_carlo([1, 2], keep=0.5, trials=10)]
    body = "\n".join(proofs.latex(value, form="fragment", width=width) for value in values)
    compiled(article(body, options), tmp_path)


def test_a_result_offers_its_numbers_as_macros():
    summary = proofs.Network([[2, 3]], activation="identity", dropout="units").summary([1, 1], keep="1/3")
    tex = proofs.latex(summary, form="macros", label="net")
    assert r"dp@net/variance\endcsname{\ensuremath{\frac{26}{9}}}" in tex
    assert r"dp@net/variance-decimal\endcsname{\ensuremath{2.88889}}" in tex


@needs_tex
@pytest.mark.parametrize("form", ["document", "fragment"])
def test_awkward_text_stays_on_the_page(tmp_path, form):
    text = f"{'W' * 150} $ & % # _ {{ }} ~ ^ \\ 中文 ‖x‖² {'1234567890' * 12}"
    rows = (("1", text), (text, "2"))
    figures = [
        (("a", "b"), rows),
        (("c",) * 12, (("1.2345678",) * 12,)),
        (("n", "ν"), (("1", "0.5 ± 0.1"),) * 90),
    ]
    verdicts = [
        proofs.Verdict("supported", text, evidence=proofs.Evidence(2, text, 0, *figure)) for figure in figures
    ]
    source = proofs.Source(authors=text, title=text, version=text)
    fields = {
        "title": text,
        "source": source,
        "statement": text,
        "number": text,
        "proof": [proofs.Step(text, x)],
    }
    entries = [
        entry(f"{'long-id' * 20}/{number}", verdict, **fields) for number, verdict in enumerate(verdicts)
    ]
    tex = proofs.latex(entries, form=form, title=text)
    compiled(tex if form == "document" else article(tex), tmp_path, passes=2)


@needs_tex
def test_macros_give_the_computed_numbers(best, tmp_path):
    definitions = proofs.latex(entry(), form="macros") + proofs.latex(best, form="macros", label="fig")
    keys = ["notes/one/status", "notes/one/lhs", "notes/one/lhs-decimal", "fig/alpha-short"]
    body = "".join(
        rf"\dropoutvalue{{{key}}} \typeout{{IS \expandafter\meaning\csname dp@{key}\endcsname}}"
        for key in keys
    )
    log = compiled(article(body).replace(r"\begin{document}", definitions + r"\begin{document}"), tmp_path)
    for value in "->refuted", r"\frac {56}{81}", "0.691358", "{2.171}":
        assert value in log
    with pytest.raises(AssertionError, match="No value has the key"):
        compiled(article(definitions + r"\dropoutvalue{typo}"), tmp_path)


@needs_tex
@pytest.mark.parametrize("packages", ["", r"\usepackage{hyperref}"])
def test_a_fragment_suits_a_draft_with_contents_and_bookmarks(tmp_path, packages):
    fragment = proofs.latex([entry(title="‖x‖² ≤ ρ & 5% {of} 𝔼"), entry("notes/two")])
    source = article(rf"\tableofcontents {fragment} \dropoutvalue{{notes/one/lhs}}")
    log = compiled(source.replace(r"\begin{document}", packages + r"\begin{document}"), tmp_path, passes=2)
    assert "Token not allowed" not in log


def test_labels_do_not_depend_on_the_selection():
    assert r"\label{dp:notes/one}" in proofs.latex(entry())
    assert r"\label{dp:notes/one}" in proofs.latex([entry("other"), entry()], form="document")
    assert r"\documentclass" not in proofs.latex(entry())


def test_a_written_proof_is_marked_as_unchecked():
    assert "not checked by machine" in proofs.latex(entry(proof=[proofs.Step("Clearly.")]))


@pytest.mark.parametrize(
    ("value", "options", "cause"),
    [
        (object(), {}, "not object"),
        ([], {}, "empty"),
        (x, {"form": "pdf"}, "form"),
        (x, {"width": 3}, "width"),
        (x, {"label": "a b"}, "label"),
        (REFUTED, {"form": "math"}, "needs an expression"),
        ([entry(), entry()], {}, "Two entries"),
    ],
)
def test_bad_input(value, options, cause):
    with pytest.raises(proofs.InputError, match=cause):
        proofs.latex(value, **options)


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "report.tex"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("report.tex", "old")]


def test_a_write_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "report.tex", tmp_path / "link.tex"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_a_terminal_table_wraps_and_loses_nothing():
    text = table(["id", "value"], [["[bold]" * 20, "7" * 200]], unbroken=[0])
    assert max(map(len, text.splitlines())) <= 80
    assert (text.count("7"), text.count("[")) == (200, 20)
