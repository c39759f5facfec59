// The reference plays of the tasks in the three back-office apps.
import { supportPlays } from './support.js';

export const backOfficePlays = { ...supportPlays };
