"""Shared steps for plans."""
