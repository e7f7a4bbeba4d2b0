"""Who is calling, and what they may do."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
