import pytest

from consensus_core import offload


def test_a_text_is_heavy_by_its_bytes_and_not_its_characters():
    before = offload.enabled.set(True)
    try:
        offload.check("a" * 30_000)
        with pytest.raises(offload.Heavy):
            offload.check("缓" * 30_000)
    finally:
        offload.enabled.reset(before)
