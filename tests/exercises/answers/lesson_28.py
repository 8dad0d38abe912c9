WRONG = {
    "sealed_subagent": [
        ('result["messages"][-1].text', 'str(result["messages"])', "Return only the answer"),
        ('result["messages"][-1]', 'result["messages"][-2]', "Return only the answer"),
        ('[{"role"', '["The tour is over.", {"role"', "Send only the task"),
    ],
    "offloaded_results": [
        (' or call["name"] == "read_file"', "", "can never read it"),
        ("isinstance(result, Command) or ", "", "'Command' object has no attribute"),
        ("call['id']", "call['name']", "a file of its own"),
        ("{name: result.text}", "{name: result.text[:500]}", "saved whole"),
        (" Read it in {name}.", "", "not told the file's name"),
        ("[notice]", "[result]", "a result of 1200 characters"),
        ("<= 500", "< 500", "left alone"),
    ],
    "finished_list": [
        ('(can_jump_to=["model"])', "", "Did the jump happen?"),
        (', "jump_to": "model"', "", "Did the jump happen?"),
        ('state.get("todos", [])', 'state["todos"]', "KeyError"),
        ('!= "completed"', '== "pending"', "in_progress"),
        ("'; '.join(left)", "state['todos']", "only what is left"),
        ('state["messages"][-1].tool_calls or ', "", "write_todos has no result"),
    ],
}

RIGHT = {
    "sealed_subagent": [
        """
        def build_helper_tool(helper):
            @tool(description="Hand over a job.")
            async def hand_over(job: str):
                *_, answer = (await helper.ainvoke({"messages": job}))["messages"]
                return answer.content

            return hand_over
        """
    ],
    "offloaded_results": [
        """
        import uuid

        @wrap_tool_call
        async def offload(request, handler):
            result = await handler(request)
            if request.tool_call["name"] in ("read_file", "add_note") or len(result.content) < 501:
                return result
            name = uuid.uuid4().hex
            short = result.model_copy(update={"content": f"{result.content[:99]}... see {name}"})
            return Command(update={"messages": [short], "files": {name: result.content}})
        """
    ],
    "finished_list": [
        """
        from langchain.agents.middleware import hook_config
        from langchain.messages import HumanMessage

        class KeepGoing(AgentMiddleware):
            @hook_config(can_jump_to=["model"])
            def after_model(self, state, runtime):
                left = [item for item in state.get("todos", []) if item["status"] != "completed"]
                if left and not state["messages"][-1].tool_calls:
                    return {"jump_to": "model", "messages": [HumanMessage(f"Go on: {left}")]}

        keep_going = KeepGoing()
        """
    ],
}
