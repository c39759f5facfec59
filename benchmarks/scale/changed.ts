import type { Episode } from '../../src/records/episode.js';

const playOf = ({ task, seed, route }: Episode): string => `${task} ${seed} ${route}`;

/** Each episode with the recorded one that it repeats. */
export function withRecorded(episodes: Episode[], recording: Episode[]): [Episode, Episode][] {
  const recorded = new Map(recording.map((episode) => [playOf(episode), episode]));
  return episodes.map((episode) => [episode, recorded.get(playOf(episode))!]);
}

/** The episodes that did not go as recorded. A prompt that differs in one letter gets no reply, and so is among them. */
export function changedEpisodes(episodes: Episode[], recording: Episode[]): Episode[] {
  const course = ({ outcome, reason, detail, steps, tokens }: Episode): string =>
    JSON.stringify([outcome, reason, detail, steps, tokens.input, tokens.output]);
  return withRecorded(episodes, recording).flatMap(([now, then]) =>
    course(now) === course(then) ? [] : now,
  );
}
