import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { type Episode, keyOf } from '../../records/episode.js';
import { readRun, readTrace } from '../../records/folder.js';
import type { StepRecord } from '../../records/trace.js';
import { imageDifference } from './image-difference.js';
import { measuresOf } from '../client/measures.js';
import { type Call, type Image, type Model, ModelError, type Reply } from '../model.js';

/** The first line that differs, shown from a little before the place. */
function textChange(what: string, recorded: string, now: string): string | undefined {
  if (recorded === now) return undefined;
  const [before, after] = [recorded.split('\n'), now.split('\n')];
  let line = 0;
  while (before[line] === after[line]) line++;
  const [was, is] = [before[line], after[line]];
  let column = 0;
  while (was && was[column] === is?.[column]) column++;
  const show = (text?: string): string =>
    text === undefined ? 'absent' : JSON.stringify(text.slice(Math.max(0, column - 40), column + 80));
  return `line ${line + 1} of the ${what} was ${show(was)} and is now ${show(is)}`;
}

async function imageChange(
  folder: string,
  recorded: StepRecord['image'],
  now?: Image,
): Promise<string | undefined> {
  if (!recorded) return now && 'it had no image and now has one';
  if (!now) return 'it had an image and now has none';
  if (recorded.width !== now.width || recorded.height !== now.height)
    return `the image was ${recorded.width}×${recorded.height} and is now ${now.width}×${now.height}`;
  const file = join(folder, recorded.file);
  const place = await imageDifference(await readFile(file), now.data);
  return place && `the image differs from ${file} near (${place.x}, ${place.y})`;
}

/** The recorded reply, or why there is none for this call. */
async function findReply(folder: string, episode: Episode | undefined, call: Call): Promise<Reply | string> {
  if (!episode) return 'this episode was never recorded';
  const { instructions, steps } = readTrace(folder, episode);
  const step = steps[call.step - 1];
  const change =
    step &&
    (textChange('instructions', instructions, call.prompt.instructions) ??
      textChange('prompt', step.prompt, call.prompt.text) ??
      (await imageChange(join(folder, episode.trace), step.image, call.prompt.image)));
  if (change) return change;
  if (step?.reply) return { ...step.reply, ms: step.ms.model, waitMs: step.ms.wait };
  if (step && episode.reason === 'prompt-too-long') throw new ModelError('too-long', episode.detail);
  return step ? 'the recorded call failed' : `the recorded episode ended after step ${steps.length}`;
}

/** A run's models, answering from its traces with the recorded usage, cost and latency. They need no key or network. */
export function replayModels(folder: string): Model[] {
  const { info, episodes } = readRun(folder);
  const recorded = new Map(episodes.map((episode) => [keyOf(episode), episode]));
  return info.settings.models.map((name) => ({
    ...measuresOf(name),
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
