// What the markup says that an element is for, so that a guard can judge an action before it is made.
import {
  activeElement,
  attribute,
  closest,
  matches,
  parentOf,
  rootOf,
  tagOf,
  unclobbered,
} from '../flat-tree.js';
import {
  captionOf,
  explicitName,
  iconOf,
  accessibleText,
  normaliseSpace,
  tooltipOf,
} from '../snapshot/names.js';
import { elementKey, listening } from '../registry.js';
import { FIELD_ROLES } from '../../snapshot/content.js';
import { controlRole } from '../snapshot/roles.js';
import { generatedText } from '../snapshot/drawings.js';

const LONGEST_LABEL = 200;
const LONGEST_DIALOG = 600;
/** How far above a field that has no form its button is looked for. */
const COMPOSER_LEVELS = 3;
/** How far above a button that has no form its fields are looked for. */
const FORM_LEVELS = 4;
const FIELDS =
  'input:not([type=hidden], [type=submit], [type=button], [type=image]), select, textarea, [contenteditable]';
const TEXT_FIELDS = 'input:read-write, textarea';
const BUTTONS = 'button, input:is([type=submit], [type=button], [type=image]), [role=button]';
const DIALOGS =
  'dialog, [role$=dialog], [aria-modal=true], [class*=modal i], [class*=dialog i], [class*=popconfirm i]';
const CARD_FIELDS =
  '[autocomplete*="cc-number"], [name*=cardnum i], [name*=card_num i], [name*=card-num i], [name*=cvc i], [name*=cvv i]';
const CAPTCHAS =
  ':is([id*=captcha i], [class*=captcha i], [name*=captcha i], .cf-turnstile, [class*=geetest]):not(html, body, form, button)';

export interface ElementIntent {
  /** Empty for what is no control. */
  role: string;
  /** Its name, words and tooltip: each may say what it does. */
  labels: string[];
  /** What the markup calls it: icon, id, classes, handler. */
  marks: string[];
  href?: string;
  /** Of the form that it submits. */
  form?: {
    hasCard: boolean;
    hasMessage: boolean;
    hasPassword: boolean;
    hasNumber: boolean;
    isSignIn: boolean;
  };
  /** Whether it is a button with fields to submit, in a form or only close by. */
  hasFields: boolean;
  /** Whether it is a field or the submit button of what the markup calls a search. */
  isSearch: boolean;
  /** The words of the dialog that it is in. */
  dialog?: string;
  /** Of a native drop-down. */
  options?: { label: string; value: string; selected: boolean }[];
  /** The word or icon under the mouse, in a card that takes clicks: a script may give it a purpose of its own. */
  part?: ElementIntent;
  /** Whether keys write text in it. */
  isEditable: boolean;
  isInCaptcha: boolean;
}

/** The element that an action would reach, with what is around it. */
export interface TargetIntent extends ElementIntent {
  /** What Enter in this field would press. */
  onEnter?: ElementIntent;
  /** The words of the row that it is in. */
  row?: string;
  /** The controls that declare a key. */
  shortcuts: { keys: string; element: ElementIntent }[];
  /** On a touch screen, a tap that is on no control itself goes to one nearby. */
  hasTouchAdjustment: boolean;
}

const roleOf = (element: Element): string | undefined =>
  controlRole(element, tagOf(element), attribute(element, 'role'));
const all = (root: Element, selector: string): Element[] => [...unclobbered(root).querySelectorAll(selector)];
const formOf = (element: Element): HTMLFormElement | undefined =>
  'form' in element && element.form instanceof HTMLFormElement ? element.form : undefined;
const submits = (element: Element): boolean =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  /^(submit|image)$/.test(element.type);

/** The control that takes a click on an element. */
function clickReceiverOf(element: Element): Element {
  const declared = closest(element, (each) => roleOf(each) !== undefined || each instanceof HTMLLabelElement);
  if (declared instanceof HTMLLabelElement) return declared.control ?? declared;
  const isPointer = (each?: Element): boolean => !!each && getComputedStyle(each).cursor === 'pointer';
  const scripted = (each: Element): boolean =>
    !matches(each, 'html, body') &&
    (listening.has(each) || matches(each, '[onclick]') || (isPointer(each) && !isPointer(parentOf(each))));
  // A bin inside a linked card has a purpose of its own.
  const nearest = closest(element, (each) => each === declared || scripted(each)) ?? element;
  return declared && matches(declared, BUTTONS) ? declared : nearest;
}

