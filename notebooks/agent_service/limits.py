"""Each user's share of one process, so that nobody's flood keeps the others waiting."""

import time
from collections import Counter
from dataclasses import dataclass, field

from fastapi import HTTPException

from .errors import TRY_AGAIN


@dataclass
class Limits:
    requests_a_minute: int
    turns_at_once: int
    _minute_ends: float = 0
    _requests: Counter[str] = field(default_factory=Counter)
    _turns: Counter[str] = field(default_factory=Counter)

    def count_request(self, user_id: str) -> None:
        if (now := time.monotonic()) >= self._minute_ends:
            self._minute_ends, self._requests = now + 60, Counter()
        self._requests[user_id] += 1
        if self._requests[user_id] > self.requests_a_minute:
            wait = {"Retry-After": str(int(self._minute_ends - now) + 1)}
            raise HTTPException(
                429, f"The limit is {self.requests_a_minute} requests a minute.", wait
            )

    def start_turn(self, user_id: str) -> None:
        if self._turns[user_id] >= self.turns_at_once:
            raise HTTPException(429, f"The limit is {self.turns_at_once} turns at once.", TRY_AGAIN)
        self._turns[user_id] += 1

    def end_turn(self, user_id: str) -> None:
        self._turns -= Counter([user_id])
