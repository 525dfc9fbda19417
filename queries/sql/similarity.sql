-- What nearest neighbours read.

-- name: columns
-- reads: measurements:{source}
-- Only the named measures of each vector, in the order named, since a source may have thousands.
with wanted as (
    select list(position order by list_position($measures::text[], measure)) as positions
    from measures
    where source = $source and list_contains($measures::text[], measure)
)
select cell, list_select(vector, positions) as vector
from measurement_vectors, wanted
where source = $source
order by natural_key(cell), cell;

-- name: copies
-- reads: morphologies
select cell, copy_group from reconstructions where copy_group is not null;

-- name: usual_transform
-- reads: morphologies
select up, scale, shrinkage from reconstructions group by all order by count(*) desc, up, scale, shrinkage limit 1;
