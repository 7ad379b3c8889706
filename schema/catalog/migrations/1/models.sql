CREATE TABLE models (
  -- A text generator. NULL is unknown.
  slug                    TEXT PRIMARY KEY CHECK (slug GLOB '[a-z0-9]*' AND slug NOT GLOB '*[^a-z0-9._-]*'),
  name                    TEXT NOT NULL,
  organization            TEXT,
  hf_repo                 TEXT,
  nominal_params_b        REAL CHECK (nominal_params_b > 0 AND nominal_params_b <= 100000),  -- as marketed, in billions
  active_params_b         REAL CHECK (active_params_b > 0),  -- as marketed, for models with experts
  parameters              INTEGER CHECK (parameters > 0),    -- the checkpoint's count, towers and all
  context_limit           INTEGER CHECK (context_limit BETWEEN 1 AND 1000000000),  -- tokens, as shipped
  license                 TEXT,
  released                TEXT,  -- YYYY, YYYY-MM or YYYY-MM-DD
  capabilities            TEXT CHECK (json_type(capabilities) = 'array'),
  ollama                  TEXT,  -- these four: the model's name for each tool
  lmstudio_repo           TEXT,
  gguf_repo               TEXT,
  mlx_repo                TEXT,
  base_model              TEXT,  -- the repo that it was tuned or quantized from
  layers                  INTEGER CHECK (layers > 0),  -- these four: as a source stated them, never inferred
  heads                   INTEGER CHECK (heads > 0),
  kv_heads                INTEGER CHECK (kv_heads > 0),
  head_dim                INTEGER CHECK (head_dim > 0),
  architecture            TEXT NOT NULL CHECK (json_type(architecture) = 'object'),  -- its layers; docs/method.md
  benchmarks              TEXT CHECK (json_type(benchmarks) = 'object'),
  sources                 TEXT CHECK (json_type(sources) = 'array'),     -- keys of credits
  unverified              TEXT CHECK (json_type(unverified) = 'array'),  -- fields that no source confirmed
  reference_quality       REAL CHECK (reference_quality BETWEEN 0 AND 100),
  reference_decode_factor REAL CHECK (reference_decode_factor > 0),
  reference_default_quant TEXT REFERENCES quants (slug),
  origin                  TEXT NOT NULL CHECK (origin IN ('automatic', 'bundled', 'user')),
  loaded_from             TEXT NOT NULL
) STRICT;

CREATE INDEX models_by_repo ON models (hf_repo COLLATE NOCASE);

CREATE TABLE model_files (
  -- The exact size of a real file, which overrides the computed size of that quant.
  model         TEXT NOT NULL REFERENCES models (slug) ON DELETE CASCADE,
  quant         TEXT NOT NULL REFERENCES quants (slug) ON DELETE CASCADE,
  weights_bytes INTEGER NOT NULL CHECK (weights_bytes > 0),  -- all shards, without the vision tower
  repo          TEXT,
  file_name     TEXT,
  PRIMARY KEY (model, quant)
) STRICT;
