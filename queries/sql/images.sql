-- Scanned drawings of cells.

-- name: cells
-- reads: images
select cell from bulk.images;

-- name: of_cells
-- reads: images
select cell, content from bulk.images where cell in (select unnest($cells::text[]));
