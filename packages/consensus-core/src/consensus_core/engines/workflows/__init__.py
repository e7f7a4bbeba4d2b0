"""Carries out workflows."""
