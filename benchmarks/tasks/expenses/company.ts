// The records of the Chinese expenses and personnel app in test_pages/expenses-zh, and the steps that its tasks share.
import type { Solution, SolutionStep } from '../../../src/mock/solution.js';
import type { Random } from '../../../src/tasks/index.js';
import type { Database, RowWith } from '../database.js';
import { price } from '../made-up.js';
import { arrangeMatches, daysAgo, otherThan, serialNumbers, toCents, TODAY } from '../records.js';

const SURNAMES = [...'王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗'];
const GIVEN_NAMES =
  '建国 志强 秀英 海燕 文杰 晓东 丽华 春梅 永平 思远 雨欣 子涵 家明 佳怡 天宇 美玲 立新 小红 国庆 玉兰 俊峰 雪莲 一鸣 金凤 少波 静文 长江 月华 光辉 心怡 正阳 可欣 大伟 青云 安然 学军'.split(
    ' ',
  );
export const DEPARTMENTS = ['市场部', '销售部', '研发部', '采购部', '客服部', '行政部', '法务部', '物流部'];
export const OFFICES = ['北京', '上海', '深圳', '成都'];
const DESTINATIONS = [
  ...OFFICES,
  '广州',
  '杭州',
  '南京',
  '武汉',
  '西安',
  '重庆',
  '天津',
  '青岛',
  '厦门',
  '长沙',
  '大连',
  '昆明',
];
const GRADES = ['专员', '主管', '经理', '总监'];
export const STATUSES = ['待审批', '已通过', '已驳回', '已付款'];
const PROJECTS =
  '华东渠道拓展 华南渠道拓展 春季新品发布 秋季新品发布 数据平台升级 数据中心迁移 客户回访计划 校园招聘 品牌形象更新 仓库自动化 海外市场调研 门店改造 供应商大会 移动端改版 年度审计 会员体系建设 信息安全整改 售后网点扩建 合同电子化 新员工训练营'.split(
    ' ',
  );

/** Each type of expense, with what it is spent on. */
export const PURPOSES: Record<string, string[]> = {
  交通费: ['往返机场打车', '拜访客户高铁票'],
  住宿费: ['参加行业展会', '驻场支持客户'],
  招待费: ['客户来访工作餐', '合作方洽谈晚餐'],
  办公用品: ['购买打印耗材', '更换会议室白板'],
  培训费: ['参加认证考试', '外部课程报名'],
};

type Department = RowWith<'name' | 'costCentre'>;
export type Employee = RowWith<'name' | 'department' | 'grade' | 'manager' | 'city' | 'costCentre'>;
type Project = RowWith<'code' | 'name'>;
type Claim = RowWith<
  | 'applicant'
  | 'department'
  | 'type'
  | 'status'
  | 'approver'
  | 'receipts'
  | 'risk'
  | 'invoice'
  | 'destination',
  'amount'
>;
type Invoice = { seller: string; date: string; net: number; tax: number; total: number };

export interface Company extends Database {
  tables: Database['tables'] & {
    departments: Department[];
    employees: Employee[];
    projects: Project[];
    claims: Claim[];
    hotelLimits: RowWith<'city'>[];
  };
  /** The managers, who approve claims. */
  approvers: Employee[];
  /** Everyone below the managers. They make the claims. */
  staff: Employee[];
  /** What the tax office knows of each invoice, by its number. Pages get it only through the `invoice` job. */
  invoices: Map<string, Invoice>;
}

/** Three directors, a manager for each department, and the staff. */
function makeEmployees(random: Random, departments: Department[]): Employee[] {
  const names = random.shuffle(GIVEN_NAMES).map((given) => random.pick(SURNAMES) + given);
  const ids = serialNumbers(random, 2000, names.length);
  const [directors, managers] = [names.slice(0, 3), names.slice(3, 3 + departments.length)];
  return names.map((name, index) => {
    const department = departments[managers.indexOf(name)] ?? random.pick(departments);
    const isStaff = ![...directors, ...managers].includes(name);
    return {
      id: ids[index]!,
      name,
      department: department.name,
      grade: isStaff ? random.pick(GRADES.slice(0, 2)) : directors.includes(name) ? '总监' : '经理',
      manager: directors.includes(name) ? '—' : random.pick(isStaff ? managers : directors),
      city: random.pick(OFFICES),
      costCentre: department.costCentre,
      joined: daysAgo(3000 - index * 80 - random.int(0, 70)),
      status: '在职',
    };
  });
}

function makeClaims(random: Random, staff: Employee[], projects: Project[]): Claim[] {
  return serialNumbers(random, 250_000, 44)
    .reverse()
    .map((id, index) => {
      const applicant = random.pick(staff);
      const type = random.pick(Object.keys(PURPOSES));
      return {
        id,
        applicant: applicant.name,
        department: applicant.department,
        type,
        purpose: random.pick(PURPOSES[type]!),
        destination: type === '住宿费' ? random.pick(otherThan(DESTINATIONS, applicant.city)) : '',
        amount: Number(price(random)),
        project: random.pick(projects).code,
        invoice: String(random.int(20_000_000, 98_999_999)),
        receipts: '齐全',
        risk: random.pick(['good', 'good', 'good', 'good', 'warning', 'critical']),
        status: random.pick(['待审批', ...STATUSES]),
        approver: applicant.manager,
        submitted: daysAgo(Math.floor(index / 3)),
      };
    });
}

