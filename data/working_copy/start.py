"""Makes `python start.py WORDS` work in a working copy too, where it runs `course WORDS`."""

import runpy
import sys
from pathlib import Path

beside_the_copy = Path(__file__).resolve().parents[1]
if (beside_the_copy / "course_utils").is_dir():
    runpy.run_path(str(beside_the_copy / "start.py"), run_name="__main__")
else:
    from course_utils.cli import main

    words = sys.argv[1:]
    sys.exit(main(words if words and not words[0].startswith("--lang") else ["lab", *words]))
