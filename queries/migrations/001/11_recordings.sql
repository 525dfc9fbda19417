-- One row per cell that has a current-clamp recording.
create table recordings (
    cell text not null, -- The cell.
    file text not null, -- The file that it was read from.
    sha256 text not null, -- The hash of that file's bytes.
    corrections text, -- What the user gave in place of the file's own channel, timing, currents or potential.
    repairs text, -- What had to be decided or left out to read it.
    junction_mv double not null, -- The junction potential, subtracted from measured voltages but not from the samples.
    shape_sweep integer, -- The sweep nearest twice rheobase, which gave the spike shapes. Null if the cell never fires.
    measured_as text not null, -- The version of the measures behind its measurements.
    import_id text -- The import that it came from.
);

-- One row per recorded sweep.
create table sweeps (
    cell text not null, -- The cell.
    sweep integer not null, -- Its place in the file, from 0.
    current_pa double not null, -- The step, on top of the holding current.
    spikes integer not null, -- The spikes inside the step.
    holding_pa double not null, -- The current just before the step.
    start_ms double not null, -- When the step starts, from the sweep's first sample.
    end_ms double not null, -- When it ends.
    rate_hz double not null, -- Samples a second.
    import_id text -- The import that it came from.
);

-- One row per recorded cell and warning about it. A flagged cell is still measured.
create table recording_flags (
    cell text not null, -- The cell.
    flag text not null, -- For example below_twice_rheobase, fires_at_rest or rest_out_of_range.
    message text not null, -- The warning in words.
    import_id text -- The import that the recording came from.
);

-- One row per recorded cell and physiological measure that it has no value for.
create table physiology_gaps (
    cell text not null, -- The cell.
    measure text not null, -- The measure.
    reason text not null, -- Why it is undefined.
    import_id text -- The import that the recording came from.
);

-- One row per landmark on the first two spikes of a cell's shape sweep.
create table spike_landmarks (
    cell text not null, -- The cell.
    spike integer not null, -- 1 or 2.
    landmark text not null, -- onset, half_rise, peak, half_fall or offset.
    time_ms double not null, -- When, from the sweep's first sample.
    voltage_mv double not null, -- The voltage there, less the junction potential.
    import_id text -- The import that the recording came from.
);

-- One row per recorded sweep.
create table bulk.sweep_samples (
    cell text not null, -- The cell.
    sweep integer not null, -- Its place in the file, from 0.
    samples integer not null, -- The number of samples.
    voltage_mv blob not null, -- The voltage as recorded: little-endian 32-bit floats, as one Zstandard frame.
    import_id text -- The import that it came from.
);

-- One row per recording that a later import replaced, so that it can be undone.
create table bulk.earlier_recordings as from recordings;

-- One row per sweep of a recording that a later import replaced, so that it can be undone.
create table bulk.earlier_sweeps as from sweeps;

-- The samples of each sweep of a recording that a later import replaced, so that it can be undone.
create table bulk.earlier_samples as from bulk.sweep_samples;
