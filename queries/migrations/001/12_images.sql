-- One row per cell that has a scanned drawing.
create table bulk.images (
    cell text not null, -- The cell.
    file text not null, -- The name of the file that was imported.
    sha256 text not null default '', -- The hash of that file, by which a repeated import knows it.
    notes text not null default '', -- What was changed to show it, or empty.
    content blob not null, -- The picture, as PNG or JPEG.
    import_id text not null -- The import that brought it.
);

-- One row per drawing that a later import replaced, so that it can be undone.
create table bulk.earlier_images as from bulk.images;
