"""Requests to a Consensus server and to outside services."""
