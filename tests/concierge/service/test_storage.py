import pytest

from concierge.service.sqlite import open_sqlite
from concierge.service.storage import stamp_format
from course_utils import CourseError


async def test_data_is_stamped_and_a_newer_format_is_refused(tmp_path):
    async with open_sqlite(tmp_path) as storage:
        await stamp_format(storage.store)
    async with open_sqlite(tmp_path) as storage:
        await stamp_format(storage.store)
        assert (await storage.store.aget(("service",), "format")).value == {"version": 1}
        await storage.store.aput(("service",), "format", {"version": 2})
        with pytest.raises(CourseError, match="newer version"):
            await stamp_format(storage.store)
