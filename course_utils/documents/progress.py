"""Where a release had these names. Programs written against it import them from here."""

from course_utils.documents.progress_bar import with_progress as with_progress
