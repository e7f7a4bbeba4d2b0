"""Accounts, signing in, and the settings of the server."""
