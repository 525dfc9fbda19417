-- What the agreement analyses read beside the current ratings.

-- name: readings
-- reads: ratings
-- The answers of included raters who read a cell again. A repeat belongs with the rater's last ordinary answer
-- before it: a later round, in which raters revise their answers, is no repeated reading.
with repeated as (
    select cell, rater, feature
    from rating_history
    semi join (select round from rounds where is_repeat) using (round)
    semi join (select rater from raters where is_included) using (rater)
),

readings as (
    select
        cell, rater, feature, round, category, is_repeat,
        max(round) filter (where not is_repeat) over (partition by cell, rater, feature order by round) as first_round
    from round_ratings
    semi join repeated using (cell, rater, feature)
    join rounds using (round)
)

select concat(first_round, ' ', cell) as cell, rater, feature, category
from readings
qualify bool_or(is_repeat) over (partition by first_round, readings.cell, rater, feature)
order by natural_key(rater), rater, cell, feature, round;

-- name: active_raters
-- reads: ratings
select count(distinct rater) from rating_history where rater in (select rater from raters where is_included);

-- name: sizes
-- Each feature's sizes, and where its analyses were sampled.
select
    feature, raters, paired_raters, draws,
    (
        select min(left_out) from agreement_left_out as sets
        where run = $run and selection = 'sampled' and sets.feature = sizes.feature
    ) as sampled_from,
    feature in (select feature from agreement_merges where run = $run and is_sampled) as has_sampled_merges
from agreement_features as sizes
where run = $run
order by rowid;

-- name: pairs
select rater_a, rater_b, cells, cohen_kappa, paba_kappa, kappa_over_max, note
from agreement_pairs
where run = $run and feature = $feature and category is not distinct from $category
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
from (select * from agreement_pairs where run = $run and feature = $feature and category is not null)
unpivot (value for statistic in (cohen_kappa, paba_kappa, kappa_over_max))
group by category, statistic
order by category, statistic;
