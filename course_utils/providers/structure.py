"""Where a release had these names. Programs written against it import them from here."""

from course_utils.providers.forcing import fault as fault
from course_utils.providers.forcing import forced_tools as forced_tools
from course_utils.providers.forcing import instructed as instructed
from course_utils.providers.forcing import wants_structure as wants_structure
