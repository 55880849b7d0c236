"""Dropout networks: exact moments, distributions and Rademacher complexity."""
