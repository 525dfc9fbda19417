import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("PETILLA_REFERENCE_DATA")
    if not folder:
        pytest.skip("PETILLA_REFERENCE_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def reference(real_data):
    return real_data.parent / "reference"
