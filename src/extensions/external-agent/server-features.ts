// Keeps the features that run on the provider's side from getting round the ledger and the budget.
//
// A call is counted from the usage in its reply, and reserved for from the size of its request. So a feature that is
// billed apart, or that adds input of unknown size, is refused. History that the provider holds is allowed if this
// episode made it, since then its size is known.
import { sum } from '../../base/values.js';
import type { Usage } from '../../records/episode.js';
import { allBlocks, type Block, blocksOf, isImage } from './read-request.js';

const STORED = 'it adds input of unknown size; send that input in the request';
const HOSTED = 'the provider runs it, and bills it apart from the tokens';
const UNREPORTED = "it is billed outside the reply's token counts";
const OTHER_MODEL = "it lets a model other than the run's answer";
const PREMIUM = "it is billed above the model's usual price";

const REFUSED_FIELDS: Record<string, string> = {
  background: 'the reply would come before its usage is known',
  conversation: STORED,
  prompt: STORED,
  thread: STORED,
  container: HOSTED,
  mcp_servers: HOSTED,
  plugins: HOSTED,
  web_search_options: HOSTED,
  compaction: UNREPORTED,
  fallbacks: OTHER_MODEL,
  models: OTHER_MODEL,
};
/** Field → the values that cost no more than the listed price. */
const USUAL_PRICE: Record<string, unknown[]> = {
  service_tier: ['auto', 'default', 'flex', 'standard_only'],
  speed: ['standard'],
};

/** Tools whose whole definition is in the request. */
const OWN_TOOL = /^(function|custom|namespace)$/;
/** Tools that the provider defines and the agent runs, such as `computer` or `bash_20250124`. */
const PREDEFINED_TOOL =
  /^(computer(_use_preview|_toolset)?|browser_toolset|bash|local_shell|apply_patch|text_editor|memory|wait)(_\d{8})?$/;
/** What is reserved for a predefined tool's description, which the request does not show. */
const PREDEFINED_TOOL_TOKENS = 10_000;

export class RefusedRequest extends Error {
  constructor(feature: string, why: string) {
    super(`routebench does not forward ${feature}: ${why}.`);
  }
}

const typeOf = ({ type }: Block): string => (typeof type === 'string' ? type : 'custom');

/** `shell` and `tool_search` say in their settings which side runs them. */
function isRunByAgent(tool: Block): boolean {
  const type = typeOf(tool);
  if (type === 'shell') return blocksOf(tool.environment).every((place) => place.type === 'local');
  return OWN_TOOL.test(type) || PREDEFINED_TOOL.test(type) || tool.execution === 'client';
}

/** Whether a block names a file that the provider holds or would download. */
function isStoredFile(block: Block): boolean {
  const places = [block, ...blocksOf(block.file), ...blocksOf(block.source)];
  return !isImage(block) && places.some((place) => place.file_id ?? place.file_url ?? place.type === 'url');
}

/** Responses also takes tools inside its input. */
const toolsOf = (body: Block): Block[] => [body, ...allBlocks(body)].flatMap(({ tools }) => blocksOf(tools));

function refuseUncounted(body: Block): void {
  for (const [name, why] of Object.entries(REFUSED_FIELDS))
    if ([body[name]].flat().some(Boolean)) throw new RefusedRequest(`"${name}"`, why);
  for (const [name, usual] of Object.entries(USUAL_PRICE))
    if (body[name] && !usual.includes(body[name]))
      throw new RefusedRequest(`"${name}": ${JSON.stringify(body[name])}`, PREMIUM);
  const edits = blocksOf(body.context_management).flatMap((each) => blocksOf(each.edits ?? each));
  if (edits.some((edit) => typeOf(edit).startsWith('compact')))
    throw new RefusedRequest('server-side compaction', UNREPORTED);
  const hosted = toolsOf(body).find((tool) => !isRunByAgent(tool));
  if (hosted) throw new RefusedRequest(`the tool "${typeOf(hosted)}"`, HOSTED);
  if (allBlocks(body).some(isStoredFile)) throw new RefusedRequest('a file given by id or address', STORED);
}

/** The ids in a reply's JSON, or in one of its events: the reply's own, and those of its items. */
export function idsIn(json: string): string[] {
  return Array.from(json.matchAll(/"id":\s*"([^"]+)"/g), (match) => match[1]!);
}

/** One episode's use of the provider's side. */
export class ServerFeatures {
  /** The id of a reply, or of an item in one → that call's usage. */
  private readonly stored = new Map<string, Usage>();

  remember(ids: Iterable<string>, usage: Usage): void {
    for (const id of ids) this.stored.set(id, usage);
  }

  /** The most input tokens that the provider will add to this body. Throws a RefusedRequest if there is no telling. */
  addedTokens(body: Block): number {
    refuseUncounted(body);
    const usageOf = (id: unknown): Usage => {
      const usage = this.stored.get(id as string);
      if (usage) return usage;
      throw new RefusedRequest(
        `a reference to ${JSON.stringify(id)}`,
        'no reply in this episode had that id',
      );
    };
    const previous = body.previous_response_id ? [usageOf(body.previous_response_id)] : [];
    // An item that has an id and no content of its own stands for what the provider stored under that id.
    const references = blocksOf(body.input).filter(
      ({ id, role, type = role ?? 'item_reference', encrypted_content: encrypted }) =>
        id && (type === 'item_reference' || (type === 'reasoning' && !encrypted)),
    );
    const referred = [...new Set(references.map(({ id }) => usageOf(id)))];
    return (
      sum(previous, ({ input, output }) => input + output) +
      sum(referred, ({ output }) => output) +
      sum(toolsOf(body), (tool) => (OWN_TOOL.test(typeOf(tool)) ? 0 : PREDEFINED_TOOL_TOKENS))
    );
  }
}
