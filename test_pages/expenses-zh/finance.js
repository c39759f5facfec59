// What an approver looks things up in: the tax office's invoices, project budgets and hotel limits.
import { db, runJob } from '/shared/admin/app.js';
import { submittedFilters } from '/shared/admin/filter-bars.js';
import { formFields, onSend } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import { card, factsCard, money, pageHeading, tableCard } from '/shared/admin/widgets.js';
import { html, show } from '/shared/kit.js';
import { departmentField, moneyColumn } from './fields.js';

const invoiceCard = (invoice) =>
  factsCard('查验结果', {
    销售方: invoice.seller,
    开票日期: invoice.date,
    发票状态: '正常',
    不含税金额: money(invoice.net),
    税额: money(invoice.tax),
    价税合计: money(invoice.total),
  });

export function invoiceCheck(screen) {
  const recentColumns = [
    { title: '号码', key: 'invoice' },
    { title: '关联单据', key: 'id' },
    { title: '申请人', key: 'applicant' },
    { title: '费用类型', key: 'type' },
    moneyColumn('金额（元）', 'amount'),
    { title: '提交日期', key: 'submitted' },
  ];
  const settled = db.claims.filter(({ status, invoice }) => invoice && ['已通过', '已付款'].includes(status));
  show(screen, [
    pageHeading('发票查验'),
    card(
      '向税务平台核对',
      html`<form class="row">
        ${formFields('invoice', [{ key: 'number', label: '发票号码' }])}<button class="primary">
          开始查验
        </button>
      </form>`,
    ),
    html`<div id="result" aria-live="polite" hidden></div>`,
    tableCard('最近入账的发票', recentColumns, settled.slice(0, 10)),
  ]);
  const result = screen.querySelector('#result');
  const start = screen.querySelector('form button');
  onSend(screen.querySelector('form'), async (fields) => {
    result.hidden = false;
    start.disabled = true;
    show(result, html`<p class="card muted">正在连接税务平台，请稍候…</p>`);
    const invoice = await runJob('invoice', fields);
    start.disabled = false;
    show(result, invoice ? invoiceCard(invoice) : html`<p class="card error">查无此票，请核对号码。</p>`);
  });
}

export function projectList(screen) {
  listScreen(screen, {
    title: '项目预算',
    filterBar: submittedFilters,
    searchLabel: '搜索项目',
    filters: [departmentField()],
    rows: db.projects,
    columns: [
      { title: '项目编号', key: 'code' },
      { title: '名称', key: 'name' },
      { title: '部门', key: 'department' },
      { title: '负责人', key: 'owner' },
      moneyColumn('预算（元）', 'budget'),
      moneyColumn('已使用（元）', 'spent'),
      { title: '截止日期', key: 'ends' },
    ],
  });
}

export function hotelLimits(screen) {
  const grades = ['专员', '主管', '经理', '总监'].map((grade) => ({
    title: grade,
    key: grade,
    number: true,
  }));
  show(screen, [
    pageHeading('住宿标准'),
    html`<p class="muted">
      按出差城市和申请人职级确定上限，超出部分由个人承担。本标准自 2025 年 1 月 1 日起执行。
    </p>`,
    tableCard('每晚上限（元）', [{ title: '城市', key: 'city' }, ...grades], db.hotelLimits),
  ]);
}
