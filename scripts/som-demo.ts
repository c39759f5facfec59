// Draws results/som_demo.png: what the vision route is sent for one of the built-in tasks.
import { join } from 'node:path';
import sharp from 'sharp';
import { builtInTasks } from '../benchmarks/tasks/index.js';
import { launchBrowser } from '../src/browser/launch/launch.js';
import { packageRoot } from '../src/base/paths.js';
import { markedScreenshot } from '../src/routes/marks/screenshot.js';
import { visit } from '../src/runtime/visit.js';
import { selectTasks } from '../src/tasks/select.js';

const file = join(packageRoot, 'results', 'som_demo.png');
const browser = await launchBrowser();
for (const task of selectTasks(builtInTasks, ['unnamed-icons'])) {
  const scene = await task.open(1);
  await visit(browser, scene, { viewport: { width: 1280, height: 800 }, locale: 'en-US' }, async (driver) => {
    const snapshot = await driver.snapshot('viewport');
    const { data } = await markedScreenshot({ snapshot, screenshot: () => driver.screenshot() });
    await sharp(data).png({ palette: true }).toFile(file);
  });
  await scene.close();
}
await browser.close();
console.log(`Wrote ${file}`);
