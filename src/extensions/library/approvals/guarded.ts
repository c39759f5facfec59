import type { Driver } from '../../../browser/driver-types.js';
import { judgeDialogs } from '../../../browser/interruptions.js';
import type { Call } from '../call.js';
import { overlay } from '../overlay.js';
import type { Permissions } from '../types.js';
import { Approvals } from './approvals.js';
import { askingDriver } from './asking-driver.js';
import { stoppingAtCaptchas } from './captcha.js';
import { holdRequests } from './requests.js';
import { riskOfDialog } from './risks.js';
import { keepingToRows } from './same-row.js';

/** Hands `use` a driver whose actions, and the dialogs and requests that follow them, are asked about first. */
export async function guarded<T>(
  call: Call,
  permissions: Permissions,
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  const { page } = call.driver;
  const approvals = new Approvals(call, permissions);
  const held = new Map([[page, await holdRequests(page, approvals)]]);
  // A tab is read before anything is done in it.
  const holding = overlay(call.driver, {
    async snapshot(...args) {
      const snapshot = await call.driver.snapshot(...args);
      const tab = call.driver.page;
      if (!held.has(tab)) held.set(tab, await holdRequests(tab, approvals));
      return snapshot;
    },
  });
  const releaseDialogs = judgeDialogs(page, async (dialog) => {
    const kind = riskOfDialog(dialog.type(), dialog.message());
    return !kind || approvals.permits(kind, `answer OK to "${dialog.message()}"`);
  });
  let result: T;
  try {
    result = await use(keepingToRows(askingDriver(stoppingAtCaptchas(holding), approvals, call), call));
  } finally {
    await approvals.answered();
    for (const release of held.values()) await release();
    releaseDialogs();
  }
  approvals.throwIfRefused();
  return result;
}
