// Reads a request as a model would: by its wording, with no help from the code that wrote it.
//
// The observation is whatever came after the last assistant message, so in a growing conversation an earlier page
// or screenshot is never taken for the present one. From this text:
//
//   Goal: Sign in.
//   …
//   Scroll: 300 px more below
//   Page text:
//   [1] button "Sign in"
//
// it gives { goal: 'Sign in.', below: true, lines: [{ text: 'Sign in', control: { id: '1', … } }], … }.
import { parseJson } from '../base/values.js';
import { type ChatMessage, partsOf } from '../models/providers/chat-request.js';
import type { PointSpace } from '../models/providers/points.js';
import { PAGE_FORMATS, type PageLine } from './readers/page-formats.js';

/** Whether something scrolls further. */
interface Scrollable {
  above: boolean;
  below: boolean;
}

export interface OfferedTool {
  name: string;
  description?: string;
}

export interface ParsedPrompt extends Scrollable {
  goal: string;
  /** How many of the mock's replies the request holds. */
  turn: number;
  note?: string;
  /** Whether the last action that was tried failed. */
  lastActionFailed: boolean;
  /** How many actions at the end of the last reply were not run. */
  skipped: number;
  /** How many actions a reply may hold. */
  maxActions: number;
  /** The tools on offer, when actions are to be tool calls. */
  tools?: OfferedTool[];
  canLook: boolean;
  /** Each pane's `id` is the target as the prompt writes it. */
  panes: (Scrollable & { id: string })[];
  /** Absent on a route that shows no text. */
  lines?: PageLine[];
  image?: Buffer;
  /** Whether the image is a crop of one element. */
  isCrop: boolean;
  /** Present when targets are points. */
  space?: PointSpace;
  wantsDescription: boolean;
  wantsJson: boolean;
}

const PAGE_END = '\n\nEnd of the page.';

function readScrollable(line: string): Scrollable {
  return { above: /\babove\b/.test(line), below: /\bbelow\b/.test(line) };
}

function readSpace(header: string): PointSpace | undefined {
  const line = /^Points: .*$/m.exec(header)?.[0];
  const [right, bottom] = [/(\d+) at the right/, /(\d+) at the bottom/].map((end) => end.exec(line ?? ''));
  if (!right || !bottom) return undefined;
  return { width: Number(right[1]), height: Number(bottom[1]), yFirst: bottom.index < right.index };
}

/** Splits a text into the page and the header before it. The earliest opening counts, since a page may quote another. */
function splitPage(text: string): { header: string; page?: () => PageLine[] } {
  const [first] = PAGE_FORMATS.map((format) => ({ format, at: `\n${text}`.indexOf(`\n${format.opening}\n`) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return { header: text };
  const { format, at } = first;
  const end = text.lastIndexOf(PAGE_END);
  const page = text.slice(at + format.opening.length + 1, end < 0 ? undefined : end);
  return { header: text.slice(0, at), page: () => format.lines(page) };
}

function textOf(messages: ChatMessage[]): string {
  return messages
    .flatMap(partsOf)
    .flatMap(({ text }) => text ?? [])
    .join('\n\n');
}

function lastImageOf(messages: ChatMessage[]): Buffer | undefined {
  const url = messages.flatMap(partsOf).findLast((part) => part.image_url)?.image_url?.url;
  return url === undefined ? undefined : Buffer.from(url.slice(url.indexOf(',') + 1), 'base64');
}

/** The note of one of the mock's own replies: on a line, in a JSON object, or in a tool call's arguments. */
function noteIn(reply: ChatMessage | undefined): string | undefined {
  if (!reply) return undefined;
  const [call] = (reply.tool_calls ?? []) as { function: { arguments: string } }[];
  const text = call?.function.arguments ?? textOf([reply]);
  const [first] = [parseJson(text)].flat() as ({ note?: string } | undefined)[];
  return first?.note ?? /^Note: (.*)$/m.exec(text)?.[1];
}

export function parsePrompt(messages: ChatMessage[], tools?: OfferedTool[]): ParsedPrompt {
  const replies = messages.filter(({ role }) => role === 'assistant');
  const opening = replies[0] ? messages.slice(0, messages.indexOf(replies[0])) : messages;
  const newest = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const instructions = splitPage(textOf(opening)).header;
  const actions = [instructions, ...(tools ?? []).map(({ description }) => description)].join('\n');
  const { header, page } = splitPage(textOf(newest));
  const lines = page?.();
  const results = [...header.matchAll(/^\d+\. .* -> .*$/gm)];
  const listedPanes = [...header.matchAll(/^Pane (?:at )?([\d, ]+): (.*)$/gm)];
  return {
    goal: /^Goal: (.*?)\n\nActions so far:/ms.exec(instructions)?.[1] ?? '',
    turn: replies.length,
    note: /^Your note: (.*)$/m.exec(header)?.[1] ?? noteIn(replies.at(-1)),
    lastActionFailed: / -> failed: /.test(results.at(-1)?.[0] ?? ''),
    skipped: header.match(/^- .* -> not run: .*$/gm)?.length ?? 0,
    maxActions: Number(
      /\bup to (\d+) (?:Action lines |calls at once )?on this page/.exec(instructions)?.[1] ?? 1,
    ),
    tools,
    canLook: /^\W*look\(/m.test(actions),
    ...readScrollable(/^Scroll: (.*)$/m.exec(header)?.[1] ?? ''),
    panes: [
      ...listedPanes.map(([, id = '', rest = '']) => ({ id, ...readScrollable(rest) })),
      ...(lines ?? []).flatMap(({ control }) => (control?.more ? { id: control.id, ...control.more } : [])),
    ],
    lines,
    image: lastImageOf(newest),
    isCrop: /^A picture of element \d+/m.test(header),
    space: readSpace(header),
    wantsDescription: /^click\([XY], [XY], "/m.test(actions),
    wantsJson: /^Reply with one JSON object/m.test(instructions),
  };
}
