// Runs the actions of one reply, in order.
//
// The model chose them all on one page, and does not see what the earlier ones do. So each later action runs only if
// the page has nothing new to act on, and its targets are still the things that the model saw:
//
//   type(1, "Ann"), type(2, "Lee"), click(3)    all run, though a hint appears under the first field
//   click(4), click(7)                          stops after the first, if that opens a menu
//   click(3), finish("done")                    stops after the first, if the page then says anything new
import { isDeepStrictEqual } from 'node:util';
import type { Effect } from '../actions/action.js';
import { failed, notRun, OK, resultOf } from '../actions/history.js';
import { type Action, effectOf, isPageAction, mapTargets, targetsOf } from '../actions/index.js';
import type { ParsedReply } from '../actions/parse.js';
import { intersect } from '../base/geometry.js';
import { ActionFailure } from '../browser/driver-types.js';
import { isDragSuccess } from '../browser/input/dragging.js';
import { added } from '../browser/snapshot/changes.js';
import { textsOf } from '../browser/snapshot/content.js';
import type { Control, Snapshot } from '../browser/snapshot-types.js';
import type { LastResult, Observation, Route, RouteDefinition, View } from '../routes/route.js';
import { maskAmounts } from '../runtime/control-identity/rows.js';
import type { OpenRuntime } from '../runtime/runtime.js';
import { BoundTargets } from './bound-targets.js';
import { addAction, type Step, timed } from './step.js';

export interface BatchOptions {
  runtime: OpenRuntime;
  definition: RouteDefinition;
  route: Route;
  /** The page that the model was shown. */
  view: View;
  observation: Observation;
  step: Step;
  /** How many actions the step limit still allows. */
  actionsLeft: number;
  signal: AbortSignal;
  /** Asked after each action on the page. */
  isOver?(): Promise<boolean>;
  /** Told each time that an action has its result. */
  onAction?: () => void;
}

/** What came of the last action that was tried. */
export interface BatchResult extends Omit<LastResult, 'unchanged' | 'repeated'> {
  end?: Extract<Effect, { kind: 'finish' | 'fail' }> | { kind: 'over' };
  /** Notices that were read between two actions, for the next observation. */
  notices?: string[];
}

/** Leaves out panes, since a box becomes one when its content merely grows, and what can only be hovered, as a hint can. */
const controlNames = ({ controls }: Snapshot): string[] =>
  controls
    .filter(({ role }) => role !== 'pane' && role !== 'hoverable')
    .map(({ role, name, icon }) => `${role} ${icon} ${maskAmounts(name)}`);

const hasNew = (namesIn: (snapshot: Snapshot) => string[], before: Snapshot, now: Snapshot): boolean =>
  added(namesIn(before), namesIn(now)).length > 0;

/**
 * Whether the next action may run although new controls have appeared. That is so if it:
 *
 * - only scrolls or waits, which changes no data;
 * - is a second choice in one list, where the first has added a tag;
 * - names some words straight after a `find` or a `hover`, whose purpose was to bring them into view.
 */
function expectsNewControls(previous: Action | undefined, next: Action): boolean {
  if (['scroll', 'find', 'wait'].includes(next.verb)) return true;
  if (previous?.verb === 'select' && next.verb === 'select')
    return isDeepStrictEqual(previous.target, next.target);
  const targets = targetsOf(next);
  const isByWords = targets.length > 0 && targets.every(({ kind }) => kind === 'words');
  return isByWords && (previous?.verb === 'find' || previous?.verb === 'hover');
}

export class Batch {
  private readonly targets: BoundTargets;
  private result: BatchResult = {};
  private hasLoadedPage = false;
  private readonly notices: string[] = [];
  /** The drop-downs in which this reply has chosen something. */
  private readonly dropDowns: Control[] = [];

  constructor(private readonly options: BatchOptions) {
    this.targets = new BoundTargets(options);
  }

  /** Runs a reply's actions as far as is safe, and records on the step what came of each. */
  async run({ calls, problem }: ParsedReply): Promise<BatchResult> {
    const { runtime, view, step, onAction } = this.options;
    const { page } = runtime;
    const onLoad = (): boolean => (this.hasLoadedPage = true);
    page.on('domcontentloaded', onLoad);
    try {
      for (const call of calls.slice(0, view.options.actions))
        if (call.action) await this.targets.bind(call.action);
      let reason: string | undefined;
      for (const [index, call] of (calls.length > 0 ? calls : [{ problem: problem ?? '' }]).entries()) {
        if (index > 0) reason ??= await this.reasonToStop(index, calls[index - 1]?.action, call.action);
        if (reason) addAction(step, { action: call.actionText, result: notRun(reason), skipped: true });
        else if (call.action) this.result = await this.perform(call.action, call.actionText);
        else this.result = this.refuse(call.problem);
        onAction?.();
      }
    } finally {
      page.off('domcontentloaded', onLoad);
      const [first] = step.actions ?? [];
      if (first) [step.result, step.aim] = [first.result, first.aim];
    }
    return { ...this.result, notices: this.notices };
  }

