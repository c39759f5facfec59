// Stagehand as a routebench agent.
//   npm install --prefix examples/stagehand
//   npm run bench -- --model openai:gpt-4.1-mini --route agent --agent "node examples/stagehand/agent.js"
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
