-- A small results.db of format 1, with all but a few coefficients left out.
PRAGMA application_id = 1179079251; PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
INSERT INTO _cells VALUES(16389289,4907,1114,0,11857,16080,318,8192,46788713535,0);
INSERT INTO _cells VALUES(16390321,5310,1114,0,11197,16052,319,8192,45714971711,0);
INSERT INTO _cells VALUES(16390708,5640,1114,0,10689,16029,319,8192,45714971711,0);
INSERT INTO _cells VALUES(33168182,6024,1114,0,10699,21089,243,8192,45714971711,0);
INSERT INTO _cells VALUES(49945527,6814,1114,0,9807,17106,299,8192,44641229887,0);
INSERT INTO _cells VALUES(49945527,7110,1114,0,9461,17083,300,8192,44641229887,0);
INSERT INTO _cells VALUES(49945656,7849,1114,0,8684,17025,301,8192,43567488063,0);
INSERT INTO _cells VALUES(49945656,9542,1114,0,7848,24924,205,8192,41420002879,0);
INSERT INTO _cells VALUES(49847352,16094,1114,0,4511,21005,244,8192,34977550783,0);
INSERT INTO _cells VALUES(50331648,6322,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10061,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9360,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9636,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,12480,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,18980,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(83464740,4907,1114,0,11857,14919,1373,8192,31756327999,0);
INSERT INTO _cells VALUES(100242730,5310,1114,0,11197,14895,1375,8192,31756327999,0);
INSERT INTO _cells VALUES(100243117,5640,1114,0,10689,14876,1377,8192,31756327999,0);
INSERT INTO _cells VALUES(117053359,6024,1114,0,10699,19609,1044,8192,40346262591,0);
INSERT INTO _cells VALUES(117037104,6814,1114,0,9807,15888,1289,8192,32830069823,0);
INSERT INTO _cells VALUES(117037104,7110,1114,0,9461,15868,1291,8192,32830069823,0);
INSERT INTO _cells VALUES(117037233,7849,1114,0,8684,15818,1295,8192,32830069823,0);
INSERT INTO _cells VALUES(117053617,9542,1114,0,7848,23249,881,8192,41420002879,0);
INSERT INTO _cells VALUES(116234030,16094,1114,0,4511,19617,1044,8192,34977550783,0);
INSERT INTO _cells VALUES(50331648,6322,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10061,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9360,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9636,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,12480,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,18980,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(83152670,4907,1114,0,11268,13610,3010,8192,11355233343,0);
INSERT INTO _cells VALUES(83284516,5310,1114,0,10670,13590,3014,8192,11355233343,0);
INSERT INTO _cells VALUES(83334055,5640,1114,0,10208,13574,3018,8192,11355233343,0);
INSERT INTO _cells VALUES(117036201,6024,1114,0,10217,17931,2284,8192,14576458815,0);
INSERT INTO _cells VALUES(117019817,6814,1114,0,9401,14510,2823,8192,12428975167,0);
INSERT INTO _cells VALUES(116970794,7110,1114,0,9082,14493,2826,8192,12428975167,0);
INSERT INTO _cells VALUES(116872490,7849,1114,0,8364,14452,2834,8192,12428975167,0);
INSERT INTO _cells VALUES(116725034,9542,1114,0,7586,21337,1920,8192,16723940927,0);
INSERT INTO _cells VALUES(132535207,16094,1114,0,4423,18028,2272,8192,13502714431,0);
INSERT INTO _cells VALUES(50331648,6322,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10061,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9360,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9636,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,12480,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,18980,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(83153315,4907,1114,0,11268,15673,653,8192,28535102527,0);
INSERT INTO _cells VALUES(100062506,5310,1114,0,10670,15647,654,8192,28535102527,0);
INSERT INTO _cells VALUES(100111916,5640,1114,0,10208,15625,655,8192,28535102527,0);
INSERT INTO _cells VALUES(117036975,6024,1114,0,10217,20571,498,8192,34977553471,0);
INSERT INTO _cells VALUES(117020591,6814,1114,0,9401,16680,614,8192,29608844351,0);
INSERT INTO _cells VALUES(116971568,7110,1114,0,9082,16657,615,8192,29608844351,0);
INSERT INTO _cells VALUES(116873264,7849,1114,0,8364,16603,617,8192,28535102527,0);
INSERT INTO _cells VALUES(116725808,9542,1114,0,7586,24339,421,8192,39272519231,0);
INSERT INTO _cells VALUES(115758765,16094,1114,0,4423,20521,499,8192,31756325439,0);
INSERT INTO _cells VALUES(50331648,6322,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10061,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9360,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9636,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,12480,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,18980,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(16389289,4407,1114,0,11857,14919,1373,8192,38198778943,0);
INSERT INTO _cells VALUES(16390321,4810,1114,0,11197,14895,1375,8192,38198778943,0);
INSERT INTO _cells VALUES(16390708,5140,1114,0,10689,14876,1377,8192,38198778943,0);
INSERT INTO _cells VALUES(33168182,5524,1114,0,10699,19609,1044,8192,48936197183,0);
INSERT INTO _cells VALUES(49945527,6314,1114,0,9807,15888,1289,8192,40346262591,0);
INSERT INTO _cells VALUES(49945527,6610,1114,0,9461,15868,1291,8192,40346262591,0);
INSERT INTO _cells VALUES(49945656,7349,1114,0,8684,15818,1295,8192,40346262591,0);
INSERT INTO _cells VALUES(49945656,9042,1114,0,7848,23249,881,8192,56452388415,0);
INSERT INTO _cells VALUES(49945656,15594,1114,0,4511,19617,1044,8192,46788710847,0);
INSERT INTO _cells VALUES(50331648,5822,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9561,1114,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,8860,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9136,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,11980,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,18480,3022,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(150607017,4350,557,0,12311,16080,318,8192,22092651583,0);
INSERT INTO _cells VALUES(150608049,4753,557,0,11601,16052,319,8192,21018909759,0);
INSERT INTO _cells VALUES(150608436,5083,557,0,11057,16029,319,8192,21018909759,0);
INSERT INTO _cells VALUES(167385910,5467,557,0,11067,21089,243,8192,21018909759,0);
INSERT INTO _cells VALUES(184163255,6257,557,0,10116,17106,299,8192,19945167935,0);
INSERT INTO _cells VALUES(184163255,6553,557,0,9748,17083,300,8192,19945167935,0);
INSERT INTO _cells VALUES(184163384,7292,557,0,8925,17025,301,8192,18871426111,0);
INSERT INTO _cells VALUES(184163384,8985,557,0,8045,24924,205,8192,16723940543,0);
INSERT INTO _cells VALUES(184065080,15537,557,0,4575,21005,244,8192,10281488575,0);
INSERT INTO _cells VALUES(50331648,5765,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9504,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,7849,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,8125,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10969,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,17469,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(200905252,4350,557,0,12311,14919,1373,8192,22092651583,0);
INSERT INTO _cells VALUES(217683242,4753,557,0,11601,14895,1375,8192,21018909759,0);
INSERT INTO _cells VALUES(217683629,5083,557,0,11057,14876,1377,8192,21018909759,0);
INSERT INTO _cells VALUES(234493871,5467,557,0,11067,19609,1044,8192,21018909759,0);
INSERT INTO _cells VALUES(234477616,6257,557,0,10116,15888,1289,8192,19945167935,0);
INSERT INTO _cells VALUES(234477616,6553,557,0,9748,15868,1291,8192,19945167935,0);
INSERT INTO _cells VALUES(234477745,7292,557,0,8925,15818,1295,8192,18871426111,0);
INSERT INTO _cells VALUES(234494129,8985,557,0,8045,23249,881,8192,16723940543,0);
INSERT INTO _cells VALUES(233674542,15537,557,0,4575,19617,1044,8192,10281488575,0);
INSERT INTO _cells VALUES(50331648,5765,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9504,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,7849,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,8125,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10969,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,17469,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(200593182,4350,557,0,11678,13610,3010,8192,11355233343,0);
INSERT INTO _cells VALUES(200725028,4753,557,0,11037,13590,3014,8192,11355233343,0);
INSERT INTO _cells VALUES(200774567,5083,557,0,10543,13574,3018,8192,11355233343,0);
INSERT INTO _cells VALUES(234476713,5467,557,0,10553,17931,2284,8192,14576458815,0);
INSERT INTO _cells VALUES(234460329,6257,557,0,9684,14510,2823,8192,12428975167,0);
INSERT INTO _cells VALUES(234411306,6553,557,0,9347,14493,2826,8192,12428975167,0);
INSERT INTO _cells VALUES(234313002,7292,557,0,8587,14452,2834,8192,12428975167,0);
INSERT INTO _cells VALUES(234165546,8985,557,0,7769,21337,1920,8192,16723940543,0);
INSERT INTO _cells VALUES(249975719,15537,557,0,4484,18028,2272,8192,10281488703,0);
INSERT INTO _cells VALUES(50331648,5765,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9504,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,7849,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,8125,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10969,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,17469,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(200593827,4350,557,0,11678,15673,653,8192,22092651583,0);
INSERT INTO _cells VALUES(217503018,4753,557,0,11037,15647,654,8192,21018909759,0);
INSERT INTO _cells VALUES(217552428,5083,557,0,10543,15625,655,8192,21018909759,0);
INSERT INTO _cells VALUES(234477487,5467,557,0,10553,20571,498,8192,21018909759,0);
INSERT INTO _cells VALUES(234461103,6257,557,0,9684,16680,614,8192,19945167935,0);
INSERT INTO _cells VALUES(234412080,6553,557,0,9347,16657,615,8192,19945167935,0);
INSERT INTO _cells VALUES(234313776,7292,557,0,8587,16603,617,8192,18871426111,0);
INSERT INTO _cells VALUES(234166320,8985,557,0,7769,24339,421,8192,16723940543,0);
INSERT INTO _cells VALUES(233199277,15537,557,0,4484,20521,499,8192,10281488703,0);
INSERT INTO _cells VALUES(50331648,5765,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9504,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,7849,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,8125,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10969,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,17469,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(150607017,3850,557,0,12311,14919,1373,8192,38198778943,0);
INSERT INTO _cells VALUES(150608049,4253,557,0,11601,14895,1375,8192,38198778943,0);
INSERT INTO _cells VALUES(150608436,4583,557,0,11057,14876,1377,8192,38198778943,0);
INSERT INTO _cells VALUES(167385910,4967,557,0,11067,19609,1044,8192,41420004415,0);
INSERT INTO _cells VALUES(184163255,5757,557,0,10116,15888,1289,8192,39272520767,0);
INSERT INTO _cells VALUES(184163255,6053,557,0,9748,15868,1291,8192,39272520767,0);
INSERT INTO _cells VALUES(184163384,6792,557,0,8925,15818,1295,8192,37125037119,0);
INSERT INTO _cells VALUES(184163384,8485,557,0,8045,23249,881,8192,33903809727,0);
INSERT INTO _cells VALUES(184163384,15037,557,0,4575,19617,1044,8192,19945164991,0);
INSERT INTO _cells VALUES(50331648,5265,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,9004,557,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,7349,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,7625,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,10469,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO _cells VALUES(50331648,16969,1511,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO _picks VALUES(0,7,7,8,69,70,NULL,NULL,NULL);
INSERT INTO _picks VALUES(1,7,7,8,55,70,NULL,NULL,NULL);
INSERT INTO _picks VALUES(2,7,7,8,55,48,NULL,NULL,NULL);
INSERT INTO _picks VALUES(3,7,7,8,62,69,NULL,NULL,NULL);
INSERT INTO _picks VALUES(4,7,7,8,67,76,NULL,NULL,NULL);
INSERT INTO _picks VALUES(5,7,7,8,69,48,NULL,NULL,NULL);
INSERT INTO _picks VALUES(6,7,7,8,56,48,NULL,NULL,NULL);
INSERT INTO _picks VALUES(7,7,7,8,55,48,NULL,NULL,NULL);
INSERT INTO _picks VALUES(8,7,7,8,62,48,NULL,NULL,NULL);
INSERT INTO _picks VALUES(9,7,7,8,67,65,NULL,NULL,NULL);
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
CREATE TABLE _fits (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO _fits VALUES(0,'runs_well');
INSERT INTO _fits VALUES(1,'tight_fit');
INSERT INTO _fits VALUES(2,'offload');
INSERT INTO _fits VALUES(3,'compromised');
INSERT INTO _fits VALUES(4,'too_heavy');
INSERT INTO _fits VALUES(5,'unsupported');
CREATE TABLE _step_kinds (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO _step_kinds VALUES(0,'smaller_quant');
INSERT INTO _step_kinds VALUES(1,'q8_cache');
INSERT INTO _step_kinds VALUES(2,'shorter_context');
INSERT INTO _step_kinds VALUES(3,'other_device');
INSERT INTO _step_kinds VALUES(4,'more_vram');
INSERT INTO _step_kinds VALUES(5,'larger_pool');
INSERT INTO _step_kinds VALUES(6,'remove_offload');
INSERT INTO _step_kinds VALUES(7,'more_bandwidth');
INSERT INTO _step_kinds VALUES(8,'prefer_cuda');
INSERT INTO _step_kinds VALUES(9,'buy_headroom');
INSERT INTO _step_kinds VALUES(10,'more_host_ram');
CREATE TABLE _reason_sets (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO _reason_sets VALUES(0,'');
INSERT INTO _reason_sets VALUES(1,'makes_it_fit');
INSERT INTO _reason_sets VALUES(2,'removes_offload');
INSERT INTO _reason_sets VALUES(3,'makes_it_fit removes_offload');
INSERT INTO _reason_sets VALUES(4,'faster');
INSERT INTO _reason_sets VALUES(5,'makes_it_fit faster');
INSERT INTO _reason_sets VALUES(6,'removes_offload faster');
INSERT INTO _reason_sets VALUES(7,'makes_it_fit removes_offload faster');
INSERT INTO _reason_sets VALUES(8,'adds_headroom');
INSERT INTO _reason_sets VALUES(9,'makes_it_fit adds_headroom');
INSERT INTO _reason_sets VALUES(10,'removes_offload adds_headroom');
INSERT INTO _reason_sets VALUES(11,'makes_it_fit removes_offload adds_headroom');
INSERT INTO _reason_sets VALUES(12,'faster adds_headroom');
INSERT INTO _reason_sets VALUES(13,'makes_it_fit faster adds_headroom');
INSERT INTO _reason_sets VALUES(14,'removes_offload faster adds_headroom');
INSERT INTO _reason_sets VALUES(15,'makes_it_fit removes_offload faster adds_headroom');
CREATE TABLE _upgrade_slots (id INTEGER PRIMARY KEY);
INSERT INTO _upgrade_slots VALUES(1);
INSERT INTO _upgrade_slots VALUES(2);
INSERT INTO _upgrade_slots VALUES(3);
CREATE TABLE _run (computed_at TEXT, fitgrid_version TEXT, estimator TEXT, inputs_sha256 TEXT, calibration_sha256 TEXT, model_count INTEGER, hardware_count INTEGER, workload_count INTEGER, quant_count INTEGER);
INSERT INTO _run VALUES('2026-12-25T10:17:28Z','1.0.0','calibrated','9f7d2656e2eb9297b47674bee5096acb0c8d8a25987586e6e2cd75c05db7fc61','37d88b9ef5d4b7ce282b62c1b36c206994dbdf1e92fb39a8cb012715f480d743',1,2,5,15);
CREATE TABLE _models (id INTEGER PRIMARY KEY, slug TEXT NOT NULL UNIQUE, name TEXT, organization TEXT, hf_repo TEXT, nominal_params_b REAL, active_params_b REAL, parameters INTEGER, context_limit INTEGER, license TEXT, released TEXT, capabilities TEXT, ollama TEXT, lmstudio_repo TEXT, gguf_repo TEXT, mlx_repo TEXT, base_model TEXT, layers INTEGER, heads INTEGER, kv_heads INTEGER, head_dim INTEGER, architecture TEXT, benchmarks TEXT, sources TEXT, unverified TEXT, reference_quality REAL, reference_decode_factor REAL, reference_default_quant TEXT, origin TEXT, loaded_from TEXT, shape_basis TEXT, shape_note TEXT, layer_count INTEGER, params_b REAL, text_parameters INTEGER, active_parameters INTEGER, quality REAL, coding_quality REAL, reasoning_quality REAL, quality_basis TEXT);
INSERT INTO _models VALUES(0,'our-model','Our team''s 8B',NULL,NULL,NULL,NULL,NULL,8192,NULL,NULL,'[]',NULL,NULL,NULL,NULL,NULL,32,32,8,128,'{"basis":"exact","family":"llama","groups":[{"attention":{"head_dim":128,"heads":32,"kv_heads":8},"ffn":{"width":14336},"vector_weights":8192}],"hidden_size":4096,"layer_count":32,"vector_weights":4096,"vocabulary":128256}','{}','[]','[]',NULL,NULL,NULL,'user','models.json','exact',NULL,32,8.0299999999999993605,8030261248,8030261248,56.0,56.0,56.0,'estimated');
CREATE TABLE _model_files (model TEXT, quant TEXT, weights_bytes INTEGER, repo TEXT, file_name TEXT);
INSERT INTO _model_files VALUES('our-model','Q4_K_M',5368709120,NULL,NULL);
CREATE TABLE _hardware (id INTEGER PRIMARY KEY, slug TEXT NOT NULL UNIQUE, name TEXT, vendor TEXT, segment TEXT, memory_kind TEXT, architecture TEXT, memory_gib REAL, bandwidth_gb_s REAL, fp32_tflops REAL, fp16_matrix_tflops REAL, compute_units INTEGER, formats TEXT, pcie_gb_s REAL, interconnect_gb_s REAL, tdp_w REAL, released TEXT, launch_price_usd REAL, aliases TEXT, checked INTEGER, sources TEXT, host_ram_gib REAL, host_bandwidth_gb_s REAL, rig_of TEXT, gpu_count INTEGER, reference_efficiency REAL, reference_link TEXT, origin TEXT, loaded_from TEXT, bandwidth_class TEXT, used_host_ram_gib REAL, used_host_bandwidth_gb_s REAL);
INSERT INTO _hardware VALUES(0,'2x-our-card','2x our-card',NULL,NULL,'discrete',NULL,24.0,936.0,NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,700.0,'[]',NULL,'[]',NULL,NULL,'our-card',2,NULL,NULL,'user','cards.csv','high',64.0,89.599999999999994319);
INSERT INTO _hardware VALUES(1,'our-card','our-card',NULL,NULL,'discrete',NULL,24.0,936.0,NULL,NULL,NULL,'[]',NULL,NULL,NULL,NULL,700.0,'[]',NULL,'[]',128.0,NULL,NULL,1,NULL,NULL,'user','cards.csv','high',128.0,89.599999999999994319);
CREATE TABLE _workloads (id INTEGER PRIMARY KEY, slug TEXT NOT NULL UNIQUE, name TEXT, context_tokens INTEGER, prompt_tokens INTEGER, depth_tokens INTEGER, min_decode_tok_s REAL, target_decode_tok_s REAL, target_ttft_ms REAL, skill TEXT, reference_context_tokens INTEGER, reference_ttft_multiplier REAL);
INSERT INTO _workloads VALUES(0,'chat','Chat',8192,512,2048,3.0,25.0,1500.0,'general',8000,1.1999999999999999555);
INSERT INTO _workloads VALUES(1,'coding','Coding',16384,2048,4096,6.0,40.0,3000.0,'coding',16000,2.2000000000000001776);
INSERT INTO _workloads VALUES(2,'agentic_coding','Agentic Coding',32768,8192,16384,10.0,50.0,8000.0,'coding',32000,3.2000000000000001776);
INSERT INTO _workloads VALUES(3,'reasoning','Reasoning',16384,1024,8192,8.0,50.0,4000.0,'reasoning',16000,2.6000000000000000888);
INSERT INTO _workloads VALUES(4,'summaries','summaries',4096,2048,2048,5.0,20.0,4000.0,'general',NULL,NULL);
CREATE TABLE _quants (id INTEGER PRIMARY KEY, slug TEXT NOT NULL UNIQUE, aliases TEXT, runtime TEXT, in_grid INTEGER, bits INTEGER, bits_per_weight REAL, mix TEXT, mix_ratio REAL, needs_format TEXT, quality_loss REAL, reference_gb_per_b REAL, reference_speed_factor REAL, reference_quality_label TEXT, swept_runtime TEXT, quality_label TEXT);
INSERT INTO _quants VALUES(0,'Q2_K','[]','llama.cpp',1,2,3.1600000000000001421,'Q2_K',NULL,NULL,0.27000000000000001776,0.39000000000000001332,0.84999999999999997779,'Low','llama.cpp','Low');
INSERT INTO _quants VALUES(1,'Q3_K_S','[]','llama.cpp',1,3,3.6400000000000001243,'Q3_K_S',NULL,NULL,0.13000000000000000444,0.48999999999999999111,0.92000000000000003996,'Low','llama.cpp','Low');
INSERT INTO _quants VALUES(2,'Q3_K_M','["Q3_K"]','llama.cpp',1,3,4.0,'Q3_K_M',NULL,NULL,0.080000000000000001665,NULL,NULL,NULL,'llama.cpp','Low');
INSERT INTO _quants VALUES(3,'IQ4_XS','[]','llama.cpp',1,4,4.4599999999999999644,'IQ4_XS',NULL,NULL,0.040000000000000000832,NULL,NULL,NULL,'llama.cpp','Medium');
INSERT INTO _quants VALUES(4,'Q4_K_M','["Q4_K"]','llama.cpp',1,4,4.8899999999999996802,'Q4_K_M',NULL,NULL,0.025000000000000001387,0.60999999999999998667,1.0,'Medium','llama.cpp','Medium');
INSERT INTO _quants VALUES(5,'Q5_K_M','["Q5_K"]','llama.cpp',1,5,5.7000000000000001776,'Q5_K_M',NULL,NULL,0.010000000000000000208,0.71999999999999997335,1.0200000000000000177,'High','llama.cpp','High');
INSERT INTO _quants VALUES(6,'Q6_K','[]','llama.cpp',1,6,6.5599999999999996092,'Q6_K',NULL,NULL,0.0040000000000000000832,0.81999999999999995115,1.0,'High','llama.cpp','High');
INSERT INTO _quants VALUES(7,'Q8_0','["Q8"]','llama.cpp',1,8,8.5,'Q8_0',NULL,NULL,0.0010000000000000000208,1.0700000000000000621,1.0,'Very High','llama.cpp','Very High');
INSERT INTO _quants VALUES(8,'F16','["FP16","float16"]','llama.cpp',1,16,16.0,'F16',NULL,NULL,0.0,2.0499999999999998223,1.0,'Maximum','llama.cpp','Maximum');
INSERT INTO _quants VALUES(9,'MLX-4bit','["MLX-4"]','mlx',1,4,4.5,NULL,NULL,NULL,0.050000000000000002775,NULL,NULL,NULL,'mlx','Medium');
INSERT INTO _quants VALUES(10,'MLX-8bit','["MLX-8"]','mlx',1,8,8.5,NULL,NULL,NULL,0.0010000000000000000208,NULL,NULL,NULL,'mlx','Very High');
INSERT INTO _quants VALUES(11,'AWQ','["AWQ-4bit","AWQ-Int4"]','vllm',1,4,4.1600000000000001421,NULL,NULL,NULL,0.040000000000000000832,NULL,NULL,NULL,'vllm','Medium');
INSERT INTO _quants VALUES(12,'NVFP4','["FP4"]','vllm',1,4,4.5,NULL,NULL,'fp4',0.03500000000000000333,0.56000000000000005329,1.0500000000000000444,'Medium','vllm','Medium');
INSERT INTO _quants VALUES(13,'FP8','["FP8-dynamic","F8_E4M3"]','vllm',1,8,8.0,NULL,NULL,'fp8',0.0010000000000000000208,NULL,NULL,NULL,'vllm','Very High');
INSERT INTO _quants VALUES(14,'BF16','["bfloat16"]','vllm',1,16,16.0,'BF16',NULL,'bf16',0.0,NULL,NULL,NULL,'vllm','Maximum');
CREATE TABLE _budgets (id INTEGER PRIMARY KEY, runtime TEXT, backend TEXT, stack TEXT, unsupported TEXT, available_mgib INTEGER, overhead_mgib INTEGER, reserved_mgib INTEGER, host_mgib INTEGER, embedding_on_host INTEGER, flops_assumed INTEGER);
INSERT INTO _budgets VALUES(0,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(1,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(2,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(3,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(4,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(5,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(6,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(7,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(8,'llama.cpp','vulkan','standard',NULL,47116,592,NULL,58880,1,1);
INSERT INTO _budgets VALUES(9,'mlx',NULL,'standard','needs_apple_silicon',47116,592,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(10,'mlx',NULL,'standard','needs_apple_silicon',47116,592,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(11,'vllm',NULL,'optimized','unknown_device',43346,2500,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(12,'vllm',NULL,'optimized','unknown_device',43346,2500,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(13,'vllm',NULL,'optimized','unknown_device',43346,2500,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(14,'vllm',NULL,'optimized','unknown_device',43346,2500,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(15,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(16,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(17,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(18,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(19,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(20,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(21,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(22,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(23,'llama.cpp','vulkan','standard',NULL,23558,296,NULL,117760,1,1);
INSERT INTO _budgets VALUES(24,'mlx',NULL,'standard','needs_apple_silicon',23558,296,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(25,'mlx',NULL,'standard','needs_apple_silicon',23558,296,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(26,'vllm',NULL,'optimized','unknown_device',21673,1250,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(27,'vllm',NULL,'optimized','unknown_device',21673,1250,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(28,'vllm',NULL,'optimized','unknown_device',21673,1250,NULL,NULL,0,1);
INSERT INTO _budgets VALUES(29,'vllm',NULL,'optimized','unknown_device',21673,1250,NULL,NULL,0,1);
CREATE TABLE _modes (slug TEXT NOT NULL UNIQUE, name TEXT, description TEXT, score_weight REAL, responsiveness_weight REAL, serving_weight REAL);
INSERT INTO _modes VALUES('balanced','Balanced','Ranks by the score alone: the best answers at a comfortable speed.',1.0,0.0,0.0);
INSERT INTO _modes VALUES('interactive','Interactive','Ranks quick first tokens and fast typing higher.',0.5500000000000000444,0.4500000000000000111,0.0);
INSERT INTO _modes VALUES('light_api','Light API','Ranks for a small team that shares one server.',0.5500000000000000444,0.14999999999999999444,0.29999999999999998889);
INSERT INTO _modes VALUES('scale_out','Scale-out','Ranks by how many people can be served at once.',0.34999999999999997779,0.050000000000000002775,0.59999999999999997779);
CREATE TABLE _credits (slug TEXT NOT NULL UNIQUE, name TEXT, license TEXT, url TEXT);
INSERT INTO _credits VALUES('ai-benchmarks','ai-benchmarks by Jeff Geerling','MIT','https://github.com/geerlingguy/ai-benchmarks');
INSERT INTO _credits VALUES('aiconfigurator','aiconfigurator by NVIDIA','Apache-2.0','https://github.com/ai-dynamo/aiconfigurator');
INSERT INTO _credits VALUES('anant-pathak','perf-analysis-modeling-project by anant-pathak',NULL,'https://github.com/anant-pathak/perf-analysis-modeling-project');
INSERT INTO _credits VALUES('artificial-analysis','Artificial Analysis, through oolong-tea-2026/artificial-analysis-leaderboards','Attribution required; the copy is MIT','https://artificialanalysis.ai/');
INSERT INTO _credits VALUES('augmxnt','speed-benchmarking by AUGMXNT',NULL,'https://github.com/AUGMXNT/speed-benchmarking');
INSERT INTO _credits VALUES('beowulf-ai-cluster','A thread of Jeff Geerling''s beowulf-ai-cluster',NULL,'https://github.com/geerlingguy/beowulf-ai-cluster');
INSERT INTO _credits VALUES('canirun','canirun.ai by midudev','MIT','https://github.com/midudev/canirun.ai');
INSERT INTO _credits VALUES('cloudrift','server-benchmark by CloudRift',NULL,'https://github.com/cloudrift-ai/server-benchmark');
INSERT INTO _credits VALUES('community','Other public tables of specifications',NULL,NULL);
INSERT INTO _credits VALUES('computed','Computed from the memory''s transfer rate and channels',NULL,NULL);
INSERT INTO _credits VALUES('dmatora','A thread of dmatora''s LLM-inference-speed-benchmarks',NULL,'https://github.com/dmatora/LLM-inference-speed-benchmarks');
INSERT INTO _credits VALUES('example-pages','Result pages of willitrunai.com',NULL,'https://willitrunai.com/');
INSERT INTO _credits VALUES('ghost91','llama-bench runs by Johannes Loher','MIT','https://github.com/ghost91-/llama-bench');
INSERT INTO _credits VALUES('gpu-poor','gpu_poor by RahulSChand',NULL,'https://github.com/RahulSChand/gpu_poor');
INSERT INTO _credits VALUES('gpu-specs','gpu-specs by gmasse','Apache-2.0','https://github.com/gmasse/gpu-specs');
INSERT INTO _credits VALUES('hardware-corner','Hardware Corner, through Token Atlas',NULL,'https://www.hardware-corner.net/');
INSERT INTO _credits VALUES('hf-configs','Each model''s config.json, by its publisher and under the model''s licence',NULL,'https://huggingface.co/');
INSERT INTO _credits VALUES('hub-snapshots','llm-architectures-explained by BrendanJamesLynskey',NULL,'https://github.com/BrendanJamesLynskey/llm-architectures-explained');
INSERT INTO _credits VALUES('huggingface','huggingface.js by Hugging Face','MIT','https://github.com/huggingface/huggingface.js');
INSERT INTO _credits VALUES('jan-catalog','Jan''s model catalog',NULL,'https://github.com/janhq/model-catalog');
INSERT INTO _credits VALUES('kyuz0','AI toolboxes by kyuz0',NULL,'https://github.com/kyuz0/');
INSERT INTO _credits VALUES('litgpt','LitGPT','Apache-2.0','https://github.com/Lightning-AI/litgpt');
INSERT INTO _credits VALUES('llama.cpp','llama.cpp''s contributors: its benches, pull requests and scoreboards, the last mostly through smoothyy3/willitrun','MIT for the repository; none for posts','https://github.com/ggml-org/llama.cpp');
INSERT INTO _credits VALUES('llm-stats','llm-leaderboard by JonathanChavezTamales','CC-BY-4.0','https://github.com/JonathanChavezTamales/llm-leaderboard');
INSERT INTO _credits VALUES('llmfit','llmfit by Alex Jones, with runs by Akciali','MIT','https://github.com/AlexsJones/llmfit');
INSERT INTO _credits VALUES('lmarena','LMArena, through kmvaidya/llm-arena-vram-calc','MIT','https://github.com/kmvaidya/llm-arena-vram-calc');
INSERT INTO _credits VALUES('localmaxxing','localmaxxing.com, through llmfit','MIT','https://www.localmaxxing.com');
INSERT INTO _credits VALUES('localscore','LocalScore by CJ Pais, through d893a/localscore-insights',NULL,'https://www.localscore.ai/');
INSERT INTO _credits VALUES('locara','Locara',NULL,NULL);
INSERT INTO _credits VALUES('mac-llm-bench','mac-llm-bench by Enes Cingoz','MIT','https://github.com/enescingoz/mac-llm-bench');
INSERT INTO _credits VALUES('macworld','Macworld',NULL,NULL);
INSERT INTO _credits VALUES('mlx-lm','mlx-lm by Apple','MIT','https://github.com/ml-explore/mlx-lm');
INSERT INTO _credits VALUES('models.dev','models.dev','MIT','https://models.dev/');
INSERT INTO _credits VALUES('ollama-library','Ollama''s library, through canirun.ai','MIT','https://github.com/midudev/canirun.ai');
INSERT INTO _credits VALUES('open-llm-leaderboard','Hugging Face''s Open LLM Leaderboard, through fboulnois/llm-leaderboard-csv','MPL-2.0','https://github.com/fboulnois/llm-leaderboard-csv');
INSERT INTO _credits VALUES('pmzfx','Arc Pro B70 benchmarks by PMZFX','MIT','https://github.com/PMZFX/intel-arc-pro-b70-benchmarks');
INSERT INTO _credits VALUES('rocm-blog','AMD''s ROCm blog',NULL,'https://rocm.blogs.amd.com/');
INSERT INTO _credits VALUES('strix-halo-testing','strix-halo-testing by lhl','Apache-2.0','https://github.com/lhl/strix-halo-testing');
INSERT INTO _credits VALUES('sunkcost','sunkcost by rlindsey2',NULL,'https://github.com/rlindsey2/sunkcost');
INSERT INTO _credits VALUES('techpowerup','TechPowerUp GPU Database, through RightNow-GPU-Database','Apache-2.0','https://www.techpowerup.com/gpu-specs/');
INSERT INTO _credits VALUES('unverified','Recalled by a model; no source confirmed it',NULL,NULL);
INSERT INTO _credits VALUES('vendor','NVIDIA''s datasheets, as others transcribed them, and AMD''s ROCm documentation',NULL,NULL);
INSERT INTO _credits VALUES('vllm','vLLM','Apache-2.0','https://github.com/vllm-project/vllm');
INSERT INTO _credits VALUES('vllm-recipes','vLLM recipes','Apache-2.0','https://github.com/vllm-project/recipes');
INSERT INTO _credits VALUES('vultr','Vultr',NULL,NULL);
INSERT INTO _credits VALUES('whichllm','whichllm by Andyyyy64','MIT','https://github.com/Andyyyy64/whichllm');
INSERT INTO _credits VALUES('wikipedia','Wikipedia''s lists of GPUs, through voidful/gpu-info-api and jaeseok614/gpu-specs-kr','CC-BY-SA-4.0','https://en.wikipedia.org/');
INSERT INTO _credits VALUES('willitrun','willitrun by smoothyy3',NULL,'https://github.com/smoothyy3/willitrun');
INSERT INTO _credits VALUES('willitrunai','willitrunai.com, whose result pages the reference estimator reproduces',NULL,'https://willitrunai.com/');
INSERT INTO _credits VALUES('xiongjie-dai','GPU-Benchmarks-on-LLM-Inference by Xiongjie Dai',NULL,'https://github.com/XiongjieDai/GPU-Benchmarks-on-LLM-Inference');
CREATE TABLE _calibration (name TEXT, value REAL);
INSERT INTO _calibration VALUES('band.decode_high@all',0.14799999999999999267);
INSERT INTO _calibration VALUES('band.decode_low@all',-0.16400000000000000688);
INSERT INTO _calibration VALUES('band.decode_stretch@experts',1.9630000000000000781);
INSERT INTO _calibration VALUES('band.decode_stretch@llama.cpp/cuda',0.89500000000000001776);
INSERT INTO _calibration VALUES('band.decode_stretch@llama.cpp/metal',0.52000000000000001776);
INSERT INTO _calibration VALUES('band.decode_stretch@llama.cpp/rocm',0.65500000000000002664);
INSERT INTO _calibration VALUES('band.decode_stretch@llama.cpp/sycl',1.151000000000000023);
INSERT INTO _calibration VALUES('band.decode_stretch@llama.cpp/vulkan',1.5080000000000000071);
INSERT INTO _calibration VALUES('band.decode_stretch@llamafile/cuda',3.7010000000000000675);
INSERT INTO _calibration VALUES('band.decode_stretch@llamafile/metal',0.61499999999999999111);
INSERT INTO _calibration VALUES('band.decode_stretch@llamafile/rocm',0.8239999999999999547);
INSERT INTO _calibration VALUES('band.decode_stretch@mlx/metal',1.4430000000000000603);
CREATE TABLE _measurements (hardware TEXT, gpu_count INTEGER, model TEXT, quant TEXT, runtime TEXT, backend TEXT, flash_attention INTEGER, kv_type TEXT, depth_tokens INTEGER, prompt_tokens INTEGER, gpu_layers INTEGER, cpu_moe_layers INTEGER, weights_gib REAL, prefill_tok_s REAL, decode_tok_s REAL, year INTEGER, tier TEXT, source TEXT, est_decode_tok_s REAL, est_decode_low_tok_s REAL, est_decode_high_tok_s REAL, est_prefill_tok_s REAL);
INSERT INTO _measurements VALUES('our-card',1,'our-model','Q4_K_M','llama.cpp',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,101.49999999999999999,NULL,'B','user',104.51000000000000511,64.849999999999994315,163.81999999999999318,1710.5799999999999273);
CREATE TABLE _serving_measurements (hardware TEXT, gpu_count INTEGER, tensor_parallel INTEGER, model TEXT, quant TEXT, runtime TEXT, input_tokens INTEGER, output_tokens INTEGER, concurrency INTEGER, ttft_ms REAL, tpot_ms REAL, source TEXT, est_ttft_ms REAL, est_tpot_ms REAL);
INSERT INTO _serving_measurements VALUES('our-card',1,1,'our-model','AWQ','vllm',512,256,8,NULL,21.5,'user',662.62000000000000456,22.10000000000000142);
CREATE TABLE _needs (id INTEGER PRIMARY KEY, weights_mgib INTEGER, weights_less_embedding_mgib INTEGER, kv_cache_mgib INTEGER, recurrent_mgib INTEGER, q8_cache_saving_mgib INTEGER, compute_mgib INTEGER, vision_mgib INTEGER, context_tokens INTEGER, context_cut INTEGER, prompt_tokens INTEGER, depth_tokens INTEGER, load_ms INTEGER, weights_basis TEXT, mxfp4_experts INTEGER, smaller_quant_id INTEGER, quality REAL, quant_factor REAL, context_factor REAL);
INSERT INTO _needs VALUES(0,2954,2793,1000,0,468,261,0,8192,0,512,2048,2586,'computed',0,NULL,56.0,0.72999999999999998223,1.0);
INSERT INTO _needs VALUES(1,3406,3196,1000,0,468,261,0,8192,0,512,2048,2828,'computed',0,0,56.0,0.86999999999999999555,1.0);
INSERT INTO _needs VALUES(2,3736,3526,1000,0,468,261,0,8192,0,512,2048,3006,'computed',0,1,56.0,0.92000000000000003996,1.0);
INSERT INTO _needs VALUES(3,4170,3910,1000,0,468,261,0,8192,0,512,2048,3238,'computed',0,2,56.0,0.95999999999999996447,1.0);
INSERT INTO _needs VALUES(4,5000,4700,1000,0,468,261,0,8192,0,512,2048,3684,'file',0,3,56.0,0.97499999999999997779,1.0);
INSERT INTO _needs VALUES(5,5332,4996,1000,0,468,261,0,8192,0,512,2048,3863,'computed',0,4,56.0,0.98999999999999999111,1.0);
INSERT INTO _needs VALUES(6,6136,5735,1000,0,468,261,0,8192,0,512,2048,4294,'computed',0,5,56.0,0.99599999999999999644,1.0);
INSERT INTO _needs VALUES(7,7947,7428,1000,0,468,261,0,8192,0,512,2048,5266,'computed',0,6,56.0,0.99899999999999999911,1.0);
INSERT INTO _needs VALUES(8,14959,13980,1000,0,468,261,0,8192,0,512,2048,9031,'computed',0,7,56.0,1.0,1.0);
INSERT INTO _needs VALUES(9,4208,3932,1000,0,468,261,0,8192,0,512,2048,3259,'approximate',0,NULL,56.0,0.94999999999999995559,1.0);
INSERT INTO _needs VALUES(10,7947,7427,1000,0,468,261,0,8192,0,512,2048,5266,'approximate',0,9,56.0,0.99899999999999999911,1.0);
INSERT INTO _needs VALUES(11,5338,4360,1000,0,468,261,0,8192,0,512,2048,42866,'approximate',0,NULL,56.0,0.95999999999999996447,1.0);
INSERT INTO _needs VALUES(12,5614,4636,1000,0,468,261,0,8192,0,512,2048,43014,'approximate',0,11,56.0,0.96499999999999996891,1.0);
INSERT INTO _needs VALUES(13,8458,7480,1000,0,468,261,0,8192,0,512,2048,44541,'approximate',0,12,56.0,0.99899999999999999911,1.0);
INSERT INTO _needs VALUES(14,14958,13980,1000,0,468,261,0,8192,0,512,2048,48030,'computed',0,13,56.0,1.0,1.0);
INSERT INTO _needs VALUES(15,2954,2793,1000,0,468,261,0,8192,1,2048,2048,2586,'computed',0,NULL,56.0,0.72999999999999998223,0.87099999999999999644);
INSERT INTO _needs VALUES(16,3406,3196,1000,0,468,261,0,8192,1,2048,2048,2828,'computed',0,0,56.0,0.86999999999999999555,0.87099999999999999644);
INSERT INTO _needs VALUES(17,3736,3526,1000,0,468,261,0,8192,1,2048,2048,3006,'computed',0,1,56.0,0.92000000000000003996,0.87099999999999999644);
INSERT INTO _needs VALUES(18,4170,3910,1000,0,468,261,0,8192,1,2048,2048,3238,'computed',0,2,56.0,0.95999999999999996447,0.87099999999999999644);
INSERT INTO _needs VALUES(19,5000,4700,1000,0,468,261,0,8192,1,2048,2048,3684,'file',0,3,56.0,0.97499999999999997779,0.87099999999999999644);
INSERT INTO _needs VALUES(20,5332,4996,1000,0,468,261,0,8192,1,2048,2048,3863,'computed',0,4,56.0,0.98999999999999999111,0.87099999999999999644);
INSERT INTO _needs VALUES(21,6136,5735,1000,0,468,261,0,8192,1,2048,2048,4294,'computed',0,5,56.0,0.99599999999999999644,0.87099999999999999644);
INSERT INTO _needs VALUES(22,7947,7428,1000,0,468,261,0,8192,1,2048,2048,5266,'computed',0,6,56.0,0.99899999999999999911,0.87099999999999999644);
INSERT INTO _needs VALUES(23,14959,13980,1000,0,468,261,0,8192,1,2048,2048,9031,'computed',0,7,56.0,1.0,0.87099999999999999644);
INSERT INTO _needs VALUES(24,4208,3932,1000,0,468,261,0,8192,1,2048,2048,3259,'approximate',0,NULL,56.0,0.94999999999999995559,0.87099999999999999644);
INSERT INTO _needs VALUES(25,7947,7427,1000,0,468,261,0,8192,1,2048,2048,5266,'approximate',0,9,56.0,0.99899999999999999911,0.87099999999999999644);
INSERT INTO _needs VALUES(26,5338,4360,1000,0,468,261,0,8192,1,2048,2048,42866,'approximate',0,NULL,56.0,0.95999999999999996447,0.87099999999999999644);
INSERT INTO _needs VALUES(27,5614,4636,1000,0,468,261,0,8192,1,2048,2048,43014,'approximate',0,11,56.0,0.96499999999999996891,0.87099999999999999644);
INSERT INTO _needs VALUES(28,8458,7480,1000,0,468,261,0,8192,1,2048,2048,44541,'approximate',0,12,56.0,0.99899999999999999911,0.87099999999999999644);
INSERT INTO _needs VALUES(29,14958,13980,1000,0,468,261,0,8192,1,2048,2048,48030,'computed',0,13,56.0,1.0,0.87099999999999999644);
INSERT INTO _needs VALUES(30,2954,2793,1000,0,468,261,0,8192,1,4096,4096,2586,'computed',0,NULL,56.0,0.72999999999999998223,0.7580000000000000071);
INSERT INTO _needs VALUES(31,3406,3196,1000,0,468,261,0,8192,1,4096,4096,2828,'computed',0,0,56.0,0.86999999999999999555,0.7580000000000000071);
INSERT INTO _needs VALUES(32,3736,3526,1000,0,468,261,0,8192,1,4096,4096,3006,'computed',0,1,56.0,0.92000000000000003996,0.7580000000000000071);
INSERT INTO _needs VALUES(33,4170,3910,1000,0,468,261,0,8192,1,4096,4096,3238,'computed',0,2,56.0,0.95999999999999996447,0.7580000000000000071);
INSERT INTO _needs VALUES(34,5000,4700,1000,0,468,261,0,8192,1,4096,4096,3684,'file',0,3,56.0,0.97499999999999997779,0.7580000000000000071);
INSERT INTO _needs VALUES(35,5332,4996,1000,0,468,261,0,8192,1,4096,4096,3863,'computed',0,4,56.0,0.98999999999999999111,0.7580000000000000071);
INSERT INTO _needs VALUES(36,6136,5735,1000,0,468,261,0,8192,1,4096,4096,4294,'computed',0,5,56.0,0.99599999999999999644,0.7580000000000000071);
INSERT INTO _needs VALUES(37,7947,7428,1000,0,468,261,0,8192,1,4096,4096,5266,'computed',0,6,56.0,0.99899999999999999911,0.7580000000000000071);
INSERT INTO _needs VALUES(38,14959,13980,1000,0,468,261,0,8192,1,4096,4096,9031,'computed',0,7,56.0,1.0,0.7580000000000000071);
INSERT INTO _needs VALUES(39,4208,3932,1000,0,468,261,0,8192,1,4096,4096,3259,'approximate',0,NULL,56.0,0.94999999999999995559,0.7580000000000000071);
INSERT INTO _needs VALUES(40,7947,7427,1000,0,468,261,0,8192,1,4096,4096,5266,'approximate',0,9,56.0,0.99899999999999999911,0.7580000000000000071);
INSERT INTO _needs VALUES(41,5338,4360,1000,0,468,261,0,8192,1,4096,4096,42866,'approximate',0,NULL,56.0,0.95999999999999996447,0.7580000000000000071);
INSERT INTO _needs VALUES(42,5614,4636,1000,0,468,261,0,8192,1,4096,4096,43014,'approximate',0,11,56.0,0.96499999999999996891,0.7580000000000000071);
INSERT INTO _needs VALUES(43,8458,7480,1000,0,468,261,0,8192,1,4096,4096,44541,'approximate',0,12,56.0,0.99899999999999999911,0.7580000000000000071);
INSERT INTO _needs VALUES(44,14958,13980,1000,0,468,261,0,8192,1,4096,4096,48030,'computed',0,13,56.0,1.0,0.7580000000000000071);
INSERT INTO _needs VALUES(45,2954,2793,1000,0,468,261,0,8192,1,1024,4096,2586,'computed',0,NULL,56.0,0.72999999999999998223,0.87099999999999999644);
INSERT INTO _needs VALUES(46,3406,3196,1000,0,468,261,0,8192,1,1024,4096,2828,'computed',0,0,56.0,0.86999999999999999555,0.87099999999999999644);
INSERT INTO _needs VALUES(47,3736,3526,1000,0,468,261,0,8192,1,1024,4096,3006,'computed',0,1,56.0,0.92000000000000003996,0.87099999999999999644);
INSERT INTO _needs VALUES(48,4170,3910,1000,0,468,261,0,8192,1,1024,4096,3238,'computed',0,2,56.0,0.95999999999999996447,0.87099999999999999644);
INSERT INTO _needs VALUES(49,5000,4700,1000,0,468,261,0,8192,1,1024,4096,3684,'file',0,3,56.0,0.97499999999999997779,0.87099999999999999644);
INSERT INTO _needs VALUES(50,5332,4996,1000,0,468,261,0,8192,1,1024,4096,3863,'computed',0,4,56.0,0.98999999999999999111,0.87099999999999999644);
INSERT INTO _needs VALUES(51,6136,5735,1000,0,468,261,0,8192,1,1024,4096,4294,'computed',0,5,56.0,0.99599999999999999644,0.87099999999999999644);
INSERT INTO _needs VALUES(52,7947,7428,1000,0,468,261,0,8192,1,1024,4096,5266,'computed',0,6,56.0,0.99899999999999999911,0.87099999999999999644);
INSERT INTO _needs VALUES(53,14959,13980,1000,0,468,261,0,8192,1,1024,4096,9031,'computed',0,7,56.0,1.0,0.87099999999999999644);
INSERT INTO _needs VALUES(54,4208,3932,1000,0,468,261,0,8192,1,1024,4096,3259,'approximate',0,NULL,56.0,0.94999999999999995559,0.87099999999999999644);
INSERT INTO _needs VALUES(55,7947,7427,1000,0,468,261,0,8192,1,1024,4096,5266,'approximate',0,9,56.0,0.99899999999999999911,0.87099999999999999644);
INSERT INTO _needs VALUES(56,5338,4360,1000,0,468,261,0,8192,1,1024,4096,42866,'approximate',0,NULL,56.0,0.95999999999999996447,0.87099999999999999644);
INSERT INTO _needs VALUES(57,5614,4636,1000,0,468,261,0,8192,1,1024,4096,43014,'approximate',0,11,56.0,0.96499999999999996891,0.87099999999999999644);
INSERT INTO _needs VALUES(58,8458,7480,1000,0,468,261,0,8192,1,1024,4096,44541,'approximate',0,12,56.0,0.99899999999999999911,0.87099999999999999644);
INSERT INTO _needs VALUES(59,14958,13980,1000,0,468,261,0,8192,1,1024,4096,48030,'computed',0,13,56.0,1.0,0.87099999999999999644);
INSERT INTO _needs VALUES(60,2954,2793,500,0,234,261,0,4096,0,2048,2048,2586,'computed',0,NULL,56.0,0.72999999999999998223,1.0);
INSERT INTO _needs VALUES(61,3406,3196,500,0,234,261,0,4096,0,2048,2048,2828,'computed',0,0,56.0,0.86999999999999999555,1.0);
INSERT INTO _needs VALUES(62,3736,3526,500,0,234,261,0,4096,0,2048,2048,3006,'computed',0,1,56.0,0.92000000000000003996,1.0);
INSERT INTO _needs VALUES(63,4170,3910,500,0,234,261,0,4096,0,2048,2048,3238,'computed',0,2,56.0,0.95999999999999996447,1.0);
INSERT INTO _needs VALUES(64,5000,4700,500,0,234,261,0,4096,0,2048,2048,3684,'file',0,3,56.0,0.97499999999999997779,1.0);
INSERT INTO _needs VALUES(65,5332,4996,500,0,234,261,0,4096,0,2048,2048,3863,'computed',0,4,56.0,0.98999999999999999111,1.0);
INSERT INTO _needs VALUES(66,6136,5735,500,0,234,261,0,4096,0,2048,2048,4294,'computed',0,5,56.0,0.99599999999999999644,1.0);
INSERT INTO _needs VALUES(67,7947,7428,500,0,234,261,0,4096,0,2048,2048,5266,'computed',0,6,56.0,0.99899999999999999911,1.0);
INSERT INTO _needs VALUES(68,14959,13980,500,0,234,261,0,4096,0,2048,2048,9031,'computed',0,7,56.0,1.0,1.0);
INSERT INTO _needs VALUES(69,4208,3932,500,0,234,261,0,4096,0,2048,2048,3259,'approximate',0,NULL,56.0,0.94999999999999995559,1.0);
INSERT INTO _needs VALUES(70,7947,7427,500,0,234,261,0,4096,0,2048,2048,5266,'approximate',0,9,56.0,0.99899999999999999911,1.0);
INSERT INTO _needs VALUES(71,5338,4360,500,0,234,261,0,4096,0,2048,2048,42866,'approximate',0,NULL,56.0,0.95999999999999996447,1.0);
INSERT INTO _needs VALUES(72,5614,4636,500,0,234,261,0,4096,0,2048,2048,43014,'approximate',0,11,56.0,0.96499999999999996891,1.0);
INSERT INTO _needs VALUES(73,8458,7480,500,0,234,261,0,4096,0,2048,2048,44541,'approximate',0,12,56.0,0.99899999999999999911,1.0);
INSERT INTO _needs VALUES(74,14958,13980,500,0,234,261,0,4096,0,2048,2048,48030,'computed',0,13,56.0,1.0,1.0);
CREATE TABLE _outcomes (id INTEGER PRIMARY KEY, fit TEXT, grade TEXT, verdict TEXT, bottleneck TEXT, capacity TEXT, placement TEXT, evidence TEXT, quant_table_grade TEXT, limits TEXT, fit_factor_pct INTEGER);
INSERT INTO _outcomes VALUES(0,'runs_well','C','runs','balanced','roomy','device','extrapolated','C','heavy_quantization layer_split',100);
INSERT INTO _outcomes VALUES(1,'runs_well','C','runs_great','balanced','roomy','device','extrapolated','C','layer_split',100);
INSERT INTO _outcomes VALUES(2,'runs_well','B','runs_great','balanced','roomy','device','extrapolated','B','layer_split',100);
INSERT INTO _outcomes VALUES(3,'unsupported','F','unsupported','software','no_fit','none','formula','F','not_supported',0);
INSERT INTO _outcomes VALUES(4,'runs_well','D','runs','context','roomy','device','extrapolated','D','context_cut heavy_quantization layer_split',100);
INSERT INTO _outcomes VALUES(5,'runs_well','C','runs','context','roomy','device','extrapolated','C','context_cut heavy_quantization layer_split',100);
INSERT INTO _outcomes VALUES(6,'runs_well','C','runs','context','roomy','device','extrapolated','C','context_cut layer_split',100);
INSERT INTO _outcomes VALUES(7,'runs_well','D','runs','context','roomy','device','extrapolated','D','context_cut layer_split',100);
INSERT INTO _outcomes VALUES(8,'runs_well','C','runs','balanced','roomy','device','extrapolated','C','heavy_quantization',100);
INSERT INTO _outcomes VALUES(9,'runs_well','C','runs_great','balanced','roomy','device','extrapolated','C','no_red_flags',100);
INSERT INTO _outcomes VALUES(10,'runs_well','B','runs_great','balanced','roomy','device','extrapolated','B','no_red_flags',100);
INSERT INTO _outcomes VALUES(11,'runs_well','D','runs','context','roomy','device','extrapolated','D','context_cut heavy_quantization',100);
INSERT INTO _outcomes VALUES(12,'runs_well','C','runs','context','roomy','device','extrapolated','C','context_cut heavy_quantization',100);
INSERT INTO _outcomes VALUES(13,'runs_well','C','runs','context','roomy','device','extrapolated','C','context_cut',100);
INSERT INTO _outcomes VALUES(14,'runs_well','D','runs','context','roomy','device','extrapolated','D','context_cut',100);
CREATE VIEW run AS
-- How these results were made.
SELECT computed_at, fitgrid_version, estimator, inputs_sha256, calibration_sha256,
       model_count, hardware_count, quant_count, workload_count,
       model_count * hardware_count * quant_count * workload_count AS result_count
FROM _run
;
CREATE VIEW models AS
SELECT slug, name, organization, hf_repo, params_b, nominal_params_b, active_params_b, parameters,
       text_parameters, active_parameters, layer_count AS layers, context_limit,
       architecture ->> 'family' AS family, shape_basis, shape_note,
       quality, coding_quality, reasoning_quality, quality_basis,
       license, released, capabilities, ollama, lmstudio_repo, gguf_repo, mlx_repo, base_model,
       benchmarks, sources, unverified, origin
FROM _models;
CREATE VIEW hardware AS
-- A rig's memory, power and price are those of all its cards; its rates are those of one.
SELECT slug, name, vendor, segment, memory_kind, architecture, gpu_count, rig_of,
       memory_gib * gpu_count AS memory_gib, bandwidth_gb_s, bandwidth_class,
       fp32_tflops, fp16_matrix_tflops, compute_units, formats, pcie_gb_s, interconnect_gb_s,
       tdp_w * gpu_count AS tdp_w, released, launch_price_usd * gpu_count AS launch_price_usd,
       used_host_ram_gib AS host_ram_gib, used_host_bandwidth_gb_s AS host_bandwidth_gb_s,
       aliases, checked, sources, origin
FROM _hardware
;
CREATE VIEW quants AS
SELECT slug, swept_runtime AS runtime, bits, bits_per_weight, quality_label, quality_loss
FROM _quants;
CREATE VIEW workloads AS
SELECT slug, name,
       iif(estimator = 'reference', coalesce(reference_context_tokens, context_tokens), context_tokens) AS context_tokens,
       prompt_tokens, depth_tokens, min_decode_tok_s, target_decode_tok_s, target_ttft_ms, skill
FROM _run CROSS JOIN _workloads;
CREATE VIEW modes AS
SELECT slug, name, description, score_weight, responsiveness_weight, serving_weight FROM _modes;
CREATE VIEW credits AS
SELECT slug, name, license, url FROM _credits;
CREATE VIEW results AS
-- A row for every model x hardware x quant x workload.
SELECT m.slug AS model, h.slug AS hardware, q.slug AS quant, w.slug AS workload,
       q.swept_runtime AS runtime, o.fit, o.grade, c.judgement & 127 AS score,
       c.required_mgib / 1000.0 AS required_gib,
       b.available_mgib / 1000.0 AS available_gib,
       iif(b.embedding_on_host, n.weights_less_embedding_mgib, n.weights_mgib) / 1000.0 AS weights_gib,
       n.kv_cache_mgib / 1000.0 AS kv_cache_gib,
       c.runtime_mgib / 1000.0 AS runtime_gib,
       coalesce(b.reserved_mgib, b.available_mgib - c.required_mgib) / 1000.0 AS headroom_gib,
       c.host_ram_mgib / 1000.0 AS host_ram_gib,
       c.decode_centi / 100.0 AS decode_tok_s,
       c.prefill_deci / 10.0 AS prefill_tok_s,
       c.ttft_ms,
       c.safe_context AS safe_context_tokens,
       o.bottleneck, o.verdict, o.capacity, o.limits,
       b.unsupported AS unsupported_reason,
       n.context_tokens, n.context_cut,
       n.vision_mgib / 1000.0 AS vision_gib,
       o.placement,
       c.offload & 127 AS offload_pct,
       iif(c.bands IS NULL, NULL, iif(h.memory_kind = 'system', 0, m.layer_count - (c.offload >> 7 & 4095))) AS gpu_layers,
       iif(c.bands IS NULL, NULL, c.offload >> 19 & 4095) AS cpu_moe_layers,
       nullif(c.offload >> 31, 0) AS offload_context_tokens,
       c.decode_centi * (c.bands & 127) / 100 / 100.0 AS decode_low_tok_s,
       c.decode_centi * (100 + (c.bands >> 7 & 255)) / 100 / 100.0 AS decode_high_tok_s,
       c.prefill_deci * (c.bands >> 15 & 127) / 100 / 10.0 AS prefill_low_tok_s,
       c.prefill_deci * (100 + (c.bands >> 22 & 255)) / 100 / 10.0 AS prefill_high_tok_s,
       c.ttft_ms * 100 / (100 + (c.bands >> 22 & 255)) AS ttft_low_ms,
       c.ttft_ms * 100 / (c.bands >> 15 & 127) AS ttft_high_ms,
       c.ttft_ms + n.load_ms AS cold_start_ms,
       iif(c.decode_centi IS NULL, NULL, o.evidence) AS evidence,
       c.bands >> 30 AS max_users,
       m.shape_basis, n.weights_basis, n.mxfp4_experts,
       iif(c.bands IS NULL, NULL, (c.judgement >> 14 & 1023) / 1000.0) AS speed_factor,
       iif(c.bands IS NULL, NULL, o.fit_factor_pct / 100.0) AS fit_factor,
       c.judgement >> 7 & 127 AS quant_table_score,
       o.quant_table_grade,
       recommended.slug AS recommended_quant,
       highest.slug AS highest_quant
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _picks p ON p.id = (m.id * g.hardware_count + h.id) * g.workload_count + w.id
LEFT JOIN _quants recommended ON recommended.id = p.quant_id
LEFT JOIN _quants highest ON highest.id = p.highest_quant_id
CROSS JOIN _quants q
CROSS JOIN _cells c ON c.rowid = 1 + p.id * g.quant_count + q.id
LEFT JOIN _outcomes o ON o.id = c.judgement >> 24
LEFT JOIN _needs n ON n.id = (m.id * g.workload_count + w.id) * g.quant_count + q.id
LEFT JOIN _budgets b ON b.id = h.id * g.quant_count + q.id
WHERE g.rowid = 1
;
CREATE VIEW best_fits AS
-- A row for every model x hardware x workload, at its recommended quant.
SELECT * FROM results WHERE quant = recommended_quant
;
CREATE VIEW model_needs AS
-- What a model needs on any device, and the parts of the score that no device changes.
SELECT m.slug AS model, q.slug AS quant, w.slug AS workload,
       n.context_tokens, n.context_cut, n.prompt_tokens, n.depth_tokens,
       n.weights_mgib / 1000.0 AS weights_gib,
       (n.weights_mgib - n.weights_less_embedding_mgib) / 1000.0 AS embedding_gib,
       n.vision_mgib / 1000.0 AS vision_gib,
       n.kv_cache_mgib / 1000.0 AS kv_cache_gib,
       n.recurrent_mgib / 1000.0 AS recurrent_gib,
       n.compute_mgib / 1000.0 AS compute_gib,
       n.q8_cache_saving_mgib / 1000.0 AS q8_cache_saving_gib,
       smaller.slug AS smaller_quant,
       (n.weights_less_embedding_mgib - less.weights_less_embedding_mgib) / 1000.0 AS smaller_quant_saving_gib,
       n.load_ms, n.weights_basis, n.mxfp4_experts, n.quality, n.quant_factor, n.context_factor
FROM _run g
CROSS JOIN _models m
CROSS JOIN _workloads w
CROSS JOIN _quants q
CROSS JOIN _needs n ON n.id = (m.id * g.workload_count + w.id) * g.quant_count + q.id
LEFT JOIN _quants smaller ON smaller.id = n.smaller_quant_id
LEFT JOIN _needs less ON less.id = n.id - q.id + n.smaller_quant_id
WHERE g.rowid = 1
;
CREATE VIEW hardware_support AS
-- What a device offers to each quant's runtime.
SELECT h.slug AS hardware, q.slug AS quant, b.runtime, b.backend, b.stack,
       b.unsupported AS unsupported_reason,
       b.available_mgib / 1000.0 AS available_gib,
       b.overhead_mgib / 1000.0 AS overhead_gib,
       b.host_mgib / 1000.0 AS usable_host_ram_gib,
       b.flops_assumed
FROM _run g
CROSS JOIN _hardware h
CROSS JOIN _quants q
CROSS JOIN _budgets b ON b.id = h.id * g.quant_count + q.id
WHERE g.rowid = 1
;
CREATE VIEW _pairs AS
-- Each pick with its names and its cell, for the three views below.
SELECT m.slug AS model, h.slug AS hardware, w.slug AS workload, p.*,
       m.id AS model_id, h.id AS hardware_id, g.workload_count, g.quant_count,
       h.launch_price_usd * h.gpu_count AS launch_price_usd, h.tdp_w * h.gpu_count AS tdp_w,
       c.judgement >> 24 AS outcome_id, c.judgement & 127 AS score, c.decode_centi, c.ttft_ms, c.bands >> 30 AS max_users
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _picks p ON p.id = (m.id * g.hardware_count + h.id) * g.workload_count + w.id
LEFT JOIN _cells c ON c.rowid = 1 + p.id * g.quant_count + p.quant_id
WHERE g.rowid = 1
;
CREATE VIEW rankings AS
-- The pairs that run, at their recommended quant. Order by rank_score DESC, decode_tok_s DESC.
SELECT p.model, p.hardware, p.workload, d.slug AS mode,
       round(p.score * (100 * d.score_weight + p.responsiveness_pct * d.responsiveness_weight + p.serving_pct * d.serving_weight)
             / (d.score_weight + d.responsiveness_weight + d.serving_weight)) / 100 AS rank_score,
       q.slug AS quant, o.fit, o.grade, p.score, p.decode_centi / 100.0 AS decode_tok_s, p.ttft_ms, p.max_users,
       p.responsiveness_pct, p.serving_pct, p.launch_price_usd,
       round(p.decode_centi * 10000.0 / p.launch_price_usd) / 1000000 AS tok_s_per_usd,
       round(p.decode_centi * 100.0 / p.tdp_w) / 10000 AS tok_s_per_watt
FROM _pairs p
CROSS JOIN _outcomes o ON o.id = p.outcome_id AND o.grade <> 'F'
LEFT JOIN _quants q ON q.id = p.quant_id
CROSS JOIN _modes d
;
CREATE VIEW improvements AS
-- The improvement path. Each step starts from the pair at from_quant, and shows where it leads.
SELECT p.model, p.hardware, p.workload, s.id % 4 + 1 AS position, k.name AS step,
       was.slug AS from_quant, h.slug AS new_hardware, q.slug AS new_quant,
       s.context_tokens AS new_context_tokens, f.name AS new_fit, s.score AS new_score,
       s.required_mgib / 1000.0 AS new_required_gib, s.decode_centi / 100.0 AS new_decode_tok_s,
       s.ttft_ms AS new_ttft_ms
FROM _pairs p
CROSS JOIN _steps s ON s.id BETWEEN p.id * 4 AND p.id * 4 + 3
LEFT JOIN _step_kinds k ON k.id = s.kind
LEFT JOIN _quants was ON was.id = p.summary_quant_id
LEFT JOIN _hardware h ON h.id = s.hardware_id
LEFT JOIN _quants q ON q.id = s.quant_id
LEFT JOIN _fits f ON f.id = s.fit
;
CREATE VIEW upgrades AS
-- Up to three devices that would run the model better, the cheapest first.
SELECT p.model, p.hardware, p.workload, slot.id AS position, h.slug AS new_hardware,
       h.launch_price_usd * h.gpu_count AS launch_price_usd, reasons.name AS reasons,
       q.slug AS new_quant, o.fit AS new_fit, o.grade AS new_grade, c.judgement & 127 AS new_score,
       c.decode_centi / 100.0 AS new_decode_tok_s,
       CAST(round(100.0 * c.decode_centi / p.decode_centi - 100) AS INTEGER) AS faster_pct
FROM _pairs p
CROSS JOIN _upgrade_slots slot
CROSS JOIN _hardware h ON h.id = CASE slot.id WHEN 1 THEN p.upgrade_1 WHEN 2 THEN p.upgrade_2 ELSE p.upgrade_3 END >> 4
LEFT JOIN _reason_sets reasons ON reasons.id = CASE slot.id WHEN 1 THEN p.upgrade_1 WHEN 2 THEN p.upgrade_2 ELSE p.upgrade_3 END & 15
LEFT JOIN _picks there ON there.id = p.id + (h.id - p.hardware_id) * p.workload_count
LEFT JOIN _quants q ON q.id = there.quant_id
LEFT JOIN _cells c ON c.rowid = 1 + there.id * p.quant_count + there.quant_id
LEFT JOIN _outcomes o ON o.id = c.judgement >> 24
;
CREATE VIEW measurements AS
-- Each benchmark run beside its prediction. An error is (predicted - measured) / measured.
SELECT hardware, gpu_count, model, quant, runtime, backend, flash_attention, kv_type, depth_tokens,
       prompt_tokens, gpu_layers, cpu_moe_layers, weights_gib, prefill_tok_s, decode_tok_s, year, tier, source,
       est_decode_tok_s, est_decode_low_tok_s, est_decode_high_tok_s, est_prefill_tok_s,
       round(100 * (est_decode_tok_s / decode_tok_s - 1), 1) AS decode_error_pct,
       round(100 * (est_prefill_tok_s / prefill_tok_s - 1), 1) AS prefill_error_pct
FROM _measurements
;
CREATE VIEW serving_measurements AS
SELECT hardware, gpu_count, tensor_parallel, model, quant, runtime, input_tokens, output_tokens,
       concurrency, ttft_ms, tpot_ms, source, est_ttft_ms, est_tpot_ms,
       round(100 * (est_ttft_ms / ttft_ms - 1), 1) AS ttft_error_pct,
       round(100 * (est_tpot_ms / tpot_ms - 1), 1) AS tpot_error_pct
FROM _serving_measurements;
COMMIT;
