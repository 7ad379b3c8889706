-- The tables under the views. They are private: their names and columns may change in any release.
-- A row's id is its place in the grid, so rows are appended in order and need no other index.
-- The small tables (_models, _needs, _outcomes and so on) take their columns from their records.
-- Small figures share a column, since each column costs the sweep about 5% of its speed.
-- "mgib" is a thousandth of a GiB.

CREATE TABLE _cells (
  -- rowid = 1 + ((model * hardware_count + hardware) * workload_count + workload) * quant_count + quant
  -- Naming the id would cost a search or a copy for each row. Counting from 1 survives a VACUUM.
  judgement     INTEGER,  -- from bit 0: score (7 bits), the quant table's score (7), speed factor in permille (10), outcome id
  required_mgib INTEGER,
  runtime_mgib  INTEGER,
  host_ram_mgib INTEGER,
  decode_centi  INTEGER,  -- hundredths of a token a second
  prefill_deci  INTEGER,  -- tenths of a token a second
  ttft_ms       INTEGER,
  safe_context  INTEGER,
  bands         INTEGER,  -- percent: decode low (7 bits), high - 100 (8), prefill low (7), high - 100 (8); then users
  offload       INTEGER   -- percent (7 bits), host layers (12), CPU expert layers (12), context tokens (30)
);

CREATE TABLE _picks (
  -- id = (model * hardware_count + hardware) * workload_count + workload
  id                 INTEGER PRIMARY KEY,
  quant_id           INTEGER,
  summary_quant_id   INTEGER,
  highest_quant_id   INTEGER,
  responsiveness_pct INTEGER,
  serving_pct        INTEGER,
  upgrade_1          INTEGER,  -- hardware id * 16 + a bit for each reason
  upgrade_2          INTEGER,
  upgrade_3          INTEGER
);

CREATE TABLE _steps (
  -- id = pick * 4 + position
  id             INTEGER PRIMARY KEY,
  kind           INTEGER,  -- an id of _step_kinds
  hardware_id    INTEGER,
  quant_id       INTEGER,
  context_tokens INTEGER,
  fit            INTEGER,  -- an id of _fits
  score          INTEGER,
  required_mgib  INTEGER,
  decode_centi   INTEGER,
  ttft_ms        INTEGER
);
