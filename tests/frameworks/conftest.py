import pytest

from support import fake, host


@pytest.fixture
def h100(machine):
    """A machine with an H100 and driver 595."""
    machine.add(host.kernel_module("595.45.04"), host.gpu("hopper"), host.device_nodes())
    machine.add({"/driver": fake.driver("595.45.04")})
    machine.ldconfig("/driver")
    return machine
