import pytest

import reinflect


@pytest.fixture(scope="session")
def spanish():
    return reinflect.load("spa")


@pytest.fixture(scope="session")
def romanian():
    return reinflect.load("ron")
