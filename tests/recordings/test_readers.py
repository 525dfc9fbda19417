import struct

import numpy as np
import polars as pl
import pyabf
import pytest

from analytics.errors import AnalysisError
from analytics.physiology.features import measure_cell
from analytics.physiology.protocol import to_sweeps
from analytics.physiology.sweep import Corrections
from data.errors import InputError
from data.recordings.formats import read_recording
from tests.recordings.cells import CURRENTS, abf1, command, long_table, times, voltage, write_nwb

LISTED = ", ".join(map(str, CURRENTS))
TIMED = {"start_ms": 100, "end_ms": 600}


def read(name, content, **corrections):
    return to_sweeps(read_recording(name, content, corrections.get("channel")).traces, Corrections(**corrections))[0]


def assert_is_the_synthetic_cell(sweeps, rest=-70):
    cell = measure_cell(sweeps)
    assert [each.current_pa for each in sweeps] == pytest.approx(CURRENTS, abs=0.1)
    assert (sweeps[0].start_ms, sweeps[0].end_ms) == pytest.approx((100, 600))
    assert cell.spikes == [0, 0, 0, 0, 1, 4, 7]
    values = [cell.values[name] for name in ("resting_potential", "input_resistance", "ap1_half_width")]
    assert values == pytest.approx([rest, 100, 0.75], rel=0.03)


def voltages(rate=10_000):
    return np.array([voltage(current, rate) for current in CURRENTS])


def commands(rate=10_000):
    return np.array([command(current, rate) for current in CURRENTS])


def test_abf_steps_count_from_the_holding_level():
    sweeps = read("a.abf", abf1([voltages()], ["mV"], first=-0.12, increment=0.05, holding=-0.02, command_unit="nA"))
    assert [(each.current_pa, each.holding_pa) for each in sweeps[:3]] == [(-100, -20), (-50, -20), (0, -20)]


def test_abf_1_user_list_gives_the_true_currents():
    assert_is_the_synthetic_cell(read("a.abf", abf1([voltages()], ["mV"], first=10, user_list=(22, LISTED))))


