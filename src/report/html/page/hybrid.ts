import { html, type TemplateResult } from 'lit-html';
import type { EpisodeKey } from '../../../records/episode.js';
import type { Analysis } from '../../analysis/analysis.js';
import { escalationTable, savingSentences } from '../../tables/comparison-tables.js';
import { card, collapsed, htmlCells, paragraphs, titledTable } from './elements.js';
import { linkTo } from './view-state.js';

function episodeLinks(what: string, keys: EpisodeKey[] | null): TemplateResult | undefined {
  if (!keys?.length) return undefined;
  const links = keys.map(({ seed, repeat, ...names }) => {
    const which = `${seed > 1 ? `, seed ${seed}` : ''}${repeat > 1 ? `, repeat ${repeat}` : ''}`;
    const href = linkTo({ ...names, seed: String(seed), repeat: String(repeat) });
    return html`<a href=${href}>${names.task}${which}</a>`;
  });
  return collapsed(`${keys.length} ${what}`, html`<div class="links">${links}</div>`);
}

export function hybridCard(analysis: Analysis): TemplateResult | undefined {
  const { ceilings, hybrids } = analysis;
  if (ceilings.length + hybrids.length === 0) return undefined;
  return card('What mixing routes can gain', [
    paragraphs([...ceilings.map(({ sentence }) => sentence), ...hybrids.flatMap(savingSentences)]),
    titledTable(escalationTable(analysis, htmlCells(analysis))),
    hybrids.map(({ label, useful, wasted, missed }) => [
      episodeLinks(`rescued by ${label}`, useful),
      episodeLinks(`wasted by ${label}`, wasted),
      episodeLinks(`missed by ${label}`, missed),
    ]),
  ]);
}
