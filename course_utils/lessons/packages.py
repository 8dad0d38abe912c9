"""A package's modules run only together, so one that the learner changed holds back the rest."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath


def tied_to(changed: Iterable[str], contents: Mapping[str, bytes]) -> set[str]:
    """Return the files in the packages of the changed modules, and the files that import them."""
    packages = {PurePosixPath(name).parent for name in changed}
    packages -= {PurePosixPath(), PurePosixPath("exercises")}  # these modules each stand alone
    tied = set()
    for package in packages:
        imports = re.compile(rf"\b(from|import) {re.escape('.'.join(package.parts))}\b".encode())
        for name, content in contents.items():
            is_code = name.endswith((".py", ".ipynb"))
            if name.startswith(f"{package}/") or (is_code and imports.search(content)):
                tied.add(name)
    return tied
