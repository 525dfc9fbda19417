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
with files as (
    select cell, import_id from reconstructions
    union all select cell, import_id from recordings
    union all select cell, import_id from bulk.images
)
select error(
    'This import replaced the file of cell ' || cell || ', and the earlier one was not kept. '
    || 'Import the earlier file again to go back to it.'
)
from files
join imports as undone using (import_id)
where import_id = $import_id and exists (
    select 1
    from import_cells
    join imports as earlier using (import_id)
    where import_cells.cell = files.cell and earlier.kind = undone.kind and earlier.imported_at < undone.imported_at
);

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
    and source not in ('morphometrics', 'density', 'persistence', 'shape');

-- name: revise
update revisions set revision = revision + 1 where regexp_matches(input, $inputs) and input not like 'algorithm:%';
