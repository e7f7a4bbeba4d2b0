"""Puts the layers together: opening a database, the home and the checkout."""
