"""What the command line says when it cannot run, in the language that was asked for."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, get_args, get_origin

from cyclopts import (
    CoercionError,
    CycloptsError,
    MissingArgumentError,
    UnknownCommandError,
    UnknownOptionError,
    UnusedCliTokensError,
    ValidationError,
)
from cyclopts.exceptions import RepeatArgumentError

from cutline.errors import listing, quote, suggestion
from cutline.text import say


def language(arguments: Sequence[str]) -> str:
    """Read ahead of the parser, whose own refusals need it."""
    return "ko" if "--lang=ko" in arguments or ("--lang", "ko") in pairwise(arguments) else "en"


def usage_error(error: CycloptsError) -> str:
    """The parser's refusal as a sentence that can be translated."""
    option = error.argument.name if error.argument else ""
    if isinstance(error, UnknownOptionError):
        typed = error.token.keyword or error.token.value
        known = [name for each in error.argument_collection if each.parse for name in each.names]
        return say(
            "Unknown option: {option}.{nearest}", option=typed, nearest=suggestion(typed, known)
        )
    if isinstance(error, UnknownCommandError) and error.unused_tokens:
        typed = error.unused_tokens[0]
        nearest = suggestion(typed, error.app or ())
        return say("Unknown command {name}.{nearest}", name=quote(typed), nearest=nearest)
    if isinstance(error, MissingArgumentError):
        return say("{option} needs a value.", option=option)
    if isinstance(error, RepeatArgumentError):
        return say("{option} was given more than once.", option=error.token.keyword)
    if isinstance(error, UnusedCliTokensError):
        return say("No option takes {values}.", values=listing(error.unused_tokens or ()))
    if isinstance(error, CoercionError) and error.token and error.msg is None:
        facts = {"name": option, "value": quote(error.token.value)}
        if get_origin(error.target_type) is Literal:
            allowed = get_args(error.target_type)
            return say(
                "{name} cannot be {value}.{nearest} Choose from {allowed}.",
                nearest=suggestion(error.token.value, allowed),
                allowed=listing(allowed, 40),
                **facts,
            )
        if error.target_type is int:
            return say("{name} takes a whole number, not {value}.", **facts)
        if error.target_type is float:
            return say("{name} must be a number, not {number}.", name=option, number=facts["value"])
    if isinstance(error, ValidationError) and option:
        reason = error.exception_message
        return say("{option} cannot take this value. {reason}", option=option, reason=say(reason))
    return str(error)
