import pytest
from pydantic import BaseModel

from course_utils.offline.model import OfflineChatModel


class Mark(BaseModel):
    why: str
    passes: bool


@pytest.mark.parametrize(
    ("text", "passes", "why"),
    [
        ("Reference: Owls hunt at night.\nAnswer: At night, an owl hunts.", True, "3 of"),
        ("Reference answer: Owls hunt at night.\nResponse: Owls sleep.", False, "1 of"),
        ("Question: Do owls hunt at night?\nReference: Owls hunt at night.\nReply:", False, "0 of"),
        ("Reference: ?\nReply: Anything.", False, "0 of"),
        ("参考答案：猫头鹰夜间捕食\n回答：猫头鹰夜间捕食老鼠", True, "6 of"),
    ],
)
def test_a_reply_passes_on_the_words_it_shares_with_the_reference(text, passes, why):
    mark = OfflineChatModel().with_structured_output(Mark).invoke(text)
    assert mark.passes is passes
    assert why in mark.why
