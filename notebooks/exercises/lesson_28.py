"""Exercises of lesson 28, Long tasks."""

from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, TodoListMiddleware
from langchain.chat_models import BaseChatModel
from langchain.messages import AIMessage
from langchain.tools import tool
from langchain_core.messages import BaseMessage

from course_utils import chat_model
from course_utils.exercise import exercise, expect, require
from course_utils.language import N_, _
from exercises.agents import model_passing, run_agent


def _calling(tool_name: str, **args: object) -> AIMessage:
    return AIMessage("", tool_calls=[{"name": tool_name, "args": args, "id": None}])


def _saying(*replies: AIMessage | str) -> BaseChatModel:
    """A model that gives these replies in turn, and then "Finished."."""

    def reply(messages: list[BaseMessage], tools: list[dict[str, Any]]) -> AIMessage | str:
        turn = sum(message.type == "ai" for message in messages)
        return replies[turn] if turn < len(replies) else "Finished."

    return chat_model(stand_in=reply)


def _results(state: dict[str, Any]) -> list[str]:
    return [message.text for message in state["messages"] if message.type == "tool"]


@exercise(
    hints=[
        N_("What does the helper get besides its task? What comes back besides its answer?"),
        N_("Start the helper with one message, and return the text of its last one."),
    ],
    solution='''
    def build_helper_tool(helper: CompiledStateGraph) -> BaseTool:
        @tool
        def ask_helper(task: str) -> str:
            """Give a task to an assistant, who sees nothing else."""
            result = helper.invoke({"messages": [{"role": "user", "content": task}]})
            return result["messages"][-1].text

        return ask_helper
    ''',
)
async def sealed_subagent(build: Callable[..., Any]) -> None:
    @tool
    def read_report() -> str:
        """Read the report."""
        return "A very long report."

    sent: list[list[str]] = []

    def helper(messages: list[BaseMessage], tools: list[dict[str, Any]]) -> AIMessage | str:
        sent.append([message.text for message in messages if message.type != "system"])
        if messages[-1].type == "tool":
            return f"Done: {messages[-3].text}"
        return _calling("read_report")

    ask_helper = build(create_agent(chat_model(stand_in=helper), [read_report]))
    for task in ("check day 3", "check day 8"):
        sent.clear()
        lead = create_agent(model_passing(task), [ask_helper])
        state = await run_agent(lead, f"The tour is over. Please {task}, and then write to me.")
        expect(
            sent[:1],
            [[task]],
            _("The helper started with these messages."),
            _("Send only the task."),
        )
        expect(
            _results(state),
            [f"Done: {task}"],
            _("The lead got this."),
            _("Return only the answer."),
        )


@exercise(
    hints=[
        N_("Call handler first. Return its result as it is, unless it is a long ToolMessage."),
        N_("Return a Command that updates both files and messages, as add_note does."),
        N_(
            'Each result needs a file of its own. request.tool_call["id"] is different for each '
            "call."
        ),
    ],
    solution="""
    @wrap_tool_call
    def offload(request: ToolCallRequest, handler: Callable) -> ToolMessage | Command:
        call, result = request.tool_call, handler(request)
        if isinstance(result, Command) or call["name"] == "read_file" or len(result.text) <= 500:
            return result
        name = f"{call['id']}.txt"
        notice = ToolMessage(f"The result is long. Read it in {name}.", tool_call_id=call["id"])
        return Command(update={"files": {name: result.text}, "messages": [notice]})
    """,
)
async def offloaded_results(offload: Any, files: Callable[[], Any]) -> None:
    pages = ["Rain. " * 200, "Sun. " * 101, "Fog. " * 100]

    @tool
    def read_page(number: int) -> str:
        """Read a page."""
        return pages[number]

    async def run(*calls: AIMessage) -> Any:
        agent = create_agent(_saying(*calls), [read_page], middleware=[files(), offload])
        return await run_agent(agent, "Read the pages.")

    state = await run(*(_calling("read_page", number=number) for number in range(3)))
    results, saved = _results(state), state.get("files", {})
    expect(len(results), 3, _("Three calls were made. This is how many results came back."))
    require(results[2] == pages[2], _("A result of 500 characters should be left alone."))
    for page, result in zip(pages[:2], results, strict=False):
        require(
            len(result) <= 500,
            _("The model was given a result of {count} characters.").format(count=len(result)),
        )
        names = [name for name, text in saved.items() if text == page]
        require(names, _("Each long result should be saved whole, in a file of its own."))
        require(
            names[0] in result,
            _("The model was not told the file's name: {result!r}").format(result=result),
        )

    note = "Snow. " * 100
    state = await run(
        _calling("add_note", name="notes", line=note), _calling("read_file", name="notes")
    )
    require(
        note in _results(state)[-1],
        _("The result of read_file was moved to a file too, so the model can never read it."),
    )


@exercise(
    hints=[
        N_('The items are state.get("todos", []), each with a "content" and a "status".'),
        N_("If the last message has tool_calls, the agent is still working: return None."),
        N_('Return "messages" and "jump_to": "model", and declare it: can_jump_to=["model"].'),
    ],
    solution="""
    @after_model(can_jump_to=["model"])
    def keep_going(state: AgentState, runtime: Runtime) -> dict | None:
        left = [item["content"] for item in state.get("todos", []) if item["status"] != "completed"]
        if state["messages"][-1].tool_calls or not left:
            return None
        reminder = {"role": "user", "content": f"These are not done yet: {'; '.join(left)}"}
        return {"messages": [reminder], "jump_to": "model"}
    """,
)
async def finished_list(keep_going: Any) -> None:
    def listing(trains: str, hotels: str) -> AIMessage:
        statuses = {"check the trains": trains, "check the hotels": hotels}
        todos = [{"content": content, "status": status} for content, status in statuses.items()]
        return _calling("write_todos", todos=todos)

    async def run(*replies: AIMessage | str) -> tuple[list[str], str]:
        limit = ModelCallLimitMiddleware(run_limit=8)
        # Not first: there, an undeclared jump happens to work.
        middleware: list[Any] = [TodoListMiddleware(), keep_going, limit]
        agent = create_agent(_saying(*replies), middleware=middleware)
        messages = (await run_agent(agent, "Check the tour."))["messages"]
        return [m.text for m in messages[1:] if m.type == "human"], messages[-1].text

    finished = listing("completed", "completed")
    for when, replies in (
        (_("The model made no list."), []),
        (_("The model worked through its list."), [listing("pending", "pending"), finished]),
    ):
        reminders, _ending = await run(*replies)
        expect(reminders, [], _("{when} These reminders were sent.").format(when=when))

    for status in ("pending", "in_progress"):
        reminders, ending = await run(listing("completed", status), "All done!", finished)
        when = _("The model stopped with one item {status}.").format(status=status)
        expect(
            len(reminders), 1, _("{when} This is how many reminders were sent.").format(when=when)
        )
        expect(
            ending,
            "Finished.",
            _("{when} The run ended with this.").format(when=when),
            _("Did the jump happen?"),
        )
        require(
            "check the hotels" in reminders[0] and "trains" not in reminders[0],
            _("The reminder should name only what is left: {reminders!r}").format(
                reminders=reminders[0]
            ),
        )
