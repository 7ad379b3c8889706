/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * An element that the templates are known to hold.
 * @type {(selector: string, within?: ParentNode) => HTMLElement}
 */
export const one = (selector, within) => all(selector, within)[0];

/**
 * Strings become text nodes and never markup, so strangers' names are safe.
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const h = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {string} markup in which Mustache has escaped every name */
export function parsed(markup) {
  const holder = document.createElement('template');
  // eslint-disable-next-line no-restricted-properties -- see above
  holder.innerHTML = markup;
  return holder.content;
}
