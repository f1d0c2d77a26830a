"""Commands that add people and areas."""

import sys
from typing import Annotated

import typer

from api.cli.output import AsOption, JsonOption, show
from api.cli.session import with_actor

admin = typer.Typer(help="Add administrators.", no_args_is_help=True)
user = typer.Typer(help="Add people.", no_args_is_help=True)
area = typer.Typer(help="Add document areas.", no_args_is_help=True)

Email = Annotated[str, typer.Option()]
Name = Annotated[str, typer.Option()]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input instead of asking.")
]


@admin.command("create")
def create_admin(
    email: Email,
    name: Name,
    password_stdin: PasswordStdin = False,
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add an administrator."""
    create_user(email, name, password_stdin, "admin", acting_as, as_json)


@user.command("create")
def create_user(
    email: Email,
    name: Name,
    password_stdin: PasswordStdin = False,
    role: str = "user",
    acting_as: AsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a person, by default one who chats and reads the general documents."""
    from relevo.identity.people import create_person

    password = (
        sys.stdin.readline().rstrip("\r\n")
        if password_stdin
        else typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    )
    person = with_actor(
        acting_as,
        lambda work, actor: create_person(work, actor, email=email, name=name, password=password, role=role),
    )
    value = {"id": person.id, "email": person.email, "name": person.name, "role": role}
    show(value, as_json, f"Added {person.name} <{person.email}> with the role {role}.")


@area.command("create")
def create_area(name: str, acting_as: AsOption = None, as_json: JsonOption = False) -> None:
    """Add an area. Only people with its permission read its documents."""
    from relevo.identity import permissions
    from relevo.identity.actor import area_permission

    code = with_actor(acting_as, lambda work, actor: permissions.create_area(work, actor, name))
    permission = area_permission(code)
    show({"area": code, "permission": permission}, as_json, f"Reading the area {code} takes {permission}.")
