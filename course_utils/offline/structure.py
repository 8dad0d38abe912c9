"""Where a release had these names. Programs written against it import them from here."""

from course_utils.offline.filling import Filler as Filler
from course_utils.offline.filling import with_blanks as with_blanks
