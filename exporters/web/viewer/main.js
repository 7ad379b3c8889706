// Shows the view that the address names, and again whenever the address changes.

/** @import { Route } from '../views/routes.js' */
import { catalogViews, loadView } from '../views/load.js';
import { changed, choicesOf, parsedRoute } from '../views/routes.js';
import { hasRealAddresses, root } from './fetch.js';
import { address, openHere, routeOf } from './here.js';
import { earlyChoices, setControls, watchControls } from './parts/controls.js';
import { watchDemos } from './parts/demo.js';
import { all, one, parsed } from './parts/dom.js';
import { showSnippet } from './parts/embed.js';
import { offerGuess } from './parts/gpu-guess.js';
import { heatMapView } from './parts/heat-map.js';
import { showLadder } from './parts/ladder.js';
import { rememberRam, withRememberedRam } from './parts/memory.js';
import { pairPicker } from './parts/picker.js';
import { keepPlace, restorePlace } from './parts/place.js';
import { showPricePlot } from './parts/price-plot.js';
import { holdStill, redraw } from './parts/redraw.js';

const views = { ...catalogViews, heatmap: heatMapView };

const [main, loading, failure] = ['main', '#loading', '#failure'].map((name) => one(name));

/** @param {Route} route */
const pageOf = ({ view, slug }) => `${view}/${slug}`;

/** @param {Route} route */
const keyOf = (route) => pageOf(route) + choicesOf(route);

const served = parsedRoute(String(main.dataset.shows));
let shownPage = main.querySelector('[data-waiting]') ? '' : pageOf(served);
let shownKey = shownPage && keyOf(served);
let latest = 0;

/** @type {(state: 'loading' | 'failed' | 'ready', isOtherPage: boolean) => void} */
function setState(state, isOtherPage) {
  loading.hidden = state !== 'loading';
  failure.hidden = state !== 'failed';
  main.ariaBusy = String(state !== 'ready');
  // The old page's links would lead on from where the reader no longer is.
  for (const part of all('main > :not(.picker)')) part.inert = state !== 'ready' && isOtherPage;
}

/** @param {Route} route */
function retitle(route) {
  const title = one('title');
  title.textContent = `${one('h1').textContent}${title.dataset.suffix ?? ''}`;
  // The rest of the head was written for the page that the server sent.
  if (pageOf(route) === pageOf(served) || one('[data-missing]')) return;
  const stale = 'script[type="application/ld+json"], meta[name=description], meta[property^="og:"]';
  for (const element of all(`${stale}, link[rel=canonical], meta[name=robots]`)) element.remove();
}

/**
 * Adds what only a script can, to the page that is now shown.
 * @param {Route} route
 */
function enliven(route) {
  setState('ready', false);
  [shownPage, shownKey] = [pageOf(route), keyOf(route)];
  const isOurs =
    location.hash.startsWith('#/') || (hasRealAddresses && /^(#chosen)?$/.test(location.hash));
  if (isOurs && address(route) !== location.href)
    history.replaceState(history.state, '', address(route));
  setControls(route);
  picker.follow();
  showLadder();
  showPricePlot();
  showSnippet(route);
  offerGuess(route);
  for (const link of all('.masthead nav a')) {
    const target = routeOf(new URL(String(link.getAttribute('href')), location.href));
    link.ariaCurrent = pageOf(target) === shownPage ? 'page' : null;
  }
}

/**
 * @param {Element | null} [control] what the reader used, which stays where it is on the screen. With
 *   none, they have arrived by a link, the history or a reload.
 */
async function show(control) {
  const turn = ++latest;
  const route = routeOf(location);
  if (route.view === 'embed') return location.reload();
  const isOtherPage = pageOf(route) !== shownPage;
  if (keyOf(route) === shownKey) enliven(route);
  else {
    setState('loading', isOtherPage);
    const shown = await openHere()
      .then((site) => loadView(site, route, views))
      .catch((error) => console.warn(error));
    if (turn !== latest) return; // the reader moved on while this loaded
    if (!shown) return setState('failed', isOtherPage);
    const focused = document.activeElement;
    const settle = holdStill(control ?? null);
    redraw(parsed(shown.content), isOtherPage);
    if (isOtherPage) retitle(shown.route);
    enliven(shown.route);
    shown.draw?.();
    settle();
    if (turn > 1 && !main.contains(document.activeElement))
      ((!isOtherPage && document.getElementById(focused?.id ?? '')) || main).focus({
        preventScroll: true,
      });
  }
  if (!control) main.style.minHeight = '';
  restorePlace(control ? 'stay' : turn > 1 ? 'top' : 'served');
}

/** @type {(route: Route, control?: Element) => void} */
function go(route, control) {
  keepPlace();
  history.pushState(null, '', address(route));
  show(control);
}

/** @type {(changes: Route['query'], control: Element) => void} */
function choose(changes, control) {
  if (changes.ram !== undefined) rememberRam(changes.ram);
  history.replaceState(history.state, '', address(changed(routeOf(location), changes)));
  show(control);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest('a[href]') : null;
  const isModified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || event.defaultPrevented || isModified) return;
  const url = new URL(String(link.getAttribute('href')), location.href);
  const route = routeOf(url);
  const isView = route.view === 'can-run' || Object.hasOwn(views, route.view);
  if (link.matches('.skip')) main.focus();
  else if (url.href.startsWith(root.href) && isView && !link.hasAttribute('target')) {
    picker.forgetTyping();
    const { workload, mode } = link.closest('.masthead') ? routeOf(location).query : {};
    const next = { ...route, query: { workload, mode, ...route.query } };
    // A link to a pair promises a figure, and a link to the same pair's answer leads up to it.
    const isPromise = route.view === 'can-run';
    const isChoice = pageOf(route) === shownPage && (!isPromise || link.id);
    go(isPromise ? next : withRememberedRam(next), isChoice ? link : undefined);
  } else return;
  event.preventDefault();
}

/** The address, with the reader's RAM and with what they chose before this script arrived. */
function firstRoute() {
  const route = routeOf(location);
  const isPromise =
    route.view === 'can-run' && (history.state || document.referrer.startsWith(root.href));
  const early = earlyChoices();
  if (early.ram !== undefined) rememberRam(early.ram);
  const hasNoRam = shownPage === pageOf(route) && !one('#ram');
  return changed(isPromise || hasNoRam ? route : withRememberedRam(route), early);
}

// The address is about to change beneath them.
for (const link of all('a[href]:not(.skip), link[rel=icon]'))
  link.setAttribute('href', /** @type {HTMLAnchorElement} */ (link).href);

const first = firstRoute();
if (keyOf(first) !== keyOf(routeOf(location)))
  history.replaceState(history.state, '', address(first));
const picker = pairPicker((route, control) => go(withRememberedRam(route), control));
watchControls(choose);
watchDemos();
addEventListener('click', followLink);
addEventListener('popstate', () => show());
addEventListener('online', () => failure.hidden || show());
one('#retry').onclick = () => show();
show();
