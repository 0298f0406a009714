"""The `mechatron campaign` commands."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from mechatron import Refusal
from mechatron.campaign import Campaign, backups, default_path, exports, records
from mechatron.campaign.shelf import expanded
from workbook.recap import recap as recap_of
from workbook.shelf import Shelf

app = typer.Typer(help="List, copy, export and import campaigns.", no_args_is_help=True, rich_markup_mode=None)
Existing = Annotated[Path | None, typer.Option(metavar="FILE", help="The campaign file, if not the usual one.")]
File = Annotated[Path, typer.Argument(metavar="FILE")]


@app.command("list")
def list_() -> None:
    """Print the file of each campaign in the usual folder. A star marks the one that `serve` opens."""
    usual = default_path().absolute()
    for path in sorted({*Shelf(usual.parent).files, *filter(Path.is_file, [usual])}):
        print("*" if path == usual else " ", path)


@app.command()
def copy(file: File, campaign: Existing = None) -> None:
    """Save a copy of a campaign file. This is safe while a game is running."""
    with _opened(campaign) as opened:
        opened.save_copy(file)
    print(f"Copied to {file}")


@app.command()
def export(file: File, campaign: Existing = None) -> None:
    """Write a whole campaign to a new JSON file."""
    with _opened(campaign) as opened:
        exports.write(opened, expanded(file))
    print(f"Exported to {file}")


@app.command("import")
def import_(
    file: File,
    campaign: Annotated[Path | None, typer.Option(metavar="FILE", help="The campaign file to create.")] = None,
) -> None:
    """Make a new campaign from an export."""
    with expanded(file).open("rb") as opened:
        path = expanded(campaign or Shelf(default_path().parent).free_path(file.stem.removesuffix(".campaign")))
        exports.restore(opened, path)
    Shelf(path.parent).add(path)
    print(f"Imported as {path}")


@app.command()
def csv(table: Literal["journal", "rolls", "tests", "devs"], campaign: Existing = None) -> None:
    """Print the journal, all rolls, the program rolls (tests) or the DEV history as CSV."""
    with _opened(campaign) as opened:
        sys.stdout.buffer.write(records.csv(records.FRAMES[table](opened)).encode())


@app.command()
def recap(
    session: int,
    campaign: Existing = None,
    secrets: Annotated[bool, typer.Option("--secrets", help="With what the players were not told.")] = False,
) -> None:
    """Print a recap of a game session as Markdown."""
    with _opened(campaign) as opened:
        sys.stdout.buffer.write(recap_of(opened, session, secrets=secrets).encode())


def _opened(path: Path | None) -> Campaign:
    path = expanded(path or default_path())
    blank = not path.exists() or (path.is_file() and not path.stat().st_size)
    if blank and not backups.listed(path):  # with backups, opening it names the newest
        raise Refusal(f"There is no campaign at {path}.")
    return Campaign(path)
