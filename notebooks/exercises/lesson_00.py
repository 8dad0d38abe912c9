"""Exercises of lesson 0, Start here."""

from collections.abc import Callable
from typing import Any

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _


@exercise(
    hints=[N_("How many times is the fee being charged?"), N_("Multiply first, then add the fee.")],
    solution="""
    def price_stay(nights: int) -> int:
        return nights * 600 + 50
    """,
)
def stay_price(price: Callable[..., Any]) -> None:
    for nights in (1, 2, 7):
        expect(
            price(nights),
            nights * 600 + 50,
            _("I called price_stay({nights}).").format(nights=nights),
        )


@exercise(
    hints=[
        N_("The text needs two sentences: one that states the name, and one that asks for it."),
        N_('An f-string puts the name in: f"My name is {name}. ..."'),
    ],
    solution="""
    def ask_for_name(name: str) -> str:
        return f"My name is {name}. What is my name?"
    """,
)
def introduce_yourself(write: Callable[..., Any]) -> None:
    for name in ("Ines", "Tao"):
        text = write(name)
        require(
            isinstance(text, str), _("Return the text to send, as a string; the check sends it.")
        )
        require(
            name in text,
            _("State the name {name}: the model knows only this text.\n{text}").format(
                name=name, text=text
            ),
        )
        # The offline model gets a say only on a question that is worded in another way.
        require(
            "what is my name" in text.lower() or name in chat_model().invoke(text).text,
            _("End with the question 'What is my name?'\n{text}").format(text=text),
        )
