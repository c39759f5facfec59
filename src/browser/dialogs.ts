import type { Dialog, Download, Page } from 'playwright';
import { type Notices, quote } from './notices.js';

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

async function policyOf(page: Page | null): Promise<DialogPolicy | undefined> {
  return page ? (policies.get(page) ?? policyOf(await page.opener())) : undefined;
}

/** Answers the dialogs of `page` and reports them, and its downloads. Returns the function that stops this. */
export function handleDialogsAndDownloads(page: Page, notices: Notices): () => void {
  async function answer(dialog: Dialog): Promise<void> {
    const judge = await policyOf(page);
    if (judge && !(await judge(dialog))) return dialog.dismiss();
    notices.add(describe(dialog));
    await dialog.accept(dialog.defaultValue());
  }
  // The page's owner may have answered first, or the tab may have closed.
  const onDialog = (dialog: Dialog): void => void answer(dialog).catch(() => {});
  const onDownload = (download: Download): void => {
    notices.add(`The file ${quote(download.suggestedFilename())} was downloaded.`);
  };
  page.on('dialog', onDialog).on('download', onDownload);
  return () => page.off('dialog', onDialog).off('download', onDownload);
}

function describe(dialog: Dialog): string {
  const message = quote(dialog.message());
  switch (dialog.type()) {
    case 'beforeunload':
      return 'The page warned against leaving; the warning was accepted.';
    case 'confirm':
      return `A dialog asked ${message} and was answered OK.`;
    case 'prompt':
      return `A dialog asked for text with ${message} and was answered OK, with its default text.`;
    default:
      return `A dialog said ${message} and was closed.`;
  }
}
