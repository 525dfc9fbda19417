-- Scanned drawings of cells.

-- name: cells
-- reads: images
select cell from bulk.images;

-- name: of_cells
-- reads: images
select cell, content from bulk.images where cell in (select unnest($cells::text[]));

-- name: stored
select cell, file, sha256, notes from bulk.images;

-- name: add
-- changes: images
insert into bulk.earlier_images select * from bulk.images where cell in (select cell from rows);
delete from bulk.images where cell in (select cell from rows);
insert into bulk.images by name select cell, file, sha256, notes, content, $import_id as import_id from rows;
