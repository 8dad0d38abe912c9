"""Python runs this at start-up when the folder is on PYTHONPATH, as it is during the tests."""

import os
from importlib.util import module_from_spec, spec_from_file_location

# By path, because another package called `tests` may come first in this process.
spec = spec_from_file_location("guards", os.path.join(os.path.dirname(__file__), "__init__.py"))
guards = module_from_spec(spec)
spec.loader.exec_module(guards)
guards.guard_this_process()
