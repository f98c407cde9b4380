"""Contenders that are whole processes, timed from start to exit."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.features import FEATURES

PYTHON = sys.executable
CUTLINE = Path(PYTHON).with_name("cutline")


def _output(*arguments):
    return subprocess.run(arguments, check=True, capture_output=True).stdout


def process(*arguments):
    return lambda d: subprocess.run(arguments, check=True, capture_output=True).returncode


def command(name, words=None):
    feature = FEATURES[name]

    def run(d):
        verb, *options = (words or feature.command).split()
        file, truth = d.parquet(*feature.columns), feature.columns[0]
        printed = _output(CUTLINE, verb, file, "--truth", truth, *options, "--format", "json")
        return [row[feature.printed] for row in json.loads(printed)]

    return run


def script(name, reader, peer):
    def run(d):
        file = d.parquet(*FEATURES[name].columns)
        return json.loads(_output(PYTHON, "-m", "benchmarks.script", name, reader, peer, file))

    return {f"{reader}, {peer}": run}
