// A card is far lighter than the viewer, so its address is told apart before the viewer loads.

import { unpacked } from '../views/unpack.js';

/**
 * A stock nginx compresses no script, so the viewer comes packed. A team's layout or host may allow
 * no script from a blob, and then it comes as it is.
 */
async function loadViewer() {
  const plain = new URL('main.js', import.meta.url).href;
  try {
    const code = await (await unpacked(await (await fetch(`${plain}.gz`)).blob())).text();
    await import(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })));
  } catch {
    await import(plain);
  }
}

const [, pair, query = ''] = /^#\/embed\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
if (pair)
  location.replace(new URL(`../embed/?pair=${pair}${query && `&${query}`}`, import.meta.url));
else {
  try {
    document.documentElement.style.colorScheme = localStorage.getItem('fitgrid-theme') ?? '';
  } catch {
    // Storage is denied in some frames; the system's theme then applies.
  }
  const [loading, failure, retry] = ['loading', 'failure', 'retry'].map(
    (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
  );
  loading.hidden =
    !location.hash.startsWith('#/') &&
    !location.search &&
    !document.querySelector('[data-waiting]');
  if (!loading.hidden) document.querySelector('main')?.setAttribute('aria-busy', 'true');
  loadViewer().catch(() => {
    [loading.hidden, failure.hidden] = [true, false];
    retry.onclick = () => location.reload();
  });
}
