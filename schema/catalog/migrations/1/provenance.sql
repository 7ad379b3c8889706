CREATE TABLE statements (
  -- What one origin has stated of one record. A record is the merger of its statements: field by
  -- field, the user's over the bundled catalog's, over the Hub's, over a scraped list's.
  kind        TEXT NOT NULL,  -- the record's table
  slug        TEXT NOT NULL,
  origin      TEXT NOT NULL CHECK (origin IN ('list', 'hub', 'bundled', 'user')),
  loaded_from TEXT NOT NULL,  -- the source that last changed it
  fields      TEXT NOT NULL CHECK (json_type(fields) = 'object'),
  PRIMARY KEY (kind, slug, origin)
) STRICT;

CREATE TABLE removed (
  -- A record that the user removed, and that no nightly refresh may bring back.
  kind TEXT NOT NULL,
  slug TEXT NOT NULL,
  PRIMARY KEY (kind, slug)
) STRICT, WITHOUT ROWID;

CREATE TABLE saved_sources (
  -- A source that every nightly run refreshes, in the order of saving.
  source  TEXT PRIMARY KEY,
  options TEXT NOT NULL CHECK (json_type(options) = 'object')  -- how to read it
) STRICT;

CREATE TABLE hub_repos (
  -- The revision at which a repo was last read, so that it is not fetched again.
  repo        TEXT PRIMARY KEY COLLATE NOCASE,
  revision    TEXT NOT NULL,
  model       TEXT REFERENCES models (slug) ON DELETE CASCADE,
  skip_reason TEXT,
  CHECK ((model IS NULL) <> (skip_reason IS NULL))
) STRICT;

CREATE TABLE ingest_state (
  -- base_data, bundled: the SHA-256 of those bundled files as last loaded.
  -- calibration: 'user' once `fitgrid calibrate` has replaced the bundled coefficients.
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;
