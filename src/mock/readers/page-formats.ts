// Parses each of the ways in which a route writes a page as text. These two lines give the same `PageLine`, ids aside:
//
//   [3] textbox "Town" value="Ely"
//   A text field "Town", holding "Ely", is at `#town`.

/** A line of a page that was given as text. */
export interface PageLine {
  /** A control's name, or the line itself. */
  text: string;
  /** The lines of one row or card share a block. */
  block: number;
  control?: {
    /** Its number, id or selector. */
    id: string;
    role: string;
    multiline: boolean;
    value?: string;
    /** What the markup calls its icon. */
    icon?: string;
    /** Its tooltip. */
    title?: string;
    placeholder?: string;
    disabled: boolean;
    /** On a pane: whether it scrolls further. */
    more?: { above: boolean; below: boolean };
  };
}

export interface PageFormat {
  /** The line of the prompt after which the page begins. */
  opening: string;
  lines(page: string): PageLine[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const EVERY_QUOTED = new RegExp(QUOTED, 'g');
const NUMBERED_CONTROL = new RegExp(String.raw`^\[(\w+)\] (\S+) (${QUOTED})(.*)$`);
const PROSE_CONTROL = new RegExp(
  String.raw`^An? ([a-z -]+?)(?: (${QUOTED}))?(, .*,)? is at \x60([^\x60]+)\x60\.$`,
);
const LABELLED_VALUE = new RegExp(String.raw`([a-z]+)[= ](${QUOTED})|${QUOTED}`, 'g');

const ROLES_OF_NOUNS: Record<string, string> = {
  'text field': 'textbox',
  'search field': 'searchbox',
  'number field': 'spinbutton',
  'drop-down': 'combobox',
  'list box': 'listbox',
  'radio button': 'radio',
  'clickable area': 'clickable',
  'hoverable area': 'hoverable',
  'scrolling pane': 'pane',
};

const unquote = (quoted = '""'): string => JSON.parse(quoted) as string;

/** Reads the state that follows a control's name, as `value="Ely" disabled` or `, holding "Ely", disabled,`. */
function parseControl(id: string, role: string, state: string): PageLine['control'] {
  const values = [...state.matchAll(LABELLED_VALUE)];
  const valueAfter = (...labels: string[]): string | undefined => {
    const quoted = values.find(([, label = '']) => labels.includes(label))?.[2];
    return quoted && unquote(quoted);
  };
  const flags = `${state.replace(EVERY_QUOTED, '').replaceAll(',', ' ')} `;
  const has = (flag: string): boolean => flags.includes(` ${flag} `);
  return {
    id,
    role,
    multiline: has('multiline'),
    value: valueAfter('value', 'holding'),
    icon: valueAfter('icon'),
    title: valueAfter('title', 'titled'),
    placeholder: valueAfter('placeholder', 'prompting'),
    disabled: has('disabled'),
    more: has('more') ? { above: has('more above'), below: has('more below') } : undefined,
  };
}

function parseNumberedLine(line: string, block: number): PageLine {
  const [, id, role = '', name, state = ''] = NUMBERED_CONTROL.exec(line) ?? [];
  if (id === undefined) return { text: line.replace(/^#+ /, ''), block };
  return { text: unquote(name), block, control: parseControl(id, role, state) };
}

/** A row that is all controls is written on one line. It is read as a line of cells, and then each control. */
function parseNumberedRow(line: string, block: number): PageLine[] {
  if (!/^( \| )*\[\w+\] /.test(line)) return [parseNumberedLine(line, block)];
  // Bars and brackets within quotes are the page's own.
  const outline = line.replace(EVERY_QUOTED, (quoted) => '"'.repeat(quoted.length));
  const found = [...outline.matchAll(/(?<=^| )\[\w+\] \S+ "| \| /g)];
  const cells: PageLine[][] = [[]];
  found.forEach(({ 0: start, index }, at) => {
    if (start === ' | ') cells.push([]);
    else cells.at(-1)!.push(parseNumberedLine(line.slice(index, found[at + 1]?.index), block));
  });
  const text = cells.map((cell) => cell.map((each) => each.text).join(' ')).join(' | ');
  return cells.length > 1 ? [{ text, block }, ...cells.flat()] : cells.flat();
}

function parseSentence(sentence: string, block: number): PageLine {
  const [, noun = '', name, state = '', id] = PROSE_CONTROL.exec(sentence) ?? [];
  if (id === undefined) return { text: unquote(sentence.match(EVERY_QUOTED)?.[0]), block };
  return { text: unquote(name), block, control: parseControl(id, ROLES_OF_NOUNS[noun] ?? noun, state) };
}

function format(
  opening: string,
  parseLine: (line: string, block: number) => PageLine | PageLine[],
): PageFormat {
  return {
    opening,
    lines: (page) =>
      page.split('\n\n').flatMap((text, block) => text.split('\n').flatMap((line) => parseLine(line, block))),
  };
}

export const numberedLines = format('Page text:', parseNumberedRow);
export const anchorLines = format('Page, with ids:', parseNumberedRow);
export const proseLines = format('Page description:', parseSentence);
export const PAGE_FORMATS = [numberedLines, anchorLines, proseLines];
