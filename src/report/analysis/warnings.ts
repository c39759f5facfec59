import type { Episode } from '../../records/episode.js';
import { shardLabel, type Run } from '../../records/run.js';
import { isScored, tally } from './columns.js';
import type { ColumnFigures } from './figures.js';
import { count, list, listCounts } from '../format.js';
import { sum } from '../../base/values.js';
import { describeUnfinished, type Unfinished } from './unfinished.js';

const NAMED = 5;

/** Providers answer under the bare name, often with a date, a build number or `latest` after it. */
function isSameModel(asked: string, answered: string): boolean {
  const bare = (name: string): string =>
    name
      .toLowerCase()
      .replace(/^.*\//, '')
      .replace(/[-:@](latest|\d{4}-\d\d-\d\d|\d{3,8})$/, '');
  return [asked, asked.replace(/^[^:]*:/, '')].some((name) => bare(name) === bare(answered));
}

/** Why a replay by targets failed, since in CI the log may be all that is kept. */
function replayFailures(episodes: Episode[]): string[] {
  const failures = episodes
    .filter(({ outcome }) => outcome === 'fail')
    .map(({ task, route, reason, detail }) => {
      // An expected answer may come from a masked part of the page.
      const why = reason === 'wrong-answer' ? 'The recorded answer does not pass the check.' : detail;
      return `${task} failed on ${route}. ${why}`;
    });
  const distinct = [...new Set(failures)];
  const more =
    distinct.length > NAMED ? [`report.html has ${count(distinct.length - NAMED, 'more failure')}.`] : [];
  return [...distinct.slice(0, NAMED), ...more];
}

/** Whatever a reader must know before trusting the figures, a sentence each. */
export function warningsOf(
  { info, episodes }: Run,
  columns: ColumnFigures[],
  unfinished: Unfinished | null,
): string[] {
  const { textModel } = info.settings;
  const { needModel = [], routesNeedModel = [] } = info;
  const part = shardLabel(info);
  const errors = episodes.filter((episode) => !isScored(episode));
  const cut = episodes.filter(({ promptCut }) => promptCut);
  const imagesAsText = episodes.filter(({ imageAsText }) => imageAsText).length;
  const unchecked = episodes.filter(({ reason }) => reason === 'bad-replies' || reason === 'prompt-too-long');
  const cutOff = sum(columns, ({ replies }) => replies.cutOff);
  const otherModels = ({ model, answeredBy }: Episode): string[] =>
    answeredBy
      .filter((name) => name && ![model, textModel ?? model].some((asked) => isSameModel(asked, name)))
      .map((name) => `${name} for ${model}`);
  const swapped = info.kind === 'mock' ? [] : episodes.flatMap(otherModels);
  const hostsOf = (model: string): string[] => episodes.flatMap((e) => (e.model === model && e.hosts) || []);
  const onManyHosts = info.settings.models.filter((model) => new Set(hostsOf(model)).size > 1);
  return [
    part !== null &&
      `These figures are of ${part} alone; "routebench merge" joins the shards into the whole run.`,
    unfinished !== null && describeUnfinished(unfinished),
    errors.length > 0 &&
      `${count(errors.length, 'episode')} ended in an error (${listCounts(tally(errors.map((e) => e.reason ?? 'unknown')))}). Errors are not failures, and no rate counts them.`,
    needModel.length > 0 &&
      `${count(needModel.length, 'task')} ${needModel.length > 1 ? 'need' : 'needs'} a real model, since the mock has no solution: ${list(needModel, NAMED)}. What was not played is no failure, and no rate counts it.`,
    routesNeedModel.length > 0 &&
      `${count(routesNeedModel.length, 'route')} ${routesNeedModel.length > 1 ? 'need' : 'needs'} a real model, since the mock cannot read ${routesNeedModel.length > 1 ? 'them' : 'it'}: ${list(routesNeedModel, 20)}.`,
    textModel !== undefined && `Two models played: steps with no image went to ${textModel}.`,
    cut.length > 0 &&
      `The provider seems to have cut the prompt in ${count(cut.length, 'episode')} (${listCounts(tally(cut.map((e) => e.route)))}), which makes a route look cheaper and worse than it is.`,
    imagesAsText > 0 &&
      `The agent sent an image as base64 text in ${count(imagesAsText, 'episode')}. The model cannot see such an image, and it costs many times more; send it as an image part.`,
    info.settings.routes.includes('agent') &&
      (info.source?.suite ?? 'builtin') !== 'builtin' &&
      "On this suite an agent's scripts can change an app's state without using its pages. Read its traces before comparing it with a route.",
    cutOff > 0 &&
      `The output limit cut off ${count(cutOff, 'answer')} from the model; --max-output raises it.`,
    unchecked.length > 0 &&
      `${count(unchecked.length, 'episode')} failed before any check, on unusable replies or too long a prompt (${listCounts(tally(unchecked.map((e) => e.route)))}).`,
    swapped.length > 0 && `Another model answered than the one asked for: ${listCounts(tally(swapped))}.`,
    ...(info.source?.match === 'targets' ? replayFailures(episodes) : []),
    ...onManyHosts.map(
      (model) =>
        `${model} was run by several hosts, which may differ in quality (episodes: ${listCounts(tally(hostsOf(model)))}); --param provider.only chooses one.`,
    ),
  ].filter((warning) => warning !== false);
}
