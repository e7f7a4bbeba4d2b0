"""Shared steps for builds."""
