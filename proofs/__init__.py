"""Prove or refute statements about dropout. Each name loads its libraries on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from proofs.alpha.formulas import formulas as formulas
    from proofs.alpha.model import AlphaModel as AlphaModel
    from proofs.alpha.stieltjes import stieltjes as stieltjes
    from proofs.catalog.entry import Entry as Entry
    from proofs.catalog.entry import Source as Source
    from proofs.catalog.registry import entries as entries
    from proofs.catalog.registry import entry as entry
    from proofs.claims.check import check as check
    from proofs.claims.combine import all_of as all_of
    from proofs.claims.combine import from_cases as from_cases
    from proofs.claims.verdict import Evidence as Evidence
    from proofs.claims.verdict import Status as Status
    from proofs.claims.verdict import Step as Step
    from proofs.claims.verdict import Verdict as Verdict
    from proofs.claims.verdict import Witness as Witness
    from proofs.errors import InconclusiveError as InconclusiveError
    from proofs.errors import InputError as InputError
    from proofs.errors import LimitError as LimitError
    from proofs.errors import MissingExtraError as MissingExtraError
    from proofs.errors import PrecisionError as PrecisionError
    from proofs.errors import ProofsError as ProofsError
    from proofs.errors import UndefinedError as UndefinedError
    from proofs.errors import UnsupportedError as UnsupportedError
    from proofs.evaluate.functions import relu as relu
    from proofs.masks.enumerator import enumerate_masks as enumerate_masks
    from proofs.masks.moments import Cov as Cov
    from proofs.masks.moments import E as E
    from proofs.masks.moments import Var as Var
    from proofs.masks.variables import gaussian as gaussian
    from proofs.masks.variables import mask as mask
    from proofs.masks.variables import signs as signs
    from proofs.networks import bounds as bounds
    from proofs.networks.network import Network as Network
    from proofs.networks.rademacher import rademacher as rademacher
    from proofs.parallel import cluster as cluster
    from proofs.report import plots as plots
    from proofs.report.latex import latex as latex
    from proofs.report.outcomes import verify as verify

_NAMES = {
    "alpha.formulas": "formulas",
    "alpha.model": "AlphaModel",
    "alpha.stieltjes": "stieltjes",
    "catalog.entry": "Entry Source",
    "catalog.registry": "entries entry",
    "claims.check": "check",
    "claims.combine": "all_of from_cases",
    "claims.verdict": "Evidence Status Step Verdict Witness",
    "errors": "InconclusiveError InputError LimitError MissingExtraError PrecisionError ProofsError "
    "UndefinedError UnsupportedError",
    "evaluate.functions": "relu",
    "masks.enumerator": "enumerate_masks",
    "masks.moments": "Cov E Var",
    "masks.variables": "gaussian mask signs",
    "networks.network": "Network",
    "networks.rademacher": "rademacher",
    "parallel": "cluster",
    "report.latex": "latex",
    "report.outcomes": "verify",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
_MODULES = {"bounds": "networks.bounds", "plots": "report.plots"}

__all__ = sorted([*_HOMES, *_MODULES])


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("dropout-proofs")
    if name in _MODULES:
        return import_module(f"proofs.{_MODULES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module 'proofs' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"proofs.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
