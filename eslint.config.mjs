import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['.tools/', 'bin/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error', 'no-var': 'error' } },
  {
    // These files share one scope, which tsc understands and checks.
    files: ['browser/js/**'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-redeclare': 'off', 'no-unused-vars': ['error', { vars: 'local' }] },
  },
  {
    files: ['internal/**'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
  { files: ['internal/viewer/**'], languageOptions: { sourceType: 'module' } },
  { files: ['testdata/frontends/*.js'], languageOptions: { globals: { ...globals.browser, report: 'readonly' } } },
];
