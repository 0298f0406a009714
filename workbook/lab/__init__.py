"""JupyterLab on a user's own copies of the notebooks. `workbook.lab.app` starts it, and takes a second to import."""

from workbook.lab.copies import NOTEBOOKS, copy_notebooks

__all__ = ["NOTEBOOKS", "copy_notebooks"]
