"""Fetch files from Hugging Face or a mirror.

Its own client starts again after an interruption, and its Xet transfer ignores a mirror.
"""

import hashlib
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import httpx
from filelock import FileLock
from tqdm import tqdm

from course_utils.errors import CourseError
from course_utils.language import N_, _
from course_utils.local.models import stored
from course_utils.proxies import proxy_for
from course_utils.settings import base_url, redact

MIRROR_HINT = N_("In China, add `--mirror https://hf-mirror.com` to the `course model` command.")


def download(names: Sequence[str], agree: Callable[[str], None] = print) -> None:
    """Fetch each missing OWNER/REPO/FILE. `agree` is told the size first, and may raise."""
    if not (missing := [name for name in names if not stored(name).is_file()]):
        return
    hub = base_url("HF_ENDPOINT", "https://huggingface.co")
    try:
        transport = httpx.HTTPTransport(proxy=proxy_for(hub))
        plain = {"Accept-Encoding": "identity"}  # so that sizes and ranges are the file's own
        with httpx.Client(
            base_url=hub, transport=transport, headers=plain, follow_redirects=True, timeout=60
        ) as client:
            facts = {name: _size_and_digest(client, name) for name in missing}
            left = sum(size - _fetched(name) for name, (size, _) in facts.items())
            _require_room(stored(missing[0]).parent, left)
            agree(
                _("{left:,.0f} MB to download from {host}.").format(
                    left=left / 1000000.0, host=client.base_url.host
                )
            )
            for name, (size, digest) in facts.items():
                stored(name).parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{stored(name)}.lock"):  # two terminals would write over each other
                    if not stored(name).is_file():
                        _fetch(client, name, size, digest)
    except (httpx.HTTPError, ValueError) as error:
        reason, mirror_hint = redact(str(error).partition("\n")[0]), _(MIRROR_HINT)
        raise CourseError(
            _(
                "The download from {hub} failed ({reason}). Run the same command again to carry on "
                "where it stopped. {mirror_hint}"
            ).format(hub=redact(hub), reason=reason, mirror_hint=mirror_hint)
        ) from None


def _address(name: str) -> str:
    owner, repository, file = name.split("/", 2)
    return f"/{owner}/{repository}/resolve/main/{file}"


def _part(name: str) -> Path:
    return Path(f"{stored(name)}.part")


def _fetched(name: str) -> int:
    return _part(name).stat().st_size if _part(name).exists() else 0


def _size_and_digest(client: httpx.Client, name: str) -> tuple[int, str]:
    reply = client.head(_address(name))
    if reply.status_code in (401, 403, 404):
        raise CourseError(
            _(
                "{host} does not give out {name} (HTTP {status_code}). Check the name. If it needs "
                "an account, fetch it yourself and name its path. {mirror_hint}"
            ).format(
                host=client.base_url.host,
                name=name,
                status_code=reply.status_code,
                mirror_hint=_(MIRROR_HINT),
            )
        )
    reply.raise_for_status()
    tags = " ".join(step.headers.get("x-linked-etag", "") for step in [*reply.history, reply])
    digest = re.search(r"[0-9a-f]{64}", tags)  # a large file's tag is its SHA-256
    return int(reply.headers.get("content-length", 0)), digest[0] if digest else ""


def _require_room(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(next(path for path in folder.parents if path.exists())).free
    if free < needed:
        raise CourseError(
            _(
                "The download needs {needed:.1f} GB in {folder}, and {free:.1f} GB is free. Make "
                "room on that disk, or choose a smaller model."
            ).format(needed=needed / 1000000000.0, folder=folder, free=free / 1000000000.0)
        )


def _fetch(client: httpx.Client, name: str, size: int, digest: str) -> None:
    part = _part(name)
    if not 0 < size <= _fetched(name):
        rest = {"Range": f"bytes={_fetched(name)}-"} if _fetched(name) else {}
        with client.stream("GET", _address(name), headers=rest) as reply:
            reply.raise_for_status()
            with (
                part.open("ab" if reply.status_code == 206 else "wb") as file,
                tqdm(
                    desc=part.stem, initial=file.tell(), total=size, unit="B", unit_scale=True
                ) as bar,
            ):
                for piece in reply.iter_bytes():
                    bar.update(file.write(piece))
    with part.open("rb") as saved:
        damaged = digest and hashlib.file_digest(saved, "sha256").hexdigest() != digest
    if damaged or size not in (0, _fetched(name)):
        part.unlink()
        raise CourseError(
            _("{stem} arrived damaged. Run the command again to fetch it afresh.").format(
                stem=part.stem
            )
        )
    part.replace(stored(name))
