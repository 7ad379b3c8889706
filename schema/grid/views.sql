-- The public interface; docs/sql.md describes every column.
-- CROSS JOIN fixes the order of the loops: the small tables first, then one look-up by id.
-- NOT INDEXED keeps a look-up by a range of ids: for a filter such as users = 16, SQLite would
-- rather build an index, and then read a quarter of the table for every pair.
-- Names in braces are filled from columns.hpp and advice_columns.hpp, by stored_tables.cpp.

-- Tables and views whose names start with an underscore are private, and may change in any release.
CREATE TABLE _codes (type TEXT, id INTEGER, name TEXT, PRIMARY KEY (type, id)) WITHOUT ROWID;
INSERT INTO _codes VALUES {codes};
-- Other tools go by a column's declared type, and SQLite 3.40 gives a formula none, even in a CAST.
-- A subquery takes the type of its last SELECT, so each formula ends in one from this empty table.
CREATE TABLE _types (integer INTEGER, real REAL, text TEXT);
CREATE TABLE _upgrade_slots (id INTEGER PRIMARY KEY);
INSERT INTO _upgrade_slots VALUES {upgrade_slots};

CREATE INDEX _builds_by_model ON _builds (model, stated_in);
CREATE TABLE _listed (model_id INTEGER, slot INTEGER, quant_id INTEGER, label TEXT, quant TEXT, runtime TEXT,
                      repo TEXT, file_name TEXT, weights_bytes INTEGER);
INSERT INTO _listed
SELECT a.id, value ->> 'slot', value ->> 'quant_id', value ->> 'label', value ->> 'quant', value ->> 'runtime',
       value ->> 'repo', value ->> 'file_name', value ->> 'weights_bytes'
FROM _advice a CROSS JOIN json_each(a.builds);
CREATE UNIQUE INDEX _listed_by_slot ON _listed (model_id, slot);
CREATE UNIQUE INDEX _listed_by_quant ON _listed (model_id, quant_id);

CREATE TABLE _any_quants (id INTEGER PRIMARY KEY, slug TEXT, swept_runtime TEXT, bits INTEGER);
INSERT INTO _any_quants SELECT id, slug, swept_runtime, bits FROM _quants
                  UNION SELECT id, slug, swept_runtime, bits FROM _other_quants;

CREATE VIEW run AS
-- How these results were made.
SELECT computed_at, fitgrid_version, estimator, inputs_sha256, calibration_sha256,
       model_count, hardware_count, quant_count, workload_count,
       (SELECT model_count * hardware_count * quant_count * workload_count {as_integer}) AS result_count
FROM _run;

CREATE VIEW models AS
SELECT slug, name, organization, hf_repo, params_b, nominal_params_b, active_params_b, parameters,
       text_parameters, active_parameters, layer_count AS layers, context_limit,
       (SELECT architecture ->> 'family' {as_text}) AS family, shape_basis, shape_note,
       quality, coding_quality, reasoning_quality, quality_basis,
       license, released, capabilities,
       (SELECT repo FROM _builds WHERE model = slug AND stated_in = 'ollama') AS ollama,
       (SELECT repo FROM _builds WHERE model = slug AND stated_in = 'lmstudio_repo') AS lmstudio_repo,
       (SELECT repo FROM _builds WHERE model = slug AND stated_in = 'gguf_repo') AS gguf_repo,
       (SELECT repo FROM _builds WHERE model = slug AND stated_in = 'mlx_repo') AS mlx_repo,
       base_model, benchmarks, sources, unverified, origin
FROM _models;

CREATE VIEW hardware AS
-- A rig's memory, power and price are those of all its cards; its rates are those of the first.
SELECT slug, name, vendor, segment, memory_kind, architecture, gpu_count, rig_of,
       (SELECT memory_gib * gpu_count {as_real}) AS memory_gib, bandwidth_gb_s, bandwidth_class,
       fp32_tflops, fp16_matrix_tflops, compute_units, formats, pcie_gb_s, interconnect_gb_s,
       (SELECT tdp_w * gpu_count {as_real}) AS tdp_w, released, (SELECT launch_price_usd * gpu_count {as_real}) AS launch_price_usd,
       used_host_ram_gib AS host_ram_gib, used_host_bandwidth_gb_s AS host_bandwidth_gb_s,
       aliases, checked, sources, origin, cards,
       (SELECT usable_memory_gib * gpu_count {as_real}) AS usable_memory_gib
