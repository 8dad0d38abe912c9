"""Each "it remembers" in lessons 9 to 14 follows what was typed, and needs its mechanism."""

from dataclasses import dataclass

import pytest

from course_utils.display.real_runs import NOTE
from tools.lesson_code import run_lesson


@dataclass
class Claim:
    lesson: int
    cell: str  # The id of the cell that shows the memory at work.
    shows: str  # What that cell prints, once `retyped` is applied.
    retyped: dict[str, str]
    removed: dict[str, str]  # Takes the mechanism out.


NAME = {"Mei": "Thandiwe"}
ALLERGY = {"peanuts": "sesame"}
CLAIMS = {
    "checkpointer": Claim(
        9, "e667b37f", "Your name is Thandiwe", NAME, {", checkpointer=saver": ""}
    ),
    "file, read by a second process": Claim(
        9,
        "37d8c117",
        "allergic to sesame",
        ALLERGY,
        {"ROLE, checkpointer=file_saver": "ROLE, checkpointer=InMemorySaver()"},
    ),
    "subgraph": Claim(
        9,
        "db57cd95",
        "pandas, lake, opera",
        {"teahouse": "lake"},
        {"guide.compile(checkpointer=setting)": "guide.compile()"},
    ),
    "recent turns": Claim(
        10,
        "7d82c4d3",
        "750",
        {"600": "750"},
        {"BUDGET = 60": "BUDGET = 1"},
    ),
    "trimmed name, back with a larger budget": Claim(
        10,
        "7d82c4d3",
        "Your name is Thandiwe",
        NAME | {"BUDGET = 60": "BUDGET = 600"},
        {"BUDGET = 600": "BUDGET = 60"},
    ),
    "running summary": Claim(
        11,
        "455c712a",
        "Your name is Thandiwe",
        NAME,
        {"SystemMessage(system)": "SystemMessage(ROLE)"},
    ),
    "store in a node": Claim(
        12,
        "fe1d4db0",
        "You are allergic to sesame",
        ALLERGY,
        {"add_sequence([save, reply])": 'add_sequence([("save", lambda state: None), reply])'},
    ),
    "store in tools": Claim(
        12,
        "520b55d9",
        "You live in Accra",
        {"Lisbon": "Accra"},
        {'say(agent, "ana", "friday"': 'say(build_agent(InMemoryStore()), "ana", "friday"'},
    ),
    "store in a file": Claim(
        12,
        "5ce2b48f",
        "You prefer a rear seat",
        {"window": "rear"},
        {'(file_store), "mei", "friday"': '(InMemoryStore()), "mei", "friday"'},
    ),
    "profile and collection": Claim(
        13,
        "b4cb47b8",
        "You live in Accra",
        {"Hangzhou": "Accra"},
        {"add_sequence([reply, remember])": "add_sequence([reply])"},
    ),
    "patched preference": Claim(
        13,
        "4b17e3d1",
        "a    I prefer an exit seat",
        {"aisle": "exit"},
        {'"existing": existing': '"existing": []'},
    ),
    "semantic": Claim(
        14,
        "4c74c4e1",
        "You live in Accra",
        {"Chengdu": "Accra"},
        {"build(tools, [facts])": "build(tools, [])"},
    ),
    "episodic": Claim(
        14,
        "8cbabbd4",
        "check the ferries in Accra",
        {"trains": "ferries", "for Lisbon": "for Accra"},
        {"[facts, episodes]": "[facts]"},
    ),
    "procedural": Claim(
        14,
        "3312d418",
        "high priority: I need to pack a raincoat",
        {"about visas": "about raincoats"},
        {"[facts, episodes, rules]": "[facts, episodes]"},
    ),
    "background": Claim(
        14,
        "aaf41163",
        "caught up: Accra",
        {"live in Lisbon": "live in Accra"},
        {"(patch_profile, runtime.store": "(patch_profile, InMemoryStore()"},
    ),
}


@pytest.mark.parametrize("claim", CLAIMS.values(), ids=CLAIMS)
def test_it_remembers_what_was_typed_and_only_by_its_mechanism(claim):
    _, printed = run_lesson(claim.lesson, through=claim.cell, changes=claim.retyped)
    assert claim.shows in printed

    _, printed = run_lesson(claim.lesson, through=claim.cell, changes=claim.retyped | claim.removed)
    assert printed
    assert not any(claim.shows in line for line in printed.splitlines() if NOTE not in line)
