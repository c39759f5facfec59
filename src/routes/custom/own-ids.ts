import type { Target } from '../../actions/action.js';
import { OWN_ID } from '../../actions/targets.js';
import { ActionFailure, type ResolvedTarget } from '../../browser/driver-types.js';
import type { Control } from '../../browser/snapshot-types.js';
import { UsageError } from '../../base/errors.js';
import type { Route } from '../route.js';

/** The ids that a user's route gives the controls of its latest observation. */
export class OwnIds implements Pick<Route, 'resolve' | 'nameOf'> {
  private ids = new Map<Control, string>();

  constructor(private readonly route: string) {}

  assign(controls: Control[], idOf: (control: Control) => string): void {
    this.ids = new Map(controls.map((control) => [control, idOf(control)]));
    // An id that no reply could name would pass for the model's failure.
    const invalid = [...this.ids.values()].find((id) => !OWN_ID.test(id));
    if (invalid !== undefined)
      throw new UsageError(
        `The targets of route ${this.route} gave the id ${JSON.stringify(invalid)}; give one word of up to 60 letters, digits, -, _, . or /.`,
      );
  }

  nameOf(control: Control): string | undefined {
    return this.ids.get(control);
  }

  resolve: Route['resolve'] = (target: Target): ResolvedTarget => {
    const { name = '', at = undefined } = target.kind === 'name' ? target : {};
    const [exact, twin] = this.withId(name, (id) => id.normalize('NFKC'));
    if (twin)
      throw new UsageError(
        `Route ${this.route} gives two controls the id ${JSON.stringify(name)}; make each id unique.`,
      );
    const [loose, other] = this.withId(name, (id) => id.toLowerCase());
    const control = exact ?? (other ? undefined : loose);
    if (!control) throw new ActionFailure('No element has that id; use one that you see now.');
    return { control, at };
  };

  private withId(name: string, fold: (id: string) => string): Control[] {
    return [...this.ids].filter(([, id]) => fold(id) === fold(name)).map(([control]) => control);
  }
}
