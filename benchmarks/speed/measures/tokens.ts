import { countTokens } from '../../../src/models/providers/tokens.js';
import { list, whole } from '../../../src/report/format.js';
import { tableOf } from '../../../src/report/tables/tables.js';
import type { TimedPage } from '../page-list.js';
import { type Findings, judge, lead, pageLabel, times } from '../findings.js';
import { controlsKept, type Kept, shareKept, wordsKept } from '../kept.js';
import { referenceControls, referenceText } from '../reference.js';
import type { ServedPage, Stage } from '../stage.js';
import { load, type Tool } from '../tools/tool.js';

const ENOUGH = 0.98;

interface Counted {
  page: TimedPage;
  byTool: Map<Tool, { tokens: number; controls: Kept; words: Kept }>;
}

/** Rounded down, so that a miss never reads as the target. */
const share = (value = 0): string => `${(Math.floor(value * 1000 + 1e-9) / 10).toFixed(1)}%`;

async function countPage({ bare }: Stage, tools: Tool[], page: ServedPage): Promise<Counted> {
  await load(bare, page);
  const expected = await referenceControls(bare);
  const byTool: Counted['byTool'] = new Map();
  for (const tool of tools) {
    await load(tool.tab, page);
    const observation = await tool.observe();
    const { controls, text } = tool.content(observation);
    byTool.set(tool, {
      tokens: countTokens(observation),
      controls: controlsKept(expected, controls),
      // Some pages show random figures, which differ from one load to the next.
      words: wordsKept(await referenceText(tool.tab), text),
    });
  }
  return { page, byTool };
}

export async function tokens(stage: Stage): Promise<Findings> {
  const tools = stage.tools.filter((tool) => tool.scope === 'page');
  const counted: Counted[] = [];
  for (const page of stage.pages) counted.push(await countPage(stage, tools, page));
  const rows = counted.map(({ page, byTool }) => {
    const saving = lead(new Map([...byTool].map(([tool, { tokens }]) => [tool, tokens])), stage.ours.page);
    return { page, byTool, own: byTool.get(stage.ours.page)!, value: saving && 1 / saving };
  });
  type Row = (typeof rows)[number];

  const sizes = tableOf('Whole-page tokens (share of controls and of words kept)', rows, [
    ['Page', ({ page }) => pageLabel(page)],
    ['Controls', ({ own }) => whole(own.controls.total)],
    ['Words', ({ own }) => whole(own.words.total)],
    ...tools.map((tool): [string, (row: Row) => string] => [
      tool.name,
      ({ byTool }) => {
        const { tokens, controls, words } = byTool.get(tool)!;
        return `${whole(tokens)} (${share(shareKept(controls))}, ${share(shareKept(words))})`;
      },
    ]),
    ['Ours over the fewest', ({ value }) => times(value)],
  ]);
  // What a held-out page lost is not shown, since mending it would be tuning on that page.
  const lossy = rows.filter(
    ({ page, own }) => page.group === 'tuned' && own.controls.lost.length + own.words.lost.length,
  );
  const losses = tableOf('What routebench left out of the tuned pages', lossy, [
    ['Page', ({ page }) => page.name],
    ['Controls', ({ own }) => list(own.controls.lost.map((name) => JSON.stringify(name)))],
    ['Words', ({ own }) => list(own.words.lost)],
  ]);
  const keeps = (what: 'controls' | 'words'): Findings['targets'] =>
    judge(
      `Whole page, ${what} kept`,
      '98%',
      rows.map(({ page, own }) => ({
        page,
        value: shareKept(own[what]),
        met: shareKept(own[what]) >= ENOUGH,
      })),
      share,
    );
  const halved = rows.map(({ page, value, own }) => {
    const keepsEnough = Math.min(shareKept(own.controls), shareKept(own.words)) >= ENOUGH;
    return { page, value, met: keepsEnough && (value ?? 1) <= 0.5 };
  });
  return {
    targets: [
      ...judge('Whole page, tokens', 'at most 0.5×, keeping 98%', halved),
      ...keeps('controls'),
      ...keeps('words'),
    ],
    tables: [sizes, losses],
  };
}
