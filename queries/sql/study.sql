-- The file itself: its format, its writes, its settings and its read-only copy.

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
insert into revisions select unnest($inputs::text[]), 1 on conflict do update set revision = revision + 1;

-- name: revisions
select input, revision from revisions;

-- name: append
insert into {table} by name select * from rows;

-- name: settings
select name, value from settings;

-- name: set
insert or replace into settings values ($name, $value);

-- name: copy_schema
copy from database study to published (schema);
drop schema published.bulk cascade;
drop schema published.internal cascade;

-- name: public_tables
select table_name from duckdb_tables() where database_name = 'study' and schema_name = 'main';

-- name: copy_table
insert into published.main.{table} select * from study.main.{table};

-- name: stamp_copy
insert into published.main.publication (last_write)
select coalesce(arg_max(token, rowid)::text, '') || ':' || (select max(version) from study_format) from internal.writes;

-- name: published_write
select max(last_write) from publication;

-- name: confine
set python_enable_replacements = false;
set temp_directory = '';
set enable_external_access = false;
set disabled_filesystems = 'LocalFileSystem';
set lock_configuration = true;

-- name: is_simulated
select count(*) > 0 from imports where is_simulated;
