// Reads a prompt as a model would: by its wording, with no help from the code that wrote it.
import type { PointSpace } from '../models/providers/points.js';
import { anchorLines, numberedLines } from './readers/numbered-lines.js';
import { proseLines } from './readers/prose-lines.js';
import type { Line, PageFormat } from './readers/reader.js';

export interface Pane {
  /** As the prompt names it. */
  id: string;
  above: boolean;
  below: boolean;
}

export interface Request {
  goal: string;
  note?: string;
  lastActionFailed: boolean;
  canLook: boolean;
  /** Whether the page scrolls further. */
  above: boolean;
  below: boolean;
  panes: Pane[];
  /** Absent on a route that shows no text. */
  lines?: Line[];
  image?: Buffer;
  /** Whether the image is a crop of one element. */
  isCrop: boolean;
  /** Present when targets are points. */
  space?: PointSpace;
  wantsDescription: boolean;
  wantsJson: boolean;
}

const FORMATS: PageFormat[] = [numberedLines, anchorLines, proseLines];
const PAGE_END = '\n\nEnd of the page.';

function overflow(line: string): Omit<Pane, 'id'> {
  return { above: /\babove\b/.test(line), below: /\bbelow\b/.test(line) };
}

function readSpace(head: string): PointSpace | undefined {
  const line = /^Points: .*$/m.exec(head)?.[0];
  const [right, bottom] = [/(\d+) at the right/, /(\d+) at the bottom/].map((end) => end.exec(line ?? ''));
  if (!right || !bottom) return undefined;
  return { width: Number(right[1]), height: Number(bottom[1]), yFirst: bottom.index < right.index };
}

/** The prompt up to the page, and the page. The earliest opening counts, since a page may quote another. */
function splitPage(text: string): { head: string; lines?: Line[] } {
  const [first] = FORMATS.map((format) => ({ format, at: text.indexOf(`\n${format.opening}\n`) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return { head: text };
  const { format, at } = first;
  const page = text.slice(at + format.opening.length + 2, text.lastIndexOf(PAGE_END));
  return { head: text.slice(0, at), lines: format.lines(page) };
}

export function readRequest(text: string, image?: Buffer): Request {
  const { head, lines } = splitPage(text);
  const all = (pattern: RegExp): RegExpExecArray[] => [...head.matchAll(pattern)];
  return {
    goal: /^Goal: (.*?)\n\nActions so far:/ms.exec(head)?.[1] ?? '',
    note: /^Your note: (.*)$/m.exec(head)?.[1],
    lastActionFailed: / -> failed: /.test(all(/^\d+\. .* -> .*$/gm).at(-1)?.[0] ?? ''),
    canLook: /^\W*look\(/m.test(head),
    ...overflow(/^Scroll: (.*)$/m.exec(head)?.[1] ?? ''),
    panes: [
      ...all(/^Pane (?:at )?([\d, ]+): (.*)$/gm).map(([, id = '', rest = '']) => ({ id, ...overflow(rest) })),
      ...(lines ?? []).flatMap(({ control }) => (control?.more ? { id: control.id, ...control.more } : [])),
    ],
    lines,
    image,
    isCrop: /^A picture of element \d+/m.test(head),
    space: readSpace(head),
    wantsDescription: /^click\([XY], [XY], "/m.test(head),
    wantsJson: /^Reply with one JSON object/m.test(head),
  };
}
