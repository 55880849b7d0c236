"""Deciding claims: the provers, the counterexample search and their verdicts."""
