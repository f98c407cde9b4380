"""What a user of a peer would run in the place of our command: `script FEATURE READER PEER FILE`."""

import json
import sys

import numpy as np

from benchmarks.features import FEATURES
from benchmarks.inputs import Inputs
from benchmarks.libraries import pandas, polars

if __name__ == "__main__":
    feature, reader, peer, path = sys.argv[1:]
    table = {"pandas": pandas, "Polars": polars}[reader].read_parquet(path)
    inputs = Inputs(len(table), reader)
    vars(inputs).update({name: table[name] for name in table.columns})
    if per_class := [name for name in table.columns if name.startswith("p_")]:
        inputs.class_scores = table[per_class].to_numpy()
    print(json.dumps(np.ravel(FEATURES[feature].peers[peer](inputs)).tolist()))
