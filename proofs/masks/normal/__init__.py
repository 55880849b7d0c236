"""The normal form of polynomial moments, for every dimension at once."""
