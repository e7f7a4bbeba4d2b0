from hashlib import sha256

import pytest

from consensus_core import Invalid
from consensus_core.rules import limits
from consensus_core.rules.plans import pictures
from consensus_core.rules.plans.pictures import Picture, PictureFile

GIF = b"GIF89a"


def test_the_same_bytes_at_two_paths_are_stored_once():
    made = pictures.upload([PictureFile.of("./b.gif", GIF), PictureFile.of("a.gif", GIF)])
    digest = sha256(GIF).hexdigest()
    assert made.pictures == (Picture("a.gif", digest), Picture("b.gif", digest))
    assert made.contents == {digest: GIF}


def test_too_many_pictures_are_refused():
    with pytest.raises(Invalid, match="too many pictures"):
        pictures.upload([PictureFile.of("a.gif", GIF)] * (limits.PICTURES + 1))


@pytest.mark.parametrize("path", ["", "a\nb.gif", "a" * 501])
def test_a_picture_needs_a_plain_short_path(path):
    with pytest.raises(Invalid, match="must be a path"):
        pictures.upload([PictureFile.of(path, GIF)])


def test_a_link_is_no_picture():
    assert pictures.paths_in("See [this](a.gif).") == []
