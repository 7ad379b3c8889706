CREATE TABLE measurements (
  -- A single-stream benchmark run. NULL is not stated.
  hardware        TEXT NOT NULL REFERENCES hardware (slug) ON DELETE CASCADE,
  gpu_count       INTEGER NOT NULL CHECK (gpu_count BETWEEN 1 AND 1024),  -- above 1: split by layer
  model           TEXT NOT NULL REFERENCES models (slug) ON DELETE CASCADE,
  quant           TEXT NOT NULL REFERENCES quants (slug) ON DELETE CASCADE,
  runtime         TEXT NOT NULL,
  backend         TEXT CHECK (backend IN ('cuda', 'metal', 'rocm', 'vulkan', 'sycl', 'cpu')),
  flash_attention INTEGER CHECK (flash_attention IN (0, 1)),
  kv_type         TEXT CHECK (kv_type IN ('f16', 'q8_0', 'q4_0')),
  depth_tokens    INTEGER CHECK (depth_tokens >= 0),  -- already in the cache; NULL: decode follows the prompt
  prompt_tokens   INTEGER CHECK (prompt_tokens > 0),
  gpu_layers      INTEGER CHECK (gpu_layers >= 0),    -- NULL: all
  cpu_moe_layers  INTEGER CHECK (cpu_moe_layers >= 0),
  weights_gib     REAL CHECK (weights_gib > 0),
  prefill_tok_s   REAL CHECK (prefill_tok_s > 0),
  decode_tok_s    REAL CHECK (decode_tok_s > 0),
  year            INTEGER CHECK (year BETWEEN 2000 AND 2199),  -- of the software
  tier            TEXT NOT NULL CHECK (tier IN ('A', 'B')),  -- A: llama-bench or as controlled; B: self-reported
  source          TEXT NOT NULL,
  origin          TEXT NOT NULL CHECK (origin IN ('bundled', 'user')),
  CHECK (prefill_tok_s IS NOT NULL OR decode_tok_s IS NOT NULL)
) STRICT;

-- A run is stored once. The array makes NULL equal to NULL.
CREATE UNIQUE INDEX measurements_once ON measurements (hardware, model, quant, json_array(
  gpu_count, runtime, backend, flash_attention, kv_type, depth_tokens, prompt_tokens, gpu_layers,
  cpu_moe_layers, weights_gib, prefill_tok_s, decode_tok_s, year, tier, source));

CREATE TABLE serving_measurements (
  -- A batched benchmark run.
  hardware        TEXT NOT NULL REFERENCES hardware (slug) ON DELETE CASCADE,
  gpu_count       INTEGER NOT NULL CHECK (gpu_count BETWEEN 1 AND 1024),
  tensor_parallel INTEGER NOT NULL CHECK (tensor_parallel BETWEEN 1 AND gpu_count),
  model           TEXT NOT NULL REFERENCES models (slug) ON DELETE CASCADE,
  quant           TEXT NOT NULL REFERENCES quants (slug) ON DELETE CASCADE,
  runtime         TEXT NOT NULL,
  input_tokens    INTEGER NOT NULL CHECK (input_tokens > 0),
  output_tokens   INTEGER NOT NULL CHECK (output_tokens > 0),
  concurrency     INTEGER NOT NULL CHECK (concurrency >= 1),
  ttft_ms         REAL CHECK (ttft_ms > 0),  -- queueing included
  tpot_ms         REAL CHECK (tpot_ms > 0),  -- per request
  source          TEXT NOT NULL,
  origin          TEXT NOT NULL CHECK (origin IN ('bundled', 'user')),
  CHECK (ttft_ms IS NOT NULL OR tpot_ms IS NOT NULL)
) STRICT;

CREATE UNIQUE INDEX serving_measurements_once ON serving_measurements (hardware, model, quant, json_array(
  gpu_count, tensor_parallel, runtime, input_tokens, output_tokens, concurrency, ttft_ms, tpot_ms, source));

CREATE TABLE calibration (
  -- The speed model's coefficients, as `fitgrid calibrate` fitted them.
  name  TEXT PRIMARY KEY,
  value REAL NOT NULL
) STRICT;
