import { expect, onTestFinished, test, vi } from 'vitest';
import { launchBrowser } from '../../src/browser/launch/launch.js';

/** A screenshot of each piece of markup. */
async function draw(pages) {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 500, height: 400 } });
  const images = [];
  for (const markup of pages) {
    await page.setContent(markup);
    images.push((await page.screenshot()).toString('base64'));
  }
  return images;
}

const FAMILIES = ['serif', 'sans-serif', 'monospace', 'system-ui', 'Arial', "'Noto Sans SC'"];
const OTHER_TEXT = ['en', 'zh-CN']
  .flatMap((language) =>
    FAMILIES.map(
      (family) =>
        `<div lang="${language}" style="font-family:${family}">Größe 42 “Да” … × ★✓→ <b>bold ★</b> <i>italic →</i></div>`,
    ),
  )
  .join('');

test.runIf(process.platform === 'linux')(
  "Chinese is drawn whatever fonts the machine has, and other text is drawn in the machine's own",
  async () => {
    const [other, ...chinese] = await draw([OTHER_TEXT, ...'订单取消訂あ']);
    // Every missing character is drawn as the same box.
    expect(new Set(chinese).size).toBe(chinese.length);

    vi.stubEnv('FONTCONFIG_FILE', '/etc/fonts/fonts.conf');
    onTestFinished(() => void vi.unstubAllEnvs());
    const [withoutFallback] = await draw([OTHER_TEXT]);
    expect(other === withoutFallback).toBe(true);
  },
);
