import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { allowedImports } from './scripts/import-rules.mjs';

export default defineConfig(
  globalIgnores(['dist', 'results', '**/.venv']),
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test_pages/**', 'test_widgets/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['{src,benchmarks,scripts}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { layers: { rules: { 'allowed-imports': allowedImports } } },
    rules: { 'layers/allowed-imports': 'error' },
  },
  {
    files: ['src/{models,report,mock}/**/*.ts'],
    rules: { 'no-restricted-imports': ['error', 'playwright'] },
  },
);
