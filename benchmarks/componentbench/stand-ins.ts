// The source of the modules that take the place of Next.js in the bundled pages, by the name that the site imports.

/** The site's production build removes these attributes, since they would give a task's answer away. */
const REMOVED_ATTRIBUTES = [
  'data-testid',
  'data-task-id',
  'data-canonical-type',
  'data-library',
  'data-view-mode',
  'data-reference-id',
  'data-icon-key',
  'data-reference-icon-key',
];

/** The site's own JSX is compiled against this module, and not React itself. */
export const JSX_SOURCE = 'jsx-without-test-ids';

const jsxWithoutTestIds = `
  import * as React from 'react';
  import * as runtime from 'react/jsx-runtime';
  const removed = new Set(${JSON.stringify(REMOVED_ATTRIBUTES)});
  const filtered = (create) => (type, props, ...rest) =>
    create(type, Object.fromEntries(Object.entries(props ?? {}).filter(([name]) => !removed.has(name))), ...rest);
  export const Fragment = runtime.Fragment;
  export const jsx = filtered(runtime.jsx);
  export const jsxs = filtered(runtime.jsxs);
  export const createElement = filtered(React.createElement);`;

export const STAND_INS: Record<string, string> = {
  [JSX_SOURCE]: jsxWithoutTestIds,
  [`${JSX_SOURCE}/jsx-runtime`]: jsxWithoutTestIds,
  // The mode is fixed, so that no address opens the site's presentation mode, which explains the task.
  'next/navigation': `
    const query = new URLSearchParams('mode=benchmark');
    const params = { taskId: location.pathname.split('/').pop() };
    const router = { push() {} };
    export const useSearchParams = () => query;
    export const useParams = () => params;
    export const useRouter = () => router;`,
  'next/link': `export default 'a';`,
  // The real one downloads the font. The page gets the same typeface from routebench's own copy.
  'next/font/google': `export const Inter = () => ({});`,
  // Only the presentation mode shows it.
  '@/generated/human-reference.json': 'export default {};',
};
