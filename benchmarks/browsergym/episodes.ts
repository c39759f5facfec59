// The episodes that both sides play. Each finds a move's control in its own observation, by role and name.

export interface Move {
  role: string;
  /** Any name will do when there is none. */
  name?: string;
  /** Which of the controls that fit, from 0. */
  index?: number;
  /** What to type; without it, the move is a click. */
  text?: string;
}

export interface Scripted {
  task: string;
  seed: number;
  goal: string;
  moves: Move[];
}

export interface Result {
  goal: string;
  /** The page's raw reward, or null if it never ended the episode. */
  reward: number | null;
  steps: number;
}

const button = (name?: string): Move => ({ role: 'button', name });
const field = (index: number, text = ''): Move => ({ role: 'textbox', index, text });
const quoted = (goal: string): string[] => [...goal.matchAll(/"(.*?)"/g)].map(([, words = '']) => words);
const ticks = (role: string, goal: string): Move[] =>
  (/^Select (?!nothing )(.*) and click/.exec(goal)?.[1]?.split(', ') ?? []).map((name) => ({ role, name }));

/** Task → its moves for a goal. */
export const MOVES: Record<string, (goal: string) => Move[]> = {
  'click-button': (goal) => [button(quoted(goal)[0])],
  'click-checkboxes': (goal) => [...ticks('checkbox', goal), button('Submit')],
  'click-option': (goal) => [...ticks('radio', goal), button('Submit')],
  'click-dialog': () => [button('Close')],
  // Its section slides open, so this one times the wait for an animation.
  'click-collapsible': () => [{ role: 'tab' }, button('Submit')],
  'enter-text': (goal) => [field(0, quoted(goal)[0]), button('Submit')],
  'login-user': (goal) => [...quoted(goal).map((text, index) => field(index, text)), button('Login')],
  // Wrong on purpose: the sides must agree on a loss too.
  'enter-password': (goal) => [field(0, quoted(goal)[0]), field(1, 'another'), button('Submit')],
};

/** Throws unless a side met each episode's goal, made all its moves, and earned what the reference side did. */
export function verify(side: string, episodes: Scripted[], results: Result[], reference: Result[]): void {
  episodes.forEach(({ task, seed, goal, moves }, index) => {
    const result = results[index];
    const got = JSON.stringify([result?.goal, result?.steps, result?.reward]);
    const wanted = JSON.stringify([goal, moves.length, reference[index]?.reward ?? 'a reward']);
    if (got !== wanted)
      throw new Error(
        `On ${task}, seed ${seed}, ${side} had the goal, steps and reward ${got}, not ${wanted}.`,
      );
  });
}
