-- What classifiers need to know beyond labels and measurements.

-- name: coverage
-- reads: sources
select source, cell from measurement_vectors order by source, cell;

-- name: state
-- Differs between studies, and changes whenever an input does.
select md5(concat(
    (select min(applied_at) from study_format),
    (select string_agg(input || revision, ',' order by input) from revisions where input not like 'algorithm:%')
));
