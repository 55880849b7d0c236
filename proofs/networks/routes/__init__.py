"""Exact moments and distributions from a network's structure, without visiting every mask."""
