WRONG = {
    "stubborn_rates": [
        (", retry_on=network", "", "raised TimeoutError once"),
        ("max_attempts=4", "max_attempts=5", "kept raising"),
        ("(ConnectionError, TimeoutError)", "Exception", "the bank's own class"),
        (", error_handler=use_old_rate", "", "ConnectionError: no rate today"),
    ],
    "private_prices": [
        ("cache=InMemoryCache()", "", "Keep that part cached"),
        (
            "add_node(discount)",
            "add_node(discount, cache_policy=CachePolicy())",
            "runtime context?",
        ),
    ],
    "charge_once": [
        ('charge(payment["key"]', "charge(uuid.uuid4().hex", "sent a new key"),
        ("uuid.uuid4().hex", 'str(payment["amount"])', "needs a key of its own"),
        ("uuid.uuid4().hex", 'payment.get("key") or uuid.uuid4().hex', "after payment 3"),
    ],
    "saved_tasks": [
        ("hold_once(hotel).result()", "hold(hotel)", "outside a task runs again"),
        ("choose_key().result()", "uuid.uuid4().hex", "sent a new key"),
        ("charge(key, amount)", "charge(uuid.uuid4().hex, amount)", "sent a new key"),
        ("choose_key().result()", "hotel", "needs a key of its own"),
        ("return price", "return None", "Return the price"),
    ],
}

RIGHT = {
    "stubborn_rates": [
        """
        def build_rates(fetch):
            async def ask(state):
                return {"rate": fetch()}

            def fall_back(state, error: NodeError):
                return Command(update={"rate": 7.0})

            def network(error):
                return isinstance(error, ConnectionError | TimeoutError)

            policy = RetryPolicy(0.001, max_attempts=4, jitter=False, retry_on=network)
            builder = StateGraph(Rate).add_node(ask, retry_policy=policy, error_handler=fall_back)
            return builder.add_edge(START, "ask").compile()
        """
    ],
    "private_prices": [
        """
        def build_prices(list_price, discounts):
            cached = task(cache_policy=CachePolicy(ttl=300))(list_price)

            async def look_up(state: Price, runtime: Runtime[Context]):
                return {"price": await cached(state["hotel"]) - discounts[runtime.context.user_id]}

            builder = StateGraph(Price, context_schema=Context).add_node(look_up)
            return builder.add_edge(START, "look_up").compile(cache=InMemoryCache())
        """
    ],
    "charge_once": [
        """
        def build_till(charge, saver):
            async def pay(payment: Payment, runtime: Runtime):
                charge(runtime.execution_info.task_id, payment["amount"])

            return StateGraph(Payment).add_node(pay).add_edge(START, "pay").compile(saver)
        """
    ],
    "saved_tasks": [
        """
        def build_checkout(hold, charge, saver):
            @task
            async def prepare(hotel):
                return [str(uuid.uuid4()), hold(hotel)]

            @entrypoint(checkpointer=saver)
            async def checkout(hotel):
                key, price = await prepare(hotel)
                charge(key, price)
                return price

            return checkout
        """
    ],
}
