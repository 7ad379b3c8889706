export function dateText(words: Words, as_of: string | null, isStale: number | null): string;
/**
 * For a device in a list.
 * @param {Indexes} indexes
 * @param {string} hardware
 */
export function priceMembers(indexes: Indexes, hardware: string): {
    price_usd: number | null;
    estimated_usd: number | null;
    machine_usd: number | null;
    price_text: string;
};
/**
 * What the owner of one device pays to have another, or to put it beside their own, as figures and
 * in words. They keep the cards that they add to.
 * @param {Indexes} indexes
 * @param {{ purchase: Doc.Purchase, needs_host: number, is_beside: number }} advice a step or an upgrade
 * @param {string} owned
 * @param {string} wanted
 */
export function purchaseCost(indexes: Indexes, { purchase, needs_host, is_beside }: {
    purchase: Doc.Purchase;
    needs_host: number;
    is_beside: number;
}, owned: string, wanted: string): {
    cost_usd: number | null;
    total_usd: number | null;
    cost_text: string;
};
/**
 * Says whether these devices have prices of several kinds or years.
 * @param {Indexes} indexes
 * @param {{ hardware: string }[]} listed
 */
export function priceNote(indexes: Indexes, listed: {
    hardware: string;
}[]): string;
/** @type {(indexes: Indexes, hardware: string) => Doc.DevicePrices} */
export const devicePrices: (indexes: Indexes, hardware: string) => Doc.DevicePrices;
/** @type {(indexes: Indexes, model: string) => Doc.ApiOffer} */
export const apiPrices: (indexes: Indexes, model: string) => Doc.ApiOffer;
export function yearOf(date: string | null): string;
export function goingUsd(device: Doc.DevicePrices): number | null;
import type { Words } from './wording.js';
import type { Indexes } from './dataset.js';
import type * as Doc from './fitgrid.js';
