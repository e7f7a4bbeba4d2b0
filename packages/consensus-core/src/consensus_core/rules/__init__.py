"""Frozen values and pure functions: no clock, randomness, file, socket or SQL."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
