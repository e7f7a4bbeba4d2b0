"""Markdown as people read it, and how one text becomes another."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
