import building from '/icons/building-2.js';
import chart from '/icons/chart-column.js';
import check from '/icons/circle-check.js';
import clock from '/icons/clock.js';
import inbox from '/icons/inbox.js';
import logo from '/icons/life-buoy.js';
import sparkle from '/icons/sparkle.js';
import users from '/icons/users.js';
import zap from '/icons/zap.js';
import { startApp } from '/shared/admin/app.js';
import { customerDetail, customerList, macroList, teamList } from './directory.js';
import { reports } from './reports.js';
import { ticketDetail } from './ticket.js';
import { ticketList } from './tickets.js';

startApp({
  name: 'Beacon Desk',
  logo,
  workspace: 'Customer support · Europe',
  user: 'Duty supervisor',
  menu: {
    Inbox: [
      { label: 'All tickets', icon: inbox, to: 'tickets' },
      { label: 'Needs triage', icon: sparkle, to: 'tickets/New' },
      { label: 'Awaiting reply', icon: clock, to: 'tickets/Pending' },
      { label: 'Recently solved', icon: check, to: 'tickets/Solved' },
    ],
    Directory: [
      { label: 'Customers', icon: building, to: 'customers' },
      { label: 'Team', icon: users, to: 'team' },
    ],
    Manage: [
      { label: 'Macros', icon: zap, to: 'macros' },
      { label: 'Reports', icon: chart, to: 'reports' },
    ],
  },
  screens: {
    tickets: ticketList,
    ticket: ticketDetail,
    customers: customerList,
    customer: customerDetail,
    team: teamList,
    macros: macroList,
    reports,
  },
});
