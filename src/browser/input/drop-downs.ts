import { centre, contains, type Point } from '../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import type { InputContext } from './context.js';
import { abbreviated, labelled } from './labels.js';
import { click } from './pointer.js';
import { scrollPane } from './scrolling.js';
import type { Control } from '../snapshot-types.js';

const OPTION_ROLES = /^(option|menuitem.*|treeitem)$/;
const nameOf = (control: Control): string => control.name;

/**
 * Picks from a list that a script draws, as a person would: opens it, reads it, scrolls it or types in its
 * search box, and clicks. It knows no widget library. Says whether the label was found.
 */
export async function chooseFromList(
  hands: InputContext,
  spot: ResolvedTarget,
  label: string,
): Promise<boolean> {
  const opener = await hands.observer.aim(spot);
  await hands.observer.run(spot, 'findField');
  const list = new List(hands, opener, await controlsInView(hands));
  const standing = list.optionsWithin(spot);
  if (standing.length === 0) await list.open();

  const option =
    labelled(standing, label, nameOf) ??
    (await list.find(label)) ??
    (await list.search(label)) ??
    (await list.browse(label)) ??
    abbreviated(await list.options(), label, nameOf);
  if (!option) return false;
  if (option.disabled) throw new ActionFailure('That option is disabled.');
  // In a list that allows several, a second click would take the choice back.
  if (option.checked !== true && !(option.selected && standing.length > 0))
    await click(hands, { control: option });
  return true;
}

async function controlsInView({ observer }: InputContext): Promise<Control[]> {
  return (await observer.snapshot('viewport')).controls;
}

class List {
  constructor(
    private readonly hands: InputContext,
    private readonly opener: Point,
    private closed: Control[],
  ) {}

  /** The options of a list that is always open, or that the target is itself. */
  optionsWithin(spot: ResolvedTarget): Control[] {
    const within = (control: Control): boolean =>
      'control' in spot ? contains(spot.control.box, centre(control.box)) : contains(control.box, spot.point);
    return this.closed.filter((control) => OPTION_ROLES.test(control.role) && within(control));
  }

  async open(): Promise<void> {
    await this.toggle();
    if ((await this.options()).length > 0) return;
    // It may have been open already, and now be shut.
    const now = await controlsInView(this.hands);
    if (added(now, this.closed).length === 0) return;
    this.closed = now;
    await this.toggle();
  }

  /** What opening the list brought into view, and whatever calls itself an option. */
  async options(): Promise<Control[]> {
    const controls = await controlsInView(this.hands);
    const declared = controls.filter(({ role }) => OPTION_ROLES.test(role));
    const others = added(this.closed, controls).filter(
      ({ box, role }) => role !== 'pane' && !contains(box, this.opener),
    );
    const fresh = declared.filter((control) => others.includes(control));
    return [...new Set([...fresh, ...others, ...declared])];
  }

  async find(label: string): Promise<Control | undefined> {
    return labelled(await this.options(), label, nameOf);
  }

  /** Types the label if the list has a search box, and takes it out again if that finds nothing. */
  async search(label: string): Promise<Control | undefined> {
    const { hands } = this;
    if ((await hands.observer.run({ point: this.opener }, 'focusField')).kind !== 'text') return undefined;
    await hands.page.keyboard.type(label.replace(/\s+/g, ' '));
    await hands.settle();
    const options = await this.options();
    const option = labelled(options, label, nameOf) ?? abbreviated(options, label, nameOf);
    if (option) return option;
    await hands.observer.run({ point: this.opener }, 'focusField');
    await hands.page.keyboard.press('Backspace');
    await hands.settle();
    return undefined;
  }

  /** Scrolls to one end of the list and then the other; a virtual list holds only the rows in view. */
  async browse(label: string): Promise<Control | undefined> {
    const { viewport } = await this.hands.observer.snapshot('viewport');
    for (const direction of ['down', 'up'] as const) {
      for (;;) {
        const options = await this.options();
        const option = labelled(options, label, nameOf);
        const middle = options[Math.floor(options.length / 2)];
        if (option || !middle) return option;
        if (this.hands.timeLeft() === 0)
          throw new ActionFailure('The list is too long to search; scroll it.');
        const runsOff =
          direction === 'down' && options.some(({ box }) => box.y + 2 * box.height > viewport.height);
        if (!(await scrollPane(this.hands, direction, { point: centre(middle.box) }, !runsOff))) break;
        await this.hands.settle({ skipAnimations: true });
      }
    }
    return undefined;
  }

  private async toggle(): Promise<void> {
    await click(this.hands, { point: this.opener });
    await this.hands.settle();
  }
}

/** Controls of `after` that are not in `before`. One that only moved is not new. */
function added(before: Control[], after: Control[]): Control[] {
  const count = (controls: Control[], name: string): number =>
    controls.filter((it) => it.name === name).length;
  const stood = ({ name, box }: Control): boolean =>
    before.some((it) => it.name === name && it.box.x === box.x && it.box.y === box.y);
  return after.filter(
    (control) => count(after, control.name) > count(before, control.name) && !stood(control),
  );
}
