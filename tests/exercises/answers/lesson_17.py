WRONG = {
    "question_key": [
        (
            '" ".join(re.findall(r"\\w+", question.casefold()))',
            "key_for(question)",
            "need the same key",
        ),
        (r"\w+", "[a-z0-9]+", "both got the key ''"),
        (".casefold()", "", "are one question"),
    ],
    "keep_or_not": [
        ('if decision["keep"]:', "if decision:", "looked in the store"),
        ('AIMessage(decision["reply"])', 'decision["reply"]', "read the chat"),
    ],
    "second_look": [
        ('try_answer(state["question"], 4) or ', "", "Expected: [4]"),
        ("12)}", '12) or interrupt(state["question"])}', "[4, 12, 4, 12]"),
        ("checkpointer=InMemorySaver()", "", "with a checkpointer"),
    ],
}

RIGHT = {
    "question_key": [
        """
        def make_key(question):
            kept = "".join(c if c.isalnum() else " " for c in question.lower())
            return "-".join(kept.split())
        """,
    ],
    "keep_or_not": [
        """
        class Reply(BaseModel):
            reply: str
            keep: bool

        def ask_manager(state, runtime):
            given = interrupt(state["question"], response_schema=Reply)
            if given.keep:
                runtime.store.put(ANSWERS, key_for(state["question"]), {"reply": given.reply})
            return {"messages": [("ai", given.reply)]}
        """,
    ],
    "second_look": [
        """
        def build_patient_desk(try_answer):
            def look(state):
                for k in (4, 12):
                    if reply := try_answer(state["question"], k):
                        return Command(update={"reply": reply})
                return Command(goto="person")

            builder = StateGraph(Search).add_node(look).add_edge(START, "look")
            builder.add_node("person", lambda state: {"reply": interrupt(state["question"])})
            return builder.compile(checkpointer=InMemorySaver())
        """,
    ],
}
