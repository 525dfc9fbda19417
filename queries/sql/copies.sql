-- Copies of the study: the read-only one, attached as `published`, and backups and outlines, attached as `backup`.

-- name: measured
-- The imports count too, so that the rows of one that was undone do not linger in a reused file.
select md5(concat_ws(
    ',',
    (select count(*) from measurement_vectors),
    (select string_agg(import_id order by import_id) from imports),
    string_agg(input || '=' || revision order by input)
))
from revisions
where starts_with(input, 'measurements:');

-- name: published
select last_write, measured from publication;

-- name: is_ancestor
-- Whether this study has made that write, and still has the format that it then had.
select exists (from internal.writes where token::text || ':' || (select max(version) from study_format) = $last_write);

-- name: public_schema
copy from database study to published (schema);
drop schema published.bulk cascade;
drop schema published.internal cascade;

-- name: empty
truncate published.main.{table};

-- name: table
insert into published.main.{table} select * from study.main.{table};

-- name: stamp
insert into published.main.publication (last_write, measured) values ($last_write, $measured);

-- name: rater_tables
select distinct table_name
from duckdb_columns()
where database_name = 'study' and schema_name = 'main' and column_name in (select unnest($columns::text[]));

-- name: rows
insert into published.main.{table} select * from rows;

-- name: history_without_clues
-- The order of entries and their times of day could tell who gave them.
select rater, cell, round, feature, category, comment, date_trunc('day', answered_at) as answered_at, import_id
from study.main.rating_history
order by cell, round, feature, entry;

-- name: history
insert into published.main.rating_history by name select row_number() over () as entry, * from rows;

-- name: imports_without_clues
-- A file of ratings may be named after its rater.
select * replace (if(kind = 'ratings', '', file) as file) from study.main.imports;

-- name: whole
copy from database study to backup;

-- name: outline
copy from database study to backup (schema);
insert into backup.bulk.images select * from study.bulk.images;

-- name: outline_table
insert into backup.main.{table} select * from study.main.{table};
