import { html, nothing, type TemplateResult } from 'lit-html';
import type { EscalationCause, Phases } from '../../../records/episode.js';
import type { GridEpisode } from './rows.js';

const OUTCOMES = {
  pass: { symbol: '✓', word: 'Pass' },
  fail: { symbol: '✗', word: 'Fail' },
  error: { symbol: '!', word: 'Error' },
  absent: { symbol: '–', word: 'Not played' },
} as const;
export type CellOutcome = keyof typeof OUTCOMES;

export const ESCALATIONS: Record<EscalationCause, string> = {
  look: 'the model asked to look',
  'no-change': 'the last action changed nothing',
  repeat: 'the model repeated an action',
  'failed-target': 'the last action failed on its target',
  'give-up': 'the model was about to give up',
  unreadable: 'a new page had a canvas or unnamed controls',
};

export function outcomeOf(episode: GridEpisode | undefined): CellOutcome {
  return episode?.outcome ?? 'absent';
}

export function outcomeSymbols(outcomes: CellOutcome[]): TemplateResult {
  const symbols = outcomes.map((outcome) => html`<span class=${outcome}>${OUTCOMES[outcome].symbol}</span>`);
  return html`<b class="symbols" aria-hidden="true">${symbols}</b>`;
}

export function outcomeBadge(episode: GridEpisode | undefined): TemplateResult {
  const outcome = outcomeOf(episode);
  const { symbol, word } = OUTCOMES[outcome];
  return html`<b class=${outcome}><span aria-hidden="true">${symbol}</span> ${word}</b>
    ${episode?.reason ? html`<span>${episode.reason.replaceAll('-', ' ')}</span>` : nothing}`;
}

/** Each phase with its name. A scripted reader's time must never pass for a model's. */
export function phaseNames(mock: boolean): [keyof Phases, string][] {
  return [
    ['observe', 'observe'],
    ['model', mock ? 'scripted reader' : 'model'],
    ['act', 'act'],
    ['settle', 'settle'],
    ['wait', 'waiting to send'],
    ['queue', 'CPU queue'],
  ];
}
