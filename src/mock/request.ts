// Reads a prompt as a model would: by its wording, with no help from the code that wrote it.

export interface Pane {
  id: number;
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
  /** Absent on a route that shows none. */
  pageText?: string;
  image?: Buffer;
  /** Whether the image is a crop of one element. */
  isCrop: boolean;
}

const PAGE_TEXT = '\nPage text:\n';
const PAGE_END = '\n\nEnd of the page.';

function overflow(line: string): Omit<Pane, 'id'> {
  return { above: /\babove\b/.test(line), below: /\bbelow\b/.test(line) };
}

export function readRequest(text: string, image?: Buffer): Request {
  const split = text.indexOf(PAGE_TEXT);
  const head = split < 0 ? text : text.slice(0, split);
  const pageText = split < 0 ? undefined : text.slice(split + PAGE_TEXT.length, text.lastIndexOf(PAGE_END));
  const all = (pattern: RegExp, source = head): RegExpExecArray[] => [...source.matchAll(pattern)];
  const panes = [
    ...all(/^Pane (\d+): (.*)$/gm),
    ...all(/^\[(\d+)\] \S+ ".*"([^"]*\bmore .*)$/gm, pageText ?? ''),
  ];
  return {
    goal: /^Goal: (.*?)\n\nActions so far:/ms.exec(head)?.[1] ?? '',
    note: /^Your note: (.*)$/m.exec(head)?.[1],
    lastActionFailed: / -> failed: /.test(all(/^\d+\. .* -> .*$/gm).at(-1)?.[0] ?? ''),
    canLook: /^\W*look\(/m.test(head),
    ...overflow(/^Scroll: (.*)$/m.exec(head)?.[1] ?? ''),
    panes: panes.map(([, id, rest = '']) => ({ id: Number(id), ...overflow(rest) })),
    pageText,
    image,
    isCrop: /^A picture of element \d+/m.test(head),
  };
}
