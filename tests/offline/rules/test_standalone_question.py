import pytest
from langchain.messages import AIMessage, HumanMessage, SystemMessage

from course_utils.offline.model import OfflineChatModel

TASK = SystemMessage("Rephrase the latest message as a standalone question.")


@pytest.mark.parametrize(
    ("earlier", "latest", "rewritten"),
    [
        (["Is the night ferry running?"], "Where does it go?", "Where does the night ferry go?"),
        (["Can I borrow snow boots?"], "Are they warm?", "Are snow boots warm?"),
        (["What is a rail pass?", "Is it dear?"], "Who sells it?", "Who sells a rail pass?"),
        (["Is the night ferry running?"], "Where is the zoo?", "Where is the zoo?"),
        ([], "Where does it go?", "Where does it go?"),
    ],
)
def test_a_pronoun_is_resolved_from_the_conversation_and_nothing_else(earlier, latest, rewritten):
    history = [message for text in earlier for message in (HumanMessage(text), AIMessage("Yes."))]
    assert OfflineChatModel().invoke([TASK, *history, HumanMessage(latest)]).text == rewritten
