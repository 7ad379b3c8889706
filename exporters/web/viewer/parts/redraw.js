// Changes the page in place, so that a choice costs neither the focus, nor an open part, nor the
// reader's place.

import { one } from './dom.js';

/** @param {Node} node */
const keyOf = (node) =>
  node instanceof Element
    ? `${node.tagName}#${node.id}/${node.getAttribute('data-section') ?? node.getAttribute('data-key') ?? node.classList[0]}`
    : node.nodeName;

/** @type {(shown: Node, wanted: Node) => void} */
function update(shown, wanted) {
  if (!(shown instanceof Element && wanted instanceof Element)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // What is open is the reader's to say.
    if (name === 'open' || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  if (!shown.hasAttribute('data-drawn')) updateChildren(shown, wanted);
}

/** @type {(shown: ParentNode, wanted: ParentNode) => void} */
function updateChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const earlier = new Map();
  for (const child of shown.childNodes) {
    const alike = earlier.get(keyOf(child)) ?? [];
    earlier.set(keyOf(child), alike);
    alike.push(child);
  }
  const children = [...wanted.childNodes].map((child) => {
    const alike = earlier.get(keyOf(child))?.shift();
    if (alike && !alike.isEqualNode(child)) update(alike, child);
    return alike ?? child;
  });
  for (const child of [...earlier.values()].flat()) child.remove();
  // Moving an element takes the focus from it, so the one that has it stays, and others pass it.
  const holder = children.findIndex(
    (child) => child.parentNode === shown && child.contains(document.activeElement),
  );
  let next = shown.firstChild;
  children.forEach((child, place) => {
    if (child === next || place === holder) next = child.nextSibling;
    else shown.insertBefore(child, next);
  });
}

/**
 * Another page keeps only the search boxes, and what is typed in them.
 * @type {(content: DocumentFragment, isOtherPage: boolean) => void}
 */
export function redraw(content, isOtherPage) {
  const main = one('main');
  if (isOtherPage)
    for (const part of [...main.children]) if (!part.matches('.picker')) part.remove();
  updateChildren(main, content);
  for (const first of main.querySelectorAll('details.command:first-of-type'))
    if (!first.parentElement?.querySelector('details[open]')) first.toggleAttribute('open', true);
}

/**
 * Call it before a change, and what it returns after: `control` is then where it was on the screen.
 * @param {Element | null} control
 */
export function holdStill(control) {
  const main = one('main');
  const top = control?.getBoundingClientRect().top;
  // A page that grew shorter would pull the screen up with it.
  const reach = () =>
    (main.style.minHeight = scrollY ? `${innerHeight - main.getBoundingClientRect().top}px` : '');
  reach();
  return () => {
    if (top === undefined || !control?.isConnected) return;
    const shift = control.getBoundingClientRect().top - top;
    if (shift > 0)
      main.style.minHeight = `${innerHeight + shift - main.getBoundingClientRect().top}px`;
    scrollBy(0, shift);
  };
}
