// Stagehand as a routebench agent. It needs Node 22.18 or later, and a whole Chrome or Chromium, since it runs as an
// extension and routebench's usual headless shell cannot load one.
//
//   npm install --prefix examples/stagehand
//   npm run bench -- --model openai:gpt-6-luna --route agent --browser chromium --max-steps 40 \
//     --agent "node examples/stagehand/agent.js"
//
// Stagehand 4 has no loop of its own, so this file has a small one. Each action takes two model calls: one to choose
// it, and one in which Stagehand finds its element.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { localBrowser, Stagehand } from '@browserbasehq/stagehand';
import { generateText, jsonSchema, Output } from 'ai';
import { once } from 'node:events';
import { z } from 'zod';

const { env } = process;
const clients = {
  responses: createOpenAI().responses,
  chat: createOpenAI().chat,
  messages: createAnthropic(),
};
const model = clients[env.ROUTEBENCH_API](env.ROUTEBENCH_MODEL);

const textPart = (text) => ({ type: 'text', text });
const imagePart = (data, mediaType) => ({ type: 'file', mediaType, data: { type: 'data', data } });

/** The model's reply, as JSON of the given schema. */
async function ask(instructions, messages, schema) {
  if (env.ROUTEBENCH_API !== 'chat') {
    const output = Output.object({ schema: jsonSchema(schema) });
    return (await generateText({ model, instructions, messages, output })).output;
  }
  // Many chat servers ignore or refuse a response format, so the schema goes in the prompt.
  const withSchema = `${instructions}\n\nReply only with JSON of this schema: ${JSON.stringify(schema)}`;
  const { text } = await generateText({ model, instructions: withSchema, messages });
  return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

/** Stagehand's own model calls. It has no setting for a base URL, so they come here to reach the proxy. */
async function generate({ systemPrompt = '', messages, responseFormat }) {
  const toPart = (block) =>
    block.type === 'image' ? imagePart(block.data, block.mimeType) : textPart(block.text);
  const converted = messages.map(({ role, content }) => ({ role, content: [content].flat().map(toPart) }));
  const reply = await ask(systemPrompt, converted, responseFormat.schema);
  const content = textPart(JSON.stringify(reply));
  return { role: 'assistant', content, outputFormat: 'json_schema', structuredContent: reply };
}

const INSTRUCTIONS = `You do a task in a web browser, one step at a time. Choose the next step:
- act: "text" is one action in words, such as "click the Save button".
- look: get a screenshot, for what the page's tree does not show.
- finish: "text" is the answer alone, or empty if none was asked for.
- fail: "text" says why the task cannot be done.`;
const STEP = z.toJSONSchema(z.object({ step: z.enum(['act', 'look', 'finish', 'fail']), text: z.string() }));

/** Plays until the model ends the task, or routebench ends the program at its step limit. */
async function play(browser, stagehand) {
  const history = [];
  for (let wantsToLook = false; ;) {
    const page = await browser.context.activePage();
    const { formattedTree } = await page.snapshot();
    const content = [
      textPart(`Task: ${env.ROUTEBENCH_GOAL}\n\nSo far:\n${history.join('\n')}\n\nPage:\n${formattedTree}`),
      ...(wantsToLook ? [imagePart(await page.screenshot(), 'image/png')] : []),
    ];
    const { step, text } = await ask(INSTRUCTIONS, [{ role: 'user', content }], STEP);
    if (step === 'finish') return text;
    if (step === 'fail') return `FAIL: ${text}`;
    wantsToLook = step === 'look';
    const result = wantsToLook ? 'ok' : await stagehand.act(text).then(({ data }) => data.message, String);
    history.push(`${step} ${text}: ${result}`);
  }
}

/**
 * Stagehand acts through a content script, which Chrome adds only to pages that load after the extension. The task's
 * page is open already, and some tasks do not survive a reload, so the extension is asked to add the script now.
 */
async function addContentScript() {
  const targets = await (await fetch(`http://${new URL(env.ROUTEBENCH_CDP_URL).host}/json`)).json();
  const worker = targets.find(({ url }) => /^chrome-extension:.*\/service-worker\.js$/.test(url));
  const expression = `chrome.tabs.query({ url: '<all_urls>' }).then(([{ id: tabId }]) =>
    chrome.scripting.executeScript({ target: { tabId, allFrames: true }, files: ['content-script.js'] }))`;
  const socket = new WebSocket(worker.webSocketDebuggerUrl);
  await once(socket, 'open');
  socket.send(
    JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression, awaitPromise: true } }),
  );
  const [{ data }] = await once(socket, 'message');
  socket.close();
  if (data.includes('exceptionDetails')) throw new Error(`Stagehand's content script did not load: ${data}`);
}

// With no `telemetry` and no `apiKey`, Stagehand sends nothing to Browserbase or anyone else.
const browser = await localBrowser.connect({ cdpUrl: env.ROUTEBENCH_CDP_URL });
const stagehand = await Stagehand.create({ browser, model: { generate }, logging: { level: 'off' } });
await addContentScript();
const answer = await play(browser, stagehand);
await stagehand.close();
await browser.close();
console.log(answer.replace(/\s+/g, ' '));
