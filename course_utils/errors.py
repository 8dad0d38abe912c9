"""The errors that a learner can fix."""

from course_utils.language import _


class CourseError(Exception):
    """Something is wrong on the learner's side; the message names the cause and the fix."""


class MalformedConversation(CourseError):
    """The messages or tools break a rule that real providers enforce."""


def why_not_imported(package: str, error: ImportError) -> str:
    """Tell a missing package from one that is there but cannot load."""
    if "DLL load failed" in f"{error} {error.__context__}":
        return _(
            "{package} is installed, but needs Microsoft's Visual C++ runtime. Install it from "
            "https://aka.ms/vs/17/release/vc_redist.x64.exe, then restart Jupyter."
        ).format(package=package)
    return _(
        "{package} could not be imported ({error}). Set up again as docs/install.md describes."
    ).format(package=package, error=error)
