"""A module for each command, with a function or a `typer.Typer` of the same name."""
