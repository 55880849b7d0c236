"""Seddik, Couillet and Tamaazousti on α-dropout, statement by statement, with our corrections."""

from proofs.catalog.seddik import (
    clean_score,
    covariances,
    derivatives,
    features,
    figure,
    optimum,
    reduction,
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
        reduction,
        optimum,
        tuning,
        covariances,
    )
    for entry in topic.ENTRIES
)
