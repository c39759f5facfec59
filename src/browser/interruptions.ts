import type { Dialog, Download, Page } from 'playwright';
import { type Notices, quote } from './notices.js';

/** Answers the dialogs of `page` and reports them, and its downloads. Returns the function that stops this. */
export function answerInterruptions(page: Page, notices: Notices): () => void {
  const onDialog = (dialog: Dialog): void => {
    notices.add(describe(dialog));
    // The page's owner may have answered first, or the tab may have closed.
    dialog.accept(dialog.defaultValue()).catch(() => {});
  };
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
