import gzip
import zipfile

import efel
import numpy as np
import polars as pl
import pyabf
import pytest

from analytics.physiology import catalogue, passive
from analytics.physiology.sweep import Corrections
from petilla.contents.measuring import remeasure
from petilla.contents.recordings import correct_recording, load_sweeps, measured, recordings
from petilla.studies import open_study, revisions
from petilla.work import parallel
from tests.browser import serving, settle, visit
from tests.recordings.cells import CURRENTS, abf1, long_table, voltage


@pytest.fixture(scope="module")
def imported(cli, real_data, tmp_path_factory):
    study = tmp_path_factory.mktemp("recordings") / "real.duckdb"
    return study, cli.table("import", "recordings", study, real_data / "recordings", "--jobs", 1)


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "007.abf"
    path.write_bytes(abf1([[voltage(step, 10_000) for step in CURRENTS]], ["mV"], first=-100, increment=50))
    return path


def values(study, cell):
    return dict(measured(open_study(study), cell).select("measure", "value").drop_nulls().rows())


def test_spike_counts_match_the_reference(cli, imported, reference):
    expected = pl.read_csv(reference / "spike-counts.csv").rows()
    found = cli.sql(imported[0], "select file, sweep, current_pa, spikes from sweeps join recordings using (cell)")
    assert set(expected) <= set(found)


def test_samples_are_stored_as_recorded(imported, real_data):
    stored = np.concatenate([sweep.voltage_mv for sweep in load_sweeps(open_study(imported[0]), "PYR2")])
    assert np.array_equal(stored, pyabf.ABF(real_data / "recordings" / "PYR2.abf").data[1])


def test_one_cell_as_abf_and_as_nwb_gives_the_same_values(imported):
    from_abf = values(imported[0], "PYR2")
    assert from_abf == pytest.approx(values(imported[0], "FergusonEtAl2015_PYR2"), rel=1e-4)
    assert from_abf["rheobase"] == pytest.approx(75, abs=1)


def test_ramps_and_voltage_clamp_are_refused_with_their_reason(imported):
    reasons = dict(imported[1].filter(status="refused").select("cell", "notes").rows())
    assert len(reasons) == 3
    assert "ramp" in reasons["171116sh_0016"]
    assert "voltage-clamp" in reasons["171116sh_0011"]
    assert "voltage-clamp" in reasons["LantyerEtAl2018_170328_AB_277_ST50_C"]


def test_unusual_cells_are_flagged_and_measured(cli, imported):
    flags = set(cli.sql(imported[0], "select cell, flag from recording_flags"))
    for cell, flag in [
        ("File_axon_5", "below_twice_rheobase"),
        ("17o05028_ic_steps", "fires_at_rest"),
        ("99111002", "rest_out_of_range"),
    ]:
        assert (cell, flag) in flags
        assert len(values(imported[0], cell)) == 26


@pytest.mark.parametrize("cell", ["File_axon_5", "17o05028_ic_steps", "2019_07_24_0055_fsi"])
def test_spike_shapes_agree_with_efel(imported, cell):
    study = open_study(imported[0])
    (sweep,) = load_sweeps(study, cell, recordings(study)[cell]["shape_sweep"])
    efel.reset()
    efel.set_setting("interp_step", sweep.interval_ms)
    efel.set_setting("strict_stiminterval", True)
    trace = {"T": np.arange(len(sweep.voltage_mv)) * sweep.interval_ms, "V": sweep.voltage_mv.astype(float)}
    trace |= {"stim_start": [sweep.start_ms], "stim_end": [sweep.end_ms]}
    peer = efel.get_feature_values([trace], ["AP_amplitude", "AP_duration_half_width", "all_ISI_values"])[0]
    efel.reset()
    ours, intervals = values(imported[0], cell), peer["all_ISI_values"]
    assert ours["ap1_amplitude"] == pytest.approx(peer["AP_amplitude"][0], abs=1)
    assert ours["ap1_half_width"] == pytest.approx(peer["AP_duration_half_width"][0], abs=sweep.interval_ms)
    assert ours["spike_frequency_adaptation"] == pytest.approx(intervals[-1] / intervals[0], rel=0.01)


