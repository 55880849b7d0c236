"""The texts that the catalog checks."""

from proofs.catalog.entry import Source

GAO_ZHOU = Source(
    authors="Wei Gao and Zhi-Hua Zhou",
    title="Dropout Rademacher Complexity of Deep Neural Networks",
    version="the authors' manuscript with Lemmas 1 to 4, Theorems 1 to 4 and Equations 1 to 18; "
    "other published versions were not compared",
)

SEDDIK = Source(
    authors="M. E. A. Seddik, R. Couillet and M. Tamaazousti",
    title="A Random Matrix Analysis of Learning with α-Dropout",
    version="Artemiss workshop, ICML 2020: the slides of 15 July 2020, with the definitions and numbering "
    "of the workshop paper",
)

OURS = Source(authors="dropout-proofs", title="Corrections and identities derived in this project")
