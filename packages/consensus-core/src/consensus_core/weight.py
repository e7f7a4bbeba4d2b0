"""The first name of `consensus_core.offload`, and of what is in it."""

from consensus_core.offload import HEAVY_BYTES, Heavy, check, without_full_collections
from consensus_core.offload import disabled as borne
from consensus_core.offload import enabled as shunned

__all__ = ["HEAVY_BYTES", "Heavy", "borne", "check", "shunned", "without_full_collections"]