function makeInvoice(random: Random, total: number): Invoice {
  const net = toCents(total / 1.06);
  const seller = `${random.pick(OFFICES)}${random.pick(['恒通', '远景', '百川', '瑞丰'])}服务有限公司`;
  return { seller, date: daysAgo(random.int(16, 40)), net, tax: toCents(total - net), total };
}

function makeHotelLimits(random: Random): RowWith<'city'>[] {
  return DESTINATIONS.map((city, index) => {
    let limit = random.int(44, 80) * 5;
    return {
      id: index + 1,
      city,
      ...Object.fromEntries(GRADES.map((grade) => [grade, (limit += random.int(8, 20) * 5)])),
    };
  });
}

export function makeCompany(random: Random): Company {
  const centres = serialNumbers(random, 4000, DEPARTMENTS.length);
  const departments: Department[] = DEPARTMENTS.map((name, index) => ({
    id: index + 1,
    name,
    costCentre: `CC-${centres[index]}`,
    profitCentre: `PC-${random.int(6000, 8999)}`,
    budget: random.int(40, 380) * 10_000,
    founded: daysAgo(random.int(3100, 4000)),
  }));
  const employees = makeEmployees(random, departments);
  const approvers = employees.filter(({ grade }) => grade === '经理');
  const staff = employees.filter(({ grade }) => GRADES.indexOf(grade) < 2);
  departments.forEach((department, index) => (department.head = approvers[index]!.name));
  const codes = serialNumbers(random, 3000, PROJECTS.length);
  const projects = random.shuffle(PROJECTS).map((name, index) => {
    const owner = random.pick(approvers);
    const [budget, spent] = [random.int(10, 90) * 10_000, random.int(4000, 98_000)];
    return {
      id: index + 1,
      code: `XM-${codes[index]}`,
      name,
      department: owner.department,
      owner: owner.name,
      budget,
      spent,
      ends: daysAgo(-random.int(30, 270)),
    };
  });
  const claims = makeClaims(random, staff, projects);
  // Each invoice is for less than was claimed, so that the amount cannot be known without asking.
  const invoices = new Map(
    claims.map(({ invoice, amount }) => [
      invoice,
      makeInvoice(random, toCents((amount * random.int(70, 95)) / 100)),
    ]),
  );
  return {
    tables: { departments, employees, projects, claims, hotelLimits: makeHotelLimits(random) },
    defaults: { claims: { receipts: '缺发票', risk: 'good', status: '待审批', submitted: TODAY } },
    jobs: { invoice: ({ number }) => invoices.get(String(number)) },
    approvers,
    staff,
    invoices,
  };
}

/** Makes `count` claims, and no others, await approval in a department that has staff, and returns them. */
export function arrangePending(
  random: Random,
  { tables, staff }: Company,
  count: number,
): { department: string; pending: Claim[] } {
  const { department } = random.pick(staff);
  const staffed = [...new Set(staff.map((employee) => employee.department))];
  const pending = arrangeMatches(
    random,
    tables.claims,
    count,
    { department, status: '待审批' },
    { department: staffed, status: STATUSES },
  );
  // A claim that has moved to another department needs an applicant from there.
  for (const claim of tables.claims) {
    const { name, manager } = random.pick(
      staff.filter((employee) => employee.department === claim.department),
    );
    Object.assign(claim, { applicant: name, approver: manager });
  }
  return { department, pending };
}

/** What every task of this app has in common. */
export const COMPANY = { category: 'expenses', pages: 'expenses-zh' };

/** Chooses a value for each label in the filter bar, and sends it. */
export const filterBy = (choices: Record<string, string>): Solution => [
  ...Object.entries(choices).map(([label, value]) => ({ select: value, in: { text: label } })),
  { click: { text: '查询' } },
];

export const searchFor = (words: string, field: string): Solution => [
  { type: words, into: { text: field } },
  { click: { text: '查询' } },
];

export const findClaim = (claim: string): Solution => searchFor(claim, '搜索单号或姓名');
export const findEmployee = (name: string): Solution => searchFor(name, '搜索工号或姓名');
export const confirm: SolutionStep = { click: { text: '确定' } };

/** From any other screen, opens a claim and sets the amount that will be paid. */
export const assessClaim = (claim: string, amount: string): Solution => [
  { click: { text: '报销管理' } },
  ...findClaim(claim),
  { click: { text: claim } },
  { click: { text: '核定' } },
  { type: amount, into: { text: '核定金额' } },
  confirm,
];
