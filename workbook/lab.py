"""JupyterLab on a user's own copy of the notebooks."""

import shutil
from pathlib import Path

from mechatron import Refusal, disk
from mechatron.campaign.shelf import expanded

_PACKAGE = Path(__file__).parent
# A wheel carries notebooks/ inside the package; a checkout keeps it beside.
NOTEBOOKS = _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"


def copy_notebooks(folder: Path) -> None:
    """Add the notebooks that the folder lacks. One that is there may have been edited, and is left alone."""
    try:
        for notebook in (*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("lessons/*.ipynb")):
            if not (copy := folder / notebook.relative_to(NOTEBOOKS)).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                with disk.whole(copy) as unfinished:
                    shutil.copyfile(notebook, unfinished)
    except OSError as error:
        raise Refusal(f"The notebooks cannot be copied to {folder} ({disk.cause(error)}).") from error


def launch(folder: Path) -> None:
    from jupyterlab.labapp import LabApp

    copy_notebooks(folder := expanded(folder).absolute())
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    LabApp.launch_instance(
        [str(folder), "--ip=127.0.0.1", "--allow-root", "--LabApp.extension_manager=readonly", *offline]
    )
