// Writes a move in the form that the request asks for.
import sharp from 'sharp';
import { toSpace } from '../models/providers/points.js';
import type { Move } from './readers/reader.js';
import type { Request } from './request.js';

const TEXT_KEYS: Record<string, string> = {
  select: 'option',
  press: 'key',
  finish: 'answer',
  fail: 'reason',
};

async function writeTargets(
  { targets = [], called = [], direction }: Move,
  request: Request,
): Promise<string[]> {
  const { space, image } = request;
  // A pane's point is copied from the prompt, where it is already written as asked.
  if (!space || !image || direction || targets.length === 0) return targets;
  const size = await sharp(image).metadata();
  return targets.map((target, index) => {
    const [across = 0, down = 0] = target.split(',').map(Number);
    const { x, y } = toSpace({ x: across, y: down }, space, size);
    return `${x}, ${y}${request.wantsDescription && called[index] ? `, ${JSON.stringify(called[index])}` : ''}`;
  });
}

export async function writeReply(note: string, move: Move, request: Request): Promise<string> {
  const { verb, direction, text } = move;
  const targets = await writeTargets(move, request);
  if (request.wantsJson) {
    const [one, other] = targets;
    const named = other === undefined ? { selector: one } : { from: one, to: other };
    return JSON.stringify({ note, action: verb, direction, ...named, [TEXT_KEYS[verb] ?? 'text']: text });
  }
  const args = [direction ?? [], targets, text === undefined ? [] : JSON.stringify(text)].flat();
  return `Note: ${note}\nAction: ${verb}(${args.join(', ')})`;
}
