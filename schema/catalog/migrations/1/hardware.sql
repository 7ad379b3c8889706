CREATE TABLE hardware (
  -- A device, or a rig of several. NULL is unknown. Rates are theoretical peaks of one device.
  slug                 TEXT PRIMARY KEY CHECK (
    -- It names files and half of a page's name, "{model}-on-{hardware}", which must split one way.
    slug GLOB '[a-z0-9]*' AND slug NOT GLOB '*[^a-z0-9._-]*' AND instr('-' || slug || '-', '-on-') = 0),
  name                 TEXT NOT NULL,
  vendor               TEXT,            -- in lower case: nvidia, amd, intel, apple, generic
  segment              TEXT CHECK (segment IN ('consumer', 'laptop', 'workstation', 'datacenter', 'soc', 'cpu')),
  memory_kind          TEXT CHECK (memory_kind IN ('discrete', 'unified', 'system')),
  architecture         TEXT,            -- the chip family, such as ada or apple-m4
  memory_gib           REAL CHECK (memory_gib > 0 AND memory_gib <= 65536),  -- installed, before any reserve
  bandwidth_gb_s       REAL CHECK (bandwidth_gb_s BETWEEN 1 AND 200000),
  fp32_tflops          REAL CHECK (fp32_tflops > 0 AND fp32_tflops <= 5000),
  fp16_matrix_tflops   REAL CHECK (fp16_matrix_tflops > 0 AND fp16_matrix_tflops <= 100000),  -- dense, FP32 accumulate
  compute_units        INTEGER CHECK (compute_units > 0),
  formats              TEXT CHECK (json_type(formats) = 'array'),  -- native arithmetic: fp16, bf16, int8, fp8, fp4
  pcie_gb_s            REAL CHECK (pcie_gb_s > 0),          -- one direction
  interconnect_gb_s    REAL CHECK (interconnect_gb_s > 0),  -- GPU to GPU, one direction
  tdp_w                REAL CHECK (tdp_w > 0 AND tdp_w <= 30000),
  released             TEXT,            -- YYYY, YYYY-MM or YYYY-MM-DD
  launch_price_usd     REAL CHECK (launch_price_usd > 0),
  aliases              TEXT CHECK (json_type(aliases) = 'array'),  -- what drivers call it; not unique
  checked              INTEGER CHECK (checked >= 0),  -- how many sources agree on memory and bandwidth
  sources              TEXT CHECK (json_type(sources) = 'array'),  -- keys of credits
  host_ram_gib         REAL CHECK (host_ram_gib >= 0 AND host_ram_gib <= 65536),
  host_bandwidth_gb_s  REAL CHECK (host_bandwidth_gb_s >= 1),
  rig_of               TEXT REFERENCES hardware (slug),
  gpu_count            INTEGER NOT NULL DEFAULT 1 CHECK (gpu_count BETWEEN 1 AND 128),
  reference_efficiency REAL CHECK (reference_efficiency > 0 AND reference_efficiency <= 1),
  reference_link       TEXT CHECK (reference_link IN ('pcie3', 'pcie4', 'pcie5', 'nvlink', 'unified')),
  origin               TEXT NOT NULL CHECK (origin IN ('automatic', 'bundled', 'user')),
  loaded_from          TEXT NOT NULL,
  -- A rig takes its specs from its device.
  CHECK (rig_of IS NOT NULL OR (memory_gib IS NOT NULL AND bandwidth_gb_s IS NOT NULL AND memory_kind IS NOT NULL))
) STRICT;