function identifiersOf(element: Element): string[] {
  const names = ['id', 'class', 'name', 'data-action', 'data-testid', 'data-method', 'data-turbo-method'];
  const handler = /[\w.]+(?=\()/.exec(attribute(element, 'onclick') ?? '')?.[0];
  const verb = matches(element, '[hx-delete]') ? 'delete' : undefined;
  return [iconOf(element), handler, verb, ...names.map((name) => attribute(element, name))].flatMap(
    (mark) => mark?.slice(0, LONGEST_LABEL) || [],
  );
}

const fieldsIn = (form: HTMLFormElement, selector: string): Element[] =>
  [...unclobbered(form).elements].filter((field) => field.matches(selector));

function describeForm(form: HTMLFormElement): ElementIntent['form'] {
  const count = (selector: string): number => fieldsIn(form, selector).length;
  const passwords = count('[type=password]:not([autocomplete=new-password])');
  return {
    hasCard: count(CARD_FIELDS) > 0,
    hasMessage: count('textarea:not([role=combobox], [name=q], [name*=captcha], [name*=address i])') > 0,
    hasPassword: count('[type=password]') > 0,
    hasNumber: count('[type=number], [inputmode=decimal]') > 0,
    // A password with no name beside it may be confirming something else.
    // A name on its own is the first of two steps, if the form says that it is a user name.
    isSignIn:
      count(TEXT_FIELDS) === 1
        ? count('[autocomplete~=username]:not([hidden], [type=hidden])') === 1 && passwords === 0
        : count(TEXT_FIELDS) === 2 && passwords === 1 && count('[type=number], [inputmode=decimal]') === 0,
  };
}

function hasFieldsNearby(button: Element): boolean {
  let around = button;
  for (let level = 0; level < FORM_LEVELS; level++) around = parentOf(around) ?? around;
  return all(around, FIELDS).length > 0;
}

function describe(element: Element): ElementIntent {
  const role = roleOf(element) ?? '';
  const form = submits(element) ? formOf(element) : undefined;
  const isField = FIELD_ROLES.has(role);
  // A region's words are those of the controls in it, which a click beside them does not press.
  const isRegion =
    !role && (matches(element, 'html, body') || all(element, `${BUTTONS}, a[href]`).length > 0);
  const words = isField || isRegion ? '' : accessibleText(element) || generatedText(element);
  const hint = isField ? attribute(element, 'placeholder') : '';
  const labels = [
    explicitName(element).name,
    captionOf(element),
    words,
    tooltipOf(element),
    hint,
    attribute(element, 'alt'),
  ];
  const dialog = closest(
    parentOf(element),
    (each) =>
      !matches(each, `html, body, ${BUTTONS}`) &&
      matches(each, DIALOGS) &&
      !/foot|action|button|btn/i.test(attribute(each, 'class') ?? ''),
  );
  return {
    role,
    labels: [
      ...new Set(labels.flatMap((label) => normaliseSpace(label ?? '').slice(0, LONGEST_LABEL) || [])),
    ],
    marks: isRegion ? [] : identifiersOf(element),
    href: attribute(element, 'href') ?? undefined,
    form: form && describeForm(form),
    hasFields: form ? fieldsIn(form, FIELDS).length > 0 : role === 'button' && hasFieldsNearby(element),
    isSearch:
      role === 'searchbox' ||
      ((isField || !!form) && !!closest(element, (each) => matches(each, 'search, [role=search]'))),
    dialog: dialog && accessibleText(dialog).slice(0, LONGEST_DIALOG),
    options:
      element instanceof HTMLSelectElement
        ? [...element.options].map(({ label, value, selected }) => ({ label, value, selected }))
        : undefined,
    isEditable: matches(element, ':read-write'),
    isInCaptcha:
      /\/(recaptcha|turnstile)\/|hcaptcha|arkoselabs|challenges\.cloudflare/.test(
        location.origin + location.pathname,
      ) ||
      (!matches(element, BUTTONS) &&
        closest(element, (each) => matches(each, CAPTCHAS) && all(each, '[type=password]').length === 0) !==
          undefined),
  };
}

/** A form's default button, or for a field with no form, such as a chat's, the buttons beside it. */
function enterTarget(field: Element): ElementIntent | undefined {
  const form = formOf(field);
  const button =
    form &&
    [...(form.getRootNode() as Document).querySelectorAll('button, input')].find(
      (each) => submits(each) && formOf(each) === form,
    );
  if (button) return describe(button);
  let around: Element | undefined = field;
  let beside: Element[] = [];
  for (let level = 0; around && level < COMPOSER_LEVELS && beside.length === 0; level++) {
    around = parentOf(around);
    beside = around
      ? all(around, BUTTONS).filter(
          (each) => field.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING,
        )
      : [];
  }
  const [first, ...others] = beside.slice(0, 4).map(describe);
  // Only a button that sends is taken from among several: a list's first Delete is not what Enter presses.
  const sender = [first, ...others].find(
    (each) => each && /send|发送|傳送/i.test([...each.labels, ...each.marks].join()),
  );
  const chosen =
    sender ?? (others.length === 0 && around && all(around, 'li, tr').length === 0 ? first : undefined);
  return form
    ? { ...(chosen ?? describe(field)), role: 'button', form: describeForm(form), hasFields: true }
    : chosen;
}

export function intentOf(element: Element): TargetIntent {
  const receiver = clickReceiverOf(element);
  const keyed = [...document.querySelectorAll('[accesskey], [aria-keyshortcuts], [data-hotkey]')].slice(
    0,
    200,
  );
  const isField =
    FIELD_ROLES.has(roleOf(receiver) ?? '') || matches(receiver, '[type=checkbox], [type=radio]');
  const row = closest(parentOf(receiver), (each) => matches(each, 'tr, li, [role=row], [role=listitem]'));
  return {
    ...describe(receiver),
    // Only what is drawn, so that a masked cell stays out.
    row: row instanceof HTMLElement ? normaliseSpace(row.innerText).slice(0, LONGEST_DIALOG) : undefined,
    part: receiver !== element && !roleOf(receiver) ? describe(element.closest('svg') ?? element) : undefined,
    onEnter: isField ? enterTarget(receiver) : undefined,
    shortcuts: keyed.map((each) => ({
      keys: ['accesskey', 'aria-keyshortcuts', 'data-hotkey']
        .map((name) => attribute(each, name) ?? '')
        .join(' '),
      element: describe(each),
    })),
    hasTouchAdjustment:
      navigator.maxTouchPoints > 0 && !(roleOf(receiver) && closest(element, (each) => each === receiver)),
  };
}

/** The element that has the focus in this frame, in the form that `elementAt` gives. */
export function focusedElement(): [number, Element, number[], boolean] {
  let element = activeElement() ?? document.documentElement;
  const root = unclobbered(element).getRootNode() as Document;
  element = root.getElementById(attribute(element, 'aria-activedescendant') ?? '') ?? element;
  return [elementKey(element), element, [0, 0], !rootOf(element)];
}
