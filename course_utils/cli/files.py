"""Where a release had these names. Programs written against it import them from here."""

from course_utils.files import files_under as files_under
from course_utils.files import write_atomically as write_atomically
from course_utils.lessons.catalogue import lesson_paths as lesson_paths
from course_utils.lessons.notebooks import notebook_bytes as notebook_bytes
from course_utils.lessons.notebooks import read_notebook as read_notebook
