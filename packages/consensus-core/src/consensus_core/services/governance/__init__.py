"""Shared steps for governance."""
