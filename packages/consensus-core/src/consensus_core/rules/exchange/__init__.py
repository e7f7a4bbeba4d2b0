"""Projects as files: reading, writing, copying and merging them."""

from consensus_core import lazy

lazy.offer_submodules(__name__)
