"""A stdio server depends on the kernel's streams, which differ between JupyterLab and nbval."""

import pytest

pytestmark = pytest.mark.full


def test_the_mcp_lesson_reaches_its_servers_from_a_working_copy(run_all):
    page = run_all("19_mcp.ipynb")
    shown = "\n".join(page.locator(".jp-OutputArea-output").all_text_contents())
    assert "Long Belt Noodles" in shown  # over stdio
    assert "Today in Lisbon" in shown  # over HTTP
    assert page.locator('[data-mime-type$="stderr"], [data-mime-type$="error"]').count() == 0
