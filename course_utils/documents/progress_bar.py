"""A progress bar that appears only when the work turns out to be long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
QUIET_SECONDS = 5


def with_progress(items: Iterable[Item], label: str, unit: str) -> Iterable[Item]:
    return tqdm(items, desc=label, unit=unit, delay=QUIET_SECONDS, leave=False)
