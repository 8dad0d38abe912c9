WRONG = {
    "what_if": [
        ("update_state(past.config", "update_state(thread", "Got:      600"),
        ("invoke(None, fork)", 'invoke({"nights": nights}, thread)', "starts a new run"),
    ],
    "one_branch": [
        ("branch[::-1]", "branch", "Got:      [2, 2, 2, None]"),
        ("branch[::-1]", "list(graph.get_state_history(thread))[::-1]", "I forked"),
    ],
    "edit_and_resend": [
        (', id=past.values["messages"][-1].id', "", "'May', 'June'"),
        ("graph.invoke(None, fork)", "", "'Noted: Kyoto', 'June']"),
    ],
    "by_hand": [
        (", as_node=failed", "", "It ran again"),
        ("as_node=failed", 'as_node="charge_card"', "hold_room had failed"),
        ("graph.invoke(None, edited)", "graph.get_state(edited).values", "should run once"),
        ("thread, result,", "thread, {},", "'by hand'"),
        ("return graph", "graph", "Return the final state"),
    ],
}
RIGHT = {
    "what_if": [
        """
        def requote(graph, thread, nights):
            graph.update_state(before("price", graph, thread).config, {"nights": nights})
            graph.invoke(None, thread)
            return graph.get_state(thread).values["total"]
        """
    ],
    "one_branch": [
        """
        def current_branch(graph, thread):
            here = graph.get_state(thread)
            parent = here.parent_config
            return [*current_branch(graph, parent), here] if parent else [here]
        """
    ],
    "edit_and_resend": [
        """
        def resend(graph, thread, text):
            earlier = graph.get_state(thread).values["messages"][:-2]
            graph.update_state(thread, {"messages": Overwrite(earlier)})
            graph.invoke({"messages": [HumanMessage(text)]}, thread)
        """
    ],
    "by_hand": [
        """
        def finish_by_hand(graph, thread, result):
            failed = next(task.name for task in graph.get_state(thread).tasks if task.error)
            graph.update_state(thread, result, failed)
            list(graph.stream(None, thread))
            return graph.get_state(thread).values
        """
    ],
}
