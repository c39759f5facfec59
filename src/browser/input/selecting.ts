import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import { chooseFromList } from './drop-downs.js';
import type { InputContext } from './context.js';
import { abbreviated, labelled } from './labels.js';

/** Chooses the option with this label, in a native select or in whatever list the target opens. */
export async function select(hands: InputContext, spot: ResolvedTarget, label: string): Promise<void> {
  const { kind } = await hands.observer.run(spot, 'findField');
  if (kind === 'disabled') throw new ActionFailure('That control is disabled.');
  if (kind === 'select') return selectNative(hands, spot, label);
  if (!(await chooseFromList(hands, spot, label))) throw noSuchOption();
}

async function selectNative(
  { observer, page }: InputContext,
  spot: ResolvedTarget,
  label: string,
): Promise<void> {
  await observer.aim(spot);
  const options = await observer.run(spot, 'nativeOptions');
  const option =
    labelled(options, label, (it) => it.label) ??
    options.find(({ value }) => value === label) ??
    abbreviated(options, label, (it) => it.label);
  if (!option) throw noSuchOption();
  if (option.disabled) throw new ActionFailure('That option is disabled.');
  const open = await observer.run(spot, 'chooseOption', options.indexOf(option));
  if (open) await page.keyboard.press('Escape');
}

function noSuchOption(): ActionFailure {
  return new ActionFailure('There is no option with that label; click the list to see its options.');
}
