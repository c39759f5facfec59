import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Keeps data flowing one way: `folder` may not import from any of `others`. */
const layer = (folder, others) => ({
  files: [`src/${folder}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: others.map((other) => ({ regex: `(^|/)${other}(/|$)`, message: 'See CONTRIBUTING.md.' })) },
    ],
  },
});

export default defineConfig(
  globalIgnores(['dist', 'results', '**/.venv']),
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test_pages/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{src,benchmarks,scripts}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layer('browser', ['models', 'routes', 'agent', 'tasks', 'mock']),
  layer('models', ['browser', 'playwright', 'routes', 'agent', 'tasks', 'mock']),
  layer('routes', ['tasks', 'benchmarks', 'mock']),
  layer('agent', ['tasks', 'benchmarks', 'mock']),
  layer('report', ['browser', 'playwright', 'models', 'routes', 'agent', 'tasks', 'mock', 'runner']),
  layer('mock', ['browser', 'playwright', 'tasks', 'benchmarks', 'test_pages', 'runner']),
);
