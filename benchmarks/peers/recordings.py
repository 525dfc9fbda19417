"""`efel FILE…` or `affinity POINTS.npy PREFERENCE`: the peers' seconds, as JSON."""

import json
import sys
import time

FEATURES = [
    *("spike_count_stimint", "voltage_base", "steady_state_voltage_stimend", "sag_ratio1", "time_constant"),
    *("AP_amplitude", "AP_duration", "AP_duration_half_width", "AP_rise_time", "AP_fall_time"),
    *("AP_rise_rate", "AP_fall_rate", "AP_begin_voltage", "all_ISI_values", "adaptation_index2"),
]


def extraction(*paths: str) -> dict[str, float]:
    start = time.perf_counter()
    import efel
    import pyabf

    imported, traces = time.perf_counter(), []
    for abf in map(pyabf.ABF, paths):
        for sweep in abf.sweepList:
            abf.setSweep(sweep)
            times, epochs = abf.sweepX * 1000, abf.sweepEpochs
            step = {"stim_start": [times[epochs.p1s[2]]], "stim_end": [times[epochs.p2s[2]]]}
            traces.append({"T": times, "V": abf.sweepY, **step})
    read = time.perf_counter()
    efel.get_feature_values(traces, FEATURES, raise_warnings=False)
    return {"start": imported - start, "read": read - imported, "features": time.perf_counter() - read}


def affinity(path: str, preference: str) -> dict[str, float]:
    """The time of one iteration, from the difference between a run of 8 and a run of 2, after one to warm up."""
    import warnings

    import numpy as np
    from sklearn.cluster import AffinityPropagation

    warnings.simplefilter("ignore")
    seconds = []
    for iterations in (1, 2, 8):
        start = time.perf_counter()
        AffinityPropagation(damping=0.9, max_iter=iterations, preference=float(preference)).fit(np.load(path))
        seconds.append(time.perf_counter() - start)
    return {"iteration": (seconds[2] - seconds[1]) / 6}


print(json.dumps({"efel": extraction, "affinity": affinity}[sys.argv[1]](*sys.argv[2:])))
