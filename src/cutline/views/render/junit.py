"""A gate's checks as JUnit XML."""

from collections.abc import Iterable
from xml.etree import ElementTree

from cutline.results.gate import FAIL, PASS, Check, Ruling
from cutline.text import joined
from cutline.views.content.document import visible
from cutline.views.content.gate import caveats, figures, headline, reason
from cutline.views.content.units import text_in
from cutline.views.language import translate


def _case_name(check: Check) -> str:
    """In English and free of values, so that a CI service can follow a check from run to run."""
    name = check.check if check.is_requirement else f"{check.metric} {check.check}"
    place = check.slice if check.label is None else f"class {check.label}"
    return name if place is None else f"{name} [{place}]"


def gate_junit(ruling: Ruling, cautions: Iterable[str], lang: str) -> str:
    """A check that blocks the gate is a failure. One that neither passes nor blocks is skipped."""

    def words(text: str) -> str:
        # XML cannot hold most control codes, even as character references.
        return visible(translate(text_in(ruling.unit, text), lang))

    checks = ruling.checks
    totals = {
        "tests": str(len(checks)),
        "failures": str(sum(check.blocks for check in checks)),
        "errors": "0",
        "skipped": str(sum(check.verdict != PASS and not check.blocks for check in checks)),
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", {"name": "cutline gate", **totals})
    group = words(f"gate.{ruling.policy.candidate}")
    for check in checks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=group, name=words(_case_name(check))
        )
        if check.verdict != PASS:
            message = words(joined([reason(ruling.policy, [check]), figures(check)], " "))
            if check.blocks:
                kind = FAIL if check.verdict == FAIL else "inconclusive"
                ElementTree.SubElement(case, "failure", message=message, type=kind).text = message
            else:
                ElementTree.SubElement(case, "skipped", message=message)
        ElementTree.SubElement(case, "system-out").text = words(figures(check))
    summary = map(words, [headline(ruling), *caveats(ruling), *cautions])
    ElementTree.SubElement(suite, "system-out").text = "\n".join(summary)
    ElementTree.indent(root)
    # In ASCII, with character references, it survives any shell's redirection and any encoding.
    written: bytes = ElementTree.tostring(root, "us-ascii")
    return f"{written.decode()}\n"
