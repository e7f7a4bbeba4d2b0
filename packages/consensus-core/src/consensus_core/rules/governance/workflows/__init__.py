"""Workflows: nodes that run in order, each leaving its output for those after it."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
