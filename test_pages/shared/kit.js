// What every test page is built with: templates, events, and the line to its episode's server.

export const query = Object.fromEntries(new URLSearchParams(location.search));

function markupOf(value) {
  if (Array.isArray(value)) return value.map(markupOf).join('');
  return value?.markup ?? String(value ?? '').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** A template in which values stay text, unless they are templates or icons. */
export const html = (strings, ...values) => ({
  markup: String.raw({ raw: strings }, ...values.map(markupOf)),
});

/** Fills an element, given itself or its selector. */
export function show(target, content) {
  (typeof target === 'string' ? document.querySelector(target) : target).innerHTML = markupOf(content);
}

export const options = (labels) => labels.map((label) => html`<option>${label}</option>`);

/** Labels with their values, a pair a line. */
export const facts = (pairs) =>
  html`<dl>
    ${Object.entries(pairs).map(
      ([label, value]) =>
        html`<div>
          <dt>${label}</dt>
          <dd>${value}</dd>
        </div>`,
    )}
  </dl>`;

export const table = (headings, rows) =>
  html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => html`<th>${heading}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (cells) =>
          html`<tr>
            ${cells.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;

/** Calls `handle(dataset, element)` on a click on any element that now matches. */
export function onClick(selector, handle, root = document) {
  for (const element of root.querySelectorAll(selector))
    element.addEventListener('click', () => handle(element.dataset, element));
}

/** Calls `handle(fields)` when the form is sent. */
export function onSubmit(handle, root = document) {
  root.querySelector('form').addEventListener('submit', (event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target, event.submitter)];
    handle(Object.fromEntries(fields.map(([name, value]) => [name, value.trim()])));
  });
}

/** Tells the server what happened. It blocks, so that a check can never overtake the action before it. */
export function report(name, detail = {}) {
  const request = new XMLHttpRequest();
  request.open('POST', '/events', false);
  request.setRequestHeader('content-type', 'application/json');
  request.send(JSON.stringify({ name, detail }));
}

/** Calls one of the task's `api` functions. */
export async function ask(name, fields = {}) {
  const headers = { 'content-type': 'application/json' };
  return (await fetch(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(fields) })).json();
}

/** Gives an element a shadow root with the page's styles and this content. */
export function shadow(host, mode, content) {
  const root = host.attachShadow({ mode });
  const styles = new CSSStyleSheet();
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  styles.replaceSync(
    rules
      .filter((rule) => rule instanceof CSSStyleRule)
      .map((rule) => rule.cssText)
      .join(''),
  );
  root.adoptedStyleSheets = [styles];
  show(root, content);
  return root;
}

/** Clears a canvas and gives its drawing tools, once the font is there. */
export async function painter(canvas) {
  await document.fonts.load('16px "Inter Variable"', 'a0');
  const context = canvas.getContext('2d');
  context.reset();
  return {
    box(x, y, width, height, colour, radius = 0) {
      context.fillStyle = colour;
      context.beginPath();
      context.roundRect(x, y, width, height, radius);
      context.fill();
    },
    write(words, x, y, { size = 16, weight = 400, colour = '#111827', align = 'left' } = {}) {
      context.font = `${weight} ${size}px "Inter Variable"`;
      Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: 'middle' });
      context.fillText(words, x, y);
    },
  };
}
