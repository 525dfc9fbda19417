"""A cell's sweeps, f–I curve and spike landmarks. Each function takes the study first, so that pages can cache it."""

import altair as alt
import numpy as np
import polars as pl

from analytics.physiology.sweep import Sweep
from petilla.charts.figure import ACCENT, GREY, PALETTE, Figure, cell_click
from petilla.contents.recordings import load_sweeps, recordings, steps
from queries.study import Study

_TIME_BINS = 700
_SPIKE_MARGIN_MS = 2
_VOLTAGE = alt.Y("voltage_mv:Q", title="mV", scale=alt.Scale(zero=False, padding=12))


def _trace(sweep: Sweep, first_ms: float, last_ms: float, junction_mv: float, bins: int = _TIME_BINS) -> pl.DataFrame:
    """A stretch of a sweep, thinned to the lowest and highest sample of each bin so that no spike is cut short."""
    first, last = max(0, sweep.sample(first_ms)), min(len(sweep.voltage_mv), sweep.sample(last_ms) + 1)
    size = max(1, (last - first) // bins)
    starts = np.arange(first, last - size + 1, size)
    binned = sweep.voltage_mv[first : first + size * len(starts)].reshape(-1, size)
    kept = np.unique([starts + binned.argmin(axis=1), starts + binned.argmax(axis=1)])
    return pl.DataFrame({"time_ms": kept * sweep.interval_ms, "voltage_mv": sweep.voltage_mv[kept] - junction_mv})


def _around_step(sweep: Sweep, junction_mv: float, bins: int = _TIME_BINS) -> pl.DataFrame:
    margin = 0.3 * (sweep.end_ms - sweep.start_ms)
    return _trace(sweep, sweep.start_ms - margin, sweep.end_ms + margin, junction_mv, bins)


def sweeps_figure(study: Study, cell: str, numbers: tuple[int, ...]) -> Figure:
    junction = recordings(study)[cell]["junction_mv"]
    sweeps = [sweep for sweep in load_sweeps(study, cell) if sweep.number in numbers]
    names = [f"{sweep.number}: {sweep.current_pa:g} pA" for sweep in sweeps]
    rows = pl.concat(
        _around_step(sweep, junction).with_columns(sweep=pl.lit(name))
        for sweep, name in zip(sweeps, names, strict=True)
    )
    scale = (
        alt.Scale(domain=names, range=list(PALETTE))
        if len(names) <= len(PALETTE)
        else alt.Scale(domain=names, scheme="turbo")
    )
    lines = (
        alt.Chart(rows)
        .mark_line(strokeWidth=1, clip=True, order=False)
        .encode(
            x=alt.X("time_ms:Q", title="ms", scale=alt.Scale(zero=False, nice=False), axis=alt.Axis(tickCount=10)),
            y=_VOLTAGE,
            color=alt.Color("sweep:N", scale=scale, legend=alt.Legend(symbolStrokeWidth=3)),
        )
        .interactive(bind_y=False)
    )
    spans = pl.DataFrame(
        sorted({(sweep.start_ms, sweep.end_ms) for sweep in sweeps}), ["time_ms", "end_ms"], orient="row"
    )
    shade = alt.Chart(spans).mark_rect(color=GREY, opacity=0.12, clip=True).encode(x="time_ms:Q", x2="end_ms:Q")
    caption = "The step is shaded. Scroll to zoom. Each trace is thinned to its highs and lows."
    return Figure("Sweeps", (shade + lines).properties(height=360), rows, caption)


def fi_figure(study: Study, cell: str) -> Figure:
    rows = steps(study, cell)
    is_shape = f"datum.sweep === {recordings(study)[cell]['shape_sweep']}".replace("None", "null")
    base = alt.Chart(rows).encode(x=alt.X("current_pa:Q", title="step (pA)"))
    line = base.mark_line(color=ACCENT).encode(y=alt.Y("mean(firing_hz):Q", title="spikes a second"))
    dots = base.mark_circle(opacity=1).encode(
        y="firing_hz:Q",
        color=alt.condition(is_shape, alt.value(PALETTE[1]), alt.value(ACCENT)),
        size=alt.condition(is_shape, alt.value(170), alt.value(50)),
        tooltip=["sweep:Q", "current_pa:Q", "spikes:Q"],
    )
    caption = "Large dot: nearest twice rheobase."
    return Figure("f–I curve", (line + dots).properties(height=300), rows, caption)


def spike_figure(study: Study, cell: str, spike: int) -> Figure | None:
    """A spike of the shape sweep with its landmarks, if the sweep has that many."""
    marks = study.read("recordings.landmarks", cell=cell).filter(spike=spike)
    if marks.is_empty():
        return None
    stored = recordings(study)[cell]
    (sweep,) = load_sweeps(study, cell, stored["shape_sweep"])
    times = marks["time_ms"]
    trace = _trace(sweep, min(times) - _SPIKE_MARGIN_MS, max(times) + _SPIKE_MARGIN_MS, stored["junction_mv"])
    x = alt.X("time_ms:Q", title="ms", scale=alt.Scale(zero=False, nice=False), axis=alt.Axis(tickCount=6))
    shown = marks.with_columns(name=pl.col("landmark").str.replace("_", " "))
    points = alt.Chart(shown).encode(x=x, y=_VOLTAGE)
    numbers = [alt.Tooltip(f"{name}:Q", format=".3f") for name in ("time_ms", "voltage_mv")]
    is_rising = "datum.landmark === 'onset' || datum.landmark === 'half_rise'"
    chart = alt.layer(
        alt.Chart(trace).mark_line(color=ACCENT, order=False).encode(x=x, y=_VOLTAGE),
        points.mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1).encode(detail="voltage_mv:N"),
        points.mark_circle(color=PALETTE[1], size=80, opacity=1).encode(tooltip=["name:N", *numbers]),
        points.transform_filter(is_rising).mark_text(align="right", dx=-8, dy=-8, color=GREY).encode(text="name:N"),
        points.transform_filter(f"!({is_rising})")
        .mark_text(align="left", dx=8, dy=-6, color=GREY)
        .encode(text="name:N"),
    )
    title = f"{'First' if spike == 1 else 'Second'} spike"
    return Figure(title, chart.properties(height=300), marks, f"Sweep {sweep.number}, {sweep.current_pa:g} pA.")


def firing_patterns(study: Study, titles: tuple[tuple[str, str], ...]) -> Figure | None:
    """For each (cell, title) that has a recording and fires, its sweep nearest twice rheobase."""
    stored, traces = recordings(study), []
    for cell, title in titles:
        if cell in stored and stored[cell]["shape_sweep"] is not None:
            (sweep,) = load_sweeps(study, cell, stored[cell]["shape_sweep"])
            trace = _around_step(sweep, stored[cell]["junction_mv"], bins=250)
            traces.append(
                trace.with_columns(pl.col("time_ms") - sweep.start_ms, cell=pl.lit(cell), title=pl.lit(title))
            )
    if not traces:
        return None
    rows = pl.concat(traces)
    chart = (
        alt.Chart(rows, width=250, height=110)
        .mark_line(color=ACCENT, strokeWidth=1, order=False)
        .encode(x=alt.X("time_ms:Q", title="ms", axis=alt.Axis(tickCount=4)), y=_VOLTAGE, detail="cell:N")
        .add_params(cell_click())
        .facet(alt.Facet("title:N", title=None, sort=[title for _, title in titles]), columns=3)
    )
    return Figure("Firing nearest twice rheobase", chart, rows, "Times are from the start of the step.", True)
