"""Where a release had these names. Programs written against it import them from here."""

from course_utils.passes import FORMAT as FORMAT
from course_utils.passes import MANIFEST as MANIFEST
from course_utils.passes import PROGRESS as PROGRESS
from course_utils.passes import DamagedProgress as DamagedProgress
from course_utils.passes import enclosing_working_copy as enclosing_working_copy
from course_utils.passes import read_passes as read_passes
from course_utils.passes import record_pass as record_pass
