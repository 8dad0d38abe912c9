WRONG = {
    "stay_price": [(" + 50", "", "Expected: 650")],
    "introduce_yourself": [("My name is {name}. ", "", "State the name")],
}
