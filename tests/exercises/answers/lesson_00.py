WRONG = {
    "stay_price": [(" + 50", "", "Expected: 650")],
    "introduce_yourself": [
        ("My name is {name}. ", "", "State the name"),
        ("{name}", "Ines", "State the name Tao"),
        (" What is my name?", "", "End with the question"),
    ],
}
RIGHT = {
    "stay_price": ["def price_stay(nights): return sum([600] * nights, start=50)"],
    "introduce_yourself": [
        'def ask_for_name(name): return "My name is " + name + " What is my name?"',
        'def ask_for_name(name): return f"People know me as {name}, so what is my name?"',
        'def ask_for_name(name): return f"我叫{name}。我叫什么名字？"',
    ],
}
