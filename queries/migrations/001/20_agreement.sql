-- One row per agreement run and feature.
create table agreement_features (
    run integer not null, -- The run.
    feature text not null, -- The question.
    cells integer not null, -- Cells with a rating of it.
    compared_cells integer not null, -- Cells with two or more, on which the coefficients rest.
    raters integer not null, -- Included raters who answered it.
    paired_raters integer not null, -- Those in agreement_pairs: all, or the busiest in a very large panel.
    ratings integer not null, -- Their answers.
    draws integer not null -- The random experiments behind each p-value.
);

-- One row per agreement run, feature or category, and coefficient.
create table agreement_coefficients (
    run integer not null, -- The run.
    feature text not null, -- The question.
    category text, -- The answer, or null for the whole feature.
    statistic text not null, -- For example observed_agreement, fleiss_pi, krippendorff_alpha or gwet_ac1.
    value double, -- The estimate, or null where it is undefined.
    low double, -- The lower end of its 95% interval.
    high double, -- The upper end of its 95% interval.
    p_value double, -- The chance of so high a value among random experiments. Null for weighted coefficients.
    cells integer not null, -- Cells with two or more ratings of the feature.
    is_reliable boolean not null, -- Whether there are enough data for the interval to hold its 95%.
    note text -- Why the value is undefined, or the interval unreliable.
);

-- One row per agreement run, feature, rater and category, and one per category for the whole panel.
create table agreement_frequencies (
    run integer not null, -- The run.
    feature text not null, -- The question.
    rater text, -- The rater, or null for the whole panel.
    category text not null, -- The answer.
    ratings integer not null, -- How often it was given.
    share double, -- Its share of the rater's, or the panel's, answers.
    others_share double, -- Its share among the other raters of this rater's cells.
    agreement double -- The share of other raters who concur when this rater gives it.
);

-- One row per agreement run, feature and set of one, two or three raters left out.
create table agreement_left_out (
    run integer not null, -- The run.
    feature text not null, -- The question.
    left_out integer not null, -- How many raters were left out.
    rater_a text not null, -- The first of them.
    rater_b text, -- The second, if any.
    rater_c text, -- The third, if any.
    fleiss_pi double, -- Pi among the rest.
    selection text not null, -- all; or, where sets are too many, sampled or shortlist (of the extreme raters).
    note text -- Why pi is undefined.
);

-- One row per agreement run, feature and rater.
create table agreement_raters (
    run integer not null, -- The run.
    feature text not null, -- The question.
    rater text not null, -- The rater.
    cells integer not null, -- Cells that this rater and another both rated.
    agreement double, -- The mean share of a cell's other raters who gave the same answer.
    others_agreement double, -- How far those others agree among themselves.
    kappa double, -- Cohen's kappa of this rater against the others.
    pi_without double, -- The feature's pi without this rater.
    pi_change double, -- That pi less the whole panel's.
    is_outlier boolean not null, -- Whether the rater clearly and unusually lowers agreement.
    note text -- Why a value is undefined.
);

-- One row per agreement run, feature, category and pair of raters who share a cell.
create table agreement_pairs (
    run integer not null, -- The run.
    feature text not null, -- The question.
    category text, -- The answer set against all others, or null for the whole feature.
    rater_a text not null, -- One rater.
    rater_b text not null, -- The other.
    cells integer not null, -- Cells for which both answered.
    cohen_kappa double, -- Cohen's kappa.
    paba_kappa double, -- Kappa adjusted for prevalence and bias.
    kappa_over_max double, -- Kappa over the largest that the two raters' frequencies allow.
    note text -- Why a value is undefined.
);

-- One row per agreement run, feature and rater who read cells more than once.
create table agreement_repeats (
    run integer not null, -- The run.
    feature text not null, -- The question.
    rater text not null, -- The rater.
    cells integer not null, -- Cells that they read more than once.
    observed_agreement double, -- The share of pairs of their readings that agree.
    fleiss_pi double, -- Pi, with their readings taken as a panel.
    low double, -- The lower end of pi's 95% interval.
    high double, -- The upper end of pi's 95% interval.
    note text -- Why pi is undefined.
);