@pytest.mark.parametrize("code", [22, 62])
def test_abf_2_user_list_gives_the_true_currents(real_data, code):
    """The list's text takes the place of the protocol's path, and a section that points to it is appended."""
    path, levels = real_data / "recordings" / "File_axon_5.abf", [-9, -5, 0, 1, 2, 4, 8, 16, 99]
    abf, content = pyabf.ABF(path), path.read_bytes()
    index = abf._headerV2.uProtocolPathIndex
    old = abf._stringsSection._indexedStrings[index].encode()
    content = bytearray(content.replace(old, ",".join(map(str, levels)).encode().ljust(len(old))))
    struct.pack_into("<IIq", content, 172, len(content) // 512, 64, 1)
    content += struct.pack("<4hi52x", 0, 1, code, 0, index)
    assert [each.current_pa for each in read("a.abf", bytes(content))] == levels


@pytest.mark.parametrize("user_list", [(22, "10, 20"), (22, "a, b"), (32, "100, 200")], ids=["short", "text", "times"])
def test_a_user_list_that_leaves_doubt_is_asked_about(user_list):
    content = abf1([voltages()], ["mV"], first=10, increment=10, user_list=user_list)
    with pytest.raises(AnalysisError, match="--currents"):
        read("a.abf", content)
    assert_is_the_synthetic_cell(read("a.abf", content, currents=LISTED, **TIMED))


def test_each_abf_channel_has_its_own_unit_at_12_5_khz():
    content = abf1([commands(12_500) / 1000, voltages(12_500) / 1000], ["nA", "V"], 12_500, command_unit="mV", first=2)
    assert_is_the_synthetic_cell(read("a.abf", content))


def test_voltage_clamp_with_a_voltage_monitor_is_refused():
    steps = np.array([command(step, 10_000) for step in (10, 40, 70)])
    content = abf1([steps * 5, steps - 70], ["pA", "mV"], command_unit="mV", first=-60, increment=30, holding=-70)
    with pytest.raises(InputError, match="voltage-clamp"):
        read("a.abf", content)


def test_two_cells_in_one_abf_need_a_choice():
    content = abf1([voltages(), voltages() - 5], ["mV", "mV"], user_list=(22, LISTED))
    with pytest.raises(InputError, match=r"--channel: 0 \(IN 0\), 1 \(IN 1\)"):
        read("a.abf", content)
    assert_is_the_synthetic_cell(read("a.abf", content, channel=0))
    with pytest.raises(AnalysisError, match="--currents"):
        read("a.abf", content, channel=1)


def test_nwb_conversion_offset_pairing_and_electrodes(tmp_path):
    content = write_nwb(tmp_path / "a.nwb", electrodes=2, bias=-2e-11).read_bytes()
    with pytest.raises(InputError, match="--channel"):
        read("a.nwb", content)
    sweeps = read("a.nwb", content, channel=1)
    assert_is_the_synthetic_cell(sweeps, rest=-75)
    assert sweeps[0].holding_pa == -20


@pytest.mark.parametrize("name", ["a.abf", "a.nwb"])
@pytest.mark.parametrize("size", [0, 100, 7000])
def test_a_cut_file_is_refused(name, size):
    with pytest.raises(InputError, match="not a whole"):
        read(name, abf1([voltages()], ["mV"])[:size])


def csv(frame, **options):
    return frame.write_csv(**options).encode()


def in_si_units(table):
    return table.select("sweep", time=pl.nth(1) / 1e3, voltage=pl.nth(2) / 1e3, current=pl.nth(3) / 1e12)


@pytest.mark.parametrize(
    "save",
    [
        csv,
        lambda table: csv(table, separator=";", decimal_comma=True),
        lambda table: csv(table.drop("sweep"), separator="\t"),
        lambda table: csv(table.sample(fraction=1, shuffle=True, seed=0)),
        lambda table: csv(in_si_units(table)),
        lambda table: b"sweep,time,voltage,current\n,ms,mV,pA\n" + csv(table, include_header=False),
        lambda table: csv(table.select(Sweep="sweep", t_s=pl.nth(1) / 1e3, Vm_mV=pl.nth(2), I_nA=pl.nth(3) / 1e3)),
    ],
    ids=["plain", "decimal comma", "no sweep column", "shuffled", "bare SI", "unit row", "suffixes"],
)
def test_long_tables(save):
    assert_is_the_synthetic_cell(read("a.csv", save(long_table())))


def test_a_column_per_sweep_with_the_currents_in_its_headings():
    columns = {f"{current / 1000} nA": trace for current, trace in zip(CURRENTS, voltages(), strict=True)}
    content = csv(pl.DataFrame({"Time (s)": times(10_000) / 1000} | columns))
    assert_is_the_synthetic_cell(read("a.csv", content, **TIMED))
    with pytest.raises(AnalysisError, match=r"--step-end\)\.$"):
        read("a.csv", content)


def test_a_current_column_that_only_names_the_step():
    table = long_table().with_columns(pl.col("current (pA)").get(2000).over("sweep"))
    assert_is_the_synthetic_cell(read("a.csv", csv(table), **TIMED))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table.drop("time (ms)"), "no column 'time'"),
        (lambda table: table.drop("voltage (mV)"), "voltage-clamp"),
        (lambda table: table.filter(~pl.nth(1).is_between(50, 60)), "not evenly spaced near"),
        (lambda table: table.with_columns(pl.nth(2).replace(-70, None)), "row 2: voltage .* not a number"),
        (lambda table: table.with_columns(pl.nth(2) / 1000), "unit or scale is wrong"),
        (lambda table: table.with_columns(current=pl.nth(3) / 1000).drop("current (pA)"), "pA or nA"),
    ],
    ids=["time", "voltage", "gap", "blank", "volts called mV", "current unit"],
)
def test_doubtful_tables_are_refused(spoil, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", csv(spoil(long_table().filter(sweep=0))))