FROM _hardware;

CREATE VIEW quants AS
SELECT slug, swept_runtime AS runtime, bits, bits_per_weight, quality_label, quality_loss
FROM _quants;

CREATE VIEW workloads AS
SELECT slug, name, swept_context_tokens AS context_tokens,
       prompt_tokens, depth_tokens, min_decode_tok_s, target_decode_tok_s, target_ttft_ms, skill
FROM _workloads;

CREATE VIEW modes AS
SELECT slug, name, description, score_weight, responsiveness_weight, serving_weight FROM _modes;

CREATE VIEW credits AS
SELECT slug, name, license, url FROM _credits;

CREATE VIEW builds AS
-- A published build of a model. A NULL quant is a repo of GGUF files that are not all listed.
SELECT model, quant, repo, file_name, weights_bytes, source, (SELECT ifnull(label, quant) {as_text}) AS label,
       role, has_mtp, revision, as_of
FROM _builds b
WHERE repo IS NOT NULL
  -- What a model's record states is left out where a build of its own says the same, or more.
  AND (stated_in IS NULL
       OR stated_in IN ('files', 'gguf_repo') AND NOT EXISTS (
         SELECT 1 FROM _builds o WHERE (o.model, o.repo) = (b.model, b.repo) AND iif(
           b.quant IS NULL, ifnull(o.stated_in, 'files') = 'files',
           o.stated_in IS NULL AND o.weights_bytes = b.weights_bytes)));

CREATE VIEW build_results AS
-- A row for every model x hardware x published label, in the default workload.
SELECT m.slug AS model, h.slug AS hardware, l.label, l.quant, l.runtime, l.repo, l.file_name, l.weights_bytes, {build}
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _listed l ON l.model_id = m.id
CROSS JOIN _build_results r ON r.id = (m.id * g.hardware_count + h.id) * {most_labels} + l.slot
WHERE g.rowid = 1;

CREATE VIEW results AS
-- A row for every model x hardware x quant x workload.
SELECT {results}
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _picks p ON p.id = (m.id * g.hardware_count + h.id) * g.workload_count + w.id
LEFT JOIN _quants recommended ON recommended.id = p.quant_id
LEFT JOIN _quants highest ON highest.id = p.highest_quant_id
CROSS JOIN _quants q
CROSS JOIN _cells c ON c.rowid = 1 + p.id * g.quant_count + q.id
LEFT JOIN _outcomes o ON o.id = {outcome_id}
LEFT JOIN _needs n ON n.id = m.id * {record_ids} + w.id * g.quant_count + q.id
LEFT JOIN _budgets b ON b.id = h.id * g.quant_count + q.id
WHERE g.rowid = 1;

CREATE VIEW best_fits AS
-- A row for every model x hardware x workload: its plan, with the device's own RAM.
SELECT {results},
       {setup}, {split_mode} AS split_mode, {command} AS command, {ease} AS ease, q.bits,
       (SELECT ifnull(h.used_host_ram_gib, h.memory_gib * h.gpu_count) {as_real}) AS installed_ram_gib
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _picks p ON p.id = (m.id * g.hardware_count + h.id) * g.workload_count + w.id
LEFT JOIN _quants recommended ON recommended.id = p.quant_id
LEFT JOIN _quants highest ON highest.id = p.highest_quant_id
CROSS JOIN _plans c ON c.id = ((m.id * g.hardware_count + h.id) * (g.workload_count + {most_rungs}) + w.id) * {ram_levels} + {pick_ram_level}
{plan_joins}
WHERE g.rowid = 1;

