# Standard tests that do not apply: the offline model reads no environment variable and has no
# settings to serialize, and start-up time belongs to the benchmarks.
NOT_APPLICABLE = ("test_init_from_env", "test_serdes", "test_init_time")


def pytest_collection_modifyitems(items):
    unwanted = tuple(f"TestLangChainStandard::{name}" for name in NOT_APPLICABLE)
    items[:] = [item for item in items if not item.nodeid.endswith(unwanted)]
