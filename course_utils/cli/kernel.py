"""Where a release had these names. Programs written against it import them from here."""

from course_utils.lessons.running import execute as execute
from course_utils.lessons.running import retrying_start as retrying_start
