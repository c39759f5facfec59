// Deploys the seed flows again, which is much quicker than restarting Node-RED.
import { readFileSync } from 'node:fs';

const response = await fetch(`http://127.0.0.1:${process.env.PORT}/flows`, {
  method: 'POST',
  headers: { 'Content-Type': 'application/json' },
  body: readFileSync('seed/flows.json'),
});
if (!response.ok) throw new Error(`Node-RED refused the seed flows with status ${response.status}.`);
