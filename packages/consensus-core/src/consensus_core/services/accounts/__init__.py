"""Shared steps for accounts."""
