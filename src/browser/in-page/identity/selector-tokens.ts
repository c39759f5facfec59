// The simple selectors that fit one element, such as `#save` or `input[name='q']`.
import { attribute, tagOf, unclobbered } from '../flat-tree.js';

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** Written for people, so a page may copy into them what has been typed. */
const WORDED = ['aria-label', 'placeholder', 'title', 'alt'];
/** Best first. `value` is never one of them. */
const ATTRIBUTES = [
  'id',
  ...TEST_IDS,
  'name',
  'data-id',
  'data-key',
  'data-action',
  ...WORDED,
  'href',
  'for',
];
const KINDS = ['type', 'role'];

/** Short, and with nothing to escape: a model copies it safely, and a secret in it can be recognised. */
const QUOTABLE = /^[^'"`\\\p{C}\p{Zl}\p{Zp}]{1,48}$/u;
const IDENTIFIER = /^[a-z][\w-]*$/i;
/** What frameworks make up anew at each render or build: counters and hashes. */
const GENERATED =
  /[:«]|^_r_|^(ember|ext-gen|ui-id-|yui_|mui-|rc[-_]|react-|radix-|headlessui-|mat-|cdk-|el-id-|v-)\D*\d|^(css|sc|jsx|svelte)-|\d[a-z]+\d|\d{9}/i;
const STATE_CLASS =
  /^(is|has|ng)-|(^|[-_])(active|selected|checked|current|open|show|hover|focus|disabled|expanded|collapsed|invalid|error|on|off)(ed)?($|[-_])|\d/i;

export interface Token {
  text: string;
  /** Whether it says what the element is for, and so is likely to outlast a change of layout. */
  isName: boolean;
  /** Whether it is stable enough to write. The others are still indexed, as they can make a usable one ambiguous. */
  isUsable: boolean;
}

function isLasting(element: Element, name: string, value: string): boolean {
  if (name === 'href') return !/[?;@]|^javascript:|^#?$/i.test(value);
  if (!WORDED.includes(name)) return !GENERATED.test(value);
  const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return !(typed && element.value && value.includes(element.value));
}

/** Best first. */
export function selectorTokensOf(element: Element): Token[] {
  const tag = CSS.escape(tagOf(element));
  const bare = { text: tag, isName: false, isUsable: true };
  if (!unclobbered(element).hasAttributes()) return [bare];
  const by = (name: string, isName: boolean): Token[] => {
    const value = attribute(element, name);
    if (value === null || !QUOTABLE.test(value)) return [];
    const qualified = `${name === 'id' || TEST_IDS.includes(name) ? '' : tag}[${name}='${value}']`;
    const text = name === 'id' && IDENTIFIER.test(value) ? `#${value}` : qualified;
    return [{ text, isName, isUsable: isLasting(element, name, value) }];
  };
  const classes = [...unclobbered(element).classList]
    .filter((name) => IDENTIFIER.test(name) && name.length <= 32)
    .map((name) => ({
      text: `${tag}.${name}`,
      isName: false,
      isUsable: !STATE_CLASS.test(name) && !GENERATED.test(name),
    }));
  return [
    ...ATTRIBUTES.flatMap((name) => by(name, true)),
    ...classes,
    ...KINDS.flatMap((name) => by(name, false)),
    bare,
  ];
}
