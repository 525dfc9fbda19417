-- A study as tables to take away, and the way back.

-- name: ratings
select cell, rater, feature, category, round, comment, is_included, is_counted
from round_ratings
join raters using (rater)
join rounds using (round)
join features using (feature)
order by natural_key(cell), cell, natural_key(rater), rater, round, position;

-- name: votes
select cell, feature, category, votes
from vote_counts
join categories using (feature, category)
order by natural_key(cell), cell, feature, position;

-- name: majorities
select cell, feature, category, votes, raters, is_tied from majority_labels order by natural_key(cell), cell, feature;

-- name: measures
select source, measure, unit, definition from measures order by source, position;

-- name: result_tables
select table_name
from duckdb_columns()
semi join duckdb_tables() using (table_oid)
where database_name = 'study' and schema_name = 'main' and column_name = 'run'
    and table_name not in ('stored_runs', 'run_inputs')
order by table_name;

-- name: results
select * from {table} where list_contains($runs, run) order by rowid;

-- name: last_row
select coalesce(max(rowid), -1) from {table};

-- name: rows
select * from {table} where rowid between $first and $last order by rowid;
