// Chooses an option, in a native select or in a drop-down that a script draws.
import { centre, contains, type Point } from '../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import type { Control } from '../snapshot-types.js';
import type { InputContext } from './context.js';
import { abbreviated, findOption, labelled } from './labels.js';
import { click } from './pointer.js';
import { scrollPane } from './scrolling.js';

const NO_SUCH_OPTION = 'There is no option with that label; click the list to see its options.';

/** Chooses the option with this label, in a native select or in whatever list the target opens. */
export async function select(input: InputContext, target: ResolvedTarget, label: string): Promise<void> {
  const { kind } = await input.observer.run(target, 'findField');
  if (kind === 'disabled') throw new ActionFailure('That control is disabled.');
  if (kind === 'select') return selectNative(input, target, label);
  if (!(await chooseFromList(input, target, label))) throw new ActionFailure(NO_SUCH_OPTION);
}

async function selectNative(
  { observer, page }: InputContext,
  target: ResolvedTarget,
  label: string,
): Promise<void> {
  await observer.pointFor(target);
  const options = await observer.run(target, 'nativeOptions');
  const option = findOption(options, label);
  if (!option) throw new ActionFailure(NO_SUCH_OPTION);
  if (option.disabled) throw new ActionFailure('That option is disabled.');
  const open = await observer.run(target, 'chooseOption', options.indexOf(option));
  if (open) await page.keyboard.press('Escape');
}

const OPTION_ROLES = /^(option|menuitem.*|treeitem)$/;
const nameOf = (control: Control): string => control.name;

/**
 * Picks from a list that a script draws, as a person would: opens it, reads it, scrolls it or types in its
 * search box, and clicks. It knows no widget library. Says whether the label was found.
 */
async function chooseFromList(input: InputContext, target: ResolvedTarget, label: string): Promise<boolean> {
  const opener = await input.observer.pointFor(target);
  await input.observer.run(target, 'findField');
  const list = new ScriptedList(input, opener, await controlsInView(input));
  const alreadyOpen = list.optionsWithin(target);
  if (alreadyOpen.length === 0) await list.open();

  const option =
    labelled(alreadyOpen, label, nameOf) ??
    (await list.find(label)) ??
    (await list.search(label)) ??
    (await list.browse(label)) ??
    abbreviated(await list.options(), label, nameOf);
  if (!option) return false;
  if (option.disabled) throw new ActionFailure('That option is disabled.');
  // In a list that allows several, a second click would take the choice back.
  if (option.checked !== true && !(option.selected && alreadyOpen.length > 0))
    await click(input, { control: option });
  return true;
}

async function controlsInView({ observer }: InputContext): Promise<Control[]> {
  return (await observer.snapshot('viewport')).controls;
}

class ScriptedList {
  constructor(
    private readonly input: InputContext,
    private readonly opener: Point,
    private controlsBefore: Control[],
  ) {}

  /** The options of a list that is always open, or that the target is itself. */
  optionsWithin(target: ResolvedTarget): Control[] {
    const within = (control: Control): boolean =>
      'control' in target
        ? contains(target.control.box, centre(control.box))
        : contains(control.box, target.point);
    return this.controlsBefore.filter((control) => OPTION_ROLES.test(control.role) && within(control));
  }

  async open(): Promise<void> {
    await this.toggle();
    if ((await this.options()).length > 0) return;
    // It may have been open already, and now be shut.
    const now = await controlsInView(this.input);
    if (newControls(now, this.controlsBefore).length === 0) return;
    this.controlsBefore = now;
    await this.toggle();
  }

  /** What opening the list brought into view, and whatever calls itself an option. */
  async options(): Promise<Control[]> {
    const controls = await controlsInView(this.input);
    const declared = controls.filter(({ role }) => OPTION_ROLES.test(role));
    const others = newControls(this.controlsBefore, controls).filter(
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
    const { input } = this;
    if ((await input.observer.run({ point: this.opener }, 'focusField')).kind !== 'text') return undefined;
    await input.page.keyboard.type(label.replace(/\s+/g, ' '));
    await input.settle();
    const options = await this.options();
    const option = labelled(options, label, nameOf) ?? abbreviated(options, label, nameOf);
    if (option) return option;
    await input.observer.run({ point: this.opener }, 'focusField');
    await input.page.keyboard.press('Backspace');
    await input.settle();
    return undefined;
  }

  /** Scrolls to one end of the list and then the other; a virtual list holds only the rows in view. */
  async browse(label: string): Promise<Control | undefined> {
    const { viewport } = await this.input.observer.snapshot('viewport');
    for (const direction of ['down', 'up'] as const) {
      for (;;) {
        const options = await this.options();
        const option = labelled(options, label, nameOf);
        const middle = options[Math.floor(options.length / 2)];
        if (option || !middle) return option;
        if (this.input.timeLeft() === 0)
          throw new ActionFailure('The list is too long to search; scroll it.');
        const runsOff =
          direction === 'down' && options.some(({ box }) => box.y + 2 * box.height > viewport.height);
        if (!(await scrollPane(this.input, direction, { point: centre(middle.box) }, !runsOff))) break;
        await this.input.settle({ skipAnimations: true });
      }
    }
    return undefined;
  }

  private async toggle(): Promise<void> {
    await click(this.input, { point: this.opener });
    await this.input.settle();
  }
}

/** Controls of `after` that are not in `before`. One that only moved is not new. */
function newControls(before: Control[], after: Control[]): Control[] {
  const count = (controls: Control[], name: string): number =>
    controls.filter((it) => it.name === name).length;
  const wasThere = ({ name, box }: Control): boolean =>
    before.some((it) => it.name === name && it.box.x === box.x && it.box.y === box.y);
  return after.filter(
    (control) => count(after, control.name) > count(before, control.name) && !wasThere(control),
  );
}
