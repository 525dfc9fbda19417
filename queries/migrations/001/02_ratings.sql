-- One row per question of the rating scheme.
create table features (
    feature text primary key, -- The question's short name.
    position integer not null, -- Its place in the scheme.
    question text not null, -- Its wording for raters.
    is_ordered boolean not null, -- Whether its categories form a scale, in their order.
    comment_column text, -- The column of a ratings file that holds its free text, if it takes any.
    import_id text -- The import that brought it, if one did.
);

-- One row per feature and possible answer.
create table categories (
    feature text not null, -- The feature.
    category text not null, -- The answer.
    position integer not null, -- Its place within the feature.
    definition text not null, -- What it means, for raters.
    import_id text -- The import that brought it, if one did.
);

-- One row per answer that opens a later question. A feature is asked when, for each of its on_features, one of
-- the listed categories was given. A feature with no row is always asked.
create table conditions (
    feature text not null, -- The conditional question.
    on_feature text not null, -- The question that it depends on.
    category text not null -- An answer to that question which opens it.
);

-- One row per rater.
create table raters (
    rater text primary key, -- The rater's id.
    is_included boolean not null default true, -- Whether the rater's answers count in votes and analyses.
    pseudonym text not null, -- A name that does not reveal the rater, dealt at random.
    import_id text -- The import that brought the rater, if one did.
);

-- One row per round of rating.
create table rounds (
    round integer primary key, -- The round's number, from 1.
    is_repeat boolean not null default false, -- Whether it reads cells again, to measure self-agreement.
    is_counted boolean not null default false -- Whether its answers replace those of earlier rounds in `ratings`.
);

insert into rounds values (1, false, true);

-- One row per answer ever given or cleared. Rating only adds rows.
create table rating_history (
    entry bigint not null, -- Rises with time: the highest entry under a key is the current answer.
    cell text not null, -- The cell.
    rater text not null, -- The rater.
    feature text not null, -- The question.
    round integer not null, -- The round.
    category text, -- The answer, or null where it was cleared.
    comment text, -- Free text given with the answer.
    answered_at timestamp not null default make_timestamp(epoch_us(now())), -- When it was given or imported, in UTC.
    import_id text -- The import that brought it, or null if it was given in the dashboard.
);

-- One row per current answer in each round.
create view round_ratings (
    cell, -- The cell.
    rater, -- The rater, included or not.
    feature, -- The question.
    round, -- The round.
    category, -- The answer.
    comment -- Free text given with the answer.
) as
select cell, rater, feature, round, arg_max_null(category, entry), arg_max_null(comment, entry)
from rating_history
group by cell, rater, feature, round
having arg_max_null(category, entry) is not null;

-- One row per current answer: for each rater and cell, those of the latest counted round. A question that was not
-- asked, or not yet answered, has no row.
create view ratings (
    cell, -- The cell.
    rater, -- The rater, included or not.
    feature, -- The question.
    category, -- The answer.
    round, -- The round in which it was given.
    comment -- Free text given with the answer.
) as
with later as (
    select cell, rater, round
    from round_ratings
    where round > 1 and round in (select round from rounds where is_counted)
)
select cell, rater, feature, category, round, comment
from round_ratings as given
where round in (select round from rounds where is_counted)
    and not exists (
        select 1 from later where later.cell = given.cell and later.rater = given.rater and later.round > given.round
    );

-- One row per cell and category, zeros too.
create view vote_counts (
    cell, -- The cell.
    feature, -- The question.
    category, -- The answer.
    votes -- How many included raters gave it.
) as
with given as (
    select cell, feature, category, count(*) as votes
    from ratings
    where rater in (select rater from raters where is_included)
    group by cell, feature, category
)
select cells.cell, categories.feature, categories.category, coalesce(given.votes, 0)
from cells
cross join categories
left join given
    on given.cell = cells.cell and given.feature = categories.feature and given.category = categories.category;

-- One row per cell and feature with at least one vote.
create view majority_labels (
    cell, -- The cell.
    feature, -- The question.
    category, -- The answer with most votes. Of tied answers, the first in the scheme.
    votes, -- Its votes.
    raters, -- How many included raters answered the question for this cell.
    is_tied -- Whether another answer has as many votes.
) as
select
    cell,
    feature,
    first(category order by votes desc, position),
    max(votes),
    sum(votes)::bigint,
    min(position) filter (where is_top) <> max(position) filter (where is_top)
from (
    select cell, feature, category, votes, position, votes = max(votes) over (partition by cell, feature) as is_top
    from vote_counts
    join categories using (feature, category)
    where votes > 0
)
group by cell, feature;
