"""The errors that a learner can mend."""


class CourseError(Exception):
    """Something is wrong on the learner's side; the message names the cause and the fix."""


class MalformedConversation(CourseError):
    """The messages or tools break a rule that real providers enforce."""
