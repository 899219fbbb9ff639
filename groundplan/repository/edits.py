"""Uncommitted files, under the blob ids that committing them would give."""

import os
import stat
from pathlib import Path

from groundplan.model.limits import MAX_SOURCE_BYTES
from groundplan.repository.process import GitCommand, GitFailedError, decode
from groundplan.repository.status import Status
from groundplan.repository.tree import Entry, Special

# A larger file is told from its other versions by size and time: hashing it would slow every question.
MAX_HASHED_BYTES = 16 * MAX_SOURCE_BYTES

Edits = dict[str, Entry | None]  # None for a file that was removed.


def read_edits(command: GitCommand, status: Status, algorithm: str, keep_in: Path | None) -> Edits:
    """How the work tree differs from HEAD. The contents are saved as git objects in `keep_in`."""
    try:
        entries = _entries(command, status, algorithm, keep_in)
    except GitFailedError:
        # An editor's temporary file can vanish between being seen and being hashed.
        entries = _entries(command, status, algorithm, keep_in)
    return {
        decode(path): entry for path, entry in entries.items() if entry != status.differences[path].committed
    }


def _entries(
    command: GitCommand, status: Status, algorithm: str, keep_in: Path | None
) -> dict[bytes, Entry | None]:
    entries: dict[bytes, Entry | None] = {}
    to_hash = []
    for path, difference in status.differences.items():
        if not difference.on_disk:
            entries[path] = difference.staged
            continue
        file = command.directory / os.fsdecode(path)
        try:
            details = file.lstat()
        except OSError:
            entries[path] = None
            continue
        if stat.S_ISREG(details.st_mode) and details.st_size <= MAX_HASHED_BYTES and os.access(file, os.R_OK):
            to_hash.append(path)
        else:
            entries[path] = _unhashed(file, details, algorithm)
    return entries | dict(zip(to_hash, _hash(command, to_hash, keep_in), strict=True))


def _unhashed(file: Path, details: os.stat_result, algorithm: str) -> Entry | None:
    import hashlib  # Loading OpenSSL would slow every question.

    def blob_id(content: bytes) -> str:
        return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()

    if stat.S_ISLNK(details.st_mode):
        target = os.readlink(bytes(file))  # noqa: PTH115 (pathlib would tidy the target)
        return Entry(blob_id(target), Special.SYMLINK)
    if stat.S_ISREG(details.st_mode):
        stamp = b"\0unread %d %d" % (details.st_size, details.st_mtime_ns)
        return Entry(blob_id(stamp), size=details.st_size)
    if (file / ".git").exists():
        return Entry(blob_id(b"\0nested clone"), Special.SUBMODULE)
    return None


def _hash(command: GitCommand, paths: list[bytes], keep_in: Path | None) -> list[Entry]:
    """Git does the hashing, because it converts line endings first."""
    if not paths:
        return []
    arguments = ["-c", "core.safecrlf=false", "-c", "core.looseCompression=0", "hash-object", "--stdin-paths"]
    if keep_in:
        command = command.with_environment(GIT_OBJECT_DIRECTORY=str(keep_in))
        arguments.append("-w")
    output = command.run(*arguments, stdin=b"".join(map(_quoted_line, paths)))
    return [Entry(blob) for blob in output.decode().split()]


def _quoted_line(path: bytes) -> bytes:
    return b'"%b"\n' % path.replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
