-- Rating panels that are run in the dashboard.

-- name: rounds
-- reads: panel
select round, repeat_round, is_open, seed from panel_rounds order by round;

-- name: cells
-- reads: panel
select cell, bool_or(is_repeated) as is_repeated
from panel_cells
semi join cells using (cell)
where round = $round
group by cell
order by natural_key(cell), cell;

-- name: add_round
-- changes: panel
-- The first is round 1, beside any imported answers. A revision is not counted until the organiser says so.
select error('The panel has been opened already.') from panel_rounds where not $is_revision;
update panel_rounds set is_open = false;
insert into rounds (round) select max(round) + 1 from rounds having $is_revision;
insert into panel_rounds (round, is_open, seed) select if($is_revision, max(round), 1), true, $seed from rounds;

-- name: set_cells
-- changes: panel
-- Sets those of the latest round, and gives it a round for its repeats when it first needs one.
delete from panel_cells where round = (select max(round) from panel_rounds);
insert into panel_cells select (select max(round) from panel_rounds), cell, is_repeated from rows;
update panel_rounds set repeat_round = (select max(round) + 1 from rounds)
where repeat_round is null and round in (select round from panel_cells where is_repeated);
insert or ignore into rounds (round, is_repeat) select repeat_round, true from panel_rounds where repeat_round > 0;

-- name: set_open
-- changes: panel
update panel_rounds set is_open = $is_open and round = (select max(round) from panel_rounds);

-- name: set_shown
-- changes: panel
delete from panel_attributes;
insert into panel_attributes select unnest($names::text[]), generate_subscripts($names::text[], 1);
insert or replace into settings values ('instructions', $instructions);

-- name: shown_attributes
-- reads: panel
select name from panel_attributes order by position;

-- name: shown_values
-- reads: panel, attributes
select cell, name, value from cell_attributes join panel_attributes using (name) order by position;

-- name: naming_attributes
-- reads: attributes
-- Those that mostly repeat a cell's id or alias, and so must not be shown.
select name
from cell_attributes
group by name
having avg((value = cell or (value, cell) in (select (alias, cell) from cell_aliases))::integer) > 0.5;

-- name: add_rater
-- changes: panel
-- The pseudonym is drawn from the unused ones, so that it does not follow the order of invitation.
insert or ignore into raters (rater, pseudonym)
select $rater, 'R' || number
from range(1, (select greatest(100, 2 * count(*)) from raters)) as numbers (number)
where 'R' || number not in (select pseudonym from raters)
order by random()
limit 1;

-- name: keep_rater
-- A rater who takes part in the dashboard no longer depends on the import that brought them.
update raters set import_id = null where rater = $rater;

-- name: raters
-- reads: panel, ratings
select rater, pseudonym, is_included from raters order by natural_key(rater), rater;

-- name: answers_of
select round, cell, feature, category, comment
from round_ratings
where rater = $rater and round in (select unnest($rounds::integer[]));

-- name: last_answered
select round, cell
from rating_history
where rater = $rater and round in (select unnest($rounds::integer[])) and import_id is null
order by entry desc
limit 1;

-- name: answer
-- changes: ratings
-- Adds to the history what differs from the current answers. One statement, since every click of a rater runs it.
insert into rating_history (entry, cell, rater, feature, round, category, comment)
with earlier as (
    select feature, arg_max_null(category, entry) as category, arg_max_null(comment, entry) as comment
    from rating_history
    where cell = $cell and rater = $rater and round = $round
    group by feature
),

given as (
    select unnest($features::text[]) as feature, unnest($categories::text[]) as category,
        unnest($comments::text[]) as comment
)

select
    (select coalesce(max(entry), 0) from rating_history) + row_number() over (),
    $cell,
    $rater,
    feature,
    if(
        (select coalesce(sum(revision), 0) from revisions where input in ('panel', 'scheme')) = $revision,
        $round,
        error('the panel has just been changed. Choose again.')
    ),
    given.category,
    given.comment
from given
left join earlier using (feature)
where given.category is distinct from earlier.category or given.comment is distinct from earlier.comment;

-- name: readings
-- reads: ratings, panel
-- How many of each rater's showings in a round have each set of answers.
with shown as (
    select round, cell from panel_cells where round = $round
    union
    select $repeat_round, cell from panel_cells where round = $round and is_repeated
),

readings as (
    select rater, list({'feature': feature, 'category': category} order by feature) as answers
    from round_ratings
    semi join shown using (round, cell)
    group by rater, round, cell
)

select rater, answers, count(*) as showings from readings group by rater, answers;

-- name: activity
-- reads: ratings
select rater, max(answered_at) as last_answer_at
from rating_history
where import_id is null and round in ($round, $repeat_round)
group by rater;

-- name: votes
-- reads: ratings, panel
select feature, cell, category, count(*) as votes
from round_ratings
where round = $round
    and cell in (select cell from panel_cells where round = $round)
    and rater in (select rater from raters where is_included)
group by feature, cell, category;

-- name: all_rounds
-- reads: ratings, panel
select round, is_repeat, is_counted, count(distinct cell) as cells, count(distinct rater) as raters
from rounds
left join round_ratings using (round)
group by round, is_repeat, is_counted
order by round;

-- name: set_counted
-- changes: ratings
update rounds set is_counted = list_contains($rounds::integer[], round);

-- name: keep_scheme
-- A scheme that the organiser has edited, or put to raters, no longer depends on the import that brought it.
update features set import_id = null where import_id is not null;
update categories set import_id = null where import_id is not null;
