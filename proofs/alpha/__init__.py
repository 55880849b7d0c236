"""α-dropout: formulas, solver, simulator and models from data."""
