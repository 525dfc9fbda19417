-- Current-clamp recordings, their sweeps and what was found in them.

-- name: all
-- reads: recordings
with flagged as (select cell, string_agg(message, ' ' order by flag) as flags from recording_flags group by cell)
select cell, file, sha256, corrections, repairs, junction_mv, shape_sweep, import_id, flags
from recordings
left join flagged using (cell)
order by natural_key(cell), cell;

-- name: sweeps
-- reads: recordings
select sweep, current_pa, spikes, start_ms, end_ms, 1000 * spikes / (end_ms - start_ms) as firing_hz
from sweeps
where cell = $cell
order by sweep;

-- name: samples
-- reads: recordings
select sweep, samples, voltage_mv, rate_hz, start_ms, end_ms, current_pa, holding_pa
from (select * from bulk.sweep_samples where cell = $cell and sweep = coalesce($sweep::integer, sweep))
join sweeps using (cell, sweep)
order by sweep;

-- name: landmarks
-- reads: recordings
select spike, landmark, time_ms, voltage_mv from spike_landmarks where cell = $cell order by spike, time_ms;

-- name: measured
-- reads: recordings
select measures.measure, value, unit, reason as undefined_because, definition
from measures
left join (select measure, value from measurements where cell = $cell and source = 'physiology') using (measure)
left join (select measure, reason from physiology_gaps where cell = $cell) using (measure)
where source = 'physiology'
order by position;

-- name: replace
-- changes: recordings
delete from {table} where cell in (select cell from replaced);
insert into {table} by name select * from rows;

-- name: set_aside
insert into bulk.earlier_recordings select * from recordings where cell in (select unnest($cells::text[]));
insert into bulk.earlier_sweeps select * from sweeps where cell in (select unnest($cells::text[]));
insert into bulk.earlier_samples select * from bulk.sweep_samples where cell in (select unnest($cells::text[]));

-- name: outdated
select * from recordings where measured_as <> $version order by natural_key(cell), cell;

-- name: expect_unchanged
select error('The recording of cell ' || cell || ' changed while it was measured. Run this again.')
from rows
anti join recordings using (cell, import_id);

-- name: drop_outdated
-- Vectors of another version no longer line up with the measures declared.
delete from measurement_vectors
where source = 'physiology' and cell in (select cell from recordings where measured_as <> $version);
