"""What the lesson's scripts share: the command line, two languages, tables and figures."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import polars as pl
from matplotlib.figure import Figure

import cutline

STYLE = {
    "axes.prop_cycle": plt.cycler(color=["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "grid.alpha": 0.3,
    "legend.edgecolor": "none",
}


@dataclass(frozen=True)
class Lesson:
    output: Path
    lang: str = "en"
    data: Path | None = None

    def say(self, english: str, korean: str) -> str:
        return korean if self.lang == "ko" else english

    def show(self, english: str, korean: str, result: object) -> None:
        """Print a result under a heading. A table is printed whole."""
        if isinstance(result, pl.DataFrame):
            result = result.drop("slice", strict=False)
        with pl.Config(
            tbl_rows=-1,
            tbl_cols=-1,
            tbl_width_chars=120,
            tbl_hide_dataframe_shape=True,
            tbl_hide_column_data_types=True,
            float_precision=4,
        ):
            print(f"## {self.say(english, korean)}\n\n{result}\n")

    def path(self, name: str, suffix: str) -> Path:
        self.output.mkdir(parents=True, exist_ok=True)
        return self.output / f"lesson-{name}{self.say('', '.ko')}{suffix}"

    @contextmanager
    def figure(self, name: str, width: float, height: float) -> Iterator[Figure]:
        """A figure that can hold Hangul, saved when the block ends."""
        with plt.rc_context(STYLE | {"font.family": cutline.plot_fonts()}):
            figure = Figure(figsize=(width, height), layout="constrained")
            yield figure
            figure.savefig(path := self.path(name, ".png"), dpi=90)
        print(f"{self.say('Figure', '그림')}: {path}")


def from_command_line(description: str, data: str | None = None) -> Lesson:
    """Read a script's arguments. `data` describes the user's own data, where it needs any."""
    parser = argparse.ArgumentParser(description=description)
    if data:
        parser.add_argument("data", type=Path, help=data)
    parser.add_argument("output", type=Path, help="the folder to write figures to")
    parser.add_argument("--lang", choices=["en", "ko"], default="en")
    return Lesson(**vars(parser.parse_args()))
