import type { Playbook } from '../../src/mock/solution.js';

export const SCRIPTS: Playbook = {
  'click-button': { goal: 'Click on the "{label}" button.', solution: [{ click: { text: '{label}' } }] },
};
