// Offers "what can I run?" for the GPU that WebGL names. The name never leaves the browser.

/** @import { Route } from '../../views/routes.js' */
import { leadingTo } from '../../views/routes.js';
import { address, openCatalog } from '../here.js';
import { h, one } from './dom.js';

const mostGuesses = 8;

function rendererName() {
  const gl = document.createElement('canvas').getContext('webgl');
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = String((gl && info && gl.getParameter(info.UNMASKED_RENDERER_WEBGL)) ?? '');
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return name;
}

/**
 * The product in "ANGLE (NVIDIA, NVIDIA GeForce RTX 4090 (0x00002684) Direct3D11 vs_5_0, D3D11)".
 * Firefox names one card for a whole class, "or similar", and Safari says only "Apple GPU".
 * @param {string} renderer
 */
function productIn(renderer) {
  if (/or similar|swiftshader|llvmpipe|basic render/i.test(renderer)) return '';
  const product = (/^ANGLE \([^,]*, (.*), [^,]*\)$/.exec(renderer)?.[1] ?? renderer)
    .replace(/\((R|TM)\)/gi, ' ')
    .replace(/^(ANGLE Metal Renderer: |Vulkan [\d.]+ \(|Mesa )/, '')
    .replace(/ ?(\(|\/PCIe|Direct3D|OpenGL).*/, '');
  return /\d/.test(product) ? product : '';
}

/** @type {string | undefined} */
let product;

/** @param {Route} route */
export async function offerGuess(route) {
  const offer = one('[data-guess][hidden]');
  if (!offer || !(product ??= productIn(rendererName()))) return;
  const found = (await openCatalog().catch(() => null))?.names.hardware.find(product) ?? [];
  if (!found.length || found.length > mostGuesses) return;
  const links = found.map(({ slug, name }) =>
    h('a', { href: address(leadingTo(route, 'hardware', [slug])) }, name),
  );
  one('span', offer).replaceChildren(...links);
  offer.hidden = false;
}
