import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from cutline import parallel
from cutline.cli import main
from cutline.formulas import catalogue, registry

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever of our modules are loaded, so that even seeded
# examples would change with the tests that ran before. No setting turns that off.
providers.is_local_module_file = lambda path: False

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="module", autouse=True)
def own_metrics_are_forgotten():
    catalogue()
    before = dict(registry._METRICS)
    yield
    registry._METRICS.clear()
    registry._METRICS.update(before)
    registry._find.cache_clear()


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is not here")
    return SHARED


@pytest.fixture(scope="session")
def reference(shared):
    return json.loads((shared / "data" / "reference.json").read_text())


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def traps(data):
    return {trap["id"]: trap for trap in json.loads((data / "traps.json").read_text("utf-8"))}


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Small inputs cross as many block and thread boundaries as huge ones do."""
    monkeypatch.setattr(parallel, "BLOCK", 8)
    monkeypatch.setattr(parallel, "THREADS", 3)


@pytest.fixture
def cli(capfd):
    """Run a command; get its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run
