CREATE TABLE quants (
  -- A format for weights, and with it the runtime that reads the format.
  slug                    TEXT PRIMARY KEY CHECK (slug GLOB '[A-Za-z0-9]*' AND slug NOT GLOB '*[^A-Za-z0-9._-]*'),
  aliases                 TEXT CHECK (json_type(aliases) = 'array'),
  runtime                 TEXT NOT NULL,
  in_grid                 INTEGER NOT NULL CHECK (in_grid IN (0, 1)),  -- swept every night, or for estimate only
  bits                    INTEGER NOT NULL CHECK (bits BETWEEN 1 AND 32),  -- as named: 4 for Q4_K_M
  bits_per_weight         REAL NOT NULL CHECK (bits_per_weight BETWEEN 1 AND 32),  -- scales included; typical for a mix
  mix                     TEXT,  -- the llama.cpp mix whose per-tensor rules size it; NULL for one width throughout
  mix_ratio               REAL CHECK (mix_ratio > 0),  -- size against that mix, where its own rules are not known
  needs_format            TEXT,  -- the arithmetic that runs it at full speed: bf16, fp8 or fp4
  quality_loss            REAL CHECK (quality_loss BETWEEN 0 AND 1),  -- the share of its quality that an 8B model loses
  reference_gb_per_b      REAL CHECK (reference_gb_per_b > 0),  -- NULL: not in the reference estimator's grid
  reference_speed_factor  REAL CHECK (reference_speed_factor > 0),
  reference_quality_label TEXT
) STRICT;

CREATE TABLE workloads (
  -- A way of using a model.
  slug                      TEXT PRIMARY KEY CHECK (slug GLOB '[a-z0-9]*' AND slug NOT GLOB '*[^a-z0-9._-]*'),
  name                      TEXT NOT NULL,
  context_tokens            INTEGER NOT NULL CHECK (context_tokens BETWEEN 1 AND 1000000000),  -- reserved in memory
  prompt_tokens             INTEGER NOT NULL CHECK (prompt_tokens BETWEEN 1 AND context_tokens),  -- read before the first token
  depth_tokens              INTEGER NOT NULL CHECK (depth_tokens BETWEEN 0 AND context_tokens),   -- in the cache while decoding
  min_decode_tok_s          REAL NOT NULL CHECK (min_decode_tok_s > 0),  -- the least usable speed
  target_decode_tok_s       REAL NOT NULL CHECK (target_decode_tok_s > min_decode_tok_s),  -- where it feels fast
  target_ttft_ms            REAL NOT NULL CHECK (target_ttft_ms > 0),
  skill                     TEXT NOT NULL CHECK (skill IN ('general', 'coding', 'reasoning')),
  reference_context_tokens  INTEGER CHECK (reference_context_tokens > 0),
  reference_ttft_multiplier REAL CHECK (reference_ttft_multiplier > 0)
) STRICT;

CREATE TABLE modes (
  -- An operating mode ranks results by these weights. It never changes a fit or a grade.
  slug                  TEXT PRIMARY KEY CHECK (slug GLOB '[a-z0-9]*' AND slug NOT GLOB '*[^a-z0-9._-]*'),
  name                  TEXT NOT NULL,
  description           TEXT,
  score_weight          REAL NOT NULL CHECK (score_weight >= 0),
  responsiveness_weight REAL NOT NULL CHECK (responsiveness_weight >= 0),
  serving_weight        REAL NOT NULL CHECK (serving_weight >= 0),
  CHECK (score_weight + responsiveness_weight + serving_weight > 0)
) STRICT;

CREATE TABLE credits (
  -- A source of facts, under the key by which records name it.
  slug    TEXT PRIMARY KEY,
  name    TEXT NOT NULL,
  license TEXT,  -- NULL: none established, so only figures were taken
  url     TEXT
) STRICT;
