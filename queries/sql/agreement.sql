-- What the agreement analyses read beside the current ratings.

-- name: readings
-- reads: ratings
-- The answers of included raters who read a cell again in a round meant for that. A round in which raters
-- revise their answers is no such reading, but the repeats that follow it are compared with it.
with repeated as (
    select cell, rater, feature, round, category
    from round_ratings
    where round in (select round from rounds where is_repeat and not is_counted)
        and rater in (select rater from raters where is_included)
),

originals as (
    select cell, rater, feature, round, category
    from round_ratings
    semi join repeated using (cell, rater, feature)
    where round not in (select round from rounds where is_repeat and not is_counted)
    qualify round = max(round) over (partition by cell, rater, feature)
)

select cell, rater, feature, category
from (select * from originals union all select * from repeated)
order by natural_key(rater), rater, cell, feature, round;

-- name: active_raters
-- reads: ratings
select count(distinct rater) from rating_history where rater in (select rater from raters where is_included);

-- name: sampled_sets
select feature, left_out, count(*) as sets
from agreement_left_out
where run = $run and selection = 'sampled'
group by feature, left_out
order by min(rowid);

-- name: pairs
select rater_a, rater_b, cells, cohen_kappa, paba_kappa, kappa_over_max, note
from agreement_pairs
where run = $run and feature = $feature and (category is null or category = $category)
order by rowid;

-- name: pair_quartiles
select
    category,
    statistic,
    count(*) as pairs,
    min(value) as lowest,
    quantile_cont(value, 0.25) as lower,
    median(value) as median,
    quantile_cont(value, 0.75) as upper,
    max(value) as highest
from (select * from agreement_pairs where run = $run and feature = $feature)
unpivot (value for statistic in (cohen_kappa, paba_kappa, kappa_over_max))
group by category, statistic
order by category, statistic;
