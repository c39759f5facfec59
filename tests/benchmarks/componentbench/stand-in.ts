// A tiny repository with ComponentBench's layout: one widget, whose tasks are passed by a click on Launch.
import { execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const taskYaml = (id, guidance = 'text') => `
- id: ${id}
  name: Launch the rocket
  canonical_type: rocket
  implementation_source: antd
  browsergym_goal: Click Launch.
  setup_description: SECRET scene
  success_trigger: SECRET condition
  scene_context: { theme: light, guidance: ${guidance} }`;

const FILES = {
  'data/tasks_v1/rocket.yaml': taskYaml('rocket-antd-T01') + taskYaml('rocket-antd-T02', 'visual'),
  'data/tasks_v2/rockets.yaml': `tasks:${taskYaml('rocket-antd-v2-T01')}${taskYaml('rocket-antd-v2-T02')}`,
  'site/package.json': JSON.stringify({
    dependencies: {
      'js-yaml': '4',
      react: '18',
      'react-dom': '18',
      tailwindcss: '3',
      'monaco-editor': 'file:src/types/editor',
    },
  }),
  'site/tailwind.config.ts': `export default { content: ['./app/**/*.tsx'] };`,
  'site/app/globals.css': '@tailwind utilities;',
  'site/app/layout.tsx': `import './globals.css'; import { Inter } from 'next/font/google'; Inter({});`,
  'site/app/providers.tsx': 'export default ({ children }) => children;',
  'site/app/task/[taskId]/page.tsx': `
    import { useEffect, useState } from 'react';
    import dynamic from 'next/dynamic';
    import { useParams, useSearchParams } from 'next/navigation';
    const Recorder = dynamic(() => import('@/components/Absent'), { ssr: false });
    const widgets = { rocket: dynamic(() => import('@/runners/Rocket'), { ssr: false }) };
    export default function TaskPage() {
      const [{ taskId }, query] = [useParams(), useSearchParams()];
      const [task, setTask] = useState();
      const [won, setWon] = useState(false);
      useEffect(() => {
        fetch('/api/tasks/rocket').then((reply) => reply.json()).then((all) => setTask(all.find(({ id }) => id === taskId)));
      }, []);
      if (query.get('mode') !== 'benchmark') return <Recorder />;
      const Widget = widgets[task?.canonical_type];
      return <main className="p-8">{won && <p id="cb-success-banner">Well done</p>}{task && <Widget id={task.id} win={() => setWon(true)} />}</main>;
    }`,
  'site/src/runners/Rocket.tsx': `
    import { useEffect, useState } from 'react';
    export default function Rocket({ id, win }) {
      const [pad] = useState(Math.random);
      // This task is broken on purpose: it passes by itself after a while.
      useEffect(() => void (id.endsWith('v2-T02') && setTimeout(win, 45_000)), []);
      return (
        <div data-task-id={id} data-cb="kept">
          <p>Pad {pad}</p>
          <button>Abort</button>
          <button data-testid="right-one" onClick={win}>Launch</button>
          <script id="editor" type="text/plain" src="https://cdn.jsdelivr.net/npm/monaco-editor@0.1.0/min/vs/loader.js" />
        </div>
      );
    }`,
  'site/src/ontology/ontology.ts': `export default [{ type: 'rocket', familyId: 'vehicles' }];`,
  'site/src/types/editor/package.json': JSON.stringify({ name: 'monaco-editor', version: '0.1.0' }),
  'site/src/types/editor/min/vs/loader.js': '// The editor.',
  'site/src/components/index.ts': '',
  'site/src/registry/index.ts': '',
  'site/src/utils/index.ts': '',
};

export function writeStandIn(folder) {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  execSync('npm install --package-lock-only --ignore-scripts --no-audit --prefix=.', {
    cwd: join(folder, 'site'),
  });
  return folder;
}
