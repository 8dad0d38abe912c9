WRONG = {
    "packed_bag": [
        ("Annotated[int, operator.add]", "int", "The grams should add up"),
        ("packed_by: str", "packed_by: Annotated[str, operator.add]", "simply be replaced"),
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
