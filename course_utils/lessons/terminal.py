"""A shell for JupyterLab's terminal in which `python` and `course` are the course's own.

A start-up file, such as the one that conda writes, may put another Python first. So ours goes to
the front after the learner's file has run.
"""

import os
import sysconfig
from pathlib import Path

FIRST = 'export PATH="$COURSE_PROGRAMS:$PATH"\n'


def shell_command(scratch: Path) -> list[str]:
    """Return the command, or nothing for a shell that we do not know. It may need `scratch`."""
    programs = os.environ["COURSE_PROGRAMS"] = sysconfig.get_path("scripts")
    os.environ["PATH"] = os.pathsep.join([programs, os.environ.get("PATH", "")])
    if os.name == "nt":
        first = "$env:PATH = $env:COURSE_PROGRAMS + ';' + $env:PATH"
        return ["powershell.exe", "-NoExit", "-Command", first]
    shell = os.environ.get("SHELL") or "bash"
    match Path(shell).name:
        case "bash":
            theirs = "[ -f ~/.bashrc ] && . ~/.bashrc\n"
            (scratch / "bashrc").write_text(theirs + FIRST, encoding="utf-8")
            return [shell, "--rcfile", str(scratch / "bashrc")]
        case "zsh":
            theirs = 'ZDOTDIR="$THEIR_ZDOTDIR"\n[ -f "$ZDOTDIR/.zshrc" ] && . "$ZDOTDIR/.zshrc"\n'
            (scratch / ".zshrc").write_text(theirs + FIRST, encoding="utf-8")
            home = os.environ.get("ZDOTDIR") or Path.home()
            return ["env", f"THEIR_ZDOTDIR={home}", f"ZDOTDIR={scratch}", shell]
        case "fish":
            return [shell, "--init-command", "set --export PATH $COURSE_PROGRAMS $PATH"]
    return []
