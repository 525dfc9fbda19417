-- Measures and their values, stored as one vector per cell and source.

-- name: sources
-- reads: sources
select source, count(*) as cells from measurement_vectors group by source order by source;

-- name: choices
-- lists: sources
select name
from (select source as name, source, 1 as rank from measures union select name, source, 2 from measure_sets)
where source in (select source from measurement_vectors)
group by name
order by min(rank), name;

-- name: members
-- lists: sources
select source, measure, unit, definition, position
from measures
where list_contains($names, source)
    or (source, measure) in (select (source, measure) from measure_sets where list_contains($names, name))
order by source, position;

-- name: catalogue
-- reads: measurements:{source}
select measure, unit, definition from measures where source = $source order by position;

-- name: declare
-- changes: measurements:{source}
select error('An imported table has the name ' || $source || '. Undo that import, and give it another --source.')
from measurement_vectors
join imports using (import_id)
where source = $source and kind = 'measurements';
delete from measures where source = $source;
insert into measures by name select $source as source, row_number() over () as position, * from catalogue;
delete from measure_sets where source = $source;
insert into measure_sets by name select $source as source, * from sets;

-- name: store
-- changes: measurements:{source}
insert into revisions
select 'sources', 1 where not exists (from measurement_vectors where source = $source)
on conflict do update set revision = revision + 1;
insert into bulk.earlier_vectors
select cell, source, earlier.vector, earlier.import_id, rows.import_id
from measurement_vectors as earlier
join rows using (cell)
where source = $source and earlier.import_id in (select import_id from imports where kind = 'measurements');
delete from measurement_vectors where source = $source and cell in (select cell from rows);
insert into measurement_vectors by name select $source as source, * from rows;

-- name: vectors
-- reads: measurements:{source}
select cell, vector from measurement_vectors where source = $source order by natural_key(cell), cell;

-- name: part
-- reads: measurements:{source}
select cell, list_select(vector, $places::bigint[]) as vector
from measurement_vectors
where source = $source
order by natural_key(cell), cell;

-- name: of_measure
-- reads: measurements:{source}
select cell, value from measurements where source = $source and measure = $measure order by natural_key(cell), cell;
