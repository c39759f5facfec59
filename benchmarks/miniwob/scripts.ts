// The mock's solutions. A task has one only if the reader could follow it on every route: one that needs
// arithmetic, a judgement of shape or an icon outside the reader's set would show its limits as a route's.
import type { Playbook, Script, SolutionStep, ElementQuery } from '../../src/mock/solution.js';

const click = (text: string, more: ElementQuery = {}): SolutionStep => ({ click: { text, ...more } });
const ifThere = (step: SolutionStep): SolutionStep => ({ ...step, optional: true });
const script = (goal: string, ...solution: Script['solution']): Script => ({ goal, solution });
const either = (first: Script, ...or: Script[]): Script => ({ ...first, or });
const fill = (text: string, into: ElementQuery = {}): SolutionStep => ({ type: text, into });
const hover = (text: string): SolutionStep => ({ hover: { text } });
const press = (...keys: string[]): SolutionStep[] => keys.map((key) => ({ press: key }));
const submit = click('Submit');

const namedButton = script('Click on the "{label}" button.', click('{label}'));
const buttonByWord = script('Click button {label}.', click('{label}'));
const checkboxes = either(
  script('Select nothing and click Submit.', submit),
  script('Select {labels} and click Submit.', { each: '{labels}', do: [click('{item}')] }, submit),
);
const enterText = script('Enter "{text}" into the text field and press Submit.', fill('{text}'), submit);
const LOG_IN =
  'Enter the username "{user}" and the password "{password}" into the text fields and press login.';
const [user, password] = [fill('{user}', { text: 'Username' }), fill('{password}', { text: 'Password' })];
const SIGN = 'Scroll to the bottom of the textarea, enter the name "{name}" then press "{button}"';

const collapsible = script('Expand the section below and click submit.', click('Section'), submit);

/** Opens each of some places in turn until the link shows; a click on it ends the episode. */
function hunt(goal: string, places: string[]): Script {
  const link = ifThere(click('{link}', { exact: true }));
  return script(goal, link, ...places.flatMap((place) => [ifThere(click(place)), link]));
}
const sections = hunt('Expand the sections below, to find and click on the link "{link}".', [
  'Section #1',
  'Section #2',
  'Section #3',
]);
const TABS = 'Switch between the tabs to find and click on the link "{link}".';
const tabs = hunt(TABS, ['Tab #2', 'Tab #3']);

const contact = (goal: string, label: string): Script =>
  script(
    `Find {name} in the contact book and click on their ${goal}.`,
    { ...click('>'), until: '{name}' },
    { click: { near: label } },
  );

const copy = (goal: string, which: ElementQuery = {}): Script =>
  script(
    goal,
    { click: { role: 'textarea', ...which } },
    ...press('ControlOrMeta+A', 'ControlOrMeta+C'),
    { click: { role: 'textbox' } },
    ...press('ControlOrMeta+V'),
    submit,
  );
const scrollTo = (end: string, scroll: 'up' | 'down'): Script =>
  script(`Scroll the textarea to the ${end} of the text hit submit.`, { scroll }, submit);

