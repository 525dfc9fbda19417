-- One row per cell.
create table cells (
    cell text primary key -- The cell's id. It is text: 007 stays 007.
);

-- One row per import and cell that it mentioned.
create table import_cells (
    import_id text not null, -- The import.
    name text not null, -- What the import called the cell: its id or an alias.
    cell text not null -- The cell.
);

-- One row per other name under which a cell's files and rows arrive.
create table cell_aliases (
    alias text primary key, -- The other name.
    cell text not null, -- The cell.
    import_id text -- The import that gave the alias.
);

-- One row per value that an attribute of a cell has ever had.
create table attribute_history (
    entry bigint not null, -- Rises with time: the highest entry for a cell and name is the current value.
    cell text not null, -- The cell.
    name text not null, -- The attribute.
    value text, -- Its value, or null where it was cleared.
    import_id text -- The import that gave it, if one did.
);

-- One row per cell and attribute, such as its layer, species or type. A blank has no row.
create view cell_attributes (
    cell, -- The cell.
    name, -- The attribute.
    value -- Its value, as text.
) as
select cell, name, arg_max_null(value, entry)
from attribute_history
group by cell, name
having arg_max_null(value, entry) is not null;
