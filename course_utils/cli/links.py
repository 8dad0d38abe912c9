"""Where a release had these names. Programs written against it import them from here."""

from course_utils.lessons.links import is_relative as is_relative
from course_utils.lessons.links import relink as relink
