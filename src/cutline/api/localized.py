"""Refusals and warnings are raised in English, and leave a public call in the user's language."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import FunctionType
from typing import ParamSpec, TypeVar

from cutline.errors import InputError, warning_translator

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_DISPLAYS = ("__repr__", "__rich__", "_repr_html_")  # these compute too


@contextmanager
def _in_korean() -> Iterator[None]:
    from cutline.views.language import translate_message

    token = warning_translator.set(partial(translate_message, lang="ko"))
    try:
        yield
    except InputError as error:
        error.args = (translate_message(error, "ko"), *error.args[1:])
        raise
    finally:
        warning_translator.reset(token)


def localized(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a function refuse and warn in the language of its `lang` keyword, or of its object."""
    is_method = function.__code__.co_varnames[:1] == ("self",) and function.__name__ != "__init__"

    @wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if (getattr(arguments[0], "_lang", None) if is_method else options.get("lang")) != "ko":
            return function(*arguments, **options)
        with _in_korean():
            return function(*arguments, **options)

    return call


class Localized:
    """An object whose public methods refuse and warn in the language of its `_lang`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, member in list(vars(cls).items()):
            if isinstance(member, FunctionType) and (name[0] != "_" or name in _DISPLAYS):
                setattr(cls, name, localized(member))
