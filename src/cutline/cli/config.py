"""Options that are kept in a file."""

from pathlib import Path

from cyclopts import App, ArgumentCollection

from cutline.errors import InputError, quote


def options_from_file(command: App, _: tuple[str, ...], arguments: ArgumentCollection) -> None:
    """Fill in from --config the options that the command line did not give."""
    files = [token for option in arguments if option.name == "--config" for token in option.tokens]
    for token in files:
        import tomllib

        from cyclopts.config import Dict

        try:
            options = tomllib.loads(Path(token.value).read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(
                "Cannot read {value} as TOML: {error}", value=quote(token.value), error=error
            ) from None
        for option in ("margin", "threshold"):
            if isinstance(table := options.get(option), dict):
                options[option] = [f"{name}={value}" for name, value in table.items()]
        Dict(options, source=token.value)(command, (), arguments)