CREATE VIEW variants AS
-- A fine-tune, a merge or a re-upload that has a model's shape, and takes its quality.
SELECT v.slug, v.name, v.repo, m.slug AS model, v.relation, v.downloads
FROM _variants v JOIN _models m ON m.id = v.model_id;

CREATE VIEW variant_fits AS
-- A row for every variant x hardware x workload: its plan among its own files, with the device's own
-- RAM. `model` is its base. Variants that share a list of files share their plans, in which marks
-- stand for each one's names.
SELECT v.slug AS variant, v.relation, v.downloads, {results},
       {setup.label} AS label, v.repo,
       (SELECT replace(n.file_name, '{any_stem}', ifnull(v.file_stem, '{stem_mark}')) {as_text}) AS file_name,
       {setup.weights_bytes} AS weights_bytes, {setup.kv_type} AS kv_type, {setup.speculative} AS speculative,
       {setup.vision} AS vision, {setup.micro_batch_tokens} AS micro_batch_tokens, {split_mode} AS split_mode,
       (SELECT replace(replace(replace({command}, '{any_repo}', ifnull(v.repo, '')), '{any_stem}',
                               ifnull(v.file_stem, '{stem_mark}')), '{any_slug}', v.slug) {as_text}) AS command,
       {ease} AS ease, q.bits,
       (SELECT ifnull(h.used_host_ram_gib, h.memory_gib * h.gpu_count) {as_real}) AS installed_ram_gib
FROM _run g
CROSS JOIN _variants v
JOIN _models m ON m.id = v.model_id
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _plans c ON c.id = ((v.file_list_id * g.hardware_count + h.id) * (g.workload_count + {most_rungs}) + w.id) * {ram_levels}
LEFT JOIN _quants recommended ON recommended.id = -1
LEFT JOIN _quants highest ON highest.id = -1
{variant_plan_joins}
WHERE g.rowid = 1;

CREATE VIEW plans AS
-- The best way to run each model on each device, by its RAM: for each workload at its own context,
-- and for the default workload at each rung. A plan holds until more RAM allows a better one.
SELECT m.slug AS model, h.slug AS hardware, ram.installed_ram_gib, {plan},
       {command} AS command
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _ram_sizes ram NOT INDEXED ON ram.id >= h.id * {ram_levels} AND ram.id < (h.id + 1) * {ram_levels}
                                     AND (ram.installed_ram_gib > 0 OR ram.is_own)
CROSS JOIN _tasks t NOT INDEXED ON t.id >= m.id * {record_ids} AND t.id < (m.id + 1) * {record_ids}
CROSS JOIN _workloads w ON w.id = t.workload_id
CROSS JOIN _plans c ON c.id = (
  SELECT max(id) FROM _plans WHERE id <= ((m.id * g.hardware_count + h.id) * (g.workload_count + {most_rungs}) + t.slot) * {ram_levels} + ram.id % {ram_levels})
{plan_joins}
WHERE g.rowid = 1;

CREATE VIEW model_needs AS
-- What a model needs on any device, and the parts of the score that no device changes.
SELECT m.slug AS model, q.slug AS quant, w.slug AS workload, {needs},
       l.label, l.repo, l.file_name, l.weights_bytes
FROM _run g
CROSS JOIN _models m
CROSS JOIN _workloads w
CROSS JOIN _quants q
CROSS JOIN _needs n ON n.id = m.id * {record_ids} + w.id * g.quant_count + q.id
LEFT JOIN _listed l ON l.model_id = m.id AND l.quant_id = q.id
LEFT JOIN _quants smaller ON smaller.id = n.smaller_quant_id
LEFT JOIN _needs less ON less.id = n.id - q.id + n.smaller_quant_id
WHERE g.rowid = 1;

CREATE VIEW hardware_support AS
-- What a device offers to each quant's runtime.
SELECT h.slug AS hardware, q.slug AS quant, {support}
FROM _run g
CROSS JOIN _hardware h
CROSS JOIN _quants q
CROSS JOIN _budgets b ON b.id = h.id * g.quant_count + q.id
WHERE g.rowid = 1;

