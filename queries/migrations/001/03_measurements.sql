-- One row per measure.
create table measures (
    source text not null, -- morphometrics, density, persistence, physiology, or the name given to an imported table.
    measure text not null, -- The measure's name.
    unit text, -- Its unit. Empty for a count or a ratio, or where it is not known.
    definition text, -- What it measures.
    position integer not null -- Its place, from 1, in the source's vectors.
);

-- One row per named set of measures and measure in it.
create table measure_sets (
    name text not null, -- The set, as `--using` takes it.
    source text not null, -- The measure's source.
    measure text not null -- The measure.
);

-- One row per cell and source. The view `measurements` spells it out.
create table measurement_vectors (
    cell text not null, -- The cell.
    source text not null, -- The source.
    vector double[] not null, -- The values, in the order of measures.position. Null where undefined.
    import_id text -- The import that they were read or measured from.
);

-- One row per vector of an imported table that a later import changed, so that the later one can be undone.
create table bulk.earlier_vectors (
    cell text not null, -- The cell.
    source text not null, -- The source.
    vector double[] not null, -- The values before the change.
    import_id text not null, -- The import that gave them.
    replaced_by text not null -- The import that changed them.
);

-- One row per cell and measure that has a value. An undefined measure has no row: it is never 0.
create view measurements (
    cell, -- The cell.
    source, -- The measure's source.
    measure, -- The measure, described in `measures`.
    value -- Its value.
) as
select cell, source, measure, vector[position]
from measurement_vectors
join measures using (source)
where vector[position] is not null;
