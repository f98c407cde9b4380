"""The manual's examples run, and print what the manual shows."""

import re
import shlex
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from cutline.formulas import registry
from docs import tutorials

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
# The tutorials have tests of their own.
PAGES = sorted({*ROOT.glob("README*.md"), *DOCS.rglob("*.md")} - {*tutorials.PAGES})
GUIDES = [DOCS / "index.md", *(DOCS / "guides").glob("*.md")]
FENCE = re.compile(r'^( *)```(\w*)(?: title="(.+?)")?[^\n]*\n(.*?)^\1```$', re.M | re.S)


def blocks(page):
    """Each fenced block's language, title, first line number and text."""
    text = page.read_text("utf-8")
    for found in FENCE.finditer(text):
        indent, language, title, body = found.groups()
        line = text.count("\n", 0, found.start(4))
        yield language, title, line, re.sub(f"(?m)^{indent}", "", body)


def commands(script):
    """The arguments of each `cutline` command, and the exit status that it should have."""
    for line in script.replace("\\\n", " ").splitlines():
        if line.startswith("cutline "):
            status = re.search(r"# exits (\d+)", line)
            yield shlex.split(line, comments=True)[1:], int(status[1]) if status else 0


def trimmed(text):
    return "\n".join(line.rstrip() for line in text.splitlines())


@pytest.fixture
def _fresh_session(tmp_path, monkeypatch):
    """An empty folder. No figure or registered metric outlives the page."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_METRICS", dict(registry._METRICS))
    plt.switch_backend("agg")
    yield
    plt.close("all")
    registry._find.cache_clear()


@pytest.mark.usefixtures("_fresh_session")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples(page, cli, capfd):
    names, printed = {"__name__": "__main__"}, ""
    for language, title, line, body in blocks(page):
        if language == "python":
            if title:
                Path(title).write_text(body, "utf-8")
            exec(compile("\n" * line + body, page, "exec"), names)  # tracebacks cite the page
            printed = capfd.readouterr().out
        elif language == "sh" and page in GUIDES:
            for arguments, expected in commands(body):
                status, printed, errors = cli(*arguments)
                assert status == expected, f"{page.name}:{line}: {errors}"
        elif language == "text" and page in GUIDES:
            assert trimmed(body) in trimmed(printed), f"{page.name}:{line} now prints:\n{printed}"


@pytest.mark.parametrize("name", ["README.md", "README.ko.md"])
def test_the_readme_command_runs_in_a_clone(name, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    script = "".join(body for language, *_, body in blocks(ROOT / name) if language == "sh")
    [(arguments, _)] = commands(script)
    status, printed, errors = cli(*arguments)
    assert status == 0, errors
    assert "ROC AUC" in printed
