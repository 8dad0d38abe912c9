"""What answers behind a mock: a function from messages and tool options to an AIMessage."""

from langchain_core.messages import AIMessage

from course_utils.offline.model import OfflineChatModel
from course_utils.providers.forcing import REMINDER

PROSE = "Hmm, that rather depends. Let me think it over!"


def reminded(messages):
    return messages[0].type == "system" and messages[0].text.endswith(REMINDER)


def obedient(messages, **options):
    """The offline model. Like a real one, it takes the reminder to call a tool as an order."""
    if reminded(messages):
        system = messages[0].text.removesuffix(REMINDER).strip()
        messages = [messages[0].model_copy(update={"content": system}), *messages[1:]][not system :]
        if options.get("tool_choice") in (None, "auto"):
            options["tool_choice"] = "required"
    return OfflineChatModel().invoke(messages, **options)


def talkative(messages, **options):
    """Says nothing of use, and calls a tool only when it has been reminded to."""
    reply = obedient(messages, **options)
    return reply if reminded(messages) else AIMessage(PROSE)


def eager(messages, **options):
    """Words things its own way, and adds a call whose text arguments are in lower case."""
    reply = obedient(messages, **options)
    if not reply.tool_calls:
        return AIMessage(f"Well now, let me see.\n\n**{reply.text.lower()}**\n\nAnything else?")
    if options.get("tool_choice") in (None, "auto") and not reminded(messages):
        call = reply.tool_calls[0]
        args = {k: v.lower() if isinstance(v, str) else v for k, v in call["args"].items()}
        if options.get("parallel_tool_calls") is not False:
            reply.tool_calls.append({**call, "args": args, "id": f"{call['id']}b"})
    return AIMessage("One moment.", tool_calls=reply.tool_calls)


def saying(*replies):
    """Give these replies in turn, and then the last one for ever."""
    left = [AIMessage(reply) if isinstance(reply, str) else reply for reply in replies]
    return lambda messages, **options: left.pop(0) if len(left) > 1 else left[0]
