-- Reconstructions: their points as read, the transform of each, and their flags.

-- name: all
-- reads: morphologies
select * exclude (fingerprint) from reconstructions order by natural_key(cell), cell;

-- name: of_cells
-- reads: morphologies
select * exclude (fingerprint) from reconstructions where cell in (select unnest($cells::text[]));

-- name: points
-- The range lets DuckDB pass over most of the table unread.
select tracing, parent, kind, x, y, z, radius
from bulk.points
where tracing between $lowest and $highest and tracing in (select unnest($tracings::bigint[]))
order by tracing, point;

-- name: contours
select tracing, name, role, xyz from bulk.contours where tracing in (select unnest($tracings::bigint[])) order by rowid;

-- name: fingerprints
-- reads: morphologies
select cell, tracing, copy_group, fingerprint from reconstructions order by natural_key(cell), cell;

-- name: flags
-- reads: morphologies
select cell, flag, detail from cell_flags order by natural_key(cell), cell, flag;

-- name: add
-- changes: morphologies
-- The frames number their tracings from 1, which here becomes the next free key.
insert into bulk.points by name
select * replace (tracing + (select coalesce(max(tracing), 0) from reconstructions) as tracing), $import_id as import_id
from new_points;
insert into bulk.contours by name
select * replace (tracing + (select coalesce(max(tracing), 0) from reconstructions) as tracing), $import_id as import_id
from new_contours;
insert into reconstructions by name
select * replace (tracing + (select coalesce(max(tracing), 0) from reconstructions) as tracing), $import_id as import_id
from rows;

-- name: expect_single
select error('Another import gave cell ' || cell || ' a reconstruction at the same time. Run this one again.')
from reconstructions
group by cell
having count(*) > 1;

-- name: set_aside
-- changes: morphologies
-- This follows `add`, so that no key of an earlier tracing is given out again.
insert into bulk.earlier_points select * from bulk.points where tracing in (select unnest($tracings::bigint[]));
insert into bulk.earlier_contours
select * from bulk.contours where tracing in (select unnest($tracings::bigint[])) order by rowid;
insert into bulk.earlier_reconstructions
select * from reconstructions where tracing in (select unnest($tracings::bigint[]));
delete from bulk.points where tracing in (select unnest($tracings::bigint[]));
delete from bulk.contours where tracing in (select unnest($tracings::bigint[]));
delete from reconstructions where tracing in (select unnest($tracings::bigint[]));

-- name: set_measured
-- changes: morphologies
select error('The reconstruction of cell ' || cell || ' changed while it was measured. Run this again.')
from rows
anti join reconstructions using (cell, tracing);
update reconstructions
set up = rows.up, scale = rows.scale, shrinkage = rows.shrinkage, turn = rows.turn, measured_as = rows.measured_as
from rows
where rows.cell = reconstructions.cell;

-- name: set_flags
-- changes: morphologies
delete from reconstruction_flags where cell in (select unnest($cells::text[]));
insert into reconstruction_flags by name select * from rows;

-- name: set_copy_groups
-- changes: morphologies
update reconstructions set copy_group = rows.copy_group from rows where rows.tracing = reconstructions.tracing;

-- name: drop_outdated
-- Vectors of another version no longer line up with the measures declared.
delete from measurement_vectors
where source in (select unnest($sources::text[]))
    and cell in (select cell from reconstructions where not starts_with(measured_as, $version));
