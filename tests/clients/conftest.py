import socket

import pytest


@pytest.fixture
def isolated():
    """Refuse to start an agent program where it could reach anything but our mocks."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("run this through scripts/isolated, as `make clients` does")
