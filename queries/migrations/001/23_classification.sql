-- One row per target of a classification run. One against the rest makes a target of each class.
create table classification_targets (
    run integer not null, -- The run.
    target text not null, -- The feature or attribute, followed by the class if it stands against the rest.
    cells integer not null, -- The cells that have a label and all the sources.
    cell_groups integer not null, -- How many are independent: copies of a tracing, or one animal's cells, count once.
    folds integer not null, -- Folds in each repeat. Leave-one-out has as many as groups.
    ensemble_sources text, -- The sources of measures that the ensemble was given.
    ensemble_measures integer, -- How many measures that was.
    paper_sources text, -- The sources of measures that the paper's models were given.
    paper_measures integer, -- How many measures that was.
    accuracy_of_choosing double -- With several pipelines: the accuracy to expect from picking the best of them.
);

-- One row per target and pipeline. Every figure is from held-out cells, averaged over repeats.
create table classification_scores (
    run integer not null, -- The run.
    target text not null, -- The target.
    model text not null, -- The classifier.
    selection text not null, -- How its measures were selected: none, gain-ratio or cfs.
    cells integer not null, -- Cells classified.
    correct integer not null, -- Cells given their label, rounded if there were repeats.
    accuracy double not null, -- The share of cells given their label.
    balanced_accuracy double not null, -- The mean of the classes' recalls.
    baseline double not null, -- The share of the largest class.
    p_value double not null, -- Exact one-sided binomial test of correct against the baseline.
    p_corrected double not null, -- The same after Holm's correction for all rows of the run.
    low double not null, -- Lower end of the accuracy's exact 95% interval.
    high double not null, -- Upper end of that interval.
    repeat_deviation double, -- Standard deviation of accuracy between repeats, if there were any.
    brier double not null, -- Squared error of the probabilities, summed over classes: 0 is best, 2 worst.
    calibration_error double not null, -- Mean gap between confidence and accuracy, over five equally full bins.
    experts integer, -- Raters to whom the model was compared, if the target is rated.
    panel_rank integer, -- One more than the number of them who beat the model on their own cells.
    median_expert double, -- Their median accuracy against the majority of the others.
    median_model double -- The model's median accuracy on each one's cells against the same majority.
);

-- One row per target, pipeline and class.
create table classification_classes (
    run integer not null, -- The run.
    target text not null, -- The target.
    model text not null, -- The classifier.
    selection text not null, -- How its measures were selected.
    label text not null, -- The class.
    cells integer not null, -- Cells of that class.
    recall double not null, -- The share of them that were recognised.
    low double not null, -- Lower end of the recall's exact 95% interval.
    high double not null, -- Upper end of that interval.
    precision double, -- The share of predictions of this class that were right. Null if it was never predicted.
    is_rare boolean not null -- Whether the class has fewer than five cells.
);

-- One row per target, pipeline, repeat and cell.
create table classification_predictions (
    run integer not null, -- The run.
    target text not null, -- The target.
    model text not null, -- The classifier.
    selection text not null, -- How its measures were selected.
    repeat integer not null, -- The repeat, from 1.
    fold integer not null, -- The fold in which the cell was held out, from 1.
    cell text not null, -- The cell.
    label text not null, -- Its label.
    predicted text not null, -- The class that the model chose.
    probability double not null -- The model's probability of the class that it chose.
);

-- One row per rated target, pipeline and rater: the machine as one more rater.
create table classification_raters (
    run integer not null, -- The run.
    target text not null, -- The target.
    model text not null, -- The classifier.
    selection text not null, -- How its measures were selected.
    rater text not null, -- The rater.
    cells integer not null, -- Classified cells that this rater and at least one other rated.
    expert_accuracy double not null, -- How often the rater chose the majority of the others.
    model_accuracy double not null -- How often the model chose that same majority.
);

-- One row per line of a J48 tree or of JRip's rules, fitted to all of a target's cells.
create table classification_rules (
    run integer not null, -- The run.
    target text not null, -- The target.
    model text not null, -- j48 or jrip.
    selection text not null, -- How its measures were selected.
    line integer not null, -- The line's number, from 1.
    text text not null -- The line.
);

-- One row per target and labelled cell that could not be classified.
create table classification_exclusions (
    run integer not null, -- The run.
    target text not null, -- The feature or attribute.
    cell text not null, -- The cell.
    reason text not null -- What it lacks.
);

-- One row per thing that a reader of a classification or prediction should know.
create table classification_notes (
    run integer not null, -- The run.
    target text not null, -- The feature or attribute.
    note text not null -- The note.
);

-- One row per prediction run.
create table prediction_models (
    run integer not null, -- The run.
    training_cells integer not null, -- Labelled cells of the other study that were learned from.
    shared_cells integer not null, -- Cells of the other study that are in this one too. None helped to type itself.
    sources text not null, -- The sources of measures.
    measures integer not null -- How many measures that was.
);

-- One row per cell typed by a model that was trained on another study.
create table predictions (
    run integer not null, -- The run.
    cell text not null, -- The cell.
    label text not null, -- Its most probable class.
    probability double not null, -- The probability of that class, if the cell is like the training cells.
    is_unlike_anything_seen boolean not null, -- Whether the cell lies outside the training data.
    strangeness double not null, -- 1 at the edge of the training data, and more beyond it.
    runner_up text not null -- The second most probable class.
);

-- One row per typed cell and class.
create table prediction_probabilities (
    run integer not null, -- The run.
    cell text not null, -- The cell.
    label text not null, -- The class.
    probability double not null -- Its probability.
);

-- One row per typed cell and each of its nearest training cells.
create table prediction_examples (
    run integer not null, -- The run.
    cell text not null, -- The typed cell.
    rank integer not null, -- 1 for the nearest.
    example text not null, -- The training cell, by its name in the other study.
    label text not null, -- The training cell's label.
    distance double not null -- The distance over the measures that tell the classes apart.
);

-- One row per typed cell and each of the measures that most favoured its label over the runner-up.
create table prediction_measures (
    run integer not null, -- The run.
    cell text not null, -- The typed cell.
    rank integer not null, -- 1 for the measure that counted most.
    source text not null, -- The measure's source.
    measure text not null, -- The measure.
    value double not null, -- The cell's value, turned upside down if the model turned the cell.
    label_median double, -- The median of the training cells that have the chosen label.
    runner_up_median double, -- The median of those that have the runner-up.
    contribution double not null -- What the measure added, roughly, to the log odds of label against runner-up.
);
