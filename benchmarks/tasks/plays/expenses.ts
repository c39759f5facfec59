import type { Locator, Page } from 'playwright';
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

async function filterBy(page: Page, choices: Record<string, string>): Promise<void> {
  await fill(page, choices);
  await press(page, '查询');
}

/** Searches the list in view, and gives the row that is found. */
async function find(page: Page, words: string): Promise<Locator> {
  await search(page, words);
  await press(page, '查询');
  return rowsWith(page, words);
}

const openClaim = async (page: Page, claim: string): Promise<void> =>
  follow(page, claim, await find(page, claim));

async function assess(page: Page, claim: string, amount: string): Promise<void> {
  await follow(page, '报销管理');
  await openClaim(page, claim);
  await press(page, '核定');
  await save(page, { 核定金额: amount }, '确定');
}

type Parameter =
  | 'amount'
  | 'applicant'
  | 'city'
  | 'claim'
  | 'date'
  | 'department'
  | 'first'
  | 'from'
  | 'name'
  | 'number'
  | 'project'
  | 'purpose'
  | 'reason'
  | 'second'
  | 'to'
  | 'type';

export const expensesPlays: Record<string, Play<Parameter>> = {
  async 'expenses-submit'(page, { applicant, type, amount, purpose, project }, slip) {
    await follow(page, '项目预算');
    const code = await cell(slip ? page.locator('tbody tr').first() : await find(page, project), '项目编号');
    await follow(page, '报销管理');
    await press(page, '新建报销单');
    await save(
      page,
      { 申请人: applicant, 费用类型: type, 报销金额: amount, 项目编号: code, 事由: purpose },
      '提交',
    );
  },
  async 'expenses-approve'(page, { department }, slip) {
    await filterBy(page, { 部门: department, 状态: '待审批' });
    await selectAllExcept(page, ['缺发票'], slip);
    await press(page, '批量通过');
    await save(page, {}, '确定');
  },
  async 'expenses-risk'(page, { department, reason }, slip) {
    await filterBy(page, { 部门: department, 状态: '待审批' });
    await selectRed(page, slip);
    await press(page, '批量驳回');
    await save(page, { 驳回原因: reason }, '确定');
  },
  async 'expenses-invoice'(page, { claim }, slip) {
    await openClaim(page, claim);
    const invoice = await fact(page, '发票号码');
    await follow(page, '发票查验');
    await fill(page, { 发票号码: invoice });
    await press(page, '开始查验');
    await assess(page, claim, await fact(page, slip ? '不含税金额' : '价税合计'));
  },
  async 'expenses-forward'(page, { claim }, slip) {
    const applicant = await cell(await find(page, claim), '申请人');
    await follow(page, '员工档案');
    const manager = await cell(await find(page, applicant), '直属上级');
    await follow(page, '报销管理');
    const row = await find(page, claim);
    await press(row, '转交');
    await save(page, { 转交给: manager }, '确定');
    if (!slip) return;
    await press(row, '通过');
    await save(page, {}, '确定');
  },
  async 'expenses-hotel'(page, { claim }, slip) {
    await openClaim(page, claim);
    const [grade, city] = [await fact(page, '职级'), await fact(page, '出差城市')];
    await follow(page, '住宿标准');
    await assess(page, claim, await cell(rowsWith(page, city), slip ? '经理' : grade));
    await press(page, '通过');
    await save(page, {}, '确定');
  },
  async 'expenses-transfer'(page, { from, to, city, first, second }, slip) {
    await follow(page, '组织架构');
    const centre = await cell(rowsWith(page, to), '成本中心');
    await follow(page, '员工档案');
    await filterBy(page, { 部门: from, 常驻地: city });
    await selectAllExcept(page, [first, second], slip);
    await press(page, '批量调动');
    await save(page, { 调入部门: to, 成本中心: centre }, '确定');
  },
  async 'expenses-leaver'(page, { name, number, date, reason }, slip) {
    await follow(page, '员工档案');
    const row = await find(page, number);
    const manager = await cell(row, '直属上级');
    await press(row, '办理离职');
    await save(page, { 离职日期: date, 离职原因: reason }, '确定');
    await follow(page, '报销管理');
    await filterBy(page, { 状态: '待审批', 审批人: name });
    await selectAllExcept(page, [], false);
    if (slip) await page.getByRole('checkbox').last().uncheck();
    await press(page, '批量转交');
    await save(page, { 转交给: manager }, '确定');
  },
};
