import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { assessClaim, COMPANY, confirm, findClaim, makeCompany, PURPOSES } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-hotel',
  source: import.meta.url,
  about: 'Take a row and a column from one screen, read their cell on another, and bring it back.',
  goal: '报销单 {claim} 的住宿费超标了。请按住宿标准把核定金额设为适用的上限，然后通过这张报销单。',
  maxSteps: 35,
  setup(random) {
    const company = makeCompany(random);
    const claim = random.pick(company.tables.claims.slice(15));
    const { grade, city } = company.staff.find(({ name }) => name === claim.applicant)!;
    const { hotelLimits } = company.tables;
    const limits = random.pick(hotelLimits.filter((row) => row.city !== city));
    const assessed = Number(limits[grade]);
    Object.assign(claim, {
      status: '待审批',
      type: '住宿费',
      purpose: random.pick(PURPOSES['住宿费']!),
      destination: limits.city,
      amount: assessed + random.int(40, 260),
    });
    return {
      params: { claim: claim.id },
      ...serveDatabase(company, [
        { update: 'claims', ids: [claim.id], values: { assessed, status: '已通过' } },
      ]),
    };
  },
  solution: [
    ...findClaim('{claim}'),
    { click: { text: '{claim}' } },
    { remember: { after: '职级' }, as: 'grade' },
    { remember: { after: '出差城市' }, as: 'city' },
    { click: { text: '住宿标准' } },
    { remember: { row: '{city}', column: '{grade}' }, as: 'limit' },
    ...assessClaim('{claim}', '{limit}'),
    { click: { text: '通过' } },
    confirm,
  ],
});
