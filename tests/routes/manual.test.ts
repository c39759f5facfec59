import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { routes } from '../../src/routes/index.js';
import { playWith } from '../agent/scripted.js';

const manual = readFileSync('docs/reference/routes.md', 'utf8');
const page = readFileSync('docs/reference/routes/basket.html', 'utf8');
const SPY = `<script>onclick = ({ target }) => (location.hash = target.parentNode.textContent.split(' ')[1])</script>`;

test.each(routes.map(({ name }) => name))(
  'the manual shows what %s sends, and a reply that works',
  async (name) => {
    const section = manual.split(`\n### ${name}\n`)[1].split('\n##')[0];
    const reply = /`(click\(.*?\)|\{.*?\})`/.exec(section)?.[1] ?? 'click(2)';
    const viewport = { width: 400, height: 264 };
    const { steps } = await playWith(name, page + SPY, [reply, 'finish("42")'], {}, { viewport });
    const sent = /Scroll: all in view\n(.*)\n\nEnd of the page/s.exec(steps[0].prompt)[1];
    expect(section).toContain(`\`\`\`text\n${sent}\n\`\`\``);
    expect(steps[0].image !== undefined).toBe(/The (marked|plain) screenshot/.test(section));
    expect(steps[1].prompt).toContain('#teapot');
  },
);
