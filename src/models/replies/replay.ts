import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UsageError } from '../../base/errors.js';
import { type Episode, keyOf, NO_USAGE } from '../../records/episode.js';
import { readRun, readTrace } from '../../records/folder.js';
import { actionsOf, type StepRecord, type Trace } from '../../records/trace.js';
import { estimateAll, measuresOf } from '../client/measures.js';
import { type Model, type ModelCall, ModelError, type Reply } from '../model.js';
import { asCoordinates } from '../providers/points.js';
import { requestOf, turnsOf } from '../conversation.js';
import { allTexts, imagesOf, type ModelRequest } from '../request.js';
import { type EarlierImage, imagesDifference, textDifference } from './request-difference.js';

async function readImages(traceFolder: string, { image }: StepRecord): Promise<EarlierImage[]> {
  if (!image) return [];
  const file = join(traceFolder, image.file);
  return [{ ...image, file, data: await readFile(file) }];
}

interface Recording {
  folder: string;
  episode: Episode;
  trace: Trace;
  model: Pick<Model, 'estimate'>;
}

/** The recorded reply, or why there is none for this call. */
type Matcher = (recording: Recording, call: ModelCall) => Reply | string | Promise<Reply | string>;

function replyOf({ episode }: Recording, step: StepRecord): Reply | string {
  if (step.reply) return { ...step.reply, ms: step.ms.model, waitMs: step.ms.wait };
  if (episode.reason === 'prompt-too-long') throw new ModelError('too-long', episode.detail);
  return 'the recorded call failed; record the run again';
}

const matchRequest: Matcher = async (recording, call) => {
  const { folder, episode, trace } = recording;
  const advice = 'record the run again, or add --match targets if only details of the pages have changed';
  const step = trace.steps[call.step - 1];
  if (!step) return `the recorded episode ended after step ${trace.steps.length}; record the run again`;
  const turns = turnsOf(trace.steps.slice(0, call.step));
  const images = await Promise.all(turns.map((turn) => readImages(join(folder, episode.trace), turn)));
  const difference =
    textDifference(allTexts(requestOf(trace, turns)), call.request) ??
    (await imagesDifference(images.flat(), call.request));
  return difference ? `${difference}; ${advice}` : replyOf(recording, step);
};

/** What is given once the recording has run out. It has no actions, which ends the episode. */
const NO_REPLY: Reply = {
  text: '',
  cutOff: false,
  answeredBy: '',
  promptCut: false,
  recorded: [],
  usage: NO_USAGE,
  cost: null,
  ms: 0,
  waitMs: 0,
};

/** Answers whatever the page now says. The loop finds each action's targets from what was recorded of them. */
const matchTargets: Matcher = (recording, call) => {
  const { episode, trace, model } = recording;
  if (episode.outcome === 'error') return 'the recorded episode ended in an error; finish that run first';
  const step = trace.steps[call.step - 1];
  if (!step) return { ...NO_REPLY, answeredBy: episode.answeredBy[0] ?? '' };
  const reply = replyOf(recording, step);
  if (typeof reply === 'string') return reply;
  // The recorded count is adjusted by the change in our own estimate, so an unchanged page keeps the recorded count.
  const estimate = (request: ModelRequest): number =>
    estimateAll(model, allTexts(request).join('\n'), imagesOf(request));
  const growth = estimate(call.request) - estimate(requestOf(trace, trace.steps.slice(0, call.step)));
  const input = Math.max(reply.usage.input + growth, reply.usage.cached + (reply.usage.cacheWrites ?? 0));
  return {
    ...reply,
    usage: { ...reply.usage, input, estimated: true },
    cost: null,
    recorded: actionsOf(step),
  };
};

function refuseUndescribedTargets(folder: string, episodes: Episode[]): void {
  const acted = episodes.find(({ outcome, route }) => outcome === 'pass' && route !== 'agent');
  if (acted && readTrace(folder, acted).steps.some(({ actions }) => !actions))
    throw new UsageError(
      `${folder} was recorded by routebench 0.1.0, which kept no description of targets; record the run again to use --match targets.`,
    );
}

/** A run's models, answering from its traces with the recorded latency. They need no key or network. */
export function replayModels(folder: string, match: 'requests' | 'targets' = 'requests'): Model[] {
  const { info, episodes } = readRun(folder);
  if (match === 'targets') refuseUndescribedTargets(folder, episodes);
  const recorded = new Map(episodes.map((episode) => [keyOf(episode), episode]));
  const matcher = match === 'targets' ? matchTargets : matchRequest;

  async function findReply(model: Recording['model'], call: ModelCall): Promise<Reply | string> {
    const episode = recorded.get(keyOf(call.episode));
    if (!episode) return 'this episode was never recorded; record the run again';
    try {
      const trace = readTrace(folder, episode);
      const isConversation = call.request.messages.some(({ role }) => role === 'assistant');
      if (isConversation && trace.steps[call.step - 1]?.restart === 'refused')
        throw new ModelError('too-long', 'The provider refused this conversation when it was recorded.');
      return await matcher({ folder, episode, trace, model }, call);
    } catch (error) {
      if (error instanceof ModelError) throw error;
      return `its trace cannot be read (${messageOf(error)}); record the run again`;
    }
  }

  return info.settings.models.map((name) => {
    const measures = measuresOf(name, asCoordinates(info.served?.[name]?.coordinates));
    return {
      ...measures,
      price: () => null,
      async complete(call) {
        const found = await findReply(measures, call);
        if (typeof found !== 'string') return found;
        throw new ModelError('failed', `Step ${call.step} does not match the recording: ${found}.`);
      },
    };
  });
}
