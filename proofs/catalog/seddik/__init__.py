"""Seddik, Couillet and Tamaazousti on α-dropout, statement by statement, with our corrections."""

from proofs.catalog.seddik import (
    clean_score,
    derivatives,
    features,
    figure,
    optimum,
    resolvent,
    training_score,
    transform,
    tuning,
)

ENTRIES = tuple(
    entry
    for topic in (
        features,
        transform,
        resolvent,
        clean_score,
        figure,
        derivatives,
        training_score,
        optimum,
        tuning,
    )
    for entry in topic.ENTRIES
)
