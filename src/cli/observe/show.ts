import { statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { observe, takeView, warmUp } from '../../agent/observe.js';
import { launchBrowser } from '../../browser/launch/launch.js';
import { chooseRoute } from '../../config/routes.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { measuresOf } from '../../models/client/measures.js';
import type { Image } from '../../models/model.js';
import { plain } from '../../base/plain-text.js';
import { markedScreenshot } from '../../routes/marks/screenshot.js';
import { withHints } from '../../routes/custom/public-snapshot.js';
import { chooseTasks } from '../../runner/suites.js';
import { type FirstPage, visit } from '../../runtime/visit.js';
import { startApps, stopApps, type Task } from '../../tasks/task.js';
import { interruption } from '../interrupt.js';
import type { ObserveFlags } from '../observe.js';

function urlOf(address: string): string {
  if (/^(https?|file):\/\//i.test(address) && URL.canParse(address)) return address;
  if (statSync(address, { throwIfNoEntry: false })?.isFile()) return pathToFileURL(resolve(address)).href;
  throw new UsageError(`${address} is neither a file nor an address that starts with http:// or https://.`);
}

/** The first task that the flags choose, if they are about tasks at all. */
async function chooseTask(flags: ObserveFlags): Promise<Task | undefined> {
  if ((flags.suite ?? flags.task) === undefined) return undefined;
  const [task, another] = await chooseTasks(flags);
  if (another) console.error(plain(`Showing the task ${task!.id}; choose another with --task.`));
  return task;
}

/** Opens a task as an episode would, with its app, set-up and login, and hands its page at `path` to `use`. */
async function withTask(
  task: Task,
  path: string | undefined,
  use: (page: FirstPage) => Promise<void>,
): Promise<void> {
  try {
    await startApps([task]);
    const scene = await task.open(1);
    await use({ ...scene, url: new URL(path ?? scene.url, scene.url).href }).finally(() => scene.close());
  } finally {
    await stopApps([task]);
  }
}

/** A file of the image's own type holds it byte for byte as a model would get it. */
async function saveImage({ data, type }: Image, file: string): Promise<void> {
  const { default: sharp } = await import('sharp');
  try {
    await mkdir(dirname(file), { recursive: true });
    const isOwnType = type === `image/${extname(file).slice(1).toLowerCase().replace('jpg', 'jpeg')}`;
    await (isOwnType ? writeFile(file, data) : sharp(data).toFile(file));
  } catch (error) {
    throw new UsageError(`Cannot write ${file}: ${messageOf(error)}.`);
  }
}

export async function showObservation(address: string | undefined, flags: ObserveFlags): Promise<void> {
  const task = await chooseTask(flags);
  if (!task && address === undefined)
    throw new UsageError('Give an address or a file, or a task with --suite and --task.');
  const page = task ?? { url: urlOf(address!) };
  const route = await chooseRoute(flags.route, flags);
  if (flags.image !== undefined && !/^\.(jpe?g|png|webp)$/i.test(extname(flags.image)))
    throw new UsageError('The file for --image must end in .jpg, .png or .webp.');

  const [browser] = await Promise.all([launchBrowser(flags), warmUp([route])]);
  interruption().addEventListener('abort', () => {
    task?.app?.cancelStarts();
    void browser.close();
  });
  const show = (firstPage: FirstPage): Promise<void> =>
    visit(browser, firstPage, flags, async (runtime) => {
      const start = performance.now();
      const view = await takeView(runtime, route, { scope: flags.scope, model: measuresOf('mock') });
      const { snapshot } = view;
      const instance = route.create();
      const { text, image } = await observe(instance, view);
      const ms = Math.round((performance.now() - start) * 10) / 10;
      const tokens = measuresOf('mock').estimate(text, image);
      if (flags.image !== undefined) await saveImage(image ?? (await markedScreenshot(view)), flags.image);

      const size = image && { width: image.width, height: image.height };
      const facts = {
        route: route.name,
        text,
        image: size,
        tokens,
        ms,
        cut: snapshot.cut,
        elements: snapshot.controls.map((control) => ({
          ...withHints(control),
          id: instance.nameOf?.(control) ?? control.id,
        })),
      };
      console.log(flags.json ? JSON.stringify(facts, null, 2) : text.split('\n').map(plain).join('\n'));
      if (flags.json) return;
      const unsaved = image && flags.image === undefined ? '; save the screenshot with --image FILE' : '';
      console.error(`\n${snapshot.controls.length} elements, about ${tokens} tokens, ${ms} ms${unsaved}`);
    });
  try {
    await ('open' in page ? withTask(page, address, show) : show(page));
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`Cannot observe ${address ?? task?.id}: ${messageOf(error)}`);
  } finally {
    await browser.close();
  }
}
