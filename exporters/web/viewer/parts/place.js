// How far each page of the history was scrolled. The browser would restore it before the page is back.

import { all } from './dom.js';

const scrollers = () => [document.documentElement, ...all('[data-keeps-place]')];
let isMoving = true;
let timer = 0;

export function keepPlace() {
  clearTimeout(timer);
  if (isMoving || document.querySelector('main[aria-busy=true]')) return;
  history.replaceState({ place: scrollers().map((box) => [box.scrollLeft, box.scrollTop]) }, '');
}

/** @param {'stay' | 'top' | 'served'} otherwise where a page starts that has not been seen before */
export function restorePlace(otherwise) {
  /** @type {[number, number][]} */
  const place = history.state?.place ?? (otherwise === 'top' ? [[0, 0]] : []);
  if (otherwise !== 'stay')
    place.forEach(([left, top], at) => scrollers()[at]?.scrollTo(left, top));
  isMoving = false;
  keepPlace();
}

history.scrollRestoration = 'manual';
addEventListener('pagehide', keepPlace);
addEventListener('popstate', () => (isMoving = true));
// Safari allows a hundred changes of the history in ten seconds.
addEventListener(
  'scroll',
  () => {
    clearTimeout(timer);
    timer = setTimeout(keepPlace, 150);
  },
  { capture: true },
);
