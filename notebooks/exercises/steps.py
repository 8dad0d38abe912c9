"""For checks that care which nodes run together."""

from collections import defaultdict
from typing import Any


def nodes_by_step(graph: Any, request: dict[str, Any]) -> list[list[str]]:
    """Run a graph, and list the names of the nodes that ran in each step."""
    steps = defaultdict(list)
    for event in graph.stream(request, stream_mode="debug"):
        if event["type"] == "task":
            steps[event["step"]].append(event["payload"]["name"])
    return [sorted(names) for names in steps.values()]
