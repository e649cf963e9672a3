import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("KORPU_REAL_DATA")):
        pytest.skip("KORPU_REAL_DATA does not name a folder of real corpora and dictionaries")
    return Path(folder)