  /** Why the action at `index` must not run, in words for the model. */
  private async reasonToStop(
    index: number,
    previous: Action | undefined,
    next: Action | undefined,
  ): Promise<string | undefined> {
    const { runtime, definition, view, step, actionsLeft, signal } = this.options;
    const { effect, end } = this.result;
    const limit = view.options.actions;
    signal.throwIfAborted();
    if (!effect) return 'an earlier action failed';
    if (end || effect.kind !== 'acted')
      return `it came after ${end?.kind === 'over' ? 'the end' : effect.kind}`;
    const recorded = step.reply?.recorded?.[index];
    if (recorded?.skipped) return 'the page had changed';
    if (index >= limit) return `a reply may hold only ${limit === 1 ? 'one action' : `${limit} actions`}`;
    if (index >= actionsLeft) return 'the step limit was reached';
    // A call that could not be read does nothing, and the model needs to hear what was wrong with it.
    if (!next) return undefined;

    const before = view.snapshot;
    const now = await timed(step.ms, 'observe', () => runtime.snapshot(before.scope, definition.details));
    // Asking for a screenshot is safe on any page.
    if (next.verb === 'look' && targetsOf(next).length === 0) return undefined;
    // The dialog that `answer_prompt` is for has left a notice, which is no surprise to the model.
    if (next.verb !== 'answer_prompt') this.notices.push(...runtime.takeNotices());
    // A replay does what the recording did, and each target is checked as it is found.
    if (recorded && (await this.targets.follow(next, now))) return undefined;
    const isExpected = expectsNewControls(previous, next) || this.isClickedAgain(previous, next, now);
    if (
      this.hasLoadedPage ||
      now.url !== before.url ||
      !this.notices.every(isDragSuccess) ||
      (hasNew(controlNames, before, this.withoutDropDowns(now)) && !isExpected)
    )
      return 'the page had changed';
    // `finish` and `fail` state a result, so the model must first read any new text, such as "Card declined".
    if ((next.verb === 'finish' || next.verb === 'fail') && hasNew(textsOf, before, now))
      return 'the page had changed';
    return (await this.targets.follow(next, now)) ? undefined : 'its target had moved or changed';
  }

  /** A second click on "Next month" expects other days. One on "Delete" must not land on a dialog's button of that name. */
  private isClickedAgain(previous: Action | undefined, next: Action, now: Snapshot): boolean {
    const isRepeat =
      next.verb === 'click' && next.target.kind !== 'words' && isDeepStrictEqual(previous, next);
    return isRepeat && now.nodes.some((node) => node === this.targets.lastNode);
  }

  /** A scripted drop-down is often named by its choice, and a new name does not make it a new control. */
  private withoutDropDowns(snapshot: Snapshot): Snapshot {
    const isDropDown = ({ role, box }: Control): boolean =>
      this.dropDowns.some((each) => each.role === role && intersect(each.box, box));
    return { ...snapshot, controls: snapshot.controls.filter((control) => !isDropDown(control)) };
  }

  private refuse(problem: string): BatchResult {
    addAction(this.options.step, { result: problem });
    return {};
  }

  private async perform(action: Action, text: string): Promise<BatchResult> {
    const { runtime, route, view, step, actionsLeft } = this.options;
    const record = addAction(step, { action: text, result: '' });
    const targets = targetsOf(action);
    let effect: Effect;
    try {
      await this.targets.waitForRecorded(record);
      const resolved = await mapTargets(action, (target, purpose) =>
        this.targets.use(target, purpose, record),
      );
      if (isPageAction(resolved)) await timed(step.ms, 'act', () => runtime.perform(resolved));
      if (resolved.verb === 'select' && 'control' in resolved.target)
        this.dropDowns.push(resolved.target.control);
      effect = isPageAction(resolved) ? { kind: 'acted' } : effectOf(resolved);
    } catch (error) {
      if (!(error instanceof ActionFailure)) throw error;
      record.result = failed(error.message);
      return { targets, failure: error, end: await this.settle() };
    }
    record.result = OK;
    if (effect.kind === 'look') return { targets, effect };
    if (effect.kind === 'acted') {
      const end = await this.settle();
      const change = await timed(step.ms, 'settle', () => runtime.lastChange());
      record.result = resultOf(change);
      return { targets, effect, change, end };
    }
    const objection = step.actions!.length < actionsLeft ? route.review?.(effect, view) : undefined;
    record.result = objection ?? OK;
    return { effect, end: objection === undefined ? effect : undefined };
  }

  private async settle(): Promise<BatchResult['end']> {
    const { runtime, step } = this.options;
    await timed(step.ms, 'settle', () => runtime.settle());
    return (await this.options.isOver?.()) ? { kind: 'over' } : undefined;
  }
}
