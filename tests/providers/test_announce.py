from course_utils import chat_model, embeddings
from tests.kernels import notebook_of, run_notebook, text_of
from tests.mocks.provider import MockProvider

SDKS = {"openai", "langchain_openai", "dashscope", "langchain_community", "fastembed"}


def test_a_script_shows_nothing(capsys):
    chat_model(), embeddings()
    assert capsys.readouterr() == ("", "")


def test_a_notebook_shows_each_choice_once_and_offline_loads_no_sdk():
    with MockProvider("deepseek") as mock:
        notebook = notebook_of(
            "import os, sys\nimport course_utils as cu\n_ = cu.chat_model(), cu.embeddings()",
            f"_ = cu.chat_model(), cu.web_search()\nprint(sys.modules.keys() & {SDKS})",
            f"os.environ.update({mock.settings()})\n_ = cu.chat_model(), cu.embeddings()",
            "os.environ['COURSE_MODEL'] = 'offline'\n"
            "from course_utils.exercise import Exercise\n"
            "_ = Exercise(cu.chat_model, [], '').attempt()",
        )
        first, again, changed, in_a_check = map(text_of, run_notebook(notebook).cells)
    assert [line.split()[:2] for line in first.splitlines()] == [
        ["Model:", "offline"],
        ["Embeddings:", "offline"],
    ]
    assert again == "set()\n"
    assert changed == f"Model: deepseek:deepseek-flash at 127.0.0.1:{mock.server_port}\n"
    assert in_a_check == ""
