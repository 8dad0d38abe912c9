"""What a real model did: a line when it departs from the lesson, and recorded runs."""

import json

from IPython.display import display

from course_utils.language import N_, _
from course_utils.paths import data_path

NOTE = N_("Your model did something else:")


def note_unless(as_expected: object, instead: str, **values: object) -> None:
    """Say in a line what the model did `instead`, unless it did what the lesson's text expects.

    `values` fill its placeholders after it is translated, which an f-string would prevent.
    """
    if not as_expected:
        note = instead and _(instead)
        print(_(NOTE), note.format(**values) if values else note)


def show_recording(name: str) -> None:
    """Show what a cell printed when a real model ran it, labelled with that model's name."""
    recording = json.loads(data_path(f"recordings/{name}.json").read_bytes())
    label = _("Recorded, not run now: the real model {model}").format(model=recording["model"])
    display({"text/markdown": f"*{label}*", "text/plain": label}, raw=True)
    for output in recording["outputs"]:
        display(output, raw=True)
