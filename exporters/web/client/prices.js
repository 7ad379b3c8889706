// The prices that advice goes by. This mirrors schema/grid/prices.hpp and exporters/page/costs.cpp.

/** @import * as Doc from '../schemas/fitgrid.js' */
/** @import { Indexes } from './dataset.js' */
/** @import { Words } from './wording.js' */
import { record } from './rows.js';

/** @type {(indexes: Indexes, hardware: string) => Doc.DevicePrices} */
export const devicePrices = ({ prices }, hardware) =>
  record(prices.hardware_columns, prices.hardware[hardware]);

/** @type {(indexes: Indexes, model: string) => Doc.ApiOffer} */
export const apiPrices = ({ prices }, model) => record(prices.model_columns, prices.models[model]);

/** @param {string | null} date */
export const yearOf = (date) => (date ?? '').slice(0, 4);

/** @type {(words: Words, as_of: string | null, isStale: number | null) => string} */
export function dateText(words, as_of, isStale) {
  const dated = isStale ? 'stale' : 'dated';
  return words.text('price', as_of === null ? 'undated' : dated, { as_of });
}

/**
 * What a device is taken to cost today: its price, carried forward if that is old.
 * @param {Doc.DevicePrices} device
 */
export const goingUsd = (device) => device.estimated_usd ?? device.price_usd;

/**
 * "used, 2026-10-15". Beside an estimate it has the recorded price, unless only some cards are bought.
 * @param {Words} words
 * @param {Doc.DevicePrices} device
 */
function basisText(words, device, isForPart = false) {
  const { price_usd, price_kind, price_as_of, price_is_stale, estimated_usd } = device;
  const date = dateText(words, price_as_of, price_is_stale);
  const basis = price_kind === null ? '' : words.text('price', price_kind, { date });
  if (estimated_usd === null) return basis;
  return words.text('price', isForPart ? 'estimated_part' : 'estimated', { price_usd, basis });
}

/**
 * For a device in a list.
 * @param {Indexes} indexes
 * @param {string} hardware
 */
export function priceMembers(indexes, hardware) {
  const device = devicePrices(indexes, hardware);
  const { price_usd, estimated_usd, host_usd } = device;
  const going_usd = goingUsd(device);
  const facts = { going_usd, basis: basisText(indexes.words, device) };
  return {
    price_usd,
    estimated_usd,
    machine_usd: going_usd === null || host_usd === null ? null : going_usd + host_usd,
    price_text: indexes.words.text('price', price_usd === null ? 'unknown' : 'known', facts),
  };
}

/**
 * What the owner of one device pays to have another, or to put it beside their own, as figures and
 * in words. They keep the cards that they add to.
 * @param {Indexes} indexes
 * @param {{ purchase: Doc.Purchase, needs_host: number, is_beside: number }} advice a step or an upgrade
 * @param {string} owned
 * @param {string} wanted
 */
export function purchaseCost(indexes, { purchase, needs_host, is_beside }, owned, wanted) {
  const { words } = indexes;
  const device = devicePrices(indexes, wanted);
  const isForPart = purchase === 'more_cards' && !is_beside;
  const more = (goingUsd(device) ?? NaN) - (goingUsd(devicePrices(indexes, owned)) ?? NaN);
  const cost_usd = isForPart && more > 0 ? more : goingUsd(device);
  const total_usd =
    cost_usd === null ? null : cost_usd + (needs_host ? Number(device.host_usd) : 0);
  const facts = { cost_usd, basis: basisText(words, device, isForPart), host_usd: device.host_usd };
  const variant = cost_usd === null ? 'unknown' : '';
  const text = words.variant('cost', purchase, variant, facts);
  const withHost = () => words.text('cost', 'with_host', { ...facts, cost_text: text });
  return { cost_usd, total_usd, cost_text: needs_host ? withHost() : text };
}

/**
 * Says whether these devices have prices of several kinds or years.
 * @param {Indexes} indexes
 * @param {{ hardware: string }[]} listed
 */
export function priceNote(indexes, listed) {
  // Of OWN+CARD, it is the card that is bought.
  const bases = listed
    .map(({ hardware }) => devicePrices(indexes, hardware.slice(hardware.indexOf('+') + 1)))
    .filter(({ price_kind }) => price_kind !== null)
    .map(({ price_kind, price_as_of }) => price_kind + yearOf(price_as_of));
  return indexes.words.text('page', new Set(bases).size > 1 ? 'price_note_mixed' : 'price_note');
}
