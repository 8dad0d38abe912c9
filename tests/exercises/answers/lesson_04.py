WRONG = {
    "packed_bag": [
        ("Annotated[int, operator.add]", "int", "The grams should add up"),
        ("packed_by: str", "packed_by: Annotated[str, operator.add]", "simply be replaced"),
        ("list[str], operator.add", "list[str], operator.iadd", "changes a list"),
        ("list[str], operator.add", "list, lambda a, b: a.extend(b) or a", "changes a list"),
    ],
    "cheapest_fare": [
        ("min(old, update) if old else update", "update", "Keep the lowest"),
        ("if old else update", "if old is not None else update", "No airline offered 0"),
    ],
    "deposit_graph": [
        ("runtime.context.percent", "30", "the context's percentage"),
        ("output_schema=Deposit, ", "", "An output schema"),
        ("input_schema=Sale, ", "", "An input schema"),
    ],
}
RIGHT = {
    "packed_bag": [
        """
        class Bag(BaseModel):
            items: Annotated[list[str], lambda old, new: [*old, *new]] = []
            grams: Annotated[int, lambda old, new: old + new] = 0
            packed_by: str = ""
        """
    ],
    "cheapest_fare": [
        """
        class FareSearch(TypedDict):
            cheapest: Annotated[int, lambda old, new: min(fare for fare in (old, new) if fare)]
        """
    ],
    "deposit_graph": [
        """
        def build_deposit_graph():
            Total = TypedDict("Total", {"total": int})
            Due = TypedDict("Due", {"deposit": int})

            def due(state: Total, runtime: Runtime[Terms]):
                return {"deposit": int(state["total"] * runtime.context.percent / 100)}

            builder = StateGraph(Total, Terms, output_schema=Due).add_node(due)
            return builder.add_edge(START, "due").compile()
        """
    ],
}
