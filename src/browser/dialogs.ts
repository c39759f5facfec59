import type { Dialog, Download, Page } from 'playwright';
import { type Notices, quote } from './notices.js';
import { openerOf } from './openers.js';

type DialogPolicy = (dialog: Dialog) => Promise<boolean>;

const policies = new WeakMap<Page, DialogPolicy>();

/** Has `judge` say whether each dialog of a page, and of the tabs that it opens, is accepted. Returns what stops this. */
export function setDialogPolicy(page: Page, judge: DialogPolicy): () => void {
  policies.set(page, judge);
  return () => policies.delete(page);
}

/** When each page last stopped waiting for a person's answer; `Infinity` while it waits. */
const answeredAt = new WeakMap<Page, number>();

/** A navigation that is held for a person's answer is not slow, and must not be stopped as if it were. */
export async function whileAskingUser<T>(page: Page, answer: Promise<T>): Promise<T> {
  answeredAt.set(page, Infinity);
  return answer.finally(() => answeredAt.set(page, performance.now()));
}

export const askedUserSince = (page: Page, time: number): boolean => (answeredAt.get(page) ?? 0) > time;

/**
 * A page stands still while its `prompt()` is open, so it can be neither read nor shown. The prompt is therefore
 * cancelled, and the model's answer is kept for when the page asks again. It is given to no other site.
 */
const promptAnswers = new WeakMap<Page, { text: string; origin: string }>();
const cancelledPrompts = new WeakSet<Page>();

const originOf = (page: Page): string => new URL(page.url()).origin;

export function keepPromptAnswer(page: Page, text: string): void {
  promptAnswers.set(page, { text, origin: originOf(page) });
}

export const hasPromptAnswer = (page: Page): boolean => promptAnswers.get(page)?.origin === originOf(page);

/** Whether the latest action's prompt was cancelled for want of an answer. */
export const hasCancelledPrompt = (page: Page): boolean => cancelledPrompts.has(page);

/** The same, and forgets it. */
export const takeCancelledPrompt = (page: Page): boolean => cancelledPrompts.delete(page);

async function policyOf(page: Page | null): Promise<DialogPolicy | undefined> {
  return page ? (policies.get(page) ?? policyOf(await openerOf(page))) : undefined;
}

/** Answers the dialogs of `page` and reports them, and its downloads. Returns the function that stops this. */
export function handleDialogsAndDownloads(page: Page, notices: Notices): () => void {
  async function answer(dialog: Dialog): Promise<void> {
    const isPrompt = dialog.type() === 'prompt';
    if (isPrompt && !hasPromptAnswer(page)) {
      cancelledPrompts.add(page);
      const offered = dialog.defaultValue() && `, offering ${quote(dialog.defaultValue())}`;
      notices.add(
        `A dialog asked for text with ${quote(dialog.message())}${offered} and was cancelled; answer_prompt can still answer it.`,
      );
      return dialog.dismiss();
    }
    const text = isPrompt ? promptAnswers.get(page)?.text : undefined;
    if (isPrompt) promptAnswers.delete(page);
    const judge = await policyOf(page);
    if (judge && !(await judge(dialog))) return dialog.dismiss();
    notices.add(describe(dialog));
    await dialog.accept(text);
  }
  // The page's owner may have answered first, or the tab may have closed.
  const onDialog = (dialog: Dialog): void => void answer(dialog).catch(() => {});
  const onDownload = (download: Download): void => {
    notices.add(`The file ${quote(download.suggestedFilename())} was downloaded.`);
  };
  page.on('dialog', onDialog).on('download', onDownload);
  return () => {
    promptAnswers.delete(page);
    cancelledPrompts.delete(page);
    page.off('dialog', onDialog).off('download', onDownload);
  };
}

function describe(dialog: Dialog): string {
  const message = quote(dialog.message());
  switch (dialog.type()) {
    case 'beforeunload':
      return 'The page warned against leaving; the warning was accepted.';
    case 'confirm':
      return `A dialog asked ${message} and was answered OK.`;
    case 'prompt':
      return `A dialog asked for text with ${message} and was given your answer.`;
    default:
      return `A dialog said ${message} and was closed.`;
  }
}
