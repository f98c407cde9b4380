"""Draw the mathematics behind a score: e, logarithms, the sigmoid, log loss and functions."""

import numpy as np
from plumbing import from_command_line

import cutline

GUIDE = {"color": "grey", "linestyle": "--", "linewidth": 1}


def compound(x):
    """(1 + x)^(1/x), in a form that keeps its digits when x is tiny."""
    return np.exp(np.log1p(x) / x)


def log(x, base):
    return np.log(x) / np.log(base)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def surface():
    x, y = np.meshgrid(np.linspace(0, 1, 30), np.linspace(0, 1, 30))
    return x, y, 1 + x**2 + y / (1 + y**2)


def draw_e_and_logarithms(lesson):
    with lesson.figure("logarithms", 9, 3.3) as figure:
        limit, logarithms = figure.subplots(1, 2)
        x = np.logspace(-4, 4, 200)
        limit.semilogx(x, compound(x))
        limit.set_xticks([1e-4, 1e-2, 1, 1e2, 1e4])
        limit.xaxis.set_major_formatter("{x:g}")
        limit.axhline(np.e, **GUIDE)
        limit.axhline(1, **GUIDE)
        limit.text(1e4, np.e - 0.04, "e = 2.71828…", ha="right", va="top")
        title = lesson.say("e is the limit as x goes to 0", "x가 0으로 갈 때의 극한이 e")
        limit.set(title=title, xlabel="x", ylabel="$(1 + x)^{1/x}$")

        x = np.linspace(0.05, 10, 200)
        for name, base in {"2": 2, "e": np.e, "10": 10, "1/e": 1 / np.e}.items():
            logarithms.plot(x, log(x, base), label=lesson.say(f"base {name}", f"밑 {name}"))
        logarithms.set(title=lesson.say("Logarithms", "로그 함수"), xlabel="x", ylabel="log x")
        logarithms.legend(ncols=2, loc="lower right", fontsize=9)
        logarithms.set_ylim(bottom=-5)
        logarithms.grid()


def draw_sigmoid_and_loss(lesson):
    with lesson.figure("sigmoid", 9, 3.3) as figure:
        curve, loss = figure.subplots(1, 2)
        z = np.linspace(-10, 10, 201)
        p = sigmoid(z)
        curve.plot(z, p)
        curve.set(title=lesson.say("Sigmoid", "시그모이드"))
        curve.set(ylabel=lesson.say("Probability p", "확률 p"))
        loss.plot(z, -np.log(p), label=lesson.say("truth 1: −ln p", "실제 1: −ln p"))
        loss.plot(z, -np.log1p(-p), label=lesson.say("truth 0: −ln(1 − p)", "실제 0: −ln(1 − p)"))
        loss.set(title=lesson.say("One row's log loss", "한 행의 로그 손실"))
        loss.legend(loc="upper center", fontsize=9)
        for ax in (curve, loss):
            ax.set(xlabel=lesson.say("Logit z", "로짓 z"), xticks=range(-10, 11, 5))
            ax.grid()


def draw_functions(lesson):
    with lesson.figure("functions", 8.4, 7.2) as figure:
        line = figure.add_subplot(2, 2, 1)
        x = np.linspace(-2, 2, 100)
        line.plot(x, 1 + x**2)
        title = lesson.say("Scalar, one variable", "일변수 스칼라 함수")
        line.set(title=f"{title}\n1 + x²", xlabel="x")
        line.grid()

        sheet = figure.add_subplot(2, 2, 2, projection="3d")
        x, y, z = surface()
        sheet.plot_surface(x, y, z, cmap="viridis")
        title = lesson.say("Scalar, several variables", "다변수 스칼라 함수")
        sheet.set(title=f"{title}\nz = 1 + x² + y / (1 + y²)", xlabel="x", ylabel="y", zlabel="z")
        sheet.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], zticks=[1, 1.5, 2, 2.5])
        sheet.view_init(elev=25, azim=-125)

        helix = figure.add_subplot(2, 2, 3, projection="3d")
        t = np.linspace(0, 4 * np.pi, 200)
        helix.plot(np.cos(t), np.sin(t), t)
        title = lesson.say("Vector, one variable", "일변수 벡터 함수")
        helix.set(title=f"{title}\n(cos t, sin t, t)", xticks=[-1, 0, 1], yticks=[-1, 0, 1])

        field = figure.add_subplot(2, 2, 4)
        x, y = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0, 1, 9))
        field.quiver(x, y, 2 * x, (1 - y**2) / (1 + y**2) ** 2, color="C0", angles="xy", scale=24)
        title = lesson.say("Vector, several variables", "다변수 벡터 함수")
        gradient = lesson.say("the gradient of z", "z의 그래디언트")
        field.set(title=f"{title}\n{gradient}", xlabel="x", ylabel="y")
        field.margins(0.13)


def run(lesson):
    truth, logits = np.array([1, 0, 1]), np.array([2.0, -1.0, -3.0])
    p = sigmoid(logits)
    losses = -np.log(np.where(truth == 1, p, 1 - p))
    log_loss = cutline.evaluate(truth, logits, scale="logit").metric("log_loss").value

    lesson.show("Each row's loss, by the formula", "공식으로 구한 행별 손실", losses.round(4))
    lesson.show("Their mean is the log loss", "그 평균이 로그 손실", f"{log_loss:.4f}")
    draw_e_and_logarithms(lesson)
    draw_sigmoid_and_loss(lesson)
    draw_functions(lesson)
    return losses, log_loss


if __name__ == "__main__":
    run(from_command_line(__doc__))
