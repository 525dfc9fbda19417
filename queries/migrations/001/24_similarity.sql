-- One row per run and reconstructed cell.
create table neighbour_cells (
    run integer not null, -- The run.
    cell text not null, -- The cell.
    label text, -- Its class of the target, if it has one.
    reason text -- Why it was left out. Null for a cell that was compared.
);

-- One row per run, metric, compared cell and neighbour.
create table neighbours (
    run integer not null, -- The run.
    metric text not null, -- The distance between cells.
    cell text not null, -- The cell.
    rank integer not null, -- 1 for its nearest neighbour. The run's seed orders equally near ones.
    neighbour text not null, -- The other cell.
    distance double not null, -- How far it is, in the metric's own units.
    is_same_class boolean not null -- Whether it has the cell's label.
);

-- One row per run, metric and number of neighbours.
create table neighbour_hits (
    run integer not null, -- The run.
    metric text not null, -- The distance between cells.
    k integer not null, -- The number of neighbours.
    hits integer not null, -- Cells that have one of their own class among their k nearest.
    cells integer not null, -- Cells compared: the same for every metric of a run.
    undefined_cells integer not null, -- Those for which the metric has no value. They count as misses.
    chance double not null -- The hits expected if neighbours were drawn at random.
);
