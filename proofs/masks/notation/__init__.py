"""How expressions and text are written: in LaTeX, in a terminal and in Jupyter."""

from proofs.masks.notation.outline import jupyter_outline, plain_outline
from proofs.masks.notation.plain import plain_math
from proofs.masks.notation.printer import latex_math
from proofs.masks.notation.prose import latex_text

__all__ = ["jupyter_outline", "latex_math", "latex_text", "plain_math", "plain_outline"]
