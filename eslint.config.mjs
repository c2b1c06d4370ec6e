import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['.tools/', 'bin/', 'browser/bundle/', 'internal/text/axe/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error', 'no-var': 'error' } },
  { files: ['browser/js/**', 'browser/testdata/**', 'flow/js/**', 'api/**', 'evals/**', 'testdata/frontends/*.js', 'testdata/apps/**/*.js'], languageOptions: { globals: globals.browser } },
  {
    files: ['browser/js/**'],
    rules: {
      'no-restricted-syntax': ['error', {
        selector: 'ExportNamedDeclaration > VariableDeclaration:matches([kind=let], :has(> VariableDeclarator > NewExpression[arguments.length=0]))',
        message: 'A module keeps its state to itself: export a function that reads or changes it.',
      }, {
        selector: 'MemberExpression[property.name=children][object.type!=ThisExpression]',
        message: 'A field called "children" hides that property of its form: use childrenOf.',
      }],
    },
  },
  // Pages load these as plain scripts.
  { files: ['evals/**'], languageOptions: { sourceType: 'script' }, rules: { 'no-unused-vars': ['error', { vars: 'local' }] } },
  { files: ['testdata/frontends/*.js'], languageOptions: { globals: { report: 'readonly' } } },
];
