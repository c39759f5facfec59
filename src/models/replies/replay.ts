import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { type Episode, keyOf } from '../../records/episode.js';
import { readRun, readTrace } from '../../records/folder.js';
import type { StepRecord } from '../../records/trace.js';
import { measuresOf } from '../client/measures.js';
import { type Model, type ModelCall, ModelError, type Reply } from '../model.js';
import { asCoordinates } from '../providers/points.js';
import { requestOf, turnsOf } from '../conversation.js';
import { allTexts } from '../request.js';
import { type EarlierImage, imagesDifference, textDifference } from './request-difference.js';

async function readImages(traceFolder: string, { image }: StepRecord): Promise<EarlierImage[]> {
  if (!image) return [];
  const file = join(traceFolder, image.file);
  return [{ ...image, file, data: await readFile(file) }];
}

/** The recorded reply, or why there is none for this call. */
async function findReply(
  folder: string,
  episode: Episode | undefined,
  call: ModelCall,
): Promise<Reply | string> {
  if (!episode) return 'this episode was never recorded';
  const trace = readTrace(folder, episode);
  const step = trace.steps[call.step - 1];
  if (!step) return `the recorded episode ended after step ${trace.steps.length}`;
  if (step.restart === 'refused' && call.request.messages.some(({ role }) => role === 'assistant'))
    throw new ModelError('too-long', 'The provider refused this conversation when it was recorded.');
  const turns = turnsOf(trace.steps.slice(0, call.step));
  const images = await Promise.all(turns.map((turn) => readImages(join(folder, episode.trace), turn)));
  const difference =
    textDifference(allTexts(requestOf(trace, turns)), call.request) ??
    (await imagesDifference(images.flat(), call.request));
  if (difference) return difference;
  if (step.reply) return { ...step.reply, ms: step.ms.model, waitMs: step.ms.wait };
  if (episode.reason === 'prompt-too-long') throw new ModelError('too-long', episode.detail);
  return 'the recorded call failed';
}

/** A run's models, answering from its traces with the recorded usage, cost and latency. They need no key or network. */
export function replayModels(folder: string): Model[] {
  const { info, episodes } = readRun(folder);
  const recorded = new Map(episodes.map((episode) => [keyOf(episode), episode]));
  return info.settings.models.map((name) => ({
    ...measuresOf(name, asCoordinates(info.served?.[name]?.coordinates)),
    price: () => null,
    async complete(call) {
      const found = await findReply(folder, recorded.get(keyOf(call.episode)), call).catch(
        (error: unknown) => {
          if (error instanceof ModelError) throw error;
          return `its trace cannot be read (${messageOf(error)})`;
        },
      );
      if (typeof found !== 'string') return found;
      throw new ModelError(
        'failed',
        `Step ${call.step} does not match the recording: ${found}; record the run again.`,
      );
    },
  }));
}