CREATE VIEW _pairs AS
-- Each pick with its names, for the views below.
SELECT m.slug AS model, h.slug AS hardware, w.slug AS workload, p.*, h.id AS hardware_id,
       m.id * {record_ids} AS first_record_id, g.workload_count, g.quant_count,
       (g.workload_count + {most_rungs}) * {ram_levels} AS plans_per_device,
       ((m.id * g.hardware_count + h.id) * (g.workload_count + {most_rungs}) + w.id) * {ram_levels} AS first_plan_id,
       ((m.id * g.hardware_count + h.id) * (g.workload_count + {most_rungs}) + w.id) * {ram_levels} + {pick_ram_level} AS plan_id
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _picks p ON p.id = (m.id * g.hardware_count + h.id) * g.workload_count + w.id
WHERE g.rowid = 1;

CREATE VIEW rankings AS
-- The pairs that run, each in its plan. Order by rank_score DESC, decode_tok_s DESC.
SELECT p.model, p.hardware, p.workload, d.slug AS mode, {rank_score} AS rank_score,
       q.slug AS quant, o.fit, o.grade, {standing.score} AS score,
       {standing.decode_tok_s} AS decode_tok_s, c.ttft_ms, {standing.max_users} AS max_users,
       p.responsiveness_pct, p.serving_pct, {launch_price_usd} AS launch_price_usd,
       {standing.tok_s_per_usd} AS tok_s_per_usd, {standing.tok_s_per_watt} AS tok_s_per_watt,
       {standing.required_gib} AS required_gib, {standing.safe_context_tokens} AS safe_context_tokens,
       {pick}
FROM _pairs p
CROSS JOIN _plans c ON c.id = p.plan_id
CROSS JOIN _outcomes o ON o.id = {outcome_id} AND o.grade <> 'F'
LEFT JOIN _hardware h ON h.id = p.hardware_id
LEFT JOIN _needs n ON n.id = p.first_record_id + {plan_need_id}
LEFT JOIN _any_quants q ON q.id = n.quant_id
CROSS JOIN _modes d;

CREATE VIEW _changes AS
-- Each step starts from the pair at from_quant, and shows where it leads.
SELECT p.model, p.hardware, p.workload, (SELECT s.id % {most_steps} + 1 {as_integer}) AS position,
       {step.code} AS step,
       was.slug AS from_quant,
       (SELECT iif({step.is_beside}, own.slug || '+', '') || h.slug {as_text}) AS new_hardware, q.slug AS new_quant,
       {step.new_context_tokens} AS new_context_tokens, {step.new_fit} AS new_fit,
       {step.new_score} AS new_score, {step.new_required_gib} AS new_required_gib,
       {step.new_decode_tok_s} AS new_decode_tok_s, {step.new_ttft_ms} AS new_ttft_ms,
       {step.new_host_ram_gib} AS new_host_ram_gib, {step.purchase} AS purchase,
       {step.new_runtime} AS new_runtime, {step_usd} AS cost_usd, {step.is_trade} AS is_trade,
       {step.new_gpu_memory_mib} AS new_gpu_memory_mib, n.label AS new_label, n.kv_type AS new_kv_type,
       {command} AS command
FROM _pairs p
CROSS JOIN _steps s NOT INDEXED ON s.id >= p.id * {most_steps} AND s.id < (p.id + 1) * {most_steps}
LEFT JOIN _plans c ON c.id = p.plan_id
LEFT JOIN _needs planned ON planned.id = p.first_record_id + {plan_need_id}
LEFT JOIN _any_quants was ON was.id = iif(p.summary_quant_id = p.quant_id, planned.quant_id, p.summary_quant_id)
LEFT JOIN _hardware own ON own.id = p.hardware_id
LEFT JOIN _hardware h ON h.id = s.hardware_id
LEFT JOIN _needs n ON n.id = p.first_record_id + s.need_id
LEFT JOIN _any_quants q ON q.id = n.quant_id
LEFT JOIN _machine_words k ON k.id = p.first_record_id + s.machine_words_id * {most_tools}
LEFT JOIN _recipes r ON r.id = p.first_record_id + n.recipes_id * {most_tools} + k.recipe_place;

