import type { Content } from './tool.js';

export interface TreeLine {
  control: boolean;
  text: string;
}

/** The roles that count as controls, as Chromium's accessibility tree names them. */
export const CONTROL_ROLES = new Set(
  (
    'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio radio searchbox slider ' +
    'spinbutton switch tab textbox treeitem ColorWell Date DateTime DisclosureTriangle InputTime'
  ).split(' '),
);

/** Reads an indented tree. A control's label takes in the lines beneath it, where peers often put its name. */
export function treeContent(tree: string, read: (line: string) => TreeLine): Content {
  const lines = tree.split('\n').map((line) => ({ depth: line.search(/\S|$/), ...read(line.trim()) }));
  const controls = lines.flatMap(({ control, depth }, first) => {
    if (!control) return [];
    let end = first + 1;
    while ((lines[end]?.depth ?? 0) > depth) end++;
    return lines
      .slice(first, end)
      .map(({ text }) => text)
      .join(' ');
  });
  return { controls, text: lines.map(({ text }) => text).join('\n') };
}
