"""Telling people when something starts to wait on them."""
