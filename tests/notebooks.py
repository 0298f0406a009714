"""Writing a notebook as a user would save it."""

import nbformat
from nbformat import v4


def prose(text, *tags, **parts):
    return v4.new_markdown_cell(text, metadata={"tags": list(tags)}, **parts)


def code(source, *tags, **parts):
    return v4.new_code_cell(source, metadata={"tags": list(tags)}, **parts)


def save(path, *cells, **metadata):
    nbformat.write(v4.new_notebook(cells=list(cells), metadata=metadata), path)
    return path
