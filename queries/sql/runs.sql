-- Stored analyses and their results.

-- name: all
select run, analysis, parameters, seed, version, started_at, seconds, is_stale from runs order by run desc;

-- name: begin
insert into stored_runs
select coalesce(max(run), 0) + 1, $analysis, $parameters, $seed, $version, $started_at::timestamp, $seconds
from stored_runs;

-- name: append
insert into {table} by name select (select max(run) from stored_runs) as run, * from rows;

-- name: result
select * exclude (run) from {table} where run = $run order by rowid;

-- name: set_revisions
insert or replace into revisions by name select * from rows;
