"""Build a box plot from thirteen numbers."""

from plumbing import from_command_line

import cutline

VALUES = [1, 7, 9, 16, 36, 39, 45, 45, 46, 48, 51, 100, 101]


def run(lesson):
    stats = cutline.box_stats(VALUES)

    lesson.show("Quartiles, fences and outliers", "사분위수, 울타리, 이상치", stats)
    with lesson.figure("box", 7, 3) as figure:
        cutline.plot_box(VALUES, ax=figure.subplots(), lang=lesson.lang)
    return stats


if __name__ == "__main__":
    run(from_command_line(__doc__))
