-- One row per round that was opened for rating in the dashboard.
create table panel_rounds (
    round integer primary key, -- The round under which its answers are kept.
    repeat_round integer, -- The round under which answers to its hidden repeats are kept, if it has any.
    is_open boolean not null, -- Whether raters can answer now. At most one round is open.
    seed text not null, -- With a rater's pseudonym, it fixes the order of that rater's cells.
    opened_at timestamp not null default make_timestamp(epoch_us(now())) -- When it was first opened, in UTC.
);

-- One row per round of a panel and cell that its raters are shown.
create table panel_cells (
    round integer not null, -- The round.
    cell text not null, -- The cell.
    is_repeated boolean not null -- Whether each rater meets it a second time, unannounced.
);

-- One row per cell attribute that raters see beside the drawing.
create table panel_attributes (
    name text not null, -- The attribute.
    position integer not null -- Its place in the list.
);
