"""What answers behind a mock: a function from messages and tool options to an AIMessage.

None obeys a request in words to call a tool. Only `tool_choice`, which a server enforces, binds.
"""

from langchain_core.messages import AIMessage

from course_utils.offline.model import OfflineChatModel
from course_utils.providers.forcing import REMINDER

PROSE = "Hmm, that rather depends. Let me think it over!"


def is_forced(options):
    return options.get("tool_choice") not in (None, "auto", "none")


def obedient(messages, **options):
    """The offline model, which takes no notice of being reminded or corrected."""
    while messages and messages[-1].type == "human" and messages[-1].text.endswith(REMINDER):
        messages = messages[:-2]
    if messages and messages[0].type == "system" and messages[0].text.endswith(REMINDER):
        system = messages[0].text.removesuffix(REMINDER).strip()
        messages = [messages[0].model_copy(update={"content": system}), *messages[1:]][not system :]
    return OfflineChatModel().invoke(messages, **options)


def talkative(messages, **options):
    """Says nothing of use, and calls a tool only when its server makes it."""
    reply = obedient(messages, **options)
    return reply if is_forced(options) else AIMessage(PROSE)


def eager(messages, **options):
    """Words things its own way, and adds a call whose text arguments are in lower case."""
    reply = obedient(messages, **options)
    if not reply.tool_calls:
        return AIMessage(f"Well now, let me see.\n\n**{reply.text.lower()}**\n\nAnything else?")
    if not is_forced(options):
        call = reply.tool_calls[0]
        args = {k: v.lower() if isinstance(v, str) else v for k, v in call["args"].items()}
        if options.get("parallel_tool_calls") is not False:
            reply.tool_calls.append({**call, "args": args, "id": f"{call['id']}b"})
    return AIMessage("One moment.", tool_calls=reply.tool_calls)


def saying(*replies):
    """Give these replies in turn, and then the last one for ever."""
    left = [AIMessage(reply) if isinstance(reply, str) else reply for reply in replies]
    return lambda messages, **options: left.pop(0) if len(left) > 1 else left[0]
