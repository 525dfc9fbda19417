-- One row per cell that has a scanned drawing.
create table bulk.images (
    cell text not null, -- The cell.
    file text not null, -- The name of the file that was imported.
    content blob not null, -- The picture, as PNG or JPEG.
    import_id text not null -- The import that brought it.
);
