"""The contenders' modules, imported on first use so that a process loads only its own."""

from importlib import import_module


class _OnDemand:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str):
        found = getattr(import_module(self._module), name)
        setattr(self, name, found)
        return found


cutline = _OnDemand("cutline")
ours = _OnDemand("cutline.metrics")
sklearn = _OnDemand("sklearn.metrics")
rapidstats = _OnDemand("rapidstats")
scors = _OnDemand("scors")
polars_ds = _OnDemand("polars_ds")
mlstatkit = _OnDemand("MLstatkit")
sklearn_calibration = _OnDemand("sklearn.calibration")
sklearn_isotonic = _OnDemand("sklearn.isotonic")
fairlearn = _OnDemand("fairlearn.metrics")
pysubgroup = _OnDemand("pysubgroup")
ranx = _OnDemand("ranx")
pytrec_eval = _OnDemand("pytrec_eval")
pandas = _OnDemand("pandas")
polars = _OnDemand("polars")
cli = _OnDemand("cutline.cli")
scipy_stats = _OnDemand("scipy.stats")
statsmodels = _OnDemand("statsmodels.api")
