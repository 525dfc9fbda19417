-- The file itself: its format, its writes and its settings.

-- name: is_study
select count(*) > 0 from duckdb_tables() where database_name = 'study' and table_name = 'study_format';

-- name: format
select max(version) from study_format;

-- name: add_format
insert into study_format (version) values ($version);

-- name: begin_write
insert into internal.writes select $token where not exists (from internal.writes where token = $token::uuid);

-- name: last_write
select coalesce(arg_max(token, rowid)::text, '') || ':' || (select max(version) from study_format) from internal.writes;

-- name: revise
update revisions set revision = revision + 1 where list_contains($inputs::text[], input);

-- name: first_revision
-- Apart from `revise`, since an upsert would take a fifth of each rater's click.
insert or ignore into revisions select unnest($inputs::text[]), 1;

-- name: revisions
select input, revision from revisions;

-- name: append
insert into {table} by name select * from rows;

-- name: settings
select name, value from settings;

-- name: set
insert or replace into settings values ($name, $value);

-- name: public_tables
select table_name from duckdb_tables() where database_name = 'study' and schema_name = 'main';

-- name: pseudonyms
select rater, pseudonym from raters;

-- name: table
select * from study.main.{table};

-- name: schema
with relations as (
    select table_name, comment from duckdb_tables() where database_name = 'study' and schema_name = 'main'
    union all
    select view_name, comment from duckdb_views() where database_name = 'study' and schema_name = 'main'
)

select
    table_name as "table",
    coalesce(relations.comment, '') as about,
    column_name as "column",
    lower(data_type) as type,
    coalesce(columns.comment, '') as comment
from duckdb_columns() as columns
join relations using (table_name)
where database_name = 'study' and schema_name = 'main'
order by
    list_position(
        [
            'ratings', 'majority_labels', 'vote_counts', 'raters', 'cells', 'cell_attributes', 'measurements',
            'measures', 'sweeps', 'runs'
        ],
        table_name
    ) nulls last,
    table_name,
    column_index;

-- name: confine
set threads = $threads;
set memory_limit = $memory;
set python_enable_replacements = false;
set temp_directory = '';
set enable_external_access = false;
set disabled_filesystems = 'LocalFileSystem';
set lock_configuration = true;

-- name: is_simulated
select count(*) > 0 from imports where is_simulated;

-- name: credits
select citation from data_credits order by rowid;

-- name: contents
select
    (select count(*) from cells) as cells,
    (select count(*) from raters where is_included) as raters,
    (select count(*) from raters where not is_included) as raters_left_out,
    (select count(*) from features) as features,
    (select count(*) from reconstructions) as reconstructions,
    (select count(*) from recordings) as recordings,
    (select count(distinct cell) from cell_flags) as flagged_reconstructions,
    (select count(distinct cell) from measurement_vectors) as measured_cells;
