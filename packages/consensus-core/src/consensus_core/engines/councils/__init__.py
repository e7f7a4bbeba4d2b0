"""Carries out councils."""
