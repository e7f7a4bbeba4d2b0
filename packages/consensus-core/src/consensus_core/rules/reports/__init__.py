"""A plan and its threads, laid out for printing."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
