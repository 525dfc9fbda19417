-- One row per clustering and cell.
create table cluster_cells (
    run integer not null, -- The run.
    cell text not null, -- The cell.
    cluster integer not null, -- Its cluster. They are numbered from 1, largest first.
    is_exemplar boolean not null, -- Whether it stands for its cluster: the exemplar, or the cell nearest the centre.
    label text, -- Its label, if the run had a target. Labels play no part in the clustering.
    pc1 double, -- Its score on the first principal component. Null for clusters of ratings.
    pc2 double, -- Its score on the second.
    pc3 double, -- Its score on the third.
    pc4 double, -- Its score on the fourth.
    position integer -- Its place, from 0, along the heat map and the dendrogram. Null for clusters of ratings.
);

-- One row per clustering and cluster.
create table clusters (
    run integer not null, -- The run.
    cluster integer not null, -- The cluster.
    cells integer not null, -- Its size.
    exemplar text not null, -- The cell that stands for it.
    description text not null, -- Its votes, or the measures that define it, in words.
    stability double, -- Mean Jaccard index with its best match in 80% samples of the cells. Null without resamples.
    resamples integer -- The samples behind that mean: those that converged and held some of its cells.
);

-- One row per clustering and number of clusters or preference that it tried.
create table cluster_trials (
    run integer not null, -- The run.
    trial integer not null, -- Its place, from 1, by preference and then by number of clusters.
    is_chosen boolean not null, -- Whether this is the run's result.
    is_converged boolean not null, -- False if affinity propagation did not settle. It then has no figures.
    preference double, -- For affinity propagation, the preference.
    iterations integer, -- For affinity propagation, the iterations until it had settled.
    clusters integer, -- The number of clusters.
    cost double, -- Summed distance to the centres: Hamming for k-modes, else squared Euclidean.
    silhouette double, -- The mean silhouette of at most 2,000 cells. Null for one cluster, or one for each cell.
    exemplar_accuracy double, -- The share of scored cells that have their exemplar's label. Null without labels.
    scored_cells integer, -- Labelled cells that are not exemplars and whose exemplar is labelled.
    adjusted_rand double -- The adjusted Rand index of clusters and labels. Null with fewer than two classes.
);

-- One row per clustering of ratings, cluster and category.
create table cluster_votes (
    run integer not null, -- The run.
    cluster integer not null, -- The cluster.
    feature text not null, -- The feature.
    category text not null, -- The category.
    votes integer not null, -- The votes that the cluster's cells got.
    share double not null -- Those votes over the number of times that a rater rated one of its cells.
);

-- One row per clustering of measurements, cluster and measure among the eight that best set it apart.
create table cluster_measures (
    run integer not null, -- The run.
    cluster integer not null, -- The cluster.
    rank integer not null, -- 1 for the most telling measure.
    source text not null, -- The measure's source.
    measure text not null, -- The measure.
    auc double not null, -- The chance that a member's value exceeds another cell's: 0.5 is no difference.
    median_inside double not null, -- The median of its members, in the measure's unit.
    median_outside double not null -- The median of the other cells.
);

-- One row per clustering of measurements, cell and defined measure among the 30 that differ most between clusters.
create table cluster_heat (
    run integer not null, -- The run.
    cell text not null, -- The cell.
    place integer not null, -- The measure's row in the heat map, from 1.
    source text not null, -- The measure's source.
    measure text not null, -- The measure.
    score double not null -- The cell's rank on the measure, scaled to mean 0 and deviation 1.
);

-- One row per clustering of measurements and leading principal component.
create table cluster_components (
    run integer not null, -- The run.
    component integer not null, -- The component, from 1.
    explained double not null, -- The share of variance that it explains.
    is_clustered boolean not null -- Whether k-means ran on it. The other methods use the scaled measures themselves.
);

-- One row per clustering by Ward's method and merge.
create table cluster_merges (
    run integer not null, -- The run.
    step integer not null, -- The merge, from 1.
    height double not null, -- Ward's distance between the two parts.
    left_position double not null, -- Where one part lies along the dendrogram, on the scale of cluster_cells.position.
    left_height double not null, -- The height at which that part formed, or 0 for a single cell.
    right_position double not null, -- Where the other part lies.
    right_height double not null -- The height at which the other part formed.
);

-- One row per clustering of measurements and cell or measure that it left out.
create table cluster_exclusions (
    run integer not null, -- The run.
    kind text not null, -- cell or measure.
    name text not null, -- The cell, or the source and measure.
    reason text not null -- Why.
);
