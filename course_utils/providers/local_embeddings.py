"""Where a release had these names. Programs written against it import them from here."""

from course_utils.local.embeddings import LocalEmbeddings as LocalEmbeddings
