// Finds an option in a list that a script draws, as a person would: opens the list, reads it, and scrolls it or types
// in its search box. It knows no widget library.
import { centre, contains, type Point } from '../../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../../driver-types.js';
import type { OptionState } from '../../in-page/input/drop-downs.js';
import type { Control } from '../../snapshot-types.js';
import type { InputContext } from '../context.js';
import { abbreviated, labelled, normaliseLabel } from '../labels.js';
import { click } from '../pointer.js';
import { scrollPane } from '../scrolling.js';
import { typeKeys, undefinedIfGone } from './keystrokes.js';

const isOption = ({ role }: Control): boolean => /^(option|menuitem.*|treeitem)$/.test(role);
const nameOf = (control: Control): string => control.name;

/** The element behind each control that has been read. */
const nodeOf = new WeakMap<Control, string | undefined>();

async function controlsInView({ observer }: InputContext): Promise<Control[]> {
  const { controls, nodes } = await observer.snapshot('viewport');
  for (const [index, control] of controls.entries()) nodeOf.set(control, nodes[index]);
  return controls;
}

export class ScriptedList {
  private controlsBefore: Control[] = [];
  /** Whether its options were showing before the action. */
  wasOpen = false;

  constructor(
    private readonly input: InputContext,
    readonly opener: Point,
  ) {}

  /** `expanded` is what the control's markup says. */
  async open(target: ResolvedTarget, expanded: boolean | undefined): Promise<void> {
    const before = (this.controlsBefore = await controlsInView(this.input));
    const isWithin = (control: Control): boolean =>
      'control' in target
        ? contains(target.control.box, centre(control.box))
        : contains(control.box, target.point);
    this.wasOpen = before.some((control) => isOption(control) && (expanded || isWithin(control)));
    if (expanded && !this.wasOpen) {
      const states = await this.statesOf(before);
      this.controlsBefore = before.filter((_, index) => !states[index]?.inPopUp);
      this.wasOpen = this.controlsBefore.length < before.length;
    }
    if (this.wasOpen) return;
    await this.toggle();
    const now = await controlsInView(this.input);
    const [appeared, vanished] = [newControls(before, now), newControls(now, before)];
    const state = await this.input.observer.run({ point: this.opener }, 'readDropDown');
    // It may have been open already, and now be shut. What it had covered has then appeared.
    const mayBeShut = vanished.some(isOption) || vanished.length > appeared.length;
    if (appeared.some(isOption) || (state?.expanded ?? !mayBeShut) || vanished.length === 0) return;
    this.controlsBefore = now;
    await this.toggle();
  }

  async find(label: string): Promise<Control | undefined> {
    return (
      (await this.match(await this.options(), label)) ??
      (await this.search(label)) ??
      (await this.browse(label)) ??
      abbreviated(await this.options(), label, nameOf)
    );
  }

  /** What opening the list brought into view, and whatever calls itself an option. */
  async options(): Promise<Control[]> {
    const controls = await controlsInView(this.input);
    const declared = controls.filter(isOption);
    const others = newControls(this.controlsBefore, controls).filter(
      ({ box, role }) => role !== 'pane' && !contains(box, this.opener),
    );
    const fresh = declared.filter((control) => others.includes(control));
    return [...new Set([...fresh, ...others, ...declared])];
  }

  /** By name, or else by the text that is drawn: all of it, or one line that no other option has, such as a title. */
  async match(options: Control[], label: string): Promise<Control | undefined> {
    const named = labelled(options, label, nameOf);
    if (named) return named;
    const states = await this.statesOf(options);
    const showing = options.filter((_, index) => {
      const lines = states[index]?.lines ?? [];
      return [lines.join(' '), ...lines].map(normaliseLabel).includes(normaliseLabel(label));
    });
    return showing.length === 1 ? showing[0] : undefined;
  }

  private statesOf(controls: Control[]): Promise<(OptionState | undefined)[]> {
    const { observer } = this.input;
    return Promise.all(
      controls.map((control) => observer.run({ control }, 'readOption').catch(undefinedIfGone)),
    );
  }

  /** Types the label if the list has a search box, and puts back what was there if that finds nothing. */
  private async search(label: string): Promise<Control | undefined> {
    const { input } = this;
    const place = { point: this.opener };
    const field = await input.observer.run(place, 'focusField');
    if (field.kind !== 'text' || field.editor) return undefined;
    const before = (await input.observer.run(place, 'readField'))?.text;
    const words = label.trim().split(/\s+/);
    let empty: boolean | undefined;
    // A search may know only a part of what an option shows, such as the end of "Europe / France / Lyon".
    for (const query of new Set([words.join(' '), words.at(-1)!])) {
      await typeKeys(input, query);
      await input.settle();
      const options = await this.options();
      const option = (await this.match(options, label)) ?? abbreviated(options, label, nameOf);
      if (option) return option;
      ({ empty } = await input.observer.run(place, 'focusField'));
    }
    // Emptying the box would clear a choice that it showed, and Backspace in an empty one removes the last chip.
    if (before) await input.page.keyboard.insertText(before);
    else if (!empty) await input.page.keyboard.press('Backspace');
    await input.settle();
    return undefined;
  }

  /** Scrolls to one end of the list and then the other; a virtual list holds only the rows in view. */
  private async browse(label: string): Promise<Control | undefined> {
    const { viewport } = await this.input.observer.snapshot('viewport');
    for (const direction of ['down', 'up'] as const) {
      for (;;) {
        const options = await this.options();
        const option = await this.match(options, label);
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

/**
 * Controls of `after` that are not in `before`. One that was drawn anew is known by its place, or by its name and size
 * if it has moved. A name alone will not do, since a list may cover a table cell that reads like one of its options.
 */
function newControls(before: Control[], after: Control[]): Control[] {
  const looksOf = ({ name, box }: Control): string =>
    [name, Math.round(box.width), Math.round(box.height)].join();
  const count = (controls: Control[], control: Control): number =>
    controls.filter((it) => looksOf(it) === looksOf(control)).length;
  const wasThere = (control: Control): boolean =>
    before.some(
      (it) =>
        it.name === control.name &&
        (nodeOf.get(it) === nodeOf.get(control) ||
          (it.box.x === control.box.x && it.box.y === control.box.y)),
    );
  return after.filter((control) => count(after, control) > count(before, control) && !wasThere(control));
}
