// Tells a control from all others by what stands round it, and finds it again on a later visit.
import type { Control, Snapshot } from '../../../browser/snapshot-types.js';
import { hintsOf } from '../../../routes/text/page-text.js';
import { blocksOf, textOf } from '../blocks.js';
import { digest, type Mark } from './entry.js';
import type { GoalWords } from './goal-words.js';

/** How many lines on each side count as a control's context, within its row or card. */
const NEAR = 3;
const LASTING_HINTS = /^(icon|type|title|href|range)=|^pressed$/;
const CHOICES = /^(radio|option|menuitemradio)$/;
export const FIELDS = /^(textbox|searchbox|combobox|spinbutton)$/;

interface Placed {
  control: Control;
  /** With the figures blurred. */
  name: string;
  /** Its name, and the cells and lines round it. */
  pieces: string[];
  /** Controls of one shape stand in the same place in rows that are alike. */
  shape: string;
  /** Its row is one of a run of like rows. */
  run: number;
}

function place(snapshot: Snapshot, words: GoalWords): Placed[] {
  let [run, lastShape] = [0, ''];
  return blocksOf(snapshot).flatMap(({ lines: block, controls, shape }) => {
    if (shape !== lastShape) [run, lastShape] = [run + 1, shape];
    let nth = 0;
    return block.flatMap((control, at) => {
      if (typeof control === 'string') return [];
      // A row's text comes before its controls, however many those are.
      const lead = at > NEAR && controls.length <= 3 * NEAR ? block.slice(0, Math.min(NEAR, at - NEAR)) : [];
      const near = [
        ...lead,
        ...block.slice(Math.max(0, at - NEAR), at),
        ...block.slice(at + 1, at + 1 + NEAR),
      ];
      const pieces = [control.name, ...near.flatMap((line) => textOf(line).split(' | '))];
      return { control, name: words.blur(control.name), pieces, shape: `${shape} ${nth++}`, run };
    });
  });
}

/** The controls of one page, as a goal tells them apart. */
export class Marks {
  private readonly placed: Placed[];

  constructor(
    snapshot: Snapshot,
    private readonly words: GoalWords,
  ) {
    this.placed = place(snapshot, words);
  }

  /** Nothing, if only its position would find it again. */
  of(control: Control): Mark | undefined {
    const own = this.placed.find((each) => each.control === control);
    if (!own) return undefined;
    const known = { role: control.role, name: own.name, state: this.stateOf(control) };
    const ways: Mark['by'][] = this.rivalsOf(own).length > 0 ? ['goal', 'list'] : ['place'];
    return ways
      .map((by) => ({ ...known, by, context: this.contextOf(own, by) }))
      .find((mark) => mark.context.length > 0 && this.find(mark) === control);
  }

  /** Its name, and the texts round it. */
  textsOf(control: Control): string[] {
    return this.placed.find((each) => each.control === control)!.pieces;
  }

  /** The one control that fits, if there is exactly one. */
  find(mark: Mark): Control | undefined {
    const named = this.placed.filter(({ control, name }) => control.role === mark.role && name === mark.name);
    if (mark.by === 'place' && named.length > 1) return undefined;
    const [only, another] = named.filter((each) => {
      // Only its own pieces at first, since the digest of a whole list for each of its rows would be slow.
      const context = mark.by === 'list' ? [digest(each.pieces)] : this.contextOf(each, mark.by);
      return mark.by === 'list'
        ? context[0] === mark.context[0]
        : mark.context.every((piece) => context.includes(piece));
    });
    if (!only || another || only.control.disabled || this.stateOf(only.control) !== mark.state)
      return undefined;
    if (mark.by === 'list')
      return this.contextOf(only, 'list')[1] === mark.context[1] ? only.control : undefined;
    return mark.by === 'place' || this.isSingledOut(only) ? only.control : undefined;
  }

  private stateOf(control: Control): string {
    const { checked, expanded, selected, role, value } = control;
    return digest(
      checked,
      expanded ?? false,
      selected,
      role === 'slider' && value,
      hintsOf(control)
        .filter((hint) => LASTING_HINTS.test(hint))
        .map((hint) => this.words.blur(hint)),
    );
  }

  private contextOf(own: Placed, by: Mark['by']): string[] {
    const { words } = this;
    if (by === 'list')
      return [
        digest(own.pieces),
        digest(
          this.placed.filter((each) => each === own || this.isRival(own, each)).map(({ pieces }) => pieces),
        ),
      ];
    if (by === 'place') return [...new Set(own.pieces.map((piece) => digest(words.blur(piece))))];
    // The column counts: Bob as someone's manager is not Bob's row.
    return this.namedPieces(own).map((piece) => digest(words.blur(piece), own.pieces.indexOf(piece)));
  }

  /** Options stand side by side, so one's neighbours say nothing of it. */
  private namedPieces({ control, pieces }: Placed): string[] {
    return (CHOICES.test(control.role) ? [control.name] : pieces).filter(
      (piece) => this.words.in(piece).length > 0,
    );
  }

  /** Whether the goal names something in its row that no other row has. "The cheapest" does not. */
  private isSingledOut(own: Placed): boolean {
    const wordsOf = (placed: Placed): string[] =>
      this.namedPieces(placed).flatMap((piece) => this.words.in(piece));
    const named = wordsOf(own);
    return this.rivalsOf(own).every((rival) => {
      const theirs = wordsOf(rival);
      return named.some((word) => !theirs.includes(word));
    });
  }

  private rivalsOf(own: Placed): Placed[] {
    return this.placed.filter((other) => other !== own && this.isRival(own, other));
  }

  /** Whether the model had to choose between the two. */
  private isRival(own: Placed, other: Placed): boolean {
    const { role } = own.control;
    if (other.control.role !== role) return false;
    if (other.name === own.name) return true;
    return !FIELDS.test(role) && other.run === own.run && (other.shape === own.shape || CHOICES.test(role));
  }
}
