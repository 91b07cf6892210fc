import pytest

from .workbench import Project


@pytest.fixture
def project(machine):
    return Project(machine)
