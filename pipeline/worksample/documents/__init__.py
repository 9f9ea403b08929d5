"""Readers, quote lookup and search."""
