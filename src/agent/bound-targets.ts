// Keeps the targets of a reply on the things that the model saw. They are all resolved before the first action runs,
// since a number, a selector or a point may mean something else afterwards. Each is then followed to the page as the
// earlier actions have left it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Purpose, Target } from '../actions/action.js';
import { type Action, mapTargets, targetsOf } from '../actions/index.js';
import { ActionFailure, type ResolvedTarget } from '../browser/driver-types.js';
import { isControl } from '../browser/snapshot/content.js';
import type { Control, Snapshot } from '../browser/snapshot-types.js';
import { countdown } from '../browser/timeouts.js';
import type { Aim } from '../records/episode.js';
import type { ActionRecord } from '../records/trace.js';
import { resolveTarget, type View } from '../routes/route.js';
import { followTarget } from '../runtime/control-identity/stale-targets.js';
import type { BatchOptions } from './batch.js';
import { controlsAt, findTarget, isShown, recordTarget, type ShownPage } from './recorded-targets.js';
import { timed } from './step.js';

type Binding = { resolved: ResolvedTarget; aim?: Aim } | { failure: ActionFailure };

const RECORDED_TARGET_WAIT_MS = 10_000;
const RECORDED_TARGET_POLL_MS = 250;

export class BoundTargets {
  private readonly bindings = new Map<Target, Binding>();
  /** The controls that have been acted on, as they were beforehand, by node. */
  private readonly touched = new Map<string | undefined, Control>();
  private current: View;
  private shown: Pick<ShownPage, 'route' | 'observation'>;
  /** The node of the control that was last acted on. */
  lastNode: string | undefined;

  constructor(
    private readonly options: Pick<BatchOptions, 'definition' | 'route' | 'view' | 'observation' | 'step'>,
  ) {
    this.current = options.view;
    this.shown = options;
  }

  /**
   * Resolves an action's targets on the observed page. Some are left until the action runs: a lasting id, some words
   * or a recorded target mean the same on any page, and the focused field is wherever the action before puts the focus.
   */
  async bind(action: Action): Promise<void> {
    if (this.options.definition.syntax.kind === 'id' || this.options.step.reply?.recorded) return;
    await mapTargets(action, async (target, purpose) => {
      if (['number', 'name', 'point'].includes(target.kind))
        this.bindings.set(target, await this.resolve(target, purpose));
    });
  }

  /** Moves an action's targets to `now`, and says whether each is still the same thing there. */
  async follow(action: Action, now: Snapshot): Promise<boolean> {
    const { definition, view, step } = this.options;
    const before = view.snapshot;
    this.current = { ...this.current, snapshot: now };
    if (definition.syntax.kind === 'id' && !step.reply?.recorded) return this.areIdsShown(action);
    const unedited = this.withoutOwnEdits(now);
    return targetsOf(action).every((target) => {
      const binding = this.bindings.get(target);
      if (!binding || 'failure' in binding) return true;
      // Nothing can show that a point on no control still lies on the same thing.
      if (controlsAt(binding.resolved, before).length === 0) return false;
      const followed = followTarget(binding.resolved, before, unedited);
      if (!followed || 'point' in followed) return followed !== undefined;
      // A pane is the same pane whichever rows are in it.
      const isPane = followed.control.role === 'pane';
      const index = isPane
        ? now.nodes.indexOf(before.nodes[followed.control.id - 1]!)
        : unedited.controls.indexOf(followed.control);
      const control = now.controls[index];
      if (control) binding.resolved = { ...followed, control };
      return control !== undefined;
    });
  }

  /**
   * In a replay that matches targets, gives those of the action that is about to run some time to appear. The page may
   * be slower than it was, and a model would have waited for it.
   */
  async waitForRecorded(record: ActionRecord): Promise<void> {
    const { definition, step } = this.options;
    const targets = step.reply?.recorded?.[step.actions!.indexOf(record)]?.targets ?? [];
    const timeLeft = countdown(RECORDED_TARGET_WAIT_MS);
    while (timeLeft() > 0 && targets.some((target) => target && !isShown(target, this.page))) {
      await sleep(RECORDED_TARGET_POLL_MS);
      const { driver, snapshot } = this.current;
      this.current = { ...this.current, snapshot: await driver.snapshot(snapshot.scope, definition.details) };
      // The episode's own route may remember what it has shown, and no prompt holds this observation.
      const route = definition.create();
      this.shown = { route, observation: await route.observe(this.current) };
    }
  }

  /** Where to act, for an action that is about to run. Throws `ActionFailure` if the target could not be resolved. */
  async use(target: Target, purpose: Purpose, record: ActionRecord): Promise<ResolvedTarget> {
    const binding =
      this.bindings.get(target) ?? this.recordedBinding(record) ?? (await this.resolve(target, purpose));
    if ('failure' in binding) throw binding.failure;
    record.aim ??= binding.aim;
    (record.targets ??= []).push(recordTarget(target, binding.resolved, this.page));
    const { snapshot } = this.current;
    for (const control of controlsAt(binding.resolved, snapshot)) {
      const node = (this.lastNode = snapshot.nodes[control.id - 1]);
      if (!this.touched.has(node)) this.touched.set(node, control);
    }
    return binding.resolved;
  }

  /** A lasting id is followed by its route, so all that is left to ask is whether its control is still in view. */
  private async areIdsShown(action: Action): Promise<boolean> {
    let areShown = true;
    await mapTargets(action, async (target, purpose) => {
      if (target.kind === 'words') return;
      const binding = await this.resolve(target, purpose);
      const [control] = 'failure' in binding ? [] : controlsAt(binding.resolved, this.current.snapshot);
      areShown &&= !!control && !!this.current.driver.lastSnapshot?.controls.includes(control);
      this.bindings.set(target, binding);
    });
    return areShown;
  }

  private get page(): ShownPage {
    return { ...this.shown, snapshot: this.current.snapshot };
  }

  /** In a replay that matches targets, the next target of the action that is about to run. */
  private recordedBinding(record: ActionRecord): Binding | undefined {
    const { reply, actions = [] } = this.options.step;
    if (!reply?.recorded) return undefined;
    const target = reply.recorded[actions.indexOf(record)]?.targets?.[record.targets?.length ?? 0];
    // The target did not exist in the recording. Its number may be some other control's now, so it fails again.
    if (target === undefined) throw new ActionFailure('There is no such element.');
    return target ? { resolved: findTarget(target, this.page) } : undefined;
  }

  private async resolve(target: Target, purpose: Purpose): Promise<Binding> {
    const { route, step } = this.options;
    try {
      const { aim, ...resolved } = await timed(step.ms, 'act', async () =>
        resolveTarget(route, target, this.current, purpose),
      );
      // Measuring how far a point missed is for the report, so it is not counted as the route's time.
      return { resolved, aim: await aim?.() };
    } catch (error) {
      if (error instanceof ActionFailure) return { failure: error };
      throw error;
    }
  }

  /** A row is known by all that it holds, but filling in one of its fields does not make it another row. */
  private withoutOwnEdits(snapshot: Snapshot): Snapshot {
    const controls = snapshot.controls.map((control, index) => {
      const earlier = this.touched.get(snapshot.nodes[index]);
      return earlier ? { ...control, value: earlier.value, checked: earlier.checked } : control;
    });
    const blocks = snapshot.blocks.map((block) => ({
      ...block,
      items: block.items.map((item) => (isControl(item) ? controls[item.id - 1]! : item)),
    }));
    return { ...snapshot, controls, blocks };
  }
}
