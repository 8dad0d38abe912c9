"""Reading the learner's files, and keeping a search index of them (`index.py`)."""

from course_utils.documents.loading import load_documents

__all__ = ["load_documents"]
