-- The rating scheme, raters and their answers.

-- name: features
-- reads: ratings
select
    feature as name,
    question,
    is_ordered as ordered,
    comment_column,
    (
        select list({'name': category, 'definition': definition} order by position)
        from categories
        where categories.feature = features.feature
    ) as categories,
    (
        select list({'on_feature': on_feature, 'category': category} order by rowid)
        from conditions
        where conditions.feature = features.feature
    ) as conditions
from features
order by position;

-- name: set_scheme
-- changes: ratings, scheme
delete from features where feature not in (select feature from new_features);
insert into features by name select *, $import_id::text as import_id from new_features
on conflict do update set
    position = excluded.position,
    question = excluded.question,
    is_ordered = excluded.is_ordered,
    comment_column = excluded.comment_column;
delete from categories where (feature, category) not in (select (feature, category) from new_categories);
update categories set position = given.position, definition = given.definition
from new_categories as given
where given.feature = categories.feature and given.category = categories.category;
insert into categories by name
select *, $import_id::text as import_id from new_categories anti join categories using (feature, category);
delete from conditions;
insert into conditions by name select * from new_conditions;
select error('The scheme lacks the category ' || category || ' of ' || feature || ', which raters have given.')
from round_ratings
anti join categories using (feature, category);

-- name: raters
-- lists: ratings, raters
select rater, is_included, pseudonym from raters order by natural_key(rater), rater;

-- name: add_raters
-- changes: raters
insert into raters (rater, pseudonym, import_id)
select
    rater,
    'R' || (row_number() over (order by lot) + (select coalesce(max(pseudonym[2:]::integer), 0) from raters)),
    $import_id
from (select rater, random() as lot from rows anti join raters using (rater));

-- name: set_included
-- changes: ratings
update raters set is_included = rows.is_included from rows where rows.rater = raters.rater;

-- name: add_rounds
insert or ignore into rounds (round, is_repeat, is_counted)
select distinct round, not is_counted, is_counted
from (select round, list_contains($counted::integer[], round) as is_counted from rows);

-- name: add_answers
-- changes: ratings
insert into rating_history by name
select
    (select coalesce(max(entry), 0) from rating_history) + row_number() over () as entry,
    cell, rater, feature, round, category, comment,
    $import_id::text as import_id
from rows;

-- name: expect_revision
select error('The ratings changed during the import, so nothing was written. Run it again.')
from revisions
where input = 'ratings' and revision <> $revision;

-- name: every_answer
select cell, rater, feature, round, category, comment from round_ratings;

-- name: included
-- reads: ratings
select cell, rater, feature, category from ratings where rater in (select rater from raters where is_included);

-- name: votes
-- reads: ratings
select cell, category, votes
from vote_counts
join categories using (feature, category)
where feature = $feature
qualify sum(votes) over (partition by cell) > 0
order by natural_key(cell), cell, position;

-- name: majority
-- reads: ratings
select cell, category, votes, raters, is_tied
from majority_labels
where feature = $feature
order by natural_key(cell), cell;

-- name: feature_names
-- lists: ratings
select feature from features order by position;

-- name: categories
-- reads: ratings
select category from categories where feature = $feature order by position;
