// Serves an app's page and stylesheets with the fonts that its icons need, so that a screenshot shows them offline and
// on any machine. Otherwise the image routes would lose tasks for a reason that is not the model's.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import express, { type Router } from 'express';

export const FONT_PACKAGES = { 'material-icons': '1.13.14', '@fontsource-variable/noto-emoji': '5.3.1' };

/** Two apps draw their icons with this font. Without it, each is a clipped word such as "arrow_back". */
const GOOGLE_ICONS = 'https://fonts.googleapis.com/icon?family=Material+Icons';
/** Others use emoji, which are empty boxes on a Linux with no emoji font. */
const EMOJI_FONT = "'Noto Emoji Variable'";
/** The font also has wide digits for keycaps, which must not replace those of ordinary text. */
const LATIN_RANGES = /U\+[\da-f]{2}(-[\da-f]{2})?,/g;
/** A button inherits no font. Chromium gives it Arial, and any rule of the app's outranks this one. */
const EMOJI_STYLE = `<link rel="stylesheet" href="/fonts/emoji/index.css">
<style>@layer { button { font-family: Arial, ${EMOJI_FONT} } }</style>`;

/** `modules` is the node_modules folder that holds the font packages. */
export function pagesWithFonts(appFolder: string, modules: string): Router {
  const router = express.Router();
  router.get(['/', '/index.html'], async (_request, response) => {
    const html = await readFile(join(appFolder, 'index.html'), 'utf8');
    response.send(
      html.replace(GOOGLE_ICONS, '/fonts/icons/filled.css').replace('</head>', `${EMOJI_STYLE}$&`),
    );
  });
  router.get(/^\/css\/[\w-]+\.css$/, async (request, response) => {
    const css = await readFile(join(appFolder, request.path), 'utf8');
    response.type('css').send(css.replaceAll('sans-serif', `sans-serif, ${EMOJI_FONT}`));
  });
  router.use('/fonts/icons', express.static(join(modules, 'material-icons', 'iconfont')));
  const emoji = join(modules, '@fontsource-variable', 'noto-emoji');
  router.get('/fonts/emoji/index.css', async (_request, response) => {
    const css = await readFile(join(emoji, 'index.css'), 'utf8');
    response.type('css').send(css.replace(LATIN_RANGES, ''));
  });
  router.use('/fonts/emoji', express.static(emoji));
  return router;
}
