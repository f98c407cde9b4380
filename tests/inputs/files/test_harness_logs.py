"""The per-sample logs of lm-evaluation-harness, laid out as its version 0.4.13 writes them."""

import json

import numpy as np
import pytest

from cutline import InputError, evaluate_scores

RNG = np.random.default_rng(0)
RIGHT = {"base": RNG.random(80) < 0.3, "tuned": RNG.random(80) < 0.8}


def write_log(path, by_filter, task="sums"):
    """`by_filter` holds each metric's scores. Documents are shuffled, as by several processes."""
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as log:
        for name, metrics in by_filter.items():
            for doc in RNG.permutation(80).tolist():
                line = {
                    "doc_id": doc,
                    "doc": {"question": f"{doc} + 1?", "level": doc % 2},
                    "target": str(doc + 1),
                    "arguments": {"gen_args_0": {"arg_0": "Q:", "arg_1": {"until": ["\n"]}}},
                    "resps": [["7"]],
                    "filtered_resps": ["7"],
                    "filter": name,
                    "metrics": list(metrics),
                    "doc_hash": f"{task}-{doc}",
                    "prompt_hash": "a",
                    "target_hash": "b",
                }
                scores = {metric: float(values[doc]) for metric, values in metrics.items()}
                print(json.dumps(line | scores), file=log)
    return path


@pytest.fixture
def logs(tmp_path):
    def write(layout):
        return {
            model: write_log(tmp_path / model / f"samples_sums_{day}.jsonl", layout(right))
            for day, (model, right) in enumerate(RIGHT.items())
        }

    return write


def one_metric(right):
    return {"none": {"acc": right}}


def two_filters(right):
    return {"strict": {"exact_match": ~right}, "flexible": {"exact_match": right}}


def check_pair(ev):
    base, tuned = RIGHT.values()
    assert ev.metrics(slice=None)["value"].to_list() == pytest.approx([base.mean(), tuned.mean()])
    assert ev.compare().select("first", "wins").row(0) == ("base", (base & ~tuned).sum())


def test_logs_are_paired_by_document(logs):
    files = logs(one_metric)
    check_pair(evaluate_scores(data=files, by="doc.level"))
    check_pair(evaluate_scores("acc,none", data=files))
    assert evaluate_scores(data=files["base"]).metric("mean").value == RIGHT["base"].mean()


def test_one_of_several_metrics_must_be_named(logs):
    files = logs(lambda right: {"none": {"acc": ~right, "acc_norm": right}})
    with pytest.raises(InputError, match="metrics 'acc', 'acc_norm'"):
        evaluate_scores(data=files)
    check_pair(evaluate_scores("acc_norm", data=files))


def test_one_of_several_filters_must_be_named(logs):
    files = logs(two_filters)
    for data in (files, files["base"]):
        with pytest.raises(InputError, match="'exact_match,flexible'"):
            evaluate_scores("exact_match", data=data)
    with pytest.raises(InputError, match="no filter 'loose'"):
        evaluate_scores("exact_match,loose", data=files)
    check_pair(evaluate_scores("exact_match,flexible", data=files))
    for memory in (None, "8KB"):
        alone = evaluate_scores("exact_match,flexible", data=files["base"], memory=memory)
        assert (alone.metric("mean").n, alone.metric("mean").value) == (80, RIGHT["base"].mean())


def test_a_fault_is_placed_at_its_own_line(tmp_path):
    filters = {"strict": {"f1": np.zeros(80)}, "flexible": {"f1": np.full(80, np.nan)}}
    with pytest.raises(InputError, match="line 81 "):
        evaluate_scores("f1,flexible", data=write_log(tmp_path / "log.jsonl", filters))


def test_tasks_are_told_apart_by_their_documents(logs, tmp_path):
    files = logs(one_metric)
    for model, right in RIGHT.items():
        write_log(tmp_path / model / "samples_words_0.jsonl", one_metric(right), "words")
    both = evaluate_scores(data={model: tmp_path / model / "samples_*.jsonl" for model in RIGHT})
    assert both.metric("mean", "base").n == 160
    with pytest.raises(InputError, match="80 ids that are not in"):
        evaluate_scores(data=files | {"tuned": tmp_path / "tuned" / "samples_words_0.jsonl"})


def test_a_logs_name_gives_its_task(tmp_path):
    for model, right in RIGHT.items():
        for task, scores in {"arc_easy": right, "mmlu_2_shot": ~right}.items():
            name = f"samples_{task}_2027-01-04T19-03-36.364914.jsonl"
            write_log(tmp_path / model / name, one_metric(scores), task)
    globs = {model: tmp_path / model / "samples_*.jsonl" for model in RIGHT}
    both = evaluate_scores(data=globs, by="task")
    assert both.metric("mean", "tuned", slice="arc_easy").value == RIGHT["tuned"].mean()
    on_disk = evaluate_scores(data=globs["base"], by="task", memory="64KB")
    assert on_disk.metric("mean", slice="mmlu_2_shot").value == (~RIGHT["base"]).mean()
    with pytest.raises(InputError, match="share no document"):
        evaluate_scores(data={path.name: path for path in (tmp_path / "base").iterdir()})


def test_what_a_metric_is_computed_from_is_not_taken_for_it(tmp_path):
    line = {"resps": [], "filtered_resps": [], "perplexity": -5.0, "word_perplexity": [-29.1, 6]}
    log = tmp_path / "log.jsonl"
    log.write_text("".join(json.dumps(line | {"doc_id": doc}) + "\n" for doc in range(3)))
    with pytest.raises(InputError, match="a list of what the harness computes it from"):
        evaluate_scores("word_perplexity", data=log)
    with pytest.raises(InputError, match="log-likelihood, so higher is better"):
        evaluate_scores("perplexity", data=log, direction="lower")
    assert evaluate_scores("perplexity", data=log).metric("mean").value == -5


def test_a_second_run_is_not_taken_for_more_questions(tmp_path):
    for run, right in RIGHT.items():
        write_log(tmp_path / f"samples_{run}.jsonl", one_metric(right))
    with pytest.raises(InputError, match="80 documents again"):
        evaluate_scores(data=tmp_path / "*.jsonl")
    runs = evaluate_scores(data=tmp_path / "*.jsonl", cluster="doc_hash")
    assert runs.metric("pass@2").value == pytest.approx(np.any([*RIGHT.values()], axis=0).mean())


def test_the_commands_take_logs(logs, cli):
    files = logs(one_metric).values()
    status, screen, _ = cli("scores", *files)
    assert (status, screen.splitlines()[0]) == (0, "tuned is better than base on Mean.")
    assert cli("scores", *files, "--direction", "lower")[1].startswith("base is better")
    gate = "gate", *files, "--task", "scores", "--baseline", "tuned", "--candidate", "base"
    assert (cli(*gate)[0], cli(*gate, "--direction", "lower")[0]) == (1, 0)
    assert "--truth does not apply" in cli(*gate, "--truth", "target")[2]
    no_task = cli("compare", next(iter(files)))[2]
    assert "pass --task scores" in no_task
