"""The report shows the best models and the weakest slices, legibly, in Chromium and Firefox."""

from functools import cache, partial

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

import cutline
from cutline.views.content.names import abbreviated

DESKTOP, PHONE, A4 = 1280, 390, 718
LONG = "experiments/2026-churn/gradient_boosting_{}_features_v2_calibrated_final_seed_042"

# Selenium cannot emulate print, so in both browsers the print rules are switched on by hand.
READ = """(printed) => {
  for (const rule of document.styleSheets[0].cssRules) {
    if (!rule.media) continue;
    rule.usual ??= rule.media.mediaText;
    rule.media.mediaText = !printed ? rule.usual : rule.usual == "print" ? "all" : "not all";
  }
  const all = (root, selector) => [...root.querySelectorAll(selector)].filter(
    (element) => element.getBoundingClientRect().width > 0
  );
  const texts = (root, selector) => all(root, selector).map((element) => element.textContent.trim());
  const width = document.documentElement.clientWidth;
  const outside = (element) => {
    const box = element.getBoundingClientRect();
    const frame = element.closest(".table, section").getBoundingClientRect();
    return box.right > Math.min(frame.right, width) + 1 || box.left < Math.max(frame.left, 0) - 1;
  };
  return {
    width: innerWidth,
    verdict: texts(document, "h1")[0],
    cautions: texts(document, ".cautions li"),
    chosen: texts(document, ".models :checked + span"),
    cut: all(document, "th, td span, td small, svg text").filter(outside).map((e) => e.textContent),
    sections: Object.fromEntries(all(document, "section").map((section) => [texts(section, "h2")[0], {
      rows: all(section, ".table tbody tr").map((row) => [...row.children].map((c) => c.textContent)),
      captions: texts(section, "caption, figcaption"),
      ticks: texts(section, "text.name"),
      keys: texts(section, ".legend li"),
      notes: texts(section, "p:not(.lead)").join(" "),
      rings: all(section, "path.ring").map((path) => path.getAttribute("d").split("M").length - 1),
    }])),
  };
}"""


def scored(rng, truth, skills):
    return {name: expit(rng.normal(skill * (truth - 0.5))) for name, skill in skills.items()}


def eight_models(rng, lang):
    """The best comes last, and all fail in one of the smallest stores."""
    store = np.repeat(np.arange(50), np.linspace(90, 50, 50).astype(int))
    truth = rng.random(len(store)) < 0.5
    skills = {f"m{index}": 1.6 + 0.3 * index for index in range(8)}
    models = scored(rng, truth ^ (store == 47), skills)
    return cutline.evaluate(truth, models, by=[f"store {code}" for code in store], lang=lang)


def depths(rng, lang):
    truth = rng.normal(size=200)
    models = {f"depth {d}": truth + rng.normal(0, 0.2 + abs(d - 9) / 4, 200) for d in range(1, 13)}
    return cutline.evaluate(truth, models, fold=np.arange(200) % 5, lang=lang)


def grid(rng, lang):
    truth = rng.random(300) < 0.5
    skills = {f"max_depth={d}, min_samples_leaf={n}": d * n / 4 for d in (1, 4) for n in (1, 3)}
    return cutline.evaluate(truth, scored(rng, truth, skills), lang=lang)


def long_names(rng, lang):
    truth = rng.random(300) < 0.5
    models = scored(rng, truth, {LONG.format("a"): 1, LONG.format("b"): 3})
    return cutline.evaluate(truth, models, by=[LONG.format("c"), LONG.format("d")] * 150, lang=lang)


def classifiers(rng, lang):
    truth = np.arange(360) % 12
    models = {f"m{i}": np.where(rng.random(360) < 0.2 * i, truth, truth[::-1]) for i in range(1, 5)}
    return cutline.evaluate(truth, models, task="multiclass", lang=lang)


def logged(rng, lang):
    """A year in which one day broke, and a model that fails on tablets."""
    day, device = np.arange(73_000) % 365, rng.choice(["pc", "phone", "tablet"], 73_000)
    truth = rng.random(73_000) < 0.5
    skill = np.where(day == 100, -1, np.where(device == "tablet", 1, 2))
    log = pl.DataFrame({"y": truth, "day": np.datetime64("2026-01-01") + day, "device": device})
    log = log.with_columns(**scored(rng, truth, {"old": skill / 2, "new": skill}))
    return cutline.evaluate("y", ["old", "new"], data=log, by="day", lang=lang)


@pytest.fixture(scope="module")
def report_of(tmp_path_factory):
    @cache
    def written(case, lang="en"):
        path = tmp_path_factory.mktemp("report") / "report.html"
        return case(np.random.default_rng(0), lang).report(path)

    return written


