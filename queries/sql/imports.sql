-- The record of imports, and undoing one.

-- name: all
select import_id, kind, file, count(distinct cell) as cells, is_simulated, imported_at
from imports
left join import_cells using (import_id)
group by all
order by imported_at desc, import_id;

-- name: tables
-- The tables whose rows an import owns outright. Raters and the scheme may serve other imports too.
select columns.schema_name || '.' || columns.table_name as name, bool_or(column_name = 'cell') as has_cell
from duckdb_columns() as columns
semi join duckdb_tables() using (table_oid)
where columns.database_name = 'study' and columns.table_name not in ('raters', 'features', 'categories')
group by all
having bool_or(column_name = 'import_id')
order by name;

-- name: check_undo
select error('A later import changed values that this one gave. Undo the later one first.')
from bulk.earlier_vectors
where import_id = $import_id;

-- name: aliased
-- What arrived under the aliases that an import gave.
select import_cells.import_id, import_cells.name, import_cells.cell
from import_cells
join cell_aliases on lower(alias) = lower(name) and cell_aliases.cell = import_cells.cell
where cell_aliases.import_id = $import_id and name <> import_cells.cell;

-- name: unalias
update {table} as renamed set cell = aliased.name
from aliased
where renamed.import_id = aliased.import_id and renamed.cell = aliased.cell;

-- name: restore_vectors
insert into measurement_vectors by name
select cell, source, list_resize(vector, measures.size) as vector, import_id
from bulk.earlier_vectors
join (select source, count(*) as size from measures group by source) as measures using (source)
where replaced_by = $import_id;
delete from bulk.earlier_vectors where replaced_by = $import_id;

-- name: restore_files
-- A cell that is left without a file gets back the last that was set aside, as not yet measured.
insert into reconstructions by name
select distinct on (cell) earlier.* replace ('' as measured_as)
from bulk.earlier_reconstructions as earlier
join imports using (import_id)
where cell not in (select cell from reconstructions)
order by cell, imported_at desc;
insert into bulk.points
select * from bulk.earlier_points semi join reconstructions using (tracing) order by tracing, point;
insert into bulk.contours
select * from bulk.earlier_contours where tracing in (select tracing from reconstructions) order by rowid;
delete from bulk.earlier_reconstructions where tracing in (select tracing from reconstructions);
delete from bulk.earlier_points where tracing in (select tracing from reconstructions);
delete from bulk.earlier_contours where tracing in (select tracing from reconstructions);

insert into recordings by name
select distinct on (cell) earlier.* replace ('' as measured_as)
from bulk.earlier_recordings as earlier
join imports using (import_id)
where cell not in (select cell from recordings)
order by cell, imported_at desc;
insert into sweeps select * from bulk.earlier_sweeps semi join recordings using (cell, import_id);
insert into bulk.sweep_samples select * from bulk.earlier_samples semi join recordings using (cell, import_id);
delete from bulk.earlier_recordings where (cell, import_id) in (select (cell, import_id) from recordings);
delete from bulk.earlier_sweeps where (cell, import_id) in (select (cell, import_id) from recordings);
delete from bulk.earlier_samples where (cell, import_id) in (select (cell, import_id) from recordings);

insert into bulk.images by name
select distinct on (cell) earlier.*
from bulk.earlier_images as earlier
join imports using (import_id)
where cell not in (select cell from bulk.images)
order by cell, imported_at desc;
delete from bulk.earlier_images where (cell, import_id) in (select (cell, import_id) from bulk.images);

-- name: delete_rows
delete from {table} where import_id = $import_id;

-- name: tidy
-- What no remaining import or answer needs. A declared scheme stays whole while any answer follows it.
insert or ignore into cells select distinct cell from import_cells;
delete from cells
where cell not in (
    select cell from import_cells
    union select cell from rating_history
    union select cell from panel_cells
    union select cell from cell_attributes
);
delete from raters
where import_id not in (select import_id from imports) and rater not in (select rater from rating_history);
delete from categories
where import_id not in (select import_id from imports)
    and (feature, category) not in (select (feature, category) from rating_history where category is not null)
    and not exists (from panel_cells)
    and not (exists (from rating_history) and exists (from settings where name = 'scheme' and value is not null));
delete from features where feature not in (select feature from categories);
delete from conditions where feature not in (select feature from features) or on_feature not in (select feature from features);
delete from settings where name in ('scheme', 'not_asked') and not exists (from features);
delete from measures
where source not in (select source from measurement_vectors)
    and not list_contains($traced_sources, source);

-- name: revise
update revisions set revision = revision + 1 where regexp_matches(input, $inputs) and input not like 'algorithm:%';
