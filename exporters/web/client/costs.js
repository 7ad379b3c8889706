// What tokens cost. This mirrors schema/grid/cost_columns.hpp and exporters/page/costs.cpp.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { FullResult, ModelResults } from './results.js' */
import { apiPrices, dateText, devicePrices, goingUsd, priceMembers, yearOf } from './prices.js';

const million = 1e6;
const daysPerMonth = 365 / 12;

// What is unknown is NaN within a formula, which spreads as NULL does in SQL.

/** @param {number | null} value */
const figure = (value) => value ?? NaN;

/** @type {(value: number, scale?: number) => number | null} */
const rounded = (value, scale = 1) =>
  Number.isFinite(value) ? Math.trunc(value * scale + 0.5) / scale : null;

/**
 * The device, its host, and the RAM that an offload fills.
 * @param {ModelResults} results
 * @param {Pick<FullResult, 'hardware' | 'host_ram_gib'>} result
 */
function machineUsd({ indexes }, { hardware, host_ram_gib }) {
  const device = devicePrices(indexes, hardware);
  const ram = (host_ram_gib ?? 0) * figure(indexes.prices.settings.ram_usd_per_gib);
  return figure(goingUsd(device)) + figure(device.host_usd) + ram;
}

/**
 * @param {ModelResults} results
 * @param {Pick<FullResult, 'hardware' | 'host_ram_gib' | 'prompt_tokens'>} result of the plan for these users
 * @param {Doc.Serving} served
 * @returns {Doc.Cost}
 */
function cost(results, result, { users, quant, decode_tok_s, ttft_ms }) {
  const { indexes, model } = results;
  const { settings, output_tokens: output } = indexes.prices;
  const device = devicePrices(indexes, result.hardware);
  const offer = apiPrices(indexes, model.slug);
  const prompt = figure(result.prompt_tokens);
  const requestSeconds = ttft_ms / 1000 + (100 * output) / Math.round(decode_tok_s * 100);
  const tokensPerHour = (3600 * users * (prompt + output)) / requestSeconds || NaN;

  const machine = machineUsd(results, result);
  const machinePerDay = machine / (365 * figure(settings.lifetime_years));
  const kw = figure(device.machine_w) / 1000;
  const powerPerHour = kw * figure(settings.electricity_usd_per_kwh);
  const ownPerHour = machinePerDay / figure(settings.hours_per_day) + powerPerHour;
  const rentPerHour = figure(device.rent_usd_per_hour);
  const api =
    (prompt * figure(offer.api_input_usd_per_m_tokens) +
      output * figure(offer.api_output_usd_per_m_tokens)) /
    (prompt + output);
  const apiPerHour = (api * tokensPerHour) / million;

  /** @param {number} perHour */
  const monthly = (perHour) => rounded(perHour * figure(settings.hours_per_day) * daysPerMonth);
  /** @param {number} perHour */
  const perMillion = (perHour) => rounded((perHour * million) / tokensPerHour, 1e4);
  /** @param {number} otherPerHour */
  const breakEven = (otherPerHour) => {
    const saving = otherPerHour - powerPerHour;
    return 24 * saving > machinePerDay ? rounded((machinePerDay / saving) * tokensPerHour) : null;
  };
  return {
    users,
    quant,
    decode_tok_s,
    machine_usd: rounded(machine),
    own_usd_per_m_tokens: perMillion(ownPerHour),
    rent_usd_per_m_tokens: perMillion(rentPerHour),
    api_usd_per_m_tokens: rounded(api, 1e4),
    break_even_tokens_per_day: breakEven(apiPerHour),
    rent_break_even_tokens_per_day: breakEven(rentPerHour),
    max_tokens_per_day: rounded(24 * tokensPerHour),
    rated_kwh_per_m_tokens: perMillion(kw),
    monthly_own_usd: monthly(ownPerHour),
    monthly_rent_usd: monthly(rentPerHour),
    monthly_api_usd: monthly(apiPerHour),
  };
}

/**
 * The rows of the `costs` view.
 * @param {ModelResults} results
 * @param {string} hardware
 * @param {string} workload
 */
export function costRows(results, hardware, workload) {
  return results.serving(hardware, workload).map((served) => {
    const { prompt_tokens } = results.need(served.need);
    return cost(results, { hardware, prompt_tokens, host_ram_gib: served.host_ram_gib }, served);
  });
}

/**
 * @param {ModelResults} results
 * @param {FullResult} result
 * @returns {Doc.Costs}
 */
export function costs(results, result) {
  const { indexes, model } = results;
  const { words, prices } = indexes;
  const device = devicePrices(indexes, result.hardware);
  const api = apiPrices(indexes, model.slug);
  // Plans for several users are made for the usual context and RAM alone.
  const { quant, decode_tok_s, ttft_ms } = result;
  const alone =
    decode_tok_s && ttft_ms !== null
      ? [{ users: 1, quant, decode_tok_s, total_tok_s: decode_tok_s, ttft_ms }]
      : [];
  const rows = results.isOtherPlan(result)
    ? alone.map((served) => cost(results, result, served))
    : costRows(results, result.hardware, result.workload);
  const machine_usd = rounded(machineUsd(results, result));
  const facts = {
    ...device,
    ...api,
    ...priceMembers(indexes, result.hardware),
    ...prices.settings,
    machine_usd,
    always_on_usd: rounded(figure(device.rent_usd_per_hour) * 24 * daysPerMonth),
    host_ram_gib: result.host_ram_gib,
    rent_date: dateText(words, device.rent_as_of, device.rent_is_stale),
    api_date: dateText(words, api.api_as_of, api.api_is_stale),
    prompt: result.prompt_tokens,
    output: prices.output_tokens,
  };
  const years = [device.price_as_of, device.rent_as_of, api.api_as_of].filter(Boolean).map(yearOf);
  /** @param {keyof Doc.Cost} column */
  const anyRowHas = (column) => rows.some((row) => row[column] !== null);
  const isPriced = machine_usd !== null;
  const isOffloaded = Number(result.host_ram_gib) > 0;
  const applies = {
    price: device.price_usd !== null,
    no_price: device.price_usd === null,
    machine_with_ram: isPriced && isOffloaded,
    machine: isPriced && !isOffloaded && Number(device.host_usd) > 0,
    rent: device.rent_usd_per_hour !== null,
    api: api.api_provider !== null,
    mixed_years: new Set(years).size > 1,
    requests: rows.length > 0,
    owning: anyRowHas('own_usd_per_m_tokens'),
    monthly:
      anyRowHas('monthly_own_usd') || anyRowHas('monthly_rent_usd') || anyRowHas('monthly_api_usd'),
    api_always_wins:
      anyRowHas('own_usd_per_m_tokens') &&
      anyRowHas('api_usd_per_m_tokens') &&
      !anyRowHas('break_even_tokens_per_day'),
    rated_power: anyRowHas('rated_kwh_per_m_tokens'),
    no_power: rows.length > 0 && isPriced && device.machine_w === null,
  };
  const lines = Object.entries(applies)
    .filter(([, isSaid]) => isSaid)
    .map(([code]) =>
      words.coded('cost_line', code, code === 'monthly' ? { ...facts, ...rows.at(-1) } : facts),
    );
  return { machine_usd, device, api, lines, rows };
}
