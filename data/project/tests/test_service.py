from agent_service.app import create_app
from agent_service.loopback import serve
from agent_service.sqlite import open_sqlite
from assistant.service import service_for
from checklist import checklist

SECRET = "a secret for the tests, and for nothing else"


async def test_the_checklist_holds(model, library, tmp_path):
    def start():
        return serve(create_app(service_for(model, library), open_sqlite(tmp_path), SECRET))

    results = await checklist(start, SECRET)
    assert [promise for promise, held in results.items() if not held] == []
