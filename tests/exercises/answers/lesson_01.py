WRONG = {
    "final_answer": [
        ("[-1].text", "[1].text", "not the agent's answer"),
        ("[-1].text", "[3].text", "the same length"),
        ("[-1].text", "[-1]", "Return the text"),
    ],
    "read_complaint": [
        ("minutes: int", "minutes: str", "Expected: ('LT-1042', 90)"),
        (".with_structured_output(Complaint)", "", "Got: AIMessage"),
    ],
    "fare_agent": [
        ("tools=[get_fare]", "tools=[]", "no tool was called"),
        ("return create_agent", "create_agent", "Got: NoneType"),
        ('f"There is no fare for {city}."', "0", "say so in words"),
        ('f"There is no fare for {city}."', '"It costs 0 yuan."', "give no price"),
        ("if city not in fares:", "if fares.setdefault(city, 0) is None:", "costs 0 yuan"),
        ("if city not in fares:", "if fares.setdefault(city, 99) is None:", "costs 99 yuan"),
        ("{fares[city]}", "41", "The fare to Nanjing is 146"),
        ("if city not in fares:", "if False:", "KeyError: 'Atlantis'\nThe line: return f"),
    ],
}
RIGHT = {
    "final_answer": [
        """
        def ask(agent, question):
            *_, last = agent.invoke({"messages": question})["messages"]
            return last.content
        """
    ],
    "read_complaint": [
        """
        class Delay(BaseModel):
            minutes: int | None
            reference: str

        def read(model, complaint):
            reader = create_agent(model, response_format=Delay)
            return reader.invoke({"messages": complaint})["structured_response"]
        """
    ],
    "fare_agent": [
        """
        def build_fare_agent(model, fares):
            @tool(description="What a rail ticket costs.")
            async def ticket(city: str) -> str:
                return f"{city}: {fares.get(city, f'not sold. We sell {fares}')}"

            return create_agent(model, [ticket], system_prompt="Be brief.", middleware=[LIMIT])
        """
    ],
}
