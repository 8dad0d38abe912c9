import pytest

from course_utils.cli import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: course {command}" in capsys.readouterr().out


@pytest.mark.parametrize("words", [[], ["lesson"], ["init", "--force"]])
def test_a_mistyped_command_shows_the_usage(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)
    assert "usage: course" in capsys.readouterr().err
