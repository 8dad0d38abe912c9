import pytest

from course_utils.display import graph, history, table


@pytest.fixture
def shown(monkeypatch):
    """Call a helper, and return what it displayed, by MIME type."""
    outputs = []
    for module in (graph, history, table):
        monkeypatch.setattr(module, "display", lambda bundle, raw: outputs.append(bundle))

    def call(helper, *args, raises=None, **kwargs):
        outputs.clear()
        if raises:
            with pytest.raises(raises):
                helper(*args, **kwargs)
        else:
            assert helper(*args, **kwargs) is None
        [bundle] = outputs
        return bundle

    return call
