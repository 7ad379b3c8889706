import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({
  property,
  message: "Names are strangers' text: build elements with h().",
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['exporters/web/viewer/**'],
    languageOptions: { globals: globals.browser },
    rules: { 'no-restricted-properties': ['error', ...markupSinks] },
  },
  {
    files: ['exporters/web/{views,server}/**'],
    languageOptions: { globals: globals['shared-node-browser'] },
  },
  {
    files: ['tests/web/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
