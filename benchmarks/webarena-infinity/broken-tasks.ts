/** Tasks that are broken in the benchmark itself, with the reason. They are left out of the suite. */
export const BROKEN_TASKS: Record<string, string> = {
  'elation-patient-communication.task_h4': 'It passes when nothing is done.',
  'figma-slides.task_m7': 'It needs a switch that cancels its own click.',
  'figma-slides.task_h4': 'It needs a switch that cancels its own click.',
};
