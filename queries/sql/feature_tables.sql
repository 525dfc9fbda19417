-- Importing a feature table as a source of measurements.

-- name: partners
-- The cells that the study knows from anything but this source.
select cell from cells
where cell in (select cell from import_cells join imports using (import_id) where kind <> 'measurements')
    or cell in (select cell from measurement_vectors where source <> $source)
    or cell not in (select cell from measurement_vectors)
order by natural_key(cell), cell;

-- name: taken_names
-- Names that `--using` already takes for something other than an imported table.
select name from measure_sets
union
select source from measurement_vectors
where not exists (from imports where imports.import_id = measurement_vectors.import_id and kind = 'measurements');

-- name: add_measures
-- changes: measurements:{source}
select error('Another import has just changed this source. Repeat the import.')
where (select count(*) from measures where source = $source) <> $known;
insert into measures by name select $source as source, * from added;
update measurement_vectors set vector = list_resize(vector, $known + (select count(*) from added))
where source = $source and exists (from added);
