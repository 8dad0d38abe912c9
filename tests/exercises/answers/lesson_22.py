WRONG = {
    "stubborn_rates": [
        (", retry_on=network", "", "raised TimeoutError once"),
        ("max_attempts=4", "max_attempts=5", "kept raising"),
        ("(ConnectionError, TimeoutError)", "Exception", "the bank's own class"),
        (", error_handler=use_old_rate", "", "ConnectionError: no rate today"),
    ],
    "private_prices": [
        ("cache=InMemoryCache()", "", "Keep that part cached"),
        ("add_node(discount)", "add_node(discount, cache_policy=CachePolicy())", "the context?"),
    ],
    "charge_once": [
        ('charge(payment["key"]', "charge(uuid.uuid4().hex", "after payment 1"),
        ("uuid.uuid4().hex", 'str(payment["amount"])', "after payment 2"),
        ("uuid.uuid4().hex", 'payment.get("key") or uuid.uuid4().hex', "after payment 3"),
    ],
}
