-- What the Cells page shows of the cells.

-- name: size
select (select count(*) from cells), (select count(*) from cell_aliases);

-- name: directory
-- reads: ratings, attributes, morphologies, images
with words as (
    select cell, cell as word from cells
    union all
    select cell, alias from cell_aliases
    union all
    select cell, value from cell_attributes
    union all
    select cell, category from majority_labels
),
flagged as (
    select cell, list(flag order by flag) as flags from cell_flags group by cell
),
described as (
    select
        cell,
        lower(string_agg(word, chr(10))) as words,
        cell in (select cell from reconstructions) as is_reconstructed,
        cell in (select cell from bulk.images) as is_scanned
    from words
    group by cell
)
select cell, words, is_reconstructed, is_scanned, coalesce(flags, []) as flags
from described
left join flagged using (cell)
order by is_reconstructed or is_scanned desc, natural_key(cell), cell;

-- name: votes
-- reads: ratings
select feature, question, category, votes
from vote_counts
join features using (feature)
join categories using (feature, category)
where cell = $cell
order by features.position, categories.position;

-- name: attributes
-- reads: attributes
select name, value from cell_attributes where cell = $cell order by lower(name), name;

-- name: measures
select source, measure, value, unit, definition
from measurements
join measures using (source, measure)
where cell = $cell
order by source <> 'morphometrics', source, position;

-- name: unjoined
-- reads: attributes, ratings, morphologies, recordings
-- Both above 0 suggests that the tables and the files call the same cells by different names.
with described as (
    select cell from import_cells semi join (from imports where kind in ('cells', 'ratings')) using (import_id)
),
filed as (
    select cell from reconstructions union select cell from recordings
)
select
    (select count(*) from (from described except from filed)) as rows_only,
    (select count(*) from (from filed except from described)) as files_only;