CREATE VIEW improvements AS
-- Changes that raise the score, the cheapest kind first.
SELECT model, hardware, workload, position, step, from_quant, new_hardware, new_quant,
       new_context_tokens, new_fit, new_score, new_required_gib, new_decode_tok_s, new_ttft_ms,
       new_runtime, new_host_ram_gib, purchase, cost_usd, new_gpu_memory_mib, new_label, new_kv_type, command
FROM _changes WHERE NOT is_trade;

CREATE VIEW trades AS
-- Changes that gain speed or room at the cost of something else, and do not raise the score.
SELECT model, hardware, workload, position, step, from_quant, new_quant, new_context_tokens, new_fit,
       new_score, new_required_gib, new_decode_tok_s, new_ttft_ms, new_runtime, new_gpu_memory_mib, new_label,
       new_kv_type, command
FROM _changes WHERE is_trade;

CREATE VIEW upgrades AS
-- Up to three devices that would run the model better, by all that must be bought.
-- A rig that the catalog lacks is named OWN+CARD, and its prices are the card's.
SELECT u.model, u.hardware, u.workload, u.position,
       (SELECT iif({upgrade.is_beside}, own.slug || '+', '') || h.slug {as_text}) AS new_hardware,
       {launch_price_usd} AS launch_price_usd, {upgrade.reasons} AS reasons,
       q.slug AS new_quant, {upgrade.fit} AS new_fit, {upgrade.grade} AS new_grade, {upgrade.score} AS new_score,
       {upgrade.decode_tok_s} AS new_decode_tok_s, {upgrade.faster_pct} AS faster_pct,
       {upgrade.purchase} AS purchase, {upgrade_usd} AS cost_usd, h.price_kind, h.price_as_of,
       {upgrade_total_usd} AS total_usd
FROM (SELECT p.*, slot.id AS position, {upgrade_in_slot} AS upgrade
      FROM _pairs p CROSS JOIN _upgrade_slots slot) u
CROSS JOIN _hardware h ON h.id = {upgrade_hardware_id}
LEFT JOIN _hardware own ON own.id = u.hardware_id
LEFT JOIN _plans here ON here.id = u.plan_id
LEFT JOIN _picks p ON p.id = u.id + (h.id - u.hardware_id) * u.workload_count
LEFT JOIN _plans c ON c.id = u.first_plan_id + (h.id - u.hardware_id) * u.plans_per_device + {pick_ram_level}
LEFT JOIN _needs n ON n.id = u.first_record_id + {plan_need_id}
LEFT JOIN _any_quants q ON q.id = iif({upgrade.is_beside}, {added_quant_id}, n.quant_id)
LEFT JOIN _outcomes o ON o.id = {outcome_id};

CREATE VIEW context_results AS
-- The context ladder: a row for every model x hardware x quant x cache type x context.
SELECT m.slug AS model, h.slug AS hardware, {rung}
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _quants q
CROSS JOIN _cells c ON c.rowid = 1 + (m.id * g.hardware_count + h.id) * g.workload_count * g.quant_count + q.id
LEFT JOIN _outcomes o ON o.id = {outcome_id}
LEFT JOIN _needs n ON n.id = m.id * {record_ids} + q.id
LEFT JOIN _budgets b ON b.id = h.id * g.quant_count + q.id
CROSS JOIN _rung_needs rn NOT INDEXED ON rn.id >= (m.id * g.quant_count + q.id) * {rung_slots}
                                     AND rn.id < (m.id * g.quant_count + q.id + 1) * {rung_slots}
LEFT JOIN _rungs r ON r.id = ((m.id * g.hardware_count + h.id) * g.quant_count + q.id) * {rung_slots} + rn.id % {rung_slots}
WHERE g.rowid = 1;

