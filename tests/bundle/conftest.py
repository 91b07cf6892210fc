import pytest

from support import SITE, SYSTEM_LIB, fake


@pytest.fixture(autouse=True)
def wheels(machine):
    machine.add({SITE: fake.wheels("12.9") + fake.wheels("12.9", "cudnn", "nccl")})
    machine.add({SYSTEM_LIB: fake.driver("575.57.08")})
