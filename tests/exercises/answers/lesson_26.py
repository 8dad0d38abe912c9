WRONG = {
    "cheap_first": [
        ('"costly" if state["reply"] == HAND_OVER else END', '"costly"', "ran for 'A price?'"),
        ('"costly" if state["reply"] == HAND_OVER else END', "END", "ran for 'A tour?'"),
        ('add_edge(START, "cheap")', 'add_edge(START, "costly")', "ran for 'A price?'"),
    ],
    "honest_editor": [
        ('compose(state.get("fault", ""))', 'compose("")', "Does the fault reach the state?"),
        ('else "hand_over"', "else END", "number 4. This is the reply"),
        ("< 3", "<= 3", "how many were written"),
        ('if state["fault"]:', 'if state["fault"] or state["drafts"] == 3:', "number 3"),
    ],
    "approved_plan": [
        ('answer["steps"]', 'state["steps"]', "These were done"),
        ('answer["steps"]', 'answer["steps"] or state["steps"]', "approved steps for []"),
        ('{"steps": state["steps"]}', '{"steps": make_plan(state["question"])}', "runs again"),
        ("approve, carry_out]", "carry_out, approve]", "before the person had approved"),
    ],
}

RIGHT = {
    "cheap_first": [
        """
        def build_cascade(cheap, costly):
            async def answer(state):
                reply = (await cheap.ainvoke(state))["reply"]
                if reply == HAND_OVER:
                    reply = (await costly.ainvoke(state))["reply"]
                return {"reply": reply}

            return StateGraph(Enquiry).add_node(answer).add_edge(START, "answer").compile()
        """
    ],
    "honest_editor": [
        """
        from langgraph.types import Command

        def build_editor(compose, find_fault):
            def attempt(state):
                reply, drafts = compose(state.get("fault", "")), state.get("drafts", 0) + 1
                fault = find_fault(reply)
                if fault and drafts < 3:
                    return Command(update={"fault": fault, "drafts": drafts}, goto="attempt")
                return {"reply": HAND_OVER if fault else reply}

            return StateGraph(Draft).add_node(attempt).add_edge(START, "attempt").compile()
        """
    ],
    "approved_plan": [
        """
        def build_approval(make_plan, do, saver):
            def one_step(state):
                return {"facts": [do(state["steps"][0])], "steps": state["steps"][1:]}

            builder = StateGraph(Planned).add_node(one_step)
            builder.add_node("plan", lambda state: {"steps": make_plan(state["question"])})
            builder.add_node("ask", lambda state: interrupt({"steps": state["steps"]}))
            builder.add_edge(START, "plan").add_edge("plan", "ask")
            for node in ("ask", "one_step"):
                builder.add_conditional_edges(node, lambda s: "one_step" if s["steps"] else END)
            return builder.compile(checkpointer=saver)
        """
    ],
}
