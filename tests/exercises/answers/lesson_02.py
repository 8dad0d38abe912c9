WRONG = {
    "sold_out": [
        ("LookupError", "Exception", "should end the run"),
        ("str(error)", '"Something went wrong."', "the model should see"),
    ],
    "seat_choice": [
        ('"seat": seat, ', "", "Only a Command's update"),
        ("runtime.tool_call_id", '"1"', "carries the call's id"),
    ],
    "own_points": [
        (
            "runtime: ToolRuntime[Login]) -> str:\n"
            '        """Get the traveller\'s loyalty points."""\n'
            '        return f"{points.get(runtime.context.traveller',
            'name: str) -> str:\n        """Get loyalty points."""\n'
            '        return f"{points.get(name',
            "gave away Tao's points",
        )
    ],
}
