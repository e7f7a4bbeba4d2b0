"""Carries out runs."""
