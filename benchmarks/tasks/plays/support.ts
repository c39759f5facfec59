import type { Page } from 'playwright';
import {
  cell,
  fact,
  fill,
  follow,
  type Play,
  press,
  rowsWith,
  save,
  search,
  selectAllExcept,
  selectRed,
} from './controls.js';

async function openTicket(page: Page, subject: string): Promise<void> {
  await search(page, subject);
  await follow(page, subject);
}

async function editSelected(page: Page, fields: Record<string, string>): Promise<void> {
  await press(page, 'Edit selected');
  await save(page, fields, 'Apply');
}

type Parameter =
  | 'agent'
  | 'contact'
  | 'duplicate'
  | 'email'
  | 'group'
  | 'macro'
  | 'name'
  | 'note'
  | 'original'
  | 'period'
  | 'priority'
  | 'shift'
  | 'status'
  | 'subject';

export const supportPlays: Record<string, Play<Parameter>> = {
  async 'support-escalate'(page, { subject, priority, note }, slip) {
    await openTicket(page, subject);
    await follow(page, await fact(page, 'Company'));
    const owner = await fact(page, 'Account owner');
    await follow(page, subject);
    await save(page, { Assignee: owner, Priority: priority }, 'Save changes');
    await save(page, { 'Write a message': note, 'Send as': slip ? 'Public reply' : 'Internal note' }, 'Send');
  },
  async 'support-handover'(page, { agent, email, status }, slip) {
    await follow(page, 'Team');
    const cover = await cell(rowsWith(page, email), 'Covered by');
    await follow(page, 'All tickets');
    await fill(page, { Assignee: agent, Status: status });
    await selectAllExcept(page, ['Urgent'], slip);
    await editSelected(page, { Assignee: cover });
  },
  async 'support-overdue'(page, { status, group, agent }, slip) {
    await fill(page, { Status: status, Group: group });
    await selectRed(page, slip);
    await editSelected(page, { Priority: 'Urgent', Assignee: agent });
  },
  async 'support-log-call'(page, { contact, subject, group, priority }, slip) {
    await follow(page, 'Customers');
    await search(page, contact);
    const company = await cell(rowsWith(page, contact), 'Company');
    await follow(page, company);
    const contract = await fact(page, slip ? 'Billing reference' : 'Contract number');
    await follow(page, 'All tickets');
    await press(page, 'New ticket');
    await save(
      page,
      { Subject: subject, Company: company, Group: group, Priority: priority, 'Contract number': contract },
      'Create',
    );
    return fact(page, 'Ticket ID');
  },
  async 'support-merge'(page, { subject, duplicate, original, priority }, slip) {
    const [from, into] = slip ? [original, duplicate] : [duplicate, original];
    await search(page, subject);
    const id = await cell(rowsWith(page, into), 'ID');
    await follow(page, subject, rowsWith(page, from));
    await press(page, 'Merge into another ticket');
    await save(page, { 'Target ticket ID': id, Reason: 'Duplicate' }, 'Merge');
    await save(page, { Priority: priority }, 'Save changes');
  },
  async 'support-worst-rated'(page, { group, period, agent }, slip) {
    await follow(page, 'Reports');
    await fill(page, { Group: group, Period: period });
    await press(page, 'Run report');
    const id = await fact(page, slip ? 'Best rated ticket' : 'Worst rated ticket');
    await follow(page, 'All tickets');
    await search(page, id);
    await follow(page, await cell(rowsWith(page, id), 'Subject'));
    await save(page, { Status: 'Open', Assignee: agent }, 'Save changes');
  },
  async 'support-new-number'(page, { subject, macro }, slip) {
    await openTicket(page, subject);
    const [phone, , fax] = (await page.getByRole('article').innerText()).match(/\d+-\d+-\d+/g)!;
    await save(page, { Macro: macro }, 'Send');
    await save(page, { Status: 'Solved' }, 'Save changes');
    await follow(page, await fact(page, 'Company'));
    await press(page, 'Edit customer');
    await save(page, { Phone: slip ? fax! : phone }, 'Save');
  },
  async 'support-onboard'(page, { name, email, group, shift }, slip) {
    await follow(page, 'Team');
    await press(page, 'Add agent');
    await save(
      page,
      { 'Full name': name, Email: email, Group: group, Role: 'Trainee', Shift: shift },
      'Send invite',
    );
    await follow(page, 'All tickets');
    await fill(page, { Group: group, Assignee: 'Unassigned' });
    await selectAllExcept(page, ['High'], slip);
    await editSelected(page, { Assignee: name });
  },
};
