// Describes a control so that a replay can find it on a later version of the page: by its role, its name and its row,
// as the action cache does. The cache must never act on a page that has changed, so it also compares the wording round
// the control. A replay is scored by the task's check, so it asks only for what tells the control from its twins.
//
//   <li>Ann, 2 min ago <a>Build 7f3a9</a></li> <li>Bob, 5 min ago <a>Build 01c4e</a></li>
//
// The second link is a `link "Build #"` with the label "Bob, # min ago", whatever its hash and its place in the list.
import { isControl } from '../../browser/snapshot/content.js';
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import type { RecordedControl } from '../../records/trace.js';
import { contentOf, twinRows } from './rows.js';

type Kind = Pick<Control, 'role' | 'name' | 'icon'>;

/** Ids, hashes, times and counts all hold a digit. */
const maskIds = (text: string): string =>
  text.replace(/[A-Za-z\d]+/g, (word) => (/\d/.test(word) ? '#' : word));

/** The controls of one kind, in page order, each with its name and the texts of its row. */
function rowsOf(snapshot: Snapshot, { role, name, icon }: Kind): [Control, string[]][] {
  const masked = maskIds(name);
  const isTwin = (each: Control): boolean =>
    each.role === role && each.icon === icon && maskIds(each.name) === masked;
  const first = snapshot.controls.find(isTwin);
  return first ? [...twinRows(snapshot, first, isTwin)] : [];
}

/** The masked texts of the block that each twin is in. Twins that share a block, as a node's ports do, have no row. */
function blockTexts({ blocks }: Snapshot, rows: [Control, string[]][]): Map<Control, string[]> {
  const found = new Map(rows.map(([twin]): [Control, string[]] => [twin, []]));
  for (const { items } of blocks) {
    const texts = items.flatMap(contentOf).filter(Boolean).map(maskIds);
    for (const item of items) if (isControl(item) && found.has(item)) found.set(item, texts);
  }
  return found;
}

function twinsBeside(texts: string[], byTwin: Map<Control, string[]>): Control[] {
  const wanted = texts.join('\n');
  return [...byTwin].filter(([, each]) => each.join('\n') === wanted).map(([twin]) => twin);
}

function placeInBlock(
  snapshot: Snapshot,
  control: Control,
  rows: [Control, string[]][],
): RecordedControl['beside'] {
  const byTwin = blockTexts(snapshot, rows);
  const texts = byTwin.get(control) ?? [];
  const twins = twinsBeside(texts, byTwin);
  return texts.length > 0 ? { texts, index: twins.indexOf(control), of: twins.length } : undefined;
}

export function recordControl(snapshot: Snapshot, control: Control): RecordedControl {
  const { role, name, icon } = control;
  const rows = rowsOf(snapshot, control);
  const index = rows.findIndex(([each]) => each === control);
  /** The texts that its row has and no twin's has. */
  const ownTexts = (form: (text: string) => string): string[] => {
    const others = new Set(rows.flatMap(([each, texts]) => (each === control ? [] : texts.map(form))));
    return [...new Set(rows[index]?.[1].map(form))].filter((text) => text && !others.has(text));
  };
  const labels = ownTexts(maskIds).filter((text) => /\p{L}/u.test(text));
  const exactLabels = labels.length > 0 ? [] : ownTexts(String);
  const beside = labels.length + exactLabels.length > 0 ? undefined : placeInBlock(snapshot, control, rows);
  return { role, name, icon, labels, exactLabels, index, of: rows.length, beside };
}

/** The control that was recorded, or undefined if it has gone or cannot be told from its twins. */
export function findControl(snapshot: Snapshot, recorded: RecordedControl): Control | undefined {
  const { labels, exactLabels, index, of, beside } = recorded;
  const rows = rowsOf(snapshot, recorded);
  function bestBy(wanted: string[], form: (text: string) => string): Control | undefined {
    const [best, next] = rows
      .map(([control, texts]) => ({
        control,
        shared: new Set(texts.map(form).filter((text) => wanted.includes(text))).size,
      }))
      .sort((a, b) => b.shared - a.shared);
    return best && best.shared > (next?.shared ?? 0) ? best.control : undefined;
  }
  if (labels.length > 0) return bestBy(labels, maskIds);
  if (beside) {
    const twins = twinsBeside(beside.texts, blockTexts(snapshot, rows));
    if (twins.length > 0) return twins.length === beside.of ? twins[beside.index] : undefined;
  }
  // It differed from its twins only in numbers. If those have changed, as ids may on each run, its position is used.
  return bestBy(exactLabels, String) ?? (rows.length === of ? rows[index]?.[0] : undefined);
}
