"""Judge the simplest Titanic model: women survive, and men do not."""

import polars as pl
from plumbing import from_command_line

import cutline


def run(lesson):
    if not lesson.data.is_file():
        raise SystemExit(f"{lesson.data} is not a file.")
    people = pl.read_csv(lesson.data, infer_schema_length=None).rename(str.lower)
    if not {"survived", "sex"} <= set(people.columns):
        raise SystemExit(f"{lesson.data} needs the columns survived and sex.")
    ev = cutline.evaluate(people["survived"], people["sex"] == "female", lang=lesson.lang)

    lesson.show("Women survive", "여성이면 생존으로 예측", ev)
    with lesson.figure("titanic", 5, 4) as figure:
        ev.plot("confusion", ax=figure.subplots())
    return ev


if __name__ == "__main__":
    run(from_command_line(__doc__, data="a CSV file with the columns survived and sex"))
