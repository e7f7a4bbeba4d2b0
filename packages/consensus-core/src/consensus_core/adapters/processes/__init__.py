"""Starts other programs and ends them, on every system. Nothing else sends a signal."""
