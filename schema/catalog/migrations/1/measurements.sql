CREATE TABLE measurements (
  -- A single-stream benchmark run. NULL is not stated.
  hardware        TEXT NOT NULL,
  gpu_count       INTEGER NOT NULL CHECK (gpu_count >= 1),  -- above 1: split by layer
  model           TEXT NOT NULL,
  quant           TEXT NOT NULL,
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
  year            INTEGER,  -- of the software
  tier            TEXT NOT NULL CHECK (tier IN ('A', 'B')),  -- A: llama-bench or as controlled; B: self-reported
  source          TEXT NOT NULL,
  CHECK (prefill_tok_s IS NOT NULL OR decode_tok_s IS NOT NULL)
) STRICT;

CREATE TABLE serving_measurements (
  -- A batched benchmark run.
  hardware        TEXT NOT NULL,
  gpu_count       INTEGER NOT NULL CHECK (gpu_count >= 1),
  tensor_parallel INTEGER NOT NULL CHECK (tensor_parallel >= 1),
  model           TEXT NOT NULL,
  quant           TEXT NOT NULL,
  runtime         TEXT NOT NULL,
  input_tokens    INTEGER NOT NULL CHECK (input_tokens > 0),
  output_tokens   INTEGER NOT NULL CHECK (output_tokens > 0),
  concurrency     INTEGER NOT NULL CHECK (concurrency >= 1),
  ttft_ms         REAL CHECK (ttft_ms > 0),  -- queueing included
  tpot_ms         REAL CHECK (tpot_ms > 0),  -- per request
  source          TEXT NOT NULL,
  CHECK (ttft_ms IS NOT NULL OR tpot_ms IS NOT NULL)
) STRICT;

CREATE TABLE calibration (
  -- The speed model's coefficients, as `fitgrid calibrate` fitted them.
  name  TEXT PRIMARY KEY,
  value REAL NOT NULL
) STRICT;