@pytest.fixture(scope="module", params=["browser", "firefox"])
def opened(request):
    """What a browser shows of a file."""
    driver = request.getfixturevalue(request.param)

    def in_chromium(page, path, width=DESKTOP, printed=False):
        page.set_viewport_size({"width": width, "height": 800})
        if page.url != path.as_uri():
            page.goto(path.as_uri())
        return page.evaluate(READ, printed)

    def in_firefox(path, width=DESKTOP, printed=False):
        if driver.current_url != path.as_uri():
            driver.get(path.as_uri())
        viewport = {"width": width, "height": 800}
        driver.browsing_context.set_viewport(
            context=driver.current_window_handle, viewport=viewport
        )
        return driver.execute_script(f"return ({READ})(arguments[0])", printed)

    return in_firefox if request.param == "firefox" else partial(in_chromium, driver.new_page())


def test_the_winner_leads_every_part(opened, report_of):
    page = opened(report_of(eight_models))
    sections = page["sections"]
    assert page["verdict"].startswith("m7 is better than")
    assert page["chosen"] == ["m7"]
    assert [row[0] for row in sections["Is the difference real?"]["rows"]] == ["m7"] * 7
    for title in ("Which threshold?", "Can the probabilities be trusted?"):
        assert sections[title]["keys"][0].startswith("m7")
        assert "Showing 7 of 8 models, chosen by rank. Left out: m0." in sections[title]["notes"]


def test_repeated_cautions_are_told_once_of_the_winner(opened, report_of):
    weak = [text for text in opened(report_of(eight_models))["cautions"] if "is weaker" in text]
    assert len(weak) == 1
    assert weak[0].startswith("m7 is weaker in store 47")
    assert "The same caution holds for m6, m5" in weak[0]


def test_the_slice_that_a_caution_names_leads_and_is_marked(opened, report_of):
    section = opened(report_of(eight_models))["sections"]["Does it hold in every slice?"]
    assert section["rows"][0][:2] == ["store 47", "m7 ▼"]
    assert section["ticks"][1].startswith("store 47")
    assert section["rings"] == [3]
    assert "weakest of 50 slices" in section["notes"]
    assert "Showing 3 of 8 models" in section["notes"]


def test_the_best_depths_are_detailed(opened, report_of):
    section = opened(report_of(depths))["sections"]["Where the errors are"]
    assert section["captions"][0].endswith("depth 9")
    assert {title.split()[-1] for title in section["captions"][:6]} == {"8", "9", "10"}
    assert "Showing 3 of 12 models" in section["notes"]


def test_four_classifiers_keep_their_tables(opened, report_of):
    section = opened(report_of(classifiers))["sections"]["Where the errors are"]
    assert section["captions"] == [
        f"{table} · m{index}" for table in ("By class", "Most confused") for index in (4, 3, 2)
    ]
    assert section["notes"].count("Left out: m1.") == 2


def test_names_can_be_told_apart(opened, report_of):
    assert opened(report_of(grid))["verdict"].startswith(
        "“max_depth=4, min_samples_leaf=3” is better than “max_depth="
    )
    for width in (DESKTOP, PHONE):
        section = opened(report_of(long_names), width)["sections"]["Does it hold in every slice?"]
        assert len(set(section["ticks"])) == 3  # though the slices are equally large
        assert ["_b_" in section["keys"][0], "_a_" in section["keys"][1]] == [True, True]


@pytest.mark.parametrize(
    ("case", "lang"),
    [(case, "en") for case in (eight_models, depths, grid, long_names, classifiers, logged)]
    + [(long_names, "ko")],
)
def test_nothing_is_cut_off(opened, report_of, case, lang):
    for width in (DESKTOP, PHONE, A4):
        page = opened(report_of(case, lang), width, printed=width == A4)
        assert (page["width"], page["cut"]) == (width, [])


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    from cutline.cli import main

    main(["demo", "--html", str(path := tmp_path_factory.mktemp("demo") / "demo.html")])
    return path


def test_the_demos_verdicts_fit_a_phone(opened, demo):
    page = opened(demo, PHONE)
    assert "better" in [row[-1] for row in page["sections"]["Is the difference real?"]["rows"]]
    assert page["cut"] == []


def test_a_lone_models_slider_is_named(opened, tmp_path):
    ev = cutline.evaluate([0, 1, 0, 1], {"labels": [0, 1, 0, 1], "scores": [0.1, 0.7, 0.6, 0.4]})
    page = opened(ev.report(tmp_path / "report.html"))
    assert page["chosen"] == ["scores"]
    assert "lacking the scores for it: labels" in page["sections"]["Which threshold?"]["notes"]


def test_the_day_and_the_device_that_broke(opened, report_of):
    page = opened(report_of(logged))
    sections = page["sections"]
    assert page["cautions"][0].endswith("where device = tablet.")
    assert sections["Does it hold over time?"]["rings"] == [2]
    gaps = sections["Are the gaps between slices real?"]["rows"]
    assert {row[0] for row in gaps if "worse" in row} == {"2026-04-11"}
    assert sections["Does it fail where nobody looked?"]["rows"][0][0] == "device = tablet"
    assert report_of(logged).stat().st_size < 500_000