CREATE VIEW context_fits AS
-- The plan of each model on each device at each rung, with the device's own RAM.
SELECT m.slug AS model, h.slug AS hardware, {context_fit},
       n.label, n.repo, n.file_name, n.file_bytes AS weights_bytes,
       n.speculative, n.has_vision AS vision, n.micro_batch_tokens, {split_mode} AS split_mode, {command} AS command
FROM _run g
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _ram_sizes ram NOT INDEXED ON ram.id >= h.id * {ram_levels} AND ram.id < (h.id + 1) * {ram_levels} AND ram.is_own
CROSS JOIN _tasks t NOT INDEXED ON t.id >= m.id * {record_ids} AND t.id < (m.id + 1) * {record_ids} AND t.is_rung
CROSS JOIN _plans c ON c.id = (
  SELECT max(id) FROM _plans WHERE id <= ((m.id * g.hardware_count + h.id) * (g.workload_count + {most_rungs}) + t.slot) * {ram_levels} + ram.id % {ram_levels})
{plan_joins}
WHERE g.rowid = 1;

CREATE VIEW serving AS
-- The plan for 1, 4, 16 and 64 users, wherever memory holds their contexts and it is fast enough to use.
SELECT p.model, p.hardware, p.workload, {serving},
       {setup}, {split_mode} AS split_mode, {command} AS command, q.swept_runtime AS runtime
FROM _pairs p
CROSS JOIN _serving s NOT INDEXED ON s.id >= p.id * {user_levels} AND s.id < (p.id + 1) * {user_levels}
LEFT JOIN _needs n ON n.id = p.first_record_id + s.need_id
LEFT JOIN _any_quants q ON q.id = n.quant_id
LEFT JOIN _budgets b ON b.id = p.hardware_id * p.quant_count + n.budget_quant_id
LEFT JOIN _machine_words k ON k.id = p.first_record_id + s.machine_words_id * {most_tools}
LEFT JOIN _recipes r ON r.id = p.first_record_id + n.recipes_id * {most_tools} + k.recipe_place;

CREATE VIEW prices AS
-- Every dated price of a device. A rig's is that of all its cards: as stated, or as their sum.
SELECT hardware, kind, usd, as_of, source, (SELECT ifnull(as_of, '') < {fresh_since} {as_integer}) AS is_stale
FROM (SELECT hardware, kind, usd, as_of, source FROM _prices
      UNION SELECT slug, 'launch', launch_price_usd * gpu_count, released, 'hardware' FROM _hardware WHERE launch_price_usd > 0
      UNION SELECT slug, price_kind, price_usd, price_as_of, price_source FROM _hardware WHERE price_kind IN ('new', 'used')
      UNION SELECT slug, 'rent_hour', rent_usd_per_hour, rent_as_of, rent_source FROM _hardware WHERE rent_usd_per_hour > 0
      UNION SELECT hardware, kind, usd, as_of, source FROM _prices WHERE false);  -- for the declared types

CREATE VIEW api_prices AS
-- What each provider asks for a million tokens.
SELECT model, provider, usd_per_m_input, usd_per_m_output, as_of, source,
       (SELECT as_of < {fresh_since} {as_integer}) AS is_stale
FROM _api_prices;

CREATE VIEW cost_settings AS
SELECT slug, name, value, source, as_of FROM _cost_settings;

CREATE VIEW runtime_support AS
-- Whether a runtime loads a model. A NULL family, model, gpu, kv_type or split_mode is any.
SELECT slug, runtime, family, model, gpu, kv_type, split_mode, loads, note, source, as_of
FROM _runtime_support;

CREATE VIEW runtime_flags AS
-- What a runtime must be told of a model.
SELECT slug, runtime, family, model, purpose, flags, source, as_of FROM _runtime_flags;

CREATE VIEW long_contexts AS
-- The longer context that a model's maker documents with YaRN.
SELECT slug, model, trained_tokens, yarn_tokens, source, as_of FROM _long_contexts;

