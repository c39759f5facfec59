// `select` chooses an option, in a native select or in a drop-down that a script draws, and reads the choice back.
// In a list that allows several, a second click takes a choice back, so an option that is chosen is not clicked.
import { centre } from '../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import type { DropDown, OptionState } from '../in-page/input/drop-downs.js';
import type { Control } from '../snapshot-types.js';
import type { InputContext } from './context.js';
import { settleQuickly, undefinedIfGone } from './fields/keystrokes.js';
import { ScriptedList } from './fields/scripted-list.js';
import { findOption, normaliseLabel } from './labels.js';
import { click } from './pointer.js';

const NO_SUCH_OPTION = 'There is no option with that label; click the list to see its options.';
const NOT_TAKEN = 'The list did not take that option; check what it shows.';
const ALREADY_CHOSEN = 'That option was already chosen.';

export async function select(input: InputContext, target: ResolvedTarget, label: string): Promise<void> {
  const { kind } = await input.observer.run(target, 'findField');
  if (kind === 'disabled') throw new ActionFailure('That control is disabled.');
  return (kind === 'select' ? selectNative : selectScripted)(input, target, label);
}

async function selectNative(input: InputContext, target: ResolvedTarget, label: string): Promise<void> {
  const { observer, page } = input;
  await observer.pointFor(target);
  const options = await observer.run(target, 'nativeOptions');
  const option = findOption(options, label);
  if (!option) throw new ActionFailure(NO_SUCH_OPTION);
  if (option.disabled) throw new ActionFailure('That option is disabled.');
  const open = await observer.run(target, 'chooseOption', options.indexOf(option));
  if (open) await page.keyboard.press('Escape');
  await settleQuickly(input);
  const after = await observer.run(target, 'nativeOptions').catch(undefinedIfGone);
  if (after?.find((it) => it.label === option.label && it.value === option.value)?.selected !== false) return;
  // A select that serves as a menu of commands goes back to its first entry, which has no value.
  if (!after[0]?.selected || after[0].value !== '') throw new ActionFailure(NOT_TAKEN);
  input.notices.add('The list went back to its first entry; check what the page shows.');
}

/** Whether one of a drop-down's lines or chips is this label. */
const showsAlone = (state: DropDown | undefined, label: string): boolean =>
  state?.shown.map(normaliseLabel).includes(normaliseLabel(label)) ?? false;

/** Also counts "Ham" in "Ham, Olives", and in a search field. Either may mislead, so neither is proof alone. */
const mentions = (state: DropDown | undefined, label: string): boolean =>
  state !== undefined &&
  [...state.shown, state.typed].some((line) =>
    `, ${normaliseLabel(line)}, `.includes(`, ${normaliseLabel(label)}, `),
  );

async function selectScripted(
  input: InputContext,
  target: ResolvedTarget,
  label: string,
  isUndoing = false,
): Promise<void> {
  const { observer } = input;
  const before = await observer.run(target, 'findDropDown');
  if (before.showsValue && showsAlone(before, label)) return input.notices.add(ALREADY_CHOSEN);
  // An open list may cover its own control.
  const isCovered = before.expanded && 'control' in target;
  const opener = isCovered ? centre(target.control.box) : await observer.pointFor(target);
  const list = new ScriptedList(input, opener);
  await list.open(target, before.expanded);
  const option = await list.find(label);
  if (!option) throw new ActionFailure(NO_SUCH_OPTION);

  const was = await stateOf(input, option);
  const isListBox = list.wasOpen && before.expanded === undefined;
  const isValue = mentions({ ...before, typed: list.wasOpen ? '' : before.typed }, option.name);
  if (was?.checked || (was?.selected && (was.inMultiple || isListBox || isValue)))
    return input.notices.add(ALREADY_CHOSEN);
  if (option.disabled) throw new ActionFailure('That option is disabled.');
  await click(input, { control: option });
  await input.settle();

  const after = await observer.run({ point: opener }, 'readDropDown').catch(undefinedIfGone);
  if (!after || mentions(after, label) || mentions(after, option.name)) return;
  const listed = await list.match(await list.options(), option.name);
  const now = listed && (await stateOf(input, listed));
  if (now?.checked ?? now?.selected) return;
  // The list gave no sure sign that the option was chosen, and the click has taken it back.
  const wasRemoved = mentions(before, option.name) || (was?.selected && now?.selected === false);
  if (wasRemoved && !isUndoing && before.typed === after.typed)
    return selectScripted(input, target, label, true);
  const isUnchanged = after.shown.join() === before.shown.join();
  if (!isUnchanged) return;
  if ((now?.checked ?? now?.selected) === false) throw new ActionFailure(NOT_TAKEN);
  if (after.showsValue)
    input.notices.add('The option was clicked, but the list does not show it as chosen; check the page.');
}

async function stateOf({ observer }: InputContext, control: Control): Promise<OptionState | undefined> {
  const state = await observer.run({ control }, 'readOption').catch(undefinedIfGone);
  // The snapshot also knows of ticks that are only drawn.
  return (
    state && {
      ...state,
      checked: control.checked === true || state.checked,
      selected: control.selected ?? state.selected,
    }
  );
}
