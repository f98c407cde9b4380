"""The commands, each a function of the same name."""

from functools import cache
from importlib import import_module

from cyclopts import App, Parameter

import cutline
from cutline.cli.config import options_from_file

# Each command's module, in the order of the help.
MODULES = {
    "demo": "describing",
    "evaluate": "describing",
    "counts": "counts",
    "scores": "scoring",
    "runs": "runs",
    "compare": "deciding",
    "gate": "gating",
    "thresholds": "describing",
    "gains": "gains",
    "choose": "deciding",
    "abstain": "deciding",
    "calibration": "describing",
    "calibrate": "calibrating",
    "apply": "applying",
    "gaps": "gaps",
    "weak-slices": "searching",
    "plan": "planning",
    "paper": "paper",
    "plot": "describing",
    "table": "describing",
    "metrics": "describing",
}


@cache
def application(command: str = "") -> App:
    """The command line with that one command, which starts sooner, or else with them all."""
    app = App(
        name="cutline",
        help="Evaluate models from their predictions: exactly, quickly, and down to a decision.",
        help_epilogue=(
            "Try `cutline demo`. Exit status: 0 done or gate passed, 1 gate failed, promise broken"
            " or no threshold found, 2 bad input, 3 cannot tell, 4 crash or failed write."
        ),
        help_format="plaintext",
        version=cutline.__version__,
        default_parameter=Parameter(negative=(), json_dict=False, json_list=False),
        config=options_from_file,
        exit_on_error=False,
        print_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    for place, name in enumerate([command] if command in MODULES else MODULES):
        module = import_module(f"{__name__}.{MODULES[name]}")
        app.command(getattr(module, name.replace("-", "_")), sort_key=place)
    return app
