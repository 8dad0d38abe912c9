"""The errors that a learner can fix."""


class CourseError(Exception):
    """Something is wrong on the learner's side; the message names the cause and the fix."""


class MalformedConversation(CourseError):
    """The messages or tools break a rule that real providers enforce."""


def why_not_imported(package: str, error: ImportError) -> str:
    """Tell a missing package from one that is there but cannot load."""
    if "DLL load failed" in f"{error} {error.__context__}":
        return (
            f"{package} is installed, but needs Microsoft's Visual C++ runtime. Install it from "
            "https://aka.ms/vs/17/release/vc_redist.x64.exe, then restart Jupyter."
        )
    return f"{package} could not be imported ({error}). Set up again as docs/install.md describes."
