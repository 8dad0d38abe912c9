from tests.kernels import notebook_of, run_notebook, text_of

DIES_ONCE = """
import os, pathlib
marker = pathlib.Path(__file__).with_name("died")
if not marker.exists():
    marker.touch()
    os._exit(1)
"""


def test_a_kernel_that_dies_while_starting_is_started_again(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(DIES_ONCE, encoding="utf-8")
    executed = run_notebook(notebook_of("print(6 * 7)"), env={"PYTHONPATH": str(tmp_path)})
    assert (tmp_path / "died").exists()
    assert text_of(executed.cells[0]) == "42\n"
