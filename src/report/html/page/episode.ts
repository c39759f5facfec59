import { html, nothing, type TemplateResult } from 'lit-html';
import type { Aim, Episode, Phases, Usage } from '../../../records/episode.js';
import { type ActionRecord, actionsOf, type StepRecord } from '../../../records/trace.js';
import { aimsOf } from '../../analysis/aims.js';
import type { ColumnName } from '../../analysis/columns.js';
import { count, duration, money, pixels, whole } from '../../format.js';
import { ESCALATIONS, outcomeBadge, phaseNames } from './labels.js';
import { linkTo, type ViewState } from './view-state.js';
import type { GridEpisode } from './rows.js';
import type { LoadedTrace } from './traces.js';

export interface EpisodeView {
  column: ColumnName;
  /** Undefined if it was not played. */
  result: GridEpisode | undefined;
  /** These two are also undefined while they load. */
  episode: Episode | undefined;
  trace: LoadedTrace | undefined;
  mock: boolean;
  /** This episode's own state. */
  state: ViewState;
  /** Whether the address names this episode, and which step of it. */
  current: boolean;
  currentStep: string | undefined;
}

const RESTARTS: Record<NonNullable<StepRecord['restart']>, string> = {
  images: 'it held as many images as it may',
  length: 'it had grown too long',
  refused: 'the provider refused it',
};

/** A terminal's colour, cursor, title and link codes, which mean nothing in a page. */
// eslint-disable-next-line no-control-regex
const ANSI_CODES = /\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~])/g;

function tokens({ input, output, cached, cacheWrites = 0, reasoning, estimated }: Usage): string {
  const parts = (kinds: Record<string, number>): string => {
    const used = Object.entries(kinds).flatMap(([kind, some]) => (some > 0 ? `${whole(some)} ${kind}` : []));
    return used.length > 0 ? ` (${used.join(', ')})` : '';
  };
  const cache = parts({ 'read from the cache': cached, 'written to the cache': cacheWrites });
  const counts = `${whole(input)} in${cache}, ${whole(output)} out${parts({ reasoning })}`;
  return estimated ? `${counts}, estimated` : counts;
}

function times(ms: Phases, mock: boolean): string {
  return phaseNames(mock)
    .filter(([phase]) => (ms[phase] ?? 0) >= 1)
    .map(([phase, name]) => `${name} ${duration(ms[phase] ?? 0)}`)
    .join(' · ');
}

function aimText({ miss, corrected }: Aim): string {
  const fell = miss === null ? 'No control was in view' : miss === 0 ? 'Hit' : `Missed by ${pixels(miss)}`;
  return corrected ? `${fell}; corrected from the page's structure` : fell;
}

