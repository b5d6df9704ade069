"""`oatmill models`: the commands that manage OCR models."""

import typer

from oatmill.cli.extras import stop
from oatmill.errors import OatmillError

models = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Manage OCR models.")


@models.command()
def pull() -> None:
    """Download PP-OCR's model (31 MB) into OATMILL_MODEL_DIR, or else ~/.cache/oatmill/models."""
    from oatmill.library.models import pull_model
    from oatmill.ocr.ppocr.model import MODEL_VARIABLE, has_extra, model_folder

    folder = model_folder()
    try:
        pull_model(folder)
    except OatmillError as error:
        stop(str(error), 1)
    except OSError as error:
        stop(f"Cannot write to {folder}: {error.strerror}. Set {MODEL_VARIABLE} to another folder.", 1)
    typer.echo(f"PP-OCR's model is in {folder}.")
    if not has_extra():
        typer.echo('To use it, run in the checkout: pip install ".[ppocr]"')
