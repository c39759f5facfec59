import type { Driver } from '../../browser/driver-types.js';
import { judgeDialogs } from '../../browser/interruptions.js';
import type { Call } from '../call.js';
import type { Permissions } from '../types.js';
import { Approvals } from './approvals.js';
import { askingDriver } from './asking-driver.js';
import { stoppingAtCaptchas } from './captcha.js';
import { holdRequests } from './requests.js';
import { riskOfDialog } from './risks.js';

/** Hands `use` a driver whose actions, and the dialogs and requests that follow them, are asked about first. */
export async function guarded<T>(
  call: Call,
  permissions: Permissions,
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  const { page } = call.driver;
  const approvals = new Approvals(call, permissions);
  const releaseRequests = await holdRequests(page, approvals);
  const releaseDialogs = judgeDialogs(page, async (dialog) => {
    const kind = riskOfDialog(dialog.type(), dialog.message());
    return !kind || approvals.permits(kind, `answer OK to "${dialog.message()}"`);
  });
  let result: T;
  try {
    result = await use(askingDriver(stoppingAtCaptchas(call.driver), approvals, call));
  } finally {
    await approvals.answered();
    await releaseRequests();
    releaseDialogs();
  }
  approvals.throwIfRefused();
  return result;
}
