-- What clusters of ratings are made from.

-- name: ratings
-- reads: ratings
with ordered as (select cell, row_number() over (order by natural_key(cell), cell) as place from cells)
select cell, rater, feature, category
from ratings
join ordered using (cell)
where rater in (select rater from raters where is_included)
order by place, rater, feature;

-- name: categories
-- reads: ratings
select feature, category from categories join features using (feature) order by features.position, categories.position;

-- name: rated_features
-- reads: ratings
select feature, count(*) as answers
from ratings
join features using (feature)
where rater in (select rater from raters where is_included)
group by feature, position
order by position;
