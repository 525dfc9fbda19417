-- Cells, their other names and their attributes.

-- name: all
-- lists: cells
select cell from cells order by natural_key(cell), cell;

-- name: aliases
select alias, cell from cell_aliases;

-- name: register
-- changes: cells
insert or ignore into imports (import_id, kind, file, is_simulated) values ($import_id, $kind, $file, $is_simulated);
insert or ignore into cells select distinct cell from names;
insert into import_cells select distinct $import_id, name, cell from names;

-- name: attributes
-- reads: attributes
select cell, name, value from cell_attributes order by name, cell;

-- name: attribute
-- reads: attributes:{name}
select cell, value from cell_attributes where name = $name order by natural_key(cell), cell;

-- name: attribute_names
-- lists: attributes
select name, count(*) as cells, count(distinct value) as distinct_values
from cell_attributes
group by name
order by lower(name), name;

-- name: set_attribute
-- changes: attributes, attributes:{name}
insert into attribute_history
select (select coalesce(max(entry), 0) + 1 from attribute_history), cell, $name, value, $import_id from rows;

-- name: input_tables
-- The tables that say something about a cell, as opposed to the results of runs.
select columns.schema_name || '.' || columns.table_name
from duckdb_columns() as columns
semi join duckdb_tables() using (table_oid)
where columns.database_name = 'study' and columns.table_name <> 'cells'
group by all
having bool_or(column_name = 'cell') and not bool_or(column_name = 'run');

-- name: mentioned
select distinct cell, kind from import_cells join imports using (import_id);

-- name: rename
update {table} as renamed set cell = aliases.cell from aliases where renamed.cell = aliases.alias;

-- name: drop_renamed
-- Any run may have named these cells by their aliases.
delete from cells where cell in (select alias from aliases);
update revisions set revision = revision + 1 where input not like 'algorithm:%';

-- name: names
select cell as name, cell from cells
union all
select alias, cell from cell_aliases;
