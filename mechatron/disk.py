"""Writing a file whole or not at all, and saying plainly why that failed."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mechatron.refusal import Refusal

FULL, READ_ONLY = "the disk is full", "it is read-only"
_CAUSES = {errno.ENOSPC: FULL, errno.EDQUOT: FULL} | dict.fromkeys([errno.EROFS, errno.EACCES, errno.EPERM], READ_ONLY)


def cause(error: OSError) -> str:
    """Return why a file could not be written, in words that can stand in brackets."""
    return _CAUSES.get(error.errno or 0) or error.strerror or str(error)


@contextmanager
def whole(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Give a scratch file to write, and put it at `path` once it is finished and on the disk.

    If anything fails, nothing is left behind, and a file that was at `path` is as it was.
    """

    def check_free() -> None:
        if not overwrite and os.path.lexists(path):
            raise Refusal(f"{path} already exists, and is never overwritten. Choose another name.")

    check_free()
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as scratch:
            yield (unfinished := Path(scratch, "file"))
            with unfinished.open("r+b") as file:
                os.fsync(file)
            check_free()
            unfinished.replace(path)
    except OSError as error:
        raise Refusal(f"{path} could not be written ({cause(error)}).") from error
