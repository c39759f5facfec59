// Stagehand as a routebench agent.
//   npm install --prefix examples/stagehand
//   npm run bench -- --model PROVIDER:NAME --route agent --agent "node examples/stagehand/agent.js"
//
// The model must take tool calls through chat completions. OpenAI's gpt-6-luna is reported to refuse them unless
// reasoning is turned off, which this version's agent does not ask for.
import { Stagehand } from '@browserbasehq/stagehand';
import { z } from 'zod';

const { env } = process;
const stagehand = new Stagehand({
  // A local browser and no hosted API: nothing is sent to Browserbase.
  env: 'LOCAL',
  disableAPI: true,
  localBrowserLaunchOptions: { cdpUrl: env.ROUTEBENCH_CDP_URL },
  model: {
    modelName: `openai/${env.ROUTEBENCH_MODEL}`,
    baseURL: env.OPENAI_BASE_URL,
    apiKey: env.OPENAI_API_KEY,
    openaiEndpointFormat: 'chat',
  },
  // For `output`, below.
  experimental: true,
  verbose: 0,
});
await stagehand.init();

const { success, message, output } = await stagehand.agent({ mode: 'dom' }).execute({
  instruction: env.ROUTEBENCH_GOAL,
  maxSteps: Number(env.ROUTEBENCH_MAX_STEPS),
  output: z.object({ answer: z.string().describe('The answer alone, or nothing if none was asked for') }),
});
await stagehand.close();

console.log((success ? (output?.answer ?? '') : `FAIL: ${message}`).replace(/\s+/g, ' '));
