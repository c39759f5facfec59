import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { observe, takeView } from '../../src/agent/observe.js';
import { ActionFailure, type Driver } from '../../src/browser/driver-types.js';
import { defineRoute, markedScreenshot, type OwnRoute, plainScreenshot } from '../../src/config/index.js';
import { UsageError } from '../../src/base/errors.js';
import { measuresOf } from '../../src/models/client/measures.js';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { visit } from '../../src/runtime/visit.js';

const browser = new BrowserSupervisor({});
afterAll(() => browser.close());

const url = 'data:text/html,<button>Save</button><button>Open</button><button>Open</button>';
const onPage = (use: (driver: Driver) => Promise<void>) =>
  visit(browser, { url }, { viewport: { width: 400, height: 200 }, locale: 'en-US' }, use);

async function begin(driver: Driver, own: Partial<OwnRoute>) {
  const definition = defineRoute({ name: 'mine', guide: 'Read.', observe: () => '', ...own });
  const view = await takeView(driver, definition, { scope: 'viewport', model: measuresOf('mock') });
  const route = definition.create();
  return { definition, route, view, seen: await observe(route, view) };
}

test("a route's own mistakes are usage errors that name it", () =>
  onPage(async (driver) => {
    const always = { images: 'always' } as const;
    const mistakes: [object, RegExp][] = [
      [{ observe: () => undefined }, /gave nothing/],
      [{ observe: () => ['a'] }, /gave a list/],
      [{ observe: () => ({ txt: 'a' }) }, /the field "txt"/],
      [{ observe: () => ({ text: 3 }) }, /not a string/],
      [{ observe: (view) => view.nothing.length }, /threw at define\.test\.ts:\d+: Cannot read/],
      [{ observe: () => Promise.reject(new ActionFailure('No.')) }, /threw.*No\./],
      [{ observe: async (view) => ({ image: await plainScreenshot(view) }) }, /set images/],
      [{ ...always, observe: () => 'a' }, /gave no image/],
      [{ ...always, observe: markedScreenshot }, /a bare image/],
      [{ ...always, observe: (view) => ({ image: plainScreenshot(view) }) }, /put await/],
      [{ ...always, observe: () => ({ image: Buffer.from('no') }) }, /cannot be read/],
      [{ targets: ({ id }) => id }, /targets of route mine gave number/],
      [{ targets: ({ role, name }) => `${role} ${name}` }, /gave the id "button Save"/],
    ];
    for (const [own, message] of mistakes) {
      const error = await begin(driver, own).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toMatch(message);
      expect(error.message).toContain('route mine');
    }
  }));

test('an image is measured from its bytes, and memory lasts for one episode', () =>
  onPage(async (driver) => {
    const { definition, route, view, seen } = await begin(driver, {
      images: 'always',
      async observe(view) {
        const image = await plainScreenshot(view);
        const text = `step ${(view.memory.step = Number(view.memory.step ?? 0) + 1)}`;
        return { text, image: { ...image, data: await sharp(image.data).resize(100).png().toBuffer() } };
      },
    });
    expect(seen.image).toMatchObject({ type: 'image/png', width: 100, height: 50 });
    expect((await route.observe(view)).text).toBe('step 2');
    expect((await definition.create().observe(view)).text).toBe('step 1');
  }));

test('targets may be ids of its own, or points of a shrunk image', () =>
  onPage(async (driver) => {
    const ids = await begin(driver, { targets: ({ name }) => name.toLowerCase() });
    const named = (name: string) => ids.route.resolve({ kind: 'name', name }, ids.view, 'control');
    expect(named('save')).toMatchObject({ control: { id: 1 } });
    expect(named('Save')).toMatchObject({ control: { id: 1 } });
    expect(() => named('close')).toThrow(ActionFailure);
    expect(() => named('open')).toThrow(UsageError);

    const { route, view } = await begin(driver, {
      ...{ targets: 'points', images: 'always', imageWidth: 200 },
      observe: async (view) => ({ image: await plainScreenshot(view) }),
    });
    expect(await route.resolve({ kind: 'point', point: { x: 50, y: 20 } }, view, 'place')).toEqual({
      point: { x: 100, y: 40 },
    });
  }));
