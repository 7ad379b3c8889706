import { unpackedJson } from '../views/unpack.js';

// The viewer runs from a blob, whose own address says nothing.
const script = document.querySelector('[src*="viewer/boot.js"], [src*="viewer/card.js"]');
export const root = new URL('../', /** @type {HTMLScriptElement} */ (script).src);

export const hasRealAddresses = 'realAddresses' in document.documentElement.dataset;

const patienceMs = 60_000;

/**
 * Each file is checked with the server, so that no cache hands out last night's beside tonight's.
 * @param {string} path from the site's root
 */
export async function fetchJson(path) {
  const response = await fetch(new URL(path, root), {
    cache: 'no-cache',
    signal: AbortSignal.timeout(patienceMs),
  });
  if (!response.ok) throw new Error(`${path}: the server answered ${response.status}.`);
  return unpackedJson(await response.blob());
}
