// The 125 tasks that BrowserGym uses. The categories and the list of visual tasks are our own.

const names = (text: string): string[] => text.trim().split(/\s+/);

export const CATEGORIES: Record<string, { about: string; tasks: string[] }> = {
  click: {
    about: 'Click what the goal names',
    tasks: names(`
      click-button click-button-sequence click-checkboxes click-checkboxes-large click-checkboxes-soft
      click-checkboxes-transfer click-link click-option click-test click-test-2 click-test-transfer click-widget
      focus-text focus-text-2 unicode-test`),
  },
  form: {
    about: 'Fill in a form',
    tasks: names(`
      choose-list click-scroll-list enter-date enter-password enter-text enter-text-2 enter-text-dynamic
      enter-time form-sequence form-sequence-2 form-sequence-3 login-user login-user-popup multi-layouts
      multi-orderings sign-agreement`),
  },
  widget: {
    about: 'Work a scripted widget',
    tasks: names(`
      choose-date choose-date-easy choose-date-medium choose-date-nodelay click-collapsible click-collapsible-2
      click-collapsible-2-nodelay click-collapsible-nodelay click-dialog click-dialog-2 click-menu click-menu-2
      click-pie click-pie-nodelay click-tab click-tab-2 click-tab-2-easy click-tab-2-hard click-tab-2-medium
      navigate-tree use-autocomplete use-autocomplete-nodelay use-colorwheel use-colorwheel-2 use-slider
      use-slider-2 use-spinner`),
  },
  read: {
    about: 'Read, copy or mark some text',
    tasks: names(`
      copy-paste copy-paste-2 find-word highlight-text highlight-text-2 read-table read-table-2 scroll-text
      scroll-text-2 text-editor text-transform`),
  },
  app: {
    about: 'Use a small app',
    tasks: names(`
      book-flight book-flight-nodelay buy-ticket daily-calendar email-inbox email-inbox-delete email-inbox-forward
      email-inbox-forward-nl email-inbox-forward-nl-turk email-inbox-important email-inbox-nl-turk
      email-inbox-noscroll email-inbox-reply email-inbox-star-reply order-food phone-book search-engine
      social-media social-media-all social-media-some stock-market terminal`),
  },
  reason: {
    about: 'Work out the next move',
    tasks: names(`
      ascending-numbers find-greatest generate-number guess-number hot-cold odd-or-even simple-algebra
      simple-arithmetic tic-tac-toe`),
  },
  shape: {
    about: 'Judge shapes, colours or places',
    tasks: names(`
      bisect-angle circle-center click-color click-shades click-shape count-shape count-sides draw-circle
      draw-line find-midpoint grid-coordinate identify-shape number-checkboxes right-angle visual-addition`),
  },
  drag: {
    about: 'Drag something into place',
    tasks: names(`
      drag-box drag-circle drag-cube drag-items drag-items-grid drag-shapes drag-shapes-2 drag-single-shape
      drag-sort-numbers resize-textarea`),
  },
};

/** The tasks that turn on something drawn. */
export const VISUAL: ReadonlySet<string> = new Set([
  ...CATEGORIES.shape!.tasks,
  ...names('drag-box drag-circle drag-cube drag-shapes drag-shapes-2 drag-single-shape hot-cold tic-tac-toe'),
]);

/** Their reward says how near the answer was, and is almost never exactly 1. Other rewards come in steps that reach 1. */
export const CONTINUOUS: ReadonlySet<string> = new Set(
  names('bisect-angle circle-center find-midpoint right-angle use-colorwheel use-colorwheel-2'),
);

export const TASK_NAMES: string[] = Object.values(CATEGORIES).flatMap(({ tasks }) => tasks);
