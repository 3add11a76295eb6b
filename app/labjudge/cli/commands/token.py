"""`labjudge token`."""

from typing import Annotated

import typer

from labjudge.cli.commands.user import Login
from labjudge.cli.language import LangOption
from labjudge.cli.site import print_rows, site_db, tell

app = typer.Typer(help="Make and revoke API tokens.\n\nExample: labjudge token create anna")


@app.command()
def create(
    login: Login,
    name: Annotated[str, typer.Option(help="What it is for.")] = "",
    days: Annotated[int | None, typer.Option(help="How long it lasts; by default until it is revoked.")] = None,
    lang: LangOption = None,
) -> None:
    """Print a new token for a user, and nothing else. It cannot be shown again.

    Example: export LABJUDGE_TOKEN=$(labjudge token create anna --name CI)
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts.tokens import create_token

    with site_db() as db:
        print(create_token(db, OPERATOR, name, days, login=login).token)


@app.command("list")
def show(login: Login, lang: LangOption = None) -> None:
    """List a user's tokens: id, day made, day of expiry, name.

    Example: labjudge token list anna
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts.tokens import list_tokens
    from labjudge.services.paging import EVERYTHING

    with site_db() as db:
        tokens = list_tokens(db, OPERATOR, EVERYTHING, login=login).items
    print_rows((one.id, one.created_at.date(), one.expires_at and one.expires_at.date(), one.name) for one in tokens)


@app.command()
def revoke(
    login: Login,
    token_id: Annotated[int, typer.Argument(metavar="ID", help="The token's id.")],
    lang: LangOption = None,
) -> None:
    """Revoke one of a user's tokens, by the id that `list` shows.

    Example: labjudge token revoke anna 3
    """
    from labjudge.services.access import OPERATOR
    from labjudge.services.accounts.tokens import revoke_token

    with site_db() as db:
        revoke_token(db, OPERATOR, token_id, login=login)
    tell("site.revoked", id=token_id)