@pytest.mark.parametrize("periods", [7, 3_000])
def test_a_trend_marks_the_period_that_broke_however_many_there_are(periods):
    from matplotlib import dates, pyplot

    rows = np.arange(60 * periods)
    day, broken = np.datetime64("2026-03-02") + rows // 60, np.datetime64("2026-03-06")
    wrong = np.where(day == broken, rows % 60 < 45, rows % 60 < 6)
    ax = cutline.evaluate(rows % 2, (rows % 2) ^ wrong, by=day).plot("trend", metric="accuracy")
    (rings,) = (line for line in ax.lines if line.get_label() == "Worse than the others")
    assert rings.get_xydata().tolist() == [[dates.date2num(broken), 0.25]]
    assert [text.get_text() for text in ax.texts] == ["2026-03-06"]
    ticks = [np.datetime64(tick.get_text(), "D") for tick in ax.get_xticklabels()]
    assert 4 <= len(ticks) <= 12
    assert dates.date2num(ticks).tolist() == ax.get_xticks().tolist()
    assert ax.get_legend().get_texts()[-1].get_text() == "Rows (tallest bar: 60)"
    pyplot.close(ax.figure)


def test_a_trend_breaks_its_line_at_days_with_no_rows():
    from matplotlib import pyplot

    day = np.datetime64("2026-03-02") + np.repeat([0, 1, 4, 5], 10)
    ax = cutline.evaluate(np.arange(40) / 3, np.ones(40), by=day).plot("trend", metric="mae")
    assert np.isnan(ax.lines[0].get_ydata()).tolist() == [False, False, True, False, False]
    pyplot.close(ax.figure)


def test_a_trend_draws_the_tables_values_and_needs_an_order():
    from matplotlib import pyplot

    truth, pred, age = np.random.default_rng(0).normal(size=(3, 200))
    age[:7] = np.nan
    ev = cutline.evaluate("y", "p", data={"y": truth, "p": pred, "a": age}, by="a", bins={"a": 4})
    ax, table = ev.plot("trend", metric="mae"), ev.metrics("mae")[1:-1]
    assert ax.lines[0].get_ydata() == pytest.approx(table["value"].to_numpy())
    band = ax.patches[0].get_xy()[:20, 1].reshape(4, 5)[:, :2]
    assert band == pytest.approx(table.select("lower", "upper").to_numpy())
    assert "without 7 rows" in ax.get_title()
    pyplot.close(ax.figure)
    with pytest.raises(cutline.InputError, match="slices in an order"):
        cutline.evaluate(truth, pred, by=["x", "y"] * 100).plot("trend")


def test_the_summary_leads_with_the_same_things():
    screen = " ".join(str(eight_models(np.random.default_rng(0), "en")).split())
    assert screen.count("is weaker in store 47") == 1
    assert "─ store 47 m7 ▼" in screen
    assert "Showing 6 of 8 models, chosen by rank. Left out: m1 and m0." in screen
    assert "Most confused · m4" in str(classifiers(np.random.default_rng(0), "en"))


def test_the_fullest_report_stays_under_500_kb(tmp_path):
    """Every table and chart is at its limit, with long names, and half of the days are marked."""
    rng, day = np.random.default_rng(0), np.arange(32_000) % 400
    truth = rng.random(len(day)) < 0.5
    models = scored(rng, truth, {LONG.format(index): 5 * (day % 2) - 2 for index in range(41)})
    ev = cutline.evaluate(truth, models, by=np.datetime64("2026-01-01") + day, lang="ko")
    assert ev.report(tmp_path / "report.html").stat().st_size < 500_000


def test_an_infinite_value_can_win(tmp_path):
    truth = np.arange(400) % 2
    models = {"poor": truth ^ (np.arange(400) % 5 == 0), "sure": truth & (np.arange(400) % 5 > 0)}
    page = cutline.evaluate(truth, models).report(tmp_path / "r.html", metrics="lr_positive")
    assert "<h1>sure is better than poor on LR+" in page.read_text("utf-8")


def test_the_slices_chart_repeats_the_leaders_widened_interval():
    from cutline.analysis.charts.report import report

    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.5
    ev = cutline.evaluate(truth, scored(rng, truth, {"a": 1, "b": 1}), by=["x", "y"] * 100)
    result = report(ev._study, None, rows=False)
    leader, (drawn, *_) = next(iter(result.slice_chart.estimates.items()))
    assert any(drawn is estimate for estimate in result.summary.models.estimates)
    assert drawn.lower < ev.metric("roc_auc", leader).lower


def test_shortened_names_stay_distinct_and_short():
    rng = np.random.default_rng(0)
    for _ in range(100):
        words = np.tile(rng.choice(["depth=3, ", "x" * 15, "_v2", "한글", "0.01/"], 20), (6, 1))
        words[np.arange(6), rng.integers(0, 20, 6)] = list("ABCDEF")
        names = list(map("".join, words))
        short = abbreviated(names, 36)
        assert len(set(short)) == 6
        assert all(len(cut) <= 36 or cut == name for cut, name in zip(short, names, strict=True))
    assert abbreviated([LONG.format("a"), LONG.format("b")], 32) == [
        f"experiment…boosting_{letter}_…042" for letter in "ab"
    ]
