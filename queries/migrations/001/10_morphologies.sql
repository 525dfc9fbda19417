-- One row per reconstructed cell.
create table reconstructions (
    cell text not null, -- The cell.
    tracing bigint not null, -- The key of its points and contours.
    file text not null, -- The file's name, from the folder or ZIP that was imported.
    folder text not null, -- The name of the folder that held the file.
    origin text not null, -- A hash of the file's full path, which tells an edited file from a namesake.
    sha256 text not null, -- The hash of the file's bytes.
    status text not null, -- loaded, or repaired.
    notes text not null, -- What was repaired, and what is unusual about the file.
    points integer not null, -- How many points it has.
    up text not null, -- The file's axis that points to the pia: x, y, z, -x, -y or -z.
    scale double not null, -- µm per unit of the file.
    shrinkage double not null, -- The share of its thickness, along the file's z, that the slice lost.
    turn double not null, -- Degrees by which the upright cell is turned anticlockwise about its soma.
    fingerprint double[] not null, -- Numbers that copies of a tracing share.
    copy_group bigint, -- The same for cells that hold the same tracing. Null if no other does.
    measured_as text not null, -- The version of the measures, and the cortical place, behind its measurements.
    import_id text not null -- The import that brought it.
);

-- One row per point, in the file's frame and units.
create table bulk.points (
    tracing bigint not null, -- The reconstruction.
    point integer not null, -- Its number from 0, depth first from the soma.
    parent integer not null, -- Its parent's number, or -1 for a root.
    kind tinyint not null, -- 1 soma, 2 axon, 3 dendrite, 4 apical dendrite; others as in the file.
    x double not null, -- As in the file.
    y double not null, -- As in the file.
    z double not null, -- As in the file.
    radius double not null, -- As in the file, or 0 where it gives none.
    import_id text not null -- The import that brought it.
);

-- One row per line drawn beside a cell.
create table bulk.contours (
    tracing bigint not null, -- The reconstruction.
    name text not null, -- The line's name in the file.
    role text not null, -- pia, white_matter or other.
    xyz double[] not null, -- x, y and z of each point in turn, in the file's frame and units.
    import_id text not null -- The import that brought it.
);

-- One row per flag that a reconstruction earns by itself. The view `cell_flags` adds duplicates.
create table reconstruction_flags (
    cell text not null, -- The cell.
    flag text not null, -- The kind of doubt.
    detail text not null, -- What was seen.
    import_id text not null -- The import that brought the reconstruction.
);

-- One row per reconstructed cell and reason to doubt its measures.
create view cell_flags (
    cell, -- The cell.
    flag, -- no_soma, no_axon, stub_axon, no_dendrites, cut, units, jumps, disconnected or duplicate.
    detail -- What was seen.
) as
with copies as (
    select copy_group, min(cell) as first_cell, max(cell) as last_cell, count(*) as cells
    from reconstructions
    where copy_group is not null
    group by copy_group
    having count(*) > 1
)
select cell, flag, detail from reconstruction_flags
union all
select
    cell,
    'duplicate',
    'the same tracing as cell '
    || case when cell = first_cell then last_cell else first_cell end
    || case when cells > 2 then ' and ' || (cells - 2) || ' more' else '' end
from reconstructions
join copies using (copy_group);

-- One row per reconstruction that a later import replaced, so that it can be undone.
create table bulk.earlier_reconstructions as from reconstructions;

-- One row per point of a reconstruction that a later import replaced, so that it can be undone.
create table bulk.earlier_points as from bulk.points;

-- One row per line beside a reconstruction that a later import replaced, so that it can be undone.
create table bulk.earlier_contours as from bulk.contours;
