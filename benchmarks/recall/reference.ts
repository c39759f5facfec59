import type { CDPSession } from 'playwright';
import type { Box } from '../../src/base/geometry.js';

const ROLES = new Set(
  (
    'button link textbox searchbox combobox listbox checkbox radio switch slider spinbutton tab menuitem ' +
    'menuitemcheckbox menuitemradio option treeitem DisclosureTriangle Date DateTime InputTime ColorWell ' +
    'doc-noteref doc-backlink'
  ).split(' '),
);

/** A control of Chromium's accessibility tree. */
export interface Reference {
  role: string;
  name: string;
  /** Its own box and those of its labels, which may be drawn in its place. */
  boxes: Box[];
  /** Enabled, drawn, and on top at the centre of one of its boxes. */
  usable: boolean;
}

/** Runs in the page, and shares no code with the snapshot. */
function inspect(this: HTMLInputElement): { boxes: Box[]; shown: boolean } {
  const faces: Element[] = [this, ...(this.labels ?? [])];
  const isOnTop = (face: Element): boolean =>
    [...face.getClientRects()].some(
      ({ x, y, width, height }) =>
        width > 2 && height > 2 && face.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
    );
  const isDrawn = (face: Element): boolean =>
    face.checkVisibility({ visibilityProperty: true, opacityProperty: face.localName !== 'input' });
  return {
    boxes: faces.map((face) => face.getBoundingClientRect().toJSON() as Box),
    shown: faces.some((face) => isDrawn(face) && isOnTop(face)),
  };
}

/** The controls of the top document, as they stand at the present scroll position. */
export async function readReferences(session: CDPSession): Promise<() => Promise<Reference[]>> {
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const controls = await Promise.all(
    nodes
      .filter((node) => !node.ignored && node.backendDOMNodeId && ROLES.has(String(node.role?.value)))
      .map(async (node) => ({
        role: String(node.role?.value),
        name: String(node.name?.value ?? ''),
        enabled: !node.properties?.some(({ name, value }) => name === 'disabled' && value.value),
        handle: (await session.send('DOM.resolveNode', { backendNodeId: node.backendDOMNodeId })).object
          .objectId,
      })),
  );
  return async () => {
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId: controls[0]?.handle,
      functionDeclaration: `function(...all){return all.map((one) => (${String(inspect)}).call(one))}`,
      arguments: controls.map(({ handle }) => ({ objectId: handle })),
      returnByValue: true,
    });
    const seen = result.value as ReturnType<typeof inspect>[];
    return controls.map(({ role, name, enabled }, i) => ({
      role,
      name,
      boxes: seen[i]!.boxes,
      usable: enabled && seen[i]!.shown,
    }));
  };
}
