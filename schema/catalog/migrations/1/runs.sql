CREATE TABLE runs (
  -- One row for each `run`, `compute` and `rollback`. NULL: it did not get that far.
  id               INTEGER PRIMARY KEY,
  command          TEXT NOT NULL,
  started_at       TEXT NOT NULL,  -- UTC
  finished_at      TEXT,
  status           TEXT NOT NULL CHECK (status IN ('running', 'published', 'refused', 'failed', 'stopped', 'killed')),
  message          TEXT,           -- why it did not publish
  fitgrid_version  TEXT NOT NULL,
  estimator        TEXT,
  inputs_sha256    TEXT,           -- of the catalog that was swept
  model_count      INTEGER,
  hardware_count   INTEGER,
  result_count     INTEGER,
  rejected_count   INTEGER,
  rejected         TEXT NOT NULL CHECK (json_type(rejected) = 'array'),  -- each with its file, line and cause
  phase_seconds    TEXT NOT NULL CHECK (json_type(phase_seconds) = 'object')
) STRICT;
