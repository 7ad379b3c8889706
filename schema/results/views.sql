-- The public interface; docs/sql.md describes every column.
-- CROSS JOIN fixes the order of the loops: the small tables first, then one look-up by id.

CREATE VIEW run AS
-- How these results were made.
SELECT computed_at, fitgrid_version, estimator, inputs_sha256, calibration_sha256,
       model_count, hardware_count, quant_count, workload_count,
       model_count * hardware_count * quant_count * workload_count AS result_count
FROM _run;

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
FROM _hardware;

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
WHERE g.rowid = 1;

CREATE VIEW best_fits AS
-- A row for every model x hardware x workload, at its recommended quant.
SELECT * FROM results WHERE quant = recommended_quant;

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
WHERE g.rowid = 1;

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
WHERE g.rowid = 1;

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
WHERE g.rowid = 1;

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
CROSS JOIN _modes d;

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
LEFT JOIN _fits f ON f.id = s.fit;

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
LEFT JOIN _outcomes o ON o.id = c.judgement >> 24;

CREATE VIEW measurements AS
-- Each benchmark run beside its prediction. An error is (predicted - measured) / measured.
SELECT hardware, gpu_count, model, quant, runtime, backend, flash_attention, kv_type, depth_tokens,
       prompt_tokens, gpu_layers, cpu_moe_layers, weights_gib, prefill_tok_s, decode_tok_s, year, tier, source,
       est_decode_tok_s, est_decode_low_tok_s, est_decode_high_tok_s, est_prefill_tok_s,
       round(100 * (est_decode_tok_s / decode_tok_s - 1), 1) AS decode_error_pct,
       round(100 * (est_prefill_tok_s / prefill_tok_s - 1), 1) AS prefill_error_pct
FROM _measurements;

CREATE VIEW serving_measurements AS
SELECT hardware, gpu_count, tensor_parallel, model, quant, runtime, input_tokens, output_tokens,
       concurrency, ttft_ms, tpot_ms, source, est_ttft_ms, est_tpot_ms,
       round(100 * (est_ttft_ms / ttft_ms - 1), 1) AS ttft_error_pct,
       round(100 * (est_tpot_ms / tpot_ms - 1), 1) AS tpot_error_pct
FROM _serving_measurements;
