"""MkDocs hooks: the reference tables come from the code, and the examples join the site."""

from html import escape
from pathlib import Path

from mkdocs.structure.files import File

import cutline
from cutline.cli.commands import MODULES, application

ROOT = Path(__file__).parents[1]


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n"


def text(words):
    return escape(words or "", quote=False).replace("|", "&#124;").replace("*", r"\*")


def code(names):
    return ", ".join(f"`{name}`" for name in names if name)


def option_table(arguments):
    def row(argument):
        meaning, default = text(argument.parameter.help), argument.field_info.default
        if choices := argument.get_choices():
            meaning += f" One of {code(choices)}."
        if argument.required:
            return code([argument.name]), meaning, "required"
        unset = default is None or default is False
        return code([argument.name]), meaning, "" if unset else f"`{default}`"

    return table(["Option", "Meaning", "Default"], map(row, arguments))


def commands():
    """Each command's own options, then the groups of options that commands share."""
    parts, shared = [], {}
    for name in MODULES:
        command, own, groups = application()[name], [], {}
        for argument in command.assemble_argument_collection():
            group = argument.parameter.group[0].name
            if argument.show and group in ("Arguments", "Parameters"):
                own.append(argument)
            elif argument.show:
                groups.setdefault(group, []).append(argument)
        shared |= groups
        summary, _, example = command.help.partition("Example:")
        links = (f"[{group}](#{group.lower().replace(' ', '-')})" for group in groups)
        parts += [f"## cutline {name}", text(summary.strip())]
        parts += [f"```sh\n{example.strip()}\n```"] if example else []
        parts += [option_table(own), f"Shared options: {', '.join(links)}."]
    parts.append("## Shared options")
    for group, arguments in shared.items():
        parts += [f"### {group}", option_table(arguments)]
    return "\n\n".join(parts)


def metrics():
    """A table for each set of tasks."""

    def row(metric):
        aliases = code(metric["aliases"].split(", "))
        return (
            f"**`{metric['metric']}`**" + (aliases and f"<br>{aliases}"),
            text(metric["definition"]),
            metric["better"] or "neither",
            f"{metric['minimum']:g} to {metric['maximum']:g}".replace("inf", "∞"),
            text(metric["undefined"]),
        )

    header = ["Name and aliases", "Definition", "Better", "Range", "Undefined when"]
    return "\n".join(
        f"## {tasks.capitalize()}\n\n{table(header, map(row, found.iter_rows(named=True)))}"
        for (tasks,), found in cutline.list_metrics().group_by("tasks", maintain_order=True)
    )


def on_files(files, config):
    for script in sorted((ROOT / "examples").rglob("*.py")):
        path = script.relative_to(ROOT).as_posix()
        files.append(File.generated(config, path, abs_src_path=str(script)))
    return files


def on_page_markdown(markdown, **_):
    for generate in (commands, metrics):
        if (marker := f"<!-- {generate.__name__} -->") in markdown:
            markdown = markdown.replace(marker, generate())
    return markdown.replace("../examples/", "examples/")
