"""Synthetic cells whose measures are known on paper, and writers of the formats that they arrive in."""

import struct
from datetime import UTC, datetime

import numpy as np
import polars as pl

from analytics.physiology.sweep import Sweep

REST, THRESHOLD, RESISTANCE, TAU = -70.0, -45.0, 100.0, 10.0
START, END, LENGTH = 100.0, 600.0, 750.0
CURRENTS = (-100, -50, 0, 50, 100, 200, 300)
TRAINS = {100: (300.0,), 200: (200.0, 220.0, 250.0, 310.0), 300: tuple(np.arange(200.0, 550, 50))}


def times(rate):
    return np.arange(round(LENGTH * rate / 1000)) * 1000 / rate


def passive(current, rate=20_000):
    """An RC membrane."""
    t = times(rate)
    charge = 1 - np.exp(-np.clip(t - START, 0, END - START) / TAU)
    return REST + current * RESISTANCE / 1000 * charge * np.exp(-np.clip(t - END, 0, None) / TAU)


def add_spike(voltage, rate, onset, amplitude=80.0, rise=0.5, fall=1.0):
    """A triangle from the threshold, reached and left along slow slopes."""
    t, level = times(rate), voltage[round(onset * rate / 1000)]
    knots = onset + np.array([-6, 0, rise, rise + fall, rise + fall * 1.1, 8])
    heights = [level, THRESHOLD, THRESHOLD + amplitude, THRESHOLD, THRESHOLD - amplitude / 10, level]
    return np.where((t >= knots[0]) & (t <= knots[-1]), np.interp(t, knots, heights), voltage)


def voltage(current, rate=20_000):
    trace = passive(current, rate)
    for number, onset in enumerate(TRAINS.get(current, ())):
        trace = add_spike(trace, rate, onset, amplitude=70.0 if number else 80.0)
    return trace


def command(current, rate=20_000):
    return np.where((times(rate) >= START) & (times(rate) < END), float(current), 0.0)


def sweep(trace, current=200, rate=20_000, number=0):
    return Sweep(number, trace.astype(np.float32), rate, START, END, current)


def sweeps(currents=CURRENTS, rate=20_000):
    return [sweep(voltage(current, rate), current, rate, number) for number, current in enumerate(currents)]


def long_table(rate=10_000):
    return pl.concat(
        pl.DataFrame(
            {
                "sweep": number,
                "time (ms)": times(rate),
                "voltage (mV)": voltage(current, rate).round(3),
                "current (pA)": command(current, rate),
            }
        )
        for number, current in enumerate(CURRENTS)
    )


def abf1(channels, units, rate=10_000, *, command_unit="pA", first=0.0, increment=0.0, holding=0.0, user_list=None):
    """An ABF 1.83 file from channels × sweeps × samples, with one step in epoch B. `user_list` is (code, text)."""
    channels = np.asarray(channels)
    count, episodes, samples = channels.shape
    header = bytearray(6144)
    start, end = (round(ms * rate / 1000) for ms in (START, END))
    fields = [
        ("4sfhi", 0, b"ABF ", 1.83, 5, channels.size),
        ("ii", 16, episodes, 20200101),
        ("i", 40, 12),
        ("hf", 120, count, 1e6 / rate / count),
        ("i", 138, samples * count),
        ("ffii", 244, 10, 10, 32768, 32768),
        ("8s", 1346, command_unit.ljust(8).encode()),
        ("f", 1394, holding),
        ("4h", 2296, 1, 0, 1, 0),
        ("2h", 2308, 1, 1),
        ("2f", 2348, holding, first),
        ("2f", 2428, 0, increment),
        ("2i", 2508, start - samples // 64, end - start),
    ]
    scales = 9 / np.abs(channels).max(axis=(1, 2))
    for place, (unit, scale) in enumerate(zip(units, scales, strict=True)):
        fields += [("h", 410 + 2 * place, place), ("10s", 442 + 10 * place, f"IN {place}".ljust(10).encode())]
        fields += [("8s", 602 + 8 * place, unit.ljust(8).encode()), ("f", 922 + 4 * place, scale)]
        fields += [("f", 730 + 4 * place, 1), ("f", 1050 + 4 * place, 1)]
    if user_list:
        fields += [("h", 3360, 1), ("h", 3368, user_list[0]), ("256s", 3376, user_list[1].ljust(256).encode())]
    for layout, offset, *values in fields:
        struct.pack_into(f"<{layout}", header, offset, *values)
    counts = np.round(channels * scales[:, None, None] * 3276.8).astype("<i2")
    return bytes(header) + counts.transpose(1, 2, 0).tobytes()


def write_nwb(path, rate=12_500, electrodes=1, bias=None):
    """Integer samples with a conversion and an offset, paired by the table of intracellular recordings."""
    from pynwb import NWBHDF5IO, NWBFile
    from pynwb.icephys import CurrentClampSeries, CurrentClampStimulusSeries

    nwb = NWBFile("synthetic", "cell", datetime(2020, 1, 1, tzinfo=UTC))
    device = nwb.create_device(name="amplifier")
    for place in range(electrodes):
        electrode = nwb.create_icephys_electrode(name=f"electrode {place}", description="", device=device)
        for number, current in enumerate(CURRENTS):
            shared = {"electrode": electrode, "gain": 1.0, "rate": float(rate)}
            counts = np.round((voltage(current, rate) - 5 * place + 20) * 100).astype(np.int16)
            nwb.add_intracellular_recording(
                electrode=electrode,
                response=CurrentClampSeries(
                    name=f"v{place}{number}", data=counts, conversion=1e-5, offset=-0.02, bias_current=bias, **shared
                ),
                stimulus=CurrentClampStimulusSeries(
                    name=f"i{place}{9 - number}", data=command(current, rate), conversion=1e-12, **shared
                ),
            )
    with NWBHDF5IO(path, "w") as writer:
        writer.write(nwb)
    return path
