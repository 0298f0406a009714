"""Vega as one script, so that charts draw with no internet. It is built once, into the user's cache."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import platformdirs

from mechatron import Refusal, disk

_BUILD = """
import sys, vl_convert
sys.stdout.buffer.write(vl_convert.javascript_bundle("export { vegaEmbed }").encode())
"""


def bundle() -> Path:
    path = platformdirs.user_cache_path("mechatron", False) / f"vega-{version('vl-convert-python')}.js"
    if not path.exists():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"{path.parent}: the cache could not be written ({disk.cause(error)}).") from error
        with disk.whole(path, overwrite=True) as unfinished:  # another process may be building it too
            # In a process of its own, since building takes 100 MB that a kernel would never give back.
            unfinished.write_bytes(subprocess.check_output([sys.executable, "-c", _BUILD]))
    return path
