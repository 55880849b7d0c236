"""Figures. Each function draws on the Matplotlib axes ``ax``, or on new ones, and returns the axes."""

from proofs.report.plots.alpha import alpha_error, alpha_gain
from proofs.report.plots.complexity import rademacher
from proofs.report.plots.data import alpha_on_data
from proofs.report.plots.output import distribution

__all__ = ["alpha_error", "alpha_gain", "alpha_on_data", "distribution", "rademacher"]
