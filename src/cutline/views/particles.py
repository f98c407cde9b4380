"""Korean particles, whose form depends on the sound that ends the word before them."""

import re
from collections.abc import Mapping
from unicodedata import normalize

# After a consonant, and after a vowel.
_PAIRS = (("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"), ("으로", "로"))
_FORMS = {form: pair for pair in _PAIRS for form in pair}
_BEFORE_NOUN = re.compile(r"\{(\w+)\} (모델|클래스|그룹)")
_AFTER_FIELD = re.compile(rf"(\{{\w+(?::[^{{}}]*)?\}})({'|'.join(_FORMS)})(?=[는도]?(?:[\s,]|$))")

# How a word ends when it is read aloud: Hangul letters, then digits, then English.
_ENDS_IN_L = re.compile(r"(\u11af|[178]|le?|\br)$")
_ENDS_IN_CONSONANT = re.compile(r"([\u11a8-\u11c2]|[036]|[mn]|[aeiou][mn]e|ng)$")
_ENDS_EITHER_WAY = re.compile(r"((?<![aeiou])[aeiou][bkpt]|ck|[^\u1161-\u1175a-z\d%])$")


def particle(word: str, form: str) -> str:
    """The form that follows this word, or both where its spelling does not tell."""
    closed, open_ = _FORMS[form]
    spoken = re.sub(r"\s*\([^()]*\)$", "", word) or word  # an aside is not read
    spoken = re.sub(r"[^\w%]+$", "", normalize("NFD", spoken.lower()))
    if _ENDS_IN_L.search(spoken):
        return open_ if open_ == "로" else closed
    if _ENDS_IN_CONSONANT.search(spoken):
        return closed
    if not spoken or _ENDS_EITHER_WAY.search(spoken):
        return "(으)로" if open_ == "로" else f"{closed}({open_})"
    return open_


def fitted(template: str, fields: Mapping[str, object]) -> str:
    """The template, with the word or particle that follows each field made to suit its value."""

    def said_once(match: re.Match[str]) -> str:
        name, noun = str(fields[match[1]]), match[2]
        if (name, noun) == ("model", "모델"):  # the name of a model that was given none
            return noun
        return f"{{{match[1]}}}" if name.endswith(noun) else match[0]

    template = _BEFORE_NOUN.sub(said_once, template)
    return _AFTER_FIELD.sub(
        lambda match: match[1] + particle(match[1].format(**fields), match[2]), template
    )
