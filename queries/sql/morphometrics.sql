-- What the Morphometrics page reads besides whole vectors.

-- name: measured_cells
-- reads: measurements:{source}
select cell from measurement_vectors where source = $source order by natural_key(cell), cell;

-- name: stretch
-- reads: measurements:{source}
with stretch as (
    select min(position) as first, max(position) as last
    from measures
    where source = $source and starts_with(measure, $prefix)
)
select cell, vector[first:last] as stretch
from measurement_vectors
cross join stretch
where source = $source and vector[first] is not null;

-- name: finest_feature
-- reads: ratings, attributes
-- The attributes are listed so that the page's cached list of targets follows them too.
select feature from categories group by feature order by count(*) desc, feature limit 1;
