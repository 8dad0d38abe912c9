WRONG = {
    "storable_booking": [
        ("sorted(guests)", "guests", "record's 'guests'"),
        (r'replace("\x00", "")', r'strip("\x00")', "record's 'note'"),
    ],
    "bounded_thread": [
        ("*removals, ", "", "after turn 3, with keep=4"),
        ("[: -(keep - 1)]", "[:-keep]", "after turn 3, with keep=4"),
    ],
    "expire_threads": [
        ("max(when, latest.get(thread_id, when))", "when", "['ana', 'mei', 'omar']"),
        ("saver.delete_thread(thread_id)", "pass", "These threads are left"),
        ("when = datetime", "saver.delete_thread(thread_id); when = datetime", "still listing"),
    ],
}
RIGHT = {
    "storable_booking": [
        """
        def to_record(check_in, guests, note):
            clean = note.translate({0: None})
            return dict(note=clean, guests=sorted(guests), check_in=f"{check_in}")
        """
    ],
    "bounded_thread": [
        """
        from langgraph.types import Overwrite

        def build_chat(model, saver, keep):
            def answer(state):
                recent = state["messages"][1 - keep :]
                return {"messages": Overwrite([*recent, model.invoke(recent)])}

            builder = StateGraph(MessagesState).add_node(answer)
            return builder.add_edge(START, "answer").compile(saver)
        """
    ],
    "expire_threads": [
        """
        def expire(saver, cutoff):
            everyone, active = set(), set()
            for saved in list(saver.list(None)):
                thread_id = saved.config["configurable"]["thread_id"]
                everyone.add(thread_id)
                if datetime.fromisoformat(saved.checkpoint["ts"]) >= cutoff:
                    active.add(thread_id)
            for thread_id in everyone - active:
                saver.delete_thread(thread_id)
            return sorted(everyone - active)
        """
    ],
}
