// The reference plays of the tasks in the three back-office apps.
import { expensesPlays } from './expenses.js';
import { stockPlays } from './stock.js';
import { supportPlays } from './support.js';

export const backOfficePlays = { ...supportPlays, ...stockPlays, ...expensesPlays };
