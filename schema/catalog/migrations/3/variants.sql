ALTER TABLE models ADD COLUMN rated_as TEXT;  -- its proven base, whose quality it takes unless it has scores of its own

CREATE TABLE file_lists (
  -- The files of some variants of one model, and all else on which their plans depend.
  id            INTEGER PRIMARY KEY,
  model         TEXT NOT NULL REFERENCES models (slug) ON DELETE CASCADE,
  context_limit INTEGER CHECK (context_limit > 0),  -- NULL: the model's
  files         TEXT NOT NULL CHECK (json_type(files) = 'array'),  -- as rows of builds; {stem} in a name is each variant's file_stem
  outline       TEXT NOT NULL  -- a checksum of all that but the sizes, by which a new variant finds its list
) STRICT;

CREATE INDEX file_lists_by_outline ON file_lists (model, outline);

CREATE TABLE variants (
  -- A fine-tune, a merge or a re-upload that has a model's shape. It is not swept.
  id           INTEGER PRIMARY KEY,
  slug         TEXT NOT NULL UNIQUE,
  name         TEXT NOT NULL COLLATE NOCASE,
  repo         TEXT COLLATE NOCASE,  -- that holds its files. NULL: the user has them
  relation     TEXT NOT NULL CHECK (relation IN ('build', 'finetune', 'merge')),
  file_list_id INTEGER NOT NULL REFERENCES file_lists (id) ON DELETE CASCADE,  -- and so its model
  file_stem    TEXT COLLATE NOCASE,
  revision     TEXT,  -- at which the Hub's repo was read
  origin       TEXT NOT NULL CHECK (origin IN ('list', 'hub', 'user')),
  source       TEXT  -- the file or folder that last changed it, which may withdraw that if a night is refused
) STRICT;

CREATE INDEX variants_by_repo ON variants (repo);
CREATE INDEX variants_by_name ON variants (name);
CREATE INDEX variants_by_stem ON variants (file_stem);
CREATE INDEX variants_by_list ON variants (file_list_id);

CREATE TABLE variant_downloads (
  -- They change every night. Kept apart, they touch few of the pages that the history stores.
  id        INTEGER PRIMARY KEY REFERENCES variants (id) ON DELETE CASCADE,
  downloads INTEGER NOT NULL CHECK (downloads >= 0)
) STRICT;
