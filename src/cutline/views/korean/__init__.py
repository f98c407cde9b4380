"""The Korean catalogue, by English template. Metrics' labels are in the registry.

A particle straight after a field is written in either form, and made to agree with what fills it.
"""

from importlib import import_module
from pkgutil import iter_modules

KOREAN: dict[str, str] = {
    english: korean
    for subject in iter_modules(__path__)
    for english, korean in import_module(f"{__name__}.{subject.name}").KOREAN.items()
}