CREATE VIEW publishers AS
-- Who publishes builds, and which quants they usually make.
SELECT slug, name, preference, usual_quants, has_loadable_parts, keeps_16_bit, since, before,
       source, as_of
FROM _publishers;

CREATE VIEW machine_prices AS
-- The price and the rent that each device goes by, and the whole machine around it.
-- Where estimated_usd has carried an old price forward, machine_usd and all advice go by that.
SELECT slug AS hardware, price_usd, price_kind, price_as_of, price_source,
       (SELECT iif(price_usd > 0, ifnull(price_as_of, '') < {fresh_since}, NULL) {as_integer}) AS price_is_stale,
       host_usd, {machine_usd} AS machine_usd, machine_w, rent_usd_per_hour, rent_as_of, rent_source,
       (SELECT rent_as_of < {fresh_since} {as_integer}) AS rent_is_stale, estimated_usd
FROM _hardware h;

CREATE VIEW costs AS
-- For each row of serving: to own, to rent or to call an API. Tokens are those read and written.
SELECT m.slug AS model, h.slug AS hardware, w.slug AS workload, {costs},
       h.price_kind, h.price_as_of, h.rent_as_of, m.api_provider, m.api_as_of,
       (SELECT (h.price_usd IS NOT NULL AND ifnull(h.price_as_of, '') < {fresh_since})
            OR min(ifnull(h.rent_as_of, '9'), ifnull(m.api_as_of, '9')) < {fresh_since} {as_integer}) AS is_stale,
       (SELECT ifnull(substr(h.price_as_of, 1, 4) <> substr(h.rent_as_of, 1, 4)
                   OR substr(h.price_as_of, 1, 4) <> substr(m.api_as_of, 1, 4)
                   OR substr(h.rent_as_of, 1, 4) <> substr(m.api_as_of, 1, 4), 0) {as_integer}) AS mixes_years, {monthly_costs}
FROM _run g
CROSS JOIN _assumed a
CROSS JOIN _models m
CROSS JOIN _hardware h
CROSS JOIN _workloads w
CROSS JOIN _serving s NOT INDEXED ON s.id >= ((m.id * g.hardware_count + h.id) * g.workload_count + w.id) * {user_levels}
                                 AND s.id < ((m.id * g.hardware_count + h.id) * g.workload_count + w.id + 1) * {user_levels}
LEFT JOIN _needs n ON n.id = m.id * {record_ids} + s.need_id
LEFT JOIN _any_quants q ON q.id = n.quant_id
WHERE g.rowid = 1 AND a.rowid = 1;

CREATE VIEW measurements AS
-- Each benchmark run beside its prediction. An error is (predicted - measured) / measured.
SELECT hardware, gpu_count, model, quant, runtime, backend, flash_attention, kv_type, depth_tokens,
       prompt_tokens, gpu_layers, cpu_moe_layers, weights_gib, prefill_tok_s, decode_tok_s, year, tier, source,
       est_decode_tok_s, est_decode_low_tok_s, est_decode_high_tok_s, est_prefill_tok_s,
       (SELECT round(100 * (est_decode_tok_s / decode_tok_s - 1), 1) {as_real}) AS decode_error_pct,
       (SELECT round(100 * (est_prefill_tok_s / prefill_tok_s - 1), 1) {as_real}) AS prefill_error_pct,
       micro_batch_tokens, split_mode, speculative, pcie_gb_s, host_bandwidth_gb_s,
       (SELECT nullif(cards, '[]') {as_text}) AS cards
FROM _measurements;

CREATE VIEW serving_measurements AS
SELECT hardware, gpu_count, tensor_parallel, model, quant, runtime, input_tokens, output_tokens,
       concurrency, ttft_ms, tpot_ms, source, est_ttft_ms, est_tpot_ms,
       (SELECT round(100 * (est_ttft_ms / ttft_ms - 1), 1) {as_real}) AS ttft_error_pct,
       (SELECT round(100 * (est_tpot_ms / tpot_ms - 1), 1) {as_real}) AS tpot_error_pct,
       speculative
FROM _serving_measurements;