function clicksText(episode: Episode): string | null {
  const aims = aimsOf([episode]);
  if (!aims?.clicks) return null;
  const { clicks, hits, miss, corrected } = aims;
  return [
    `${hits} of ${clicks} hit`,
    miss && `median miss ${pixels(miss.p50)}`,
    corrected > 0 && `${corrected} corrected`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Rows that have a value. */
function facts(rows: Record<string, unknown>): TemplateResult {
  const given = Object.entries(rows).filter(([, value]) => value);
  return html`<dl>
    ${given.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

/** Text exactly as it was. It takes focus so that the keyboard can scroll it. */
function verbatim(label: string, text: string): TemplateResult {
  return html`<pre tabindex="0" role="group" aria-label=${label} .textContent=${text}></pre>`;
}

function picture(episode: Episode, image: NonNullable<StepRecord['image']>, number: number): TemplateResult {
  const path = `${episode.trace}/${image.file}`;
  const source = `./${path.split('/').map(encodeURIComponent).join('/')}`;
  const lost = (event: Event): void => (event.target as Element).closest('figure')?.classList.add('lost');
  // A file that was cut short still loads, and is drawn as far as it goes. Only a whole one makes a bitmap.
  const checkWhole = (event: Event): void =>
    void createImageBitmap(event.target as HTMLImageElement).then(
      (bitmap) => bitmap.close(),
      () => lost(event),
    );
  return html`<figure class="shot">
    <a href=${source} target="_blank" title="Open at full size">
      <img
        src=${source}
        width=${image.width}
        height=${image.height}
        loading="lazy"
        alt="The image sent at step ${number}"
        @load=${checkWhole}
        @error=${lost}
      />
    </a>
    <figcaption class="notice">The image ${path} is missing or damaged.</figcaption>
  </figure>`;
}

/** The reply's text, and then each tool call with its arguments as the model wrote them. */
function readableReply({ text, toolCalls = [] }: NonNullable<StepRecord['reply']>): string {
  return [text, ...toolCalls.map((call) => `${call.name} ${call.arguments}`)].filter(Boolean).join('\n');
}

const actionName = (action: string | undefined): TemplateResult =>
  action ? html`<code>${action}</code>` : html`<i>no action</i>`;

/** Which earlier steps were sent again with step `number`, in a conversation. */
function conversationNote(steps: StepRecord[], number: number): TemplateResult | undefined {
  const first = steps.findLastIndex(({ continues }, index) => index < number && !continues) + 1;
  if (first === number) return undefined;
  const earlier = first === number - 1 ? `step ${first}` : `steps ${first} to ${number - 1}`;
  return html`<p class="note">The request also held the messages and replies of ${earlier}.</p>`;
}

function actionItem({ action, result, aim, skipped }: ActionRecord): TemplateResult {
  return html`<li class=${skipped ? 'skipped' : ''}>
    ${actionName(action)} → ${result}${aim ? ` (${aimText(aim)})` : ''}
  </li>`;
}

function stepCard(view: EpisodeView, episode: Episode, steps: StepRecord[], number: number): TemplateResult {
  const step = steps[number - 1]!;
  const { reply, image, escalation, restart, toolResults } = step;
  const actions = actionsOf(step);
  const isBatch = actions.length > 1;
  const skipped = actions.filter((action) => action.skipped).length;
  return html`<article
    class="step"
    tabindex="-1"
    aria-current=${view.current && Number(view.currentStep) === number}
  >
    <h4>
      <a href=${linkTo({ ...view.state, step: String(number) })} title="Link to this step">Step ${number}</a>
      ${actionName(step.action)}
      ${isBatch ? html`<small>and ${actions.length - 1} more${skipped > 0 ? `, ${skipped} skipped` : ''}</small>` : nothing}
    </h4>
    ${conversationNote(steps, number)}
    ${restart ? html`<p class="notice">The conversation started again here, since ${RESTARTS[restart]}.</p>` : nothing}
    ${
      toolResults
        ? html`<h5>Tool results sent</h5>
            ${verbatim('Tool results sent', toolResults.join('\n'))}`
        : nothing
    }
    ${escalation ? html`<p class="escalation">Escalated to an image: ${ESCALATIONS[escalation]}.</p>` : nothing}
    ${image ? html`<h5>Image sent, ${image.width}×${image.height}</h5>` : nothing}
    ${step.earlierImages?.map((earlier) => picture(episode, earlier, number))}
    ${image ? picture(episode, image, number) : nothing}
    <h5>Text sent, ${count(step.prompt.split('\n').length, 'line')}</h5>
    ${verbatim('Text sent', step.prompt)}
    <h5>Reply${reply?.toolCalls?.length ? `, with ${count(reply.toolCalls.length, 'tool call')}` : ''}</h5>
    ${reply ? verbatim('Reply', readableReply(reply)) : html`<p class="notice">The call gave no reply.</p>`}
    ${reply?.cutOff ? html`<p class="notice">The reply stopped at the output limit.</p>` : nothing}
    ${reply?.promptCut ? html`<p class="notice">The provider seems to have cut this prompt.</p>` : nothing}
    ${
      isBatch
        ? html`<h5>Actions</h5>
            <ol class="actions">
              ${actions.map(actionItem)}
            </ol>`
        : nothing
    }
    ${facts({
      Aim: !isBatch && step.aim && aimText(step.aim),
      Result: !isBatch && step.result,
      Tokens: reply && tokens(reply.usage),
      Cost: reply?.cost && money([reply.cost]),
      Time: times(step.ms, view.mock),
      'Answered by': !view.mock && reply?.answeredBy,
    })}
  </article>`;
}

function traceCards(view: EpisodeView, episode: Episode): TemplateResult {
  const { trace } = view;
  if (!trace) return html`<p class="note">Loading the steps…</p>`;
  if ('problem' in trace) return html`<p class="notice">The steps cannot be shown: ${trace.problem}</p>`;
  return html`<details>
      <summary>
        ${trace.output === undefined ? 'Instructions, sent with every step' : "The agent's output"}
      </summary>
      ${verbatim('Instructions', trace.instructions)}
      ${trace.tools ? verbatim('Tools', trace.tools.map((tool) => JSON.stringify(tool)).join('\n')) : nothing}
      ${trace.output ? verbatim('Output', trace.output.replace(ANSI_CODES, '')) : nothing}
    </details>
    ${trace.steps.map((_, index) => stepCard(view, episode, trace.steps, index + 1))}`;
}

function missingStepNotice({ current, currentStep, trace }: EpisodeView): TemplateResult | undefined {
  if (!current || !currentStep || !trace || 'problem' in trace || trace.steps[Number(currentStep) - 1])
    return undefined;
  return html`<p class="notice">
    The link names step ${currentStep}, but this episode has ${count(trace.steps.length, 'step')}.
  </p>`;
}

/** One column of the viewer. Its children are the rows that line up across columns. */
export function episodeColumn(view: EpisodeView): TemplateResult {
  const { result, episode, column } = view;
  const overview =
    episode &&
    html`<div class="overview is-${episode.outcome}">
      ${missingStepNotice(view)}
      <p class="detail">${episode.detail.replace(ANSI_CODES, '')}</p>
      ${facts({
        Answer: episode.answer,
        Steps: `${episode.steps}, with ${count(episode.images, 'image')}`,
        Actions: episode.actions !== episode.steps && episode.actions,
        Clicks: clicksText(episode),
        Tokens: tokens(episode.tokens),
        Cost: episode.cost && money([episode.cost]),
        Time: times(episode.ms, view.mock),
      })}
    </div>`;
  return html`<section class="episode" tabindex="-1" aria-label=${column.label} aria-current=${view.current}>
    <h3>
      <span class="name">${column.route}</span> ${outcomeBadge(result)}
      ${column.label === column.route ? nothing : html`<small>${column.model}</small>`}
    </h3>
    ${overview ?? html`<p class="note">${result ? 'Loading…' : 'The run has no record of this episode.'}</p>`}
    ${episode ? traceCards(view, episode) : nothing}
  </section>`;
}
