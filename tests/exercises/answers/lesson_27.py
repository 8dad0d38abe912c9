WRONG = {
    "patient_stack": [
        (', on_failure="error"', "", "fail 2 of"),
        ("max_retries=1", "max_retries=2", "fail 2 of"),
        (
            "ModelFallbackMiddleware(spare), twice",
            "twice, ModelFallbackMiddleware(spare)",
            "fail 1",
        ),
    ],
    "hidden_phones": [
        (r"(?<!\d)1\d{10}(?!\d)", r"\b1\d{10}\b", "我的手机号是19912345678"),
        (r"(?!\d)", "", "holds no phone number"),
        (r"(?<!\d)", "", "holds no phone number"),
        (r"1\d{10}", r"\d{11}", "holds no phone number"),
        (", apply_to_tool_results=True", "", "in a tool's result"),
        (r"(?<!\d)1\d{10}(?!\d)", r".*1\d{10}.*", "Keep the words"),
    ],
    "read_only_guests": [
        ("def awrap_tool_call", "def wrap_tool_call_async", "awrap_tool_call"),
        ("self.refuse(request) or await", "await", "With ainvoke"),
        ('request.runtime.context.user_id != "guest" or ', "", "mei called"),
        ("in self.allowed", '!= "book"', "allowed=['weather']"),
        (', status="error"', "", "status of each result"),
    ],
}

RIGHT = {
    "patient_stack": [
        """
        from langchain.agents.middleware import wrap_model_call

        def build_stack(spare):
            @wrap_model_call
            async def take_turns(request, handler):
                for model in (request.model, request.model, spare):
                    try:
                        return await handler(request.override(model=model))
                    except ConnectionError:
                        pass
                return await handler(request.override(model=spare))

            return [take_turns]
        """
    ],
    "hidden_phones": [
        r"""
        def build_phone_guard():
            def phones(text):
                return [
                    {"type": "phone", "value": run[0], "start": run.start(), "end": run.end()}
                    for run in re.finditer(r"\d+", text)
                    if len(run[0]) == 11 and run[0].startswith("1")
                ]

            return PIIMiddleware(
                "phone", detector=phones, strategy="hash", apply_to_tool_results=True
            )
        """
    ],
    "read_only_guests": [
        """
        def GuestPolicy(allowed):
            def barred(request):
                guest = request.runtime.context.user_id == "guest"
                return guest and request.tool_call["name"] not in allowed

            def no(request):
                return ToolMessage("No.", tool_call_id=request.tool_call["id"], status="error")

            class Policy(AgentMiddleware):
                def wrap_tool_call(self, request, handler):
                    return no(request) if barred(request) else handler(request)

                async def awrap_tool_call(self, request, handler):
                    return no(request) if barred(request) else await handler(request)

            return Policy()
        """
    ],
}
