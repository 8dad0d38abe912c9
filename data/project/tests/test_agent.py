import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from assistant.agent import Context, build_agent

MEI, THREAD = Context("mei"), {"configurable": {"thread_id": "1"}}


@pytest.fixture
def agent(model, library):
    return build_agent(model, library, InMemorySaver(), InMemoryStore())


@pytest.mark.parametrize("question", ["How many days of leave?", "How 病假需要证明吗？"])
async def test_the_best_passage_comes_first_with_its_label(agent, question):
    result = await agent.ainvoke({"messages": question}, THREAD, context=MEI)
    assert result["messages"][-1].text.startswith("[rules.md]\nStaff get 15 days")


@pytest.mark.parametrize(("decision", "filed"), [("approve", 1), ("reject", 0)])
async def test_leave_is_filed_only_after_approval(agent, decision, filed):
    request = "Request leave from 2027-05-03 to 2027-05-07."
    await agent.ainvoke({"messages": request}, THREAD, context=MEI)
    assert agent.store.search(("leave",)) == []
    await agent.ainvoke(Command(resume={"decisions": [{"type": decision}]}), THREAD, context=MEI)
    assert len(agent.store.search(("leave",))) == filed
