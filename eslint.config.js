import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

export default defineConfig(
  { ignores: ['**/dist', '**/build'] },
  js.configs.recommended,
  {
    files: ['**/*.{ts,cts}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // Indexing a typed array inside its bounds needs one.
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    // A user's tests may replace the globals with fake timers, which would stop all progress.
    files: ['packages/*/src/**/*.ts'],
    ignores: ['packages/conformance/**', 'packages/hawser/src/cli/**', 'packages/shmem/src/run/**'],
    rules: {
      'no-restricted-globals': [
        'error',
        { name: 'performance', message: 'Import it from node:perf_hooks.' },
        ...['Immediate', 'Interval', 'Timeout']
          .flatMap((timer) => [`set${timer}`, `clear${timer}`])
          .map((name) => ({ name, message: 'Import it from node:timers.' })),
      ],
    },
  },
  {
    // These assign their fields rather than define them, so one that came late would reshape its object.
    files: ['packages/{core,provider-shm}/src/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'PropertyDefinition[value=null] > TSTypeAnnotation > TSUnionType > TSUndefinedKeyword',
          message: 'Initialise this field to undefined.',
        },
      ],
    },
  },
  {
    // Tests and scripts have no annotations, so only the rules that work on inferred types apply.
    files: ['**/*.js'],
    extends: [tseslint.configs.base],
    languageOptions: { parserOptions: { project: 'tsconfig.lint.json' } },
    rules: {
      'no-undef': 'error',
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "CallExpression[callee.object.name='t'] > NewExpression[callee.name=/^(Set|Map)$/]",
          message: 'Ava compares sets and maps in order of insertion. Compare sorted arrays.',
        },
      ],
    },
  },
  { languageOptions: { globals: Object.fromEntries(nodeGlobals().map((name) => [name, false])) } },
);

function nodeGlobals() {
  return [...Object.getOwnPropertyNames(globalThis), 'gc', 'module'];
}
