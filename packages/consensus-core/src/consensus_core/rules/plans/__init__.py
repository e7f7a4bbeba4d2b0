"""Plans, their threads and anchors, and the tree that holds them."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
