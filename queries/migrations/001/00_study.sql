-- The read-only copy leaves out these two schemas: `bulk` for its size, `internal` because it is Petilla's own.
create schema bulk;
create schema internal;

-- Sorts cell2 before cell10.
create macro natural_key(name) as
regexp_replace(regexp_replace(name, '(\d+)', '000000000000\1', 'g'), '0*(\d{12})', '\1', 'g');

-- One row per migration applied. The highest version is the study's format.
create table study_format (
    version integer primary key, -- The migration's number.
    applied_at timestamp not null default make_timestamp(epoch_us(now())) -- When it was applied, in UTC.
);

-- One row per committed write, so that a retried write is applied once.
create table internal.writes (
    token uuid not null -- Chosen by the writer.
);

-- One row in the read-only copy, and none in the study itself.
create table publication (
    last_write text not null, -- Identifies the state of the study that the copy shows.
    measured text not null, -- Identifies the state of its measurements and imports.
    published_at timestamp not null default make_timestamp(epoch_us(now())) -- When the copy was made, in UTC.
);

-- One row per study-wide setting.
create table settings (
    name text primary key, -- The setting.
    value text -- Its value.
);

-- One row per import that added something.
create table imports (
    import_id text primary key, -- Rows that came from this import carry this id.
    kind text not null, -- ratings, cells, morphologies, recordings, images or measurements.
    file text not null, -- The name of the file or folder, without its path.
    is_simulated boolean not null default false, -- Whether the data were generated rather than observed.
    imported_at timestamp not null default make_timestamp(epoch_us(now())) -- When, in UTC.
);

-- One row per kind of input, and one per analysis for the version of its algorithm.
create table revisions (
    input text primary key, -- For example ratings, measurements:physiology or algorithm:agreement.
    revision bigint not null -- Changes whenever that input does.
);

-- One row per stored analysis. The view `runs` adds whether it is stale.
create table stored_runs (
    run integer primary key, -- The key of this run's rows in every result table.
    analysis text not null, -- Which analysis.
    parameters text not null, -- Its parameters, as JSON.
    seed bigint not null, -- The seed of its random numbers.
    version text not null, -- The version of Petilla that computed it.
    started_at timestamp not null, -- When it started, in UTC.
    seconds double not null -- How long it took.
);

-- One row per run and input that it read.
create table run_inputs (
    run integer not null, -- The run.
    input text not null, -- The kind of input.
    revision bigint not null -- Its revision when the run started, or 0 if the study had none of it.
);

-- One row per stored analysis.
create view runs (
    run, -- The key of this run's rows in every result table.
    analysis, -- Which analysis.
    parameters, -- Its parameters, as JSON.
    seed, -- The seed of its random numbers.
    version, -- The version of Petilla that computed it.
    started_at, -- When it started, in UTC.
    seconds, -- How long it took.
    is_stale -- Whether its inputs or its algorithm have changed since.
) as
with outdated as (
    select run_inputs.run
    from run_inputs
    left join revisions using (input)
    where run_inputs.revision <> coalesce(revisions.revision, 0)
)
select run, analysis, parameters, seed, version, started_at, seconds, run in (select run from outdated)
from stored_runs;

-- One row per work to cite for data that were downloaded.
create table data_credits (
    citation text primary key -- The work.
);
