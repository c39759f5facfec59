// Tasks that are broken in the benchmark itself, at the pinned commit. They are left out of the suite.

/** Full ids from an app's name and short ones, such as "e5 h4". */
const tasksOf = (app: string, ids: string): string[] => ids.split(' ').map((id) => `${app}.task_${id}`);

/** The app's first state already satisfies the verifier, so a model that does nothing would pass. */
export const PASS_UNTOUCHED: string[] = [
  ...tasksOf('elation-patient-communication', 'h4'),
  ...tasksOf('figma-slides', 'e19'),
  ...tasksOf('handshake-career-exploration', 'e15 m4 h17'),
  ...tasksOf('superhuman-general', 'e3 e8 m9 m13 m14 h46'),
  ...tasksOf('xero-invoicing', 'm20'),
];

/** The verifier needs a change that the app's pages cannot make. A task with several such needs is listed once. */
export const IMPOSSIBLE: Record<string, string[]> = {
  'Its switches cancel their own clicks': tasksOf('figma-slides', 'e9 m7 h4 h9 h37 h41 h75'),
  'Its number fields (size, duration, rotation, radius, width) are ignored': tasksOf(
    'figma-slides',
    'e10 m16 h10 h11 h14 h18 h22 h23 h26 h34 h39 h45 h46 h48 h52 h54 h59 h60 h61 h67 h68 h70 h72 h74 h77',
  ),
  'A typed colour is ignored, and the one needed is not a preset': tasksOf(
    'figma-slides',
    'e6 m3 h35 h43 h55 h56 h64 h65 h66',
  ),
  "An object's text cannot be edited": tasksOf('figma-slides', 'm11 m15 h1 h21 h38 h50 h53'),
  'A slide or a group cannot be renamed': tasksOf('figma-slides', 'e7 e17 m18 h8 h63'),
  "A template style's name and values cannot be edited": tasksOf('figma-slides', 'm6 h19 h30 h76'),
  'A library cannot be disabled': tasksOf('figma-slides', 'e5 m14 h15 h49'),
  'The default transition has only a type to choose': tasksOf('figma-slides', 'm20 h28 h58'),
  'A stroke cannot be added': tasksOf('figma-slides', 'h24 h44'),
  "An avatar's colour cannot be changed": tasksOf('figma-slides', 'h71'),
  'A patient cannot be opted in to SMS': tasksOf('elation-patient-communication', 'h50'),
  'A star can only be yellow': tasksOf('gmail', 'h6 h12'),
  'A label or a draft cannot be deleted': tasksOf('superhuman-general', 'm11 h34 h55'),
  "A booking page's hours cannot be set": tasksOf('superhuman-general', 'h35'),
};

export const BROKEN_TASKS = new Set([...PASS_UNTOUCHED, ...Object.values(IMPOSSIBLE).flat()]);
