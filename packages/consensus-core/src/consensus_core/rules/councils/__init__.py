"""Councils: several models deliberate, and give one verdict or an honest split."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