def test_repeating_an_import_changes_nothing_and_keeps_corrections(cli, recording, tmp_path):
    study = tmp_path / "s.duckdb"
    cli.table("import", "recordings", study, recording)
    assert values(study, "007")["rheobase"] == 100
    corrected = cli.table("import", "recordings", study, recording, "--currents=-200:100", "--junction-potential", 5)
    before = revisions(open_study(study))
    assert cli.table("import", "recordings", study, recording).equals(corrected)
    assert revisions(open_study(study)) == before
    found = values(study, "007")
    assert (found["rheobase"], found["resting_potential"]) == pytest.approx((200, -75), abs=0.01)
    assert cli.sql(study, "select count(*) from sweeps") == [(7,)]


def test_a_stored_recording_can_be_corrected(cli, recording, tmp_path):
    study = tmp_path / "s.duckdb"
    cli.table("import", "recordings", study, recording, "--junction-potential", 5)
    correct_recording(open_study(study), "007", Corrections(end_ms=260))
    assert cli.sql(study, "select list(spikes order by sweep) from sweeps") == [([0, 0, 0, 0, 0, 3, 2],)]
    assert values(study, "007")["resting_potential"] == pytest.approx(-75, abs=0.01)


def test_a_new_version_of_the_measures_remeasures_every_recording(cli, recording, tmp_path, monkeypatch):
    study = tmp_path / "s.duckdb"
    cli.table("import", "recordings", study, recording, "--junction-potential", 5, "--currents=-200:100")
    before, revision = values(study, "007"), revisions(open_study(study))["measurements:physiology"]
    monkeypatch.setattr(passive, "input_resistance", lambda responses: 7.0)
    remeasure(open_study(study))
    assert values(study, "007") == before
    monkeypatch.setattr(catalogue, "VERSION", catalogue.VERSION + 1)
    remeasure(open_study(study))
    assert values(study, "007") == before | {"input_resistance": 7}
    assert revisions(open_study(study))["measurements:physiology"] > revision


def test_another_file_replaces_a_cell_only_on_request(cli, recording, tmp_path):
    study, other = tmp_path / "s.duckdb", tmp_path / "007.csv.gz"
    other.write_bytes(gzip.compress(long_table().filter(pl.col("sweep") < 6).write_csv().encode()))
    assert cli.table("import", "recordings", study, recording, other)["status"].to_list() == ["loaded", "refused"]
    assert "--replace" in cli("import", "recordings", study, other).messages
    cli.table("import", "recordings", study, other, "--replace")
    assert len(load_sweeps(open_study(study), "007")) == 6


def test_a_zip_is_imported_under_aliases_and_a_bad_file_stops_nothing(cli, recording, tmp_path):
    study, table, archive = tmp_path / "s.duckdb", tmp_path / "cells.csv", tmp_path / "day.zip"
    table.write_text("cell,file\nbasket,007\n")
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("000.abf", "notes")
        packed.write(recording, "rig/007.abf")
    cli.table("import", "cells", study, table, "--alias", "file")
    files = cli.table("import", "recordings", study, archive)
    assert files.select("cell", "status").rows() == [("000", "refused"), ("basket", "loaded")]
    assert cli.sql(study, "select cell from cells") == [("basket",)]


def test_workers_measure_as_this_process_does(cli, recording, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_WORKERS_SECONDS", -1)
    (tmp_path / "008.abf").write_bytes(recording.read_bytes())
    cli.table("import", "recordings", tmp_path / "s.duckdb", tmp_path, "--jobs", 2)
    assert values(tmp_path / "s.duckdb", "008") == values(tmp_path / "s.duckdb", "007")


def test_an_import_with_nothing_usable_creates_no_study(cli, tmp_path):
    (tmp_path / "a.abf").write_text("notes")
    assert cli("import", "recordings", tmp_path / "s.duckdb", tmp_path / "a.abf").status == 1
    assert not (tmp_path / "s.duckdb").exists()


def test_the_page_shows_a_cell_and_measures_it_again(cli, recording, tmp_path, page):
    study = tmp_path / "s.duckdb"
    cli.table("import", "recordings", study, recording)
    with serving(study) as server:
        text = visit(page, f"{server.url}/physiology")
        assert "007: rheobase 100 pA, resting potential -70.0 mV" in text
        assert all(title in text for title in ("Sweeps", "f–I curve", "First spike", "Second spike"))
        page.get_by_text("Correct the step").click()
        page.get_by_label("Junction potential (mV)", exact=True).fill("8")
        page.get_by_role("button", name="Measure again").click()
        page.get_by_text("resting potential -78.0 mV").wait_for()
        settle(page)
