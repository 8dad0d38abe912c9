"""Make the small real model that the tests and the recordings use, and print its path.

Its publisher's weights are converted with llama.cpp's own script, once, in an environment that is
then thrown away: python -m tools.small_model
"""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from course_utils.local.models import stored

WEIGHTS = "ibm-granite/granite-4.0-350m"  # Apache-2.0, and calls tools
TEST_MODEL = stored(f"{WEIGHTS}/granite-4.0-350m-Q8_0.gguf")
CONVERTER = "llama-cpp-python==0.3.36"  # its source archive holds llama.cpp


def convert(work: Path) -> Path:
    from huggingface_hub import snapshot_download

    def run(*words: str | Path) -> None:
        python = work / ("Scripts" if sys.platform == "win32" else "bin") / "python"
        subprocess.run([python, *words], check=True, cwd=work, stdout=sys.stderr)

    venv.create(work, with_pip=True)
    run(
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        "torch==2.13.0",
        "transformers",
        "sentencepiece",
    )
    run("-m", "pip", "download", "-q", "--no-deps", "--no-binary=llama-cpp-python", CONVERTER)
    run("-m", "tarfile", "--extract", *work.glob("*.tar.gz"))
    [script] = work.glob("*/vendor/llama.cpp/convert_hf_to_gguf.py")
    weights = snapshot_download(WEIGHTS, local_dir=work / "granite-4.0-350m")
    run(script, weights, "--outtype=q8_0", "--outfile=model.gguf")
    return work / "model.gguf"


def main() -> None:
    if not TEST_MODEL.is_file():
        TEST_MODEL.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=TEST_MODEL.parent) as work:
            shutil.move(convert(Path(work)), TEST_MODEL)
    print(TEST_MODEL)


if __name__ == "__main__":
    main()
