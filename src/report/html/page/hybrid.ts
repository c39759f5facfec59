import { html, nothing, type TemplateResult } from 'lit-html';
import type { EpisodeKey, EscalationCause } from '../../../records/episode.js';
import type { Analysis } from '../../analysis/analysis.js';
import { count } from '../../format.js';
import type { HybridFigures } from '../../analysis/hybrid.js';
import { ESCALATIONS } from './labels.js';
import { card, paragraphs } from './parts.js';
import { linkTo } from './place.js';

function episodeLinks(summary: string, keys: EpisodeKey[] | null): TemplateResult | typeof nothing {
  if (!keys?.length) return nothing;
  const links = keys.map(({ seed, repeat, ...names }) => {
    const which = `${seed > 1 ? `, seed ${seed}` : ''}${repeat > 1 ? `, repeat ${repeat}` : ''}`;
    const href = linkTo({ ...names, seed: String(seed), repeat: String(repeat) });
    return html`<a href=${href}>${names.task}${which}</a>`;
  });
  return html`<details>
    <summary>${keys.length} ${summary}</summary>
    <div class="links">${links}</div>
  </details>`;
}

function escalations({ sentences, causes, useful, wasted, missed }: HybridFigures): TemplateResult {
  const why = Object.entries(causes).map(
    ([cause, times]) =>
      html`<li>${count(times, 'escalation')} because ${ESCALATIONS[cause as EscalationCause]}</li>`,
  );
  return html`${paragraphs(sentences)}
    <ul>
      ${why}
    </ul>
    ${episodeLinks('rescued: it escalated and passed where text failed', useful)}
    ${episodeLinks('wasted: it escalated where text passed', wasted)}
    ${episodeLinks('missed: it failed with no image where a route with one passed', missed)}`;
}

function folded(hybrid: HybridFigures): TemplateResult {
  return html`<details>
    <summary>${hybrid.label}: escalated in ${count(hybrid.escalated, 'episode')}</summary>
    <div class="stack folded">${escalations(hybrid)}</div>
  </details>`;
}

export function ceilingCard({ ceilings, hybrids }: Analysis): TemplateResult | undefined {
  if (ceilings.length + hybrids.length === 0) return undefined;
  return card('What mixing routes can gain', [
    paragraphs(ceilings.map(({ sentence }) => sentence)),
    hybrids.map(hybrids.length > 2 ? folded : escalations),
  ]);
}
