import { listen, patch } from './patch.js';
import { BACKGROUND, begin, end } from './work.js';

/** A step through history may lead nowhere, and then nothing is heard of it. */
const HISTORY_PATIENCE_MS = 500;

let download = false;

export function watchNavigation(): void {
  let traversal = BACKGROUND;
  for (const name of ['back', 'forward', 'go']) {
    patch(History.prototype, name, (call) => {
      traversal = begin(0, HISTORY_PATIENCE_MS);
      return call();
    });
  }
  listen(window, ['popstate'], () => end(traversal));
  const navigation = Reflect.get(window, 'navigation') as unknown;
  if (!(navigation instanceof EventTarget)) return;
  listen(navigation, ['navigate'], (event) => {
    download ||= typeof Reflect.get(event, 'downloadRequest') === 'string';
  });
}

export function takeDownload(): boolean {
  const taken = download;
  download = false;
  return taken;
}
