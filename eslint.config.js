import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The architecture: each folder, and the folders that it may import. */
const LAYERS = {
  model: [],
  receiver: ['model'],
  processors: ['model'],
  storage: ['model'],
  dashboards: ['model'],
  query: ['model', 'storage', 'dashboards'],
  server: ['model', 'receiver', 'processors', 'storage', 'query', 'dashboards'],
  portal: ['model'],
  cli: ['model', 'receiver', 'processors', 'storage', 'query', 'dashboards', 'server'],
};

const layerRules = Object.entries(LAYERS).map(([folder, allowed]) => {
  const forbidden = Object.keys(LAYERS).filter((other) => other !== folder && !allowed.includes(other));
  const pattern = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `${folder}/ may import: ${allowed.join(', ') || 'no other folder'}.`,
  };
  return {
    files: [`${folder}/**/*.{ts,tsx}`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [pattern] }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  };
});

export default typescript.config(
  { ignores: ['dist', '.spanwake', '**/.venv*'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  layerRules,
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
);
