"""Runs: a task, pressed on a plan, and carried out through a connection to a model."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
