-- The SQL page's examples. Each starts with its title, and runs on any study.

-- name: majority
-- Each cell's majority label
select cell, feature, category, votes, raters, is_tied
from majority_labels
order by natural_key(cell), feature;

-- name: disputed
-- The most disputed cells
select cell, feature, category, round(votes / raters, 3) as share, raters
from majority_labels
where raters >= 3
order by share, natural_key(cell), feature
limit 50;

-- name: cells_per_category
-- How many cells fall in each category
select feature, category, count(*) as cells, count(*) filter (where votes = raters) as unanimous
from majority_labels
group by feature, category
order by feature, cells desc, category;

-- name: wide_labels
-- Majority labels, with a column per feature
pivot (select cell, feature, category from majority_labels)
on feature using first(category)
order by natural_key(cell);

-- name: observed_agreement
-- Observed agreement per feature
with pairs as (
    select cell, feature, sum(votes * (votes - 1)) as agreeing, sum(votes) * (sum(votes) - 1) as possible
    from vote_counts
    group by cell, feature
)
select feature, sum(agreeing) / sum(possible) as observed_agreement, count(*) as cells
from pairs
where possible > 0
group by feature
order by feature;

-- name: with_majority
-- How often each rater sides with the majority
select rater, count(*) as answers, round(avg((ratings.category = majority_labels.category)::integer), 3) as share
from ratings
join majority_labels using (cell, feature)
join raters using (rater)
where is_included and not is_tied
group by rater
order by share, rater;

-- name: confused
-- The categories that raters confuse most
select feature, one.category, other.category as confused_with, sum(one.votes * other.votes)::bigint as pairs_of_raters
from vote_counts as one
join vote_counts as other using (cell, feature)
where one.category < other.category
group by all
having pairs_of_raters > 0
order by pairs_of_raters desc, feature, one.category, confused_with;

-- name: free_text
-- What raters wrote in their own words
select cell, rater, feature, category, comment
from ratings
where comment is not null
order by natural_key(cell), rater, feature;

-- name: changed_minds
-- Answers that differ from the first round
select cell, rater, feature, earlier.category as at_first, later.category as afterwards, later.round
from round_ratings as earlier
join round_ratings as later using (cell, rater, feature)
where earlier.round = 1 and later.round > 1 and earlier.category <> later.category
order by natural_key(cell), rater, feature, later.round;

-- name: attributes
-- The cells' attributes, with a column each
pivot cell_attributes on name using first(value)
order by natural_key(cell);

-- name: axon_by_label
-- Axon length by majority label
select feature, category, count(*) as cells, round(median(value)) as median_um, round(stddev(value)) as sd_um
from measurements
join majority_labels using (cell)
where source = 'morphometrics' and measure = 'axon_total_length'
group by feature, category
order by feature, median_um desc, category;

-- name: find_measure
-- Find a measure by its definition
select source, measure, unit, definition
from measures
where definition ilike '%length%'
order by source, position;

-- name: firing
-- Spikes against injected current
select cell, sweep, current_pa, spikes
from sweeps
order by natural_key(cell), current_pa, sweep;

-- name: runs
-- The stored analyses, and whether they are current
select run, analysis, parameters, started_at, is_stale
from runs
order by run desc;
