-- One row per run, feature and state, in the scheme's order.
create table network_states (
    run integer not null, -- The run.
    feature text not null, -- A node of every network.
    category text not null -- One of its categories, or Missing for a question that was not asked.
);

-- One row per run and included rater, and one per school for its pooled network.
create table networks (
    run integer not null, -- The run.
    network integer, -- The key of the network's arcs and tables. Null if the rater has no network.
    rater text, -- The rater. Null for a school's pooled network.
    school integer, -- The school of thought, from the largest down. Null for a rater with too few cells.
    structure integer, -- Raters with the same arcs share this number, from the most common down.
    cells integer not null, -- Cells on which every question that was asked has an answer.
    cells_left_out integer not null, -- Cells that were rated only in part.
    log_k2 double, -- The natural logarithm of the graph's K2 score.
    best_log_k2 double, -- That of the best graph. Null if the scheme is too large for exact search.
    silhouette double, -- How well the rater fits the school, from -1 to 1. Null if there is one school.
    reason text -- Why the rater has no network, or no school.
);

-- One row per run, network and arc.
create table network_arcs (
    run integer not null, -- The run.
    network integer not null, -- The network.
    rater text, -- Its rater. Null for a school's pooled network.
    parent text not null, -- The feature at the arc's tail.
    child text not null, -- The feature at its head.
    edge_confidence double, -- The share of resamples of the cells that join the two either way. Null for a school.
    arc_confidence double -- The share that join them in this direction.
);

-- One row per run, rater and pair of features.
create table network_edges (
    run integer not null, -- The run.
    rater text not null, -- The rater.
    feature_a text not null, -- The earlier feature in the scheme.
    feature_b text not null, -- The later one.
    is_present boolean not null, -- Whether the rater's graph joins them, either way.
    confidence double -- The share of resamples of the cells that do. Null without any.
);

-- One row per run, network and entry of a conditional probability table that some cell has.
create table network_tables (
    run integer not null, -- The run.
    network integer not null, -- The network.
    feature text not null, -- The table's feature.
    given text[] not null, -- The state of each of its parents, taken in the scheme's order.
    category text not null, -- The feature's own state.
    cells integer not null, -- Cells with all these states.
    probability double not null -- Their share of the cells with these states of the parents.
);

-- One row per run, school, feature and state, if there are two schools or more.
create table network_schools (
    run integer not null, -- The run.
    school integer not null, -- The school of thought.
    feature text not null, -- The feature.
    category text not null, -- Its state.
    share double not null, -- The share of cells given this state, averaged over the school's raters.
    others_share double not null -- The same over the raters of all other schools.
);

-- One row per run and pair of raters who have a school.
create table network_distances (
    run integer not null, -- The run.
    rater_a text not null, -- One rater.
    rater_b text not null, -- The other.
    hellinger double not null -- The distance between their networks' joint distributions, from 0 to 1.
);