export const SCRIPTS: Playbook = {
  'click-button': namedButton,
  'unicode-test': namedButton,
  'click-button-sequence': script(
    'Click button {first}, then click button {second}.',
    click('{first}'),
    click('{second}'),
  ),
  'click-checkboxes': checkboxes,
  'click-checkboxes-large': checkboxes,
  'click-checkboxes-transfer': checkboxes,
  'click-link': script('Click on the link "{link}".', click('{link}', { exact: true })),
  'click-option': script('Select {label} and click Submit.', click('{label}'), submit),
  'click-test': script('Click the button.', { click: { role: 'button' } }),
  'click-test-2': buttonByWord,
  'click-test-transfer': buttonByWord,
  'click-widget': either(
    script('Click on a "text" widget.', { click: { role: 'textbox' } }),
    ...(['textarea', 'button', 'checkbox', 'radio'] as const).map((role) =>
      script(`Click on a "${role}" widget.`, { click: { role } }),
    ),
  ),
  'focus-text': script('Focus into the textbox.', { click: { role: 'textbox' } }),
  'focus-text-2': script('Focus into the {nth} input textbox.', { click: { role: 'textbox', nth: '{nth}' } }),

  'choose-list': script(
    'Select {item} from the list and click Submit.',
    { select: '{item}', in: {} },
    submit,
  ),
  'click-scroll-list': script(
    'Select {items} from the scroll list and click Submit.',
    { each: '{items}', do: [{ select: '{item}', in: {} }] },
    submit,
  ),
  'enter-date': script(
    'Enter {month}/{day}/{year} as the date and hit submit.',
    fill('{year}-{month}-{day}'),
    submit,
  ),
  'enter-password': script(
    'Enter the password "{password}" into both text fields and press submit.',
    password,
    fill('{password}', { text: 'Verify password' }),
    submit,
  ),
  'enter-text': enterText,
  'enter-text-dynamic': enterText,
  'enter-text-2': either(
    script(
      'Type "{text}" in all upper case letters in the text input and press Submit.',
      fill('{text|upper}'),
      submit,
    ),
    script(
      'Type "{text}" in all lower case letters in the text input and press Submit.',
      fill('{text|lower}'),
      submit,
    ),
  ),
  'enter-time': script('Enter {time} as the time and press submit.', fill('{time}'), submit),
  'form-sequence-2': script(
    'Check the {radio} radio button and enter the number "{number}" into the {field} textbox.',
    { click: { role: 'radio', nth: '{radio}' } },
    fill('{number}', { role: 'textbox', nth: '{field}' }),
    submit,
  ),
  'login-user': script(LOG_IN, user, password, click('Login')),
  'login-user-popup': script(
    LOG_IN,
    ...['Username', 'Password'].flatMap((label) => [
      click(label, { role: 'textbox' }),
      ifThere(click('Cancel')),
    ]),
    user,
    password,
    click('OK'),
  ),
  'multi-orderings': script(
    'Search for {genre} movies directed by {name} from year {year}.',
    fill('{genre}', { text: 'Genre' }),
    fill('{name}', { text: 'Director' }),
    fill('{year}', { text: 'Year' }),
    submit,
  ),
  'sign-agreement': either(
    script('Click the cancel button.', click('Cancel')),
    script(SIGN, { scroll: 'down' }, fill('{name}', { text: 'Name' }), click('{button}')),
  ),

  'click-collapsible': collapsible,
  'click-collapsible-nodelay': collapsible,
  'click-collapsible-2': sections,
  'click-collapsible-2-nodelay': sections,
  'click-dialog': script('Close the dialog box by clicking the "x".', { click: { role: 'button' } }),
  'click-menu': either(
    script('Select {menu}>{submenu}>{item}', hover('{menu}'), hover('{submenu}'), click('{item}')),
    script('Select {menu}>{item}', hover('{menu}'), click('{item}')),
    script('Select {item}', click('{item}')),
  ),
  'click-tab': script('Click on {tab}.', click('{tab}')),
  'click-tab-2': tabs,
  'click-tab-2-easy': tabs,
  'click-tab-2-medium': tabs,
  'click-tab-2-hard': hunt(TABS, ['2', '3', '4', '5', '6']),
  'use-colorwheel-2': script(
    'Select the following color #{hex} with the color picker and hit Submit.',
    fill('{hex}'), // The picker opens over the button.
    ...press('Tab', 'Enter'),
  ),

  'copy-paste': copy('Copy the text in the textarea below, paste it into the textbox and press Submit.'),
  'copy-paste-2': copy(
    'Copy the text from the {nth} text area below and paste it into the text input, then press Submit.',
    { nth: '{nth}' },
  ),
  'scroll-text-2': either(scrollTo('top', 'up'), scrollTo('bottom', 'down')),
  'phone-book': either(
    contact('phone number', 'Phone'),
    contact('email', 'Email'),
    contact('address', 'Address'),
  ),
};
