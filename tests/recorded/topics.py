"""Each file of records: its cases by name, and the function that describes one."""

from pathlib import Path

from proofs.masks.notation import plain_math
from tests.claims.examples import FALSE, FALSE_WITH_NO_WITNESS, TRUE
from tests.claims.near_misses import NEAR_THE_RULES
from tests.masks.corners import CORNERS
from tests.recorded import forms, notation, provers, searches


def _by_text(expressions):
    return {str(expression): (expression,) for expression in expressions}


_TABLES = {"true": TRUE, "false": FALSE, "no witness": FALSE_WITH_NO_WITNESS}
_CLAIMS = {f"{truth}: {name}": case for truth, table in _TABLES.items() for name, case in table.items()}

TOPICS = {
    "normal_forms": (forms.normal_form, _by_text([*CORNERS, *forms.BEYOND_THE_PLAIN_EVALUATOR])),
    "closed_forms": (forms.computed, _by_text(forms.COMPUTED)),
    "enumerations": (forms.enumeration, _by_text(forms.ENUMERATED)),
    "proofs": (provers.proof_without_z3, _CLAIMS),
    "lemmas": (provers.lemmas_found, _by_text(NEAR_THE_RULES)),
    "encodings": (provers.assertions, provers.ENCODED),
    "glances": (searches.glance, _CLAIMS),
    "searches": (searches.whole_search, searches.SEARCHED),
    "values": (searches.values_tried, _by_text(searches.NUMBERED)),
    "texts": (notation.text, _by_text(notation.TEXTS)),
    "outlines": (notation.outline, _by_text(notation.WRAPPED)),
    "formulas": (notation.formula, {plain_math(item): (item,) for item in notation.FORMULAS}),
}


def file_of(topic):
    return Path(__file__).with_name(f"{topic}.json")