-- One row per agreement run, feature and ordered pair of categories.
create table agreement_confusion (
    run integer not null, -- The run.
    feature text not null, -- The question.
    category text not null, -- One rater's answer.
    other text not null, -- Another rater's answer for the same cell.
    pairs bigint not null, -- How often that happened.
    share double, -- Its share of all pairs that start with the category. Null if nobody chose that.
    times_chance double -- That share over the other answer's share of all pairs.
);

-- One row per agreement run, feature and pair or triple of categories merged.
create table agreement_merges (
    run integer not null, -- The run.
    feature text not null, -- The question.
    merged text not null, -- The categories, joined by a plus.
    size integer not null, -- How many they are.
    fleiss_pi double, -- Pi after the merge, or null if one category or under two cells are left.
    gain double, -- That pi less the feature's own.
    is_sampled boolean not null -- Whether merges of this size were too many, so that these are a sample.
);

-- One row per agreement run, feature and merge that the search proposes.
create table agreement_proposals (
    run integer not null, -- The run.
    feature text not null, -- The question.
    kind text not null, -- pair or triple for the best single merges, step for the path of best pairs.
    place integer not null, -- Its rank, or its step on the path.
    merged text not null, -- The categories joined by a plus, with a semicolon between groups.
    fleiss_pi double, -- Pi after the merge.
    gain double, -- That pi less the feature's own.
    low double, -- The lower end of the gain's 95% interval.
    high double -- The upper end of the gain's 95% interval.
);

-- One row per agreement run, feature and cell with two or more ratings of it.
create table agreement_disputes (
    run integer not null, -- The run.
    feature text not null, -- The question.
    cell text not null, -- The cell.
    raters integer not null, -- How many rated it.
    agreement double not null, -- The share of their pairs who agree.
    category text not null, -- The answer with most votes.
    votes integer not null, -- Its votes.
    rival text, -- The answer with the next most, or null if the raters are unanimous.
    rival_votes integer not null -- Its votes.
);

-- One row per agreement run, feature and size of a future panel.
create table agreement_planning (
    run integer not null, -- The run.
    feature text not null, -- The question.
    raters integer not null, -- Ratings per cell.
    cells integer not null, -- Cells.
    half_width double not null -- The expected half-width of pi's 95% interval.
);

-- One row per consensus run and feature.
create table consensus_fits (
    run integer not null, -- The run.
    feature text not null, -- The question.
    iterations integer not null, -- Rounds of expectation-maximisation.
    note text -- Why the feature has no consensus, if it has none.
);

-- One row per consensus run, feature, rated cell and category.
create table consensus_probabilities (
    run integer not null, -- The run.
    feature text not null, -- The question.
    cell text not null, -- The cell.
    category text not null, -- The answer.
    probability double not null -- The probability that it is the cell's true category.
);

-- One row per consensus run, feature and rated cell.
create table consensus_labels (
    run integer not null, -- The run.
    feature text not null, -- The question.
    cell text not null, -- The cell.
    category text not null, -- The likeliest category.
    probability double not null, -- Its probability.
    votes integer not null, -- Its votes.
    majority text not null, -- The category with most votes. Of tied ones, the first in the scheme.
    majority_votes integer not null, -- Its votes.
    raters integer not null, -- How many rated the cell.
    is_departure boolean not null -- Whether the two categories differ.
);

-- One row per consensus run, feature, rater, true category and answer.
create table consensus_confusion (
    run integer not null, -- The run.
    feature text not null, -- The question.
    rater text not null, -- The rater.
    category text not null, -- The cell's true category.
    answer text not null, -- The rater's answer.
    ratings double not null, -- The expected number of such ratings.
    probability double not null -- The chance of that answer, drawn towards the average rater's where ratings are few.
);
