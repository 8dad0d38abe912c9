import json
import tarfile
from pathlib import Path

import pytest


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def release(request):
    """What `make_fixtures.py` noted of a release."""
    return json.loads(request.param.read_bytes()) | {"files": request.param.with_suffix(".tar.xz")}


@pytest.fixture
def stored(release, tmp_path):
    """A folder of what that release wrote."""
    with tarfile.open(release["files"]) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    return tmp_path
