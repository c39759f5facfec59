// A real Redis on a free loopback port, and a tap that records every byte sent to it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export { hasRedis } from '../../../scripts/redis.mjs';

export const PASSWORD = 'a-redis-password';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

const urlAt = (port) => `redis://:${PASSWORD}@127.0.0.1:${port}`;

export async function startRedis({ persistent = false } = {}) {
  const [port, dir] = [await freePort(), mkdtempSync(join(tmpdir(), 'routebench-redis-'))];
  const settings = {
    port,
    dir,
    bind: '127.0.0.1',
    save: '',
    requirepass: PASSWORD,
    appendonly: persistent ? 'yes' : 'no',
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  let server;
  const start = () =>
    new Promise<void>((resolve, reject) => {
      let log = '';
      server = spawn('redis-server', args).on('error', reject);
      server.on('exit', () => reject(new Error(log)));
      server.stdout.on('data', (text) => /ready to accept/i.test((log += text)) && resolve());
    });
  const kill = async () => server.kill('SIGKILL') && (await once(server, 'exit'));
  await start();
  onTestFinished(async () => {
    await kill();
    rmSync(dir, { recursive: true, force: true });
  });
  const env = { ...process.env, REDISCLI_AUTH: PASSWORD };
  const cli = (...words) =>
    execFileSync('redis-cli', ['-p', String(port), ...words], { env, encoding: 'utf8' }).trim();
  return { url: urlAt(port), port, start, kill, cli };
}

export async function tap(redis) {
  const sent: Buffer[][] = [];
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const [onward, chunks] = [connect(redis.port, '127.0.0.1'), []];
    sent.push(chunks);
    client.on('data', (chunk) => chunks.push(chunk));
    for (const [from, to] of [
      [client, onward],
      [onward, client],
    ]) {
      sockets.add(from.setNoDelay());
      from
        .on('error', () => {})
        .on('close', () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  onTestFinished(cut);
  return {
    cut,
    url: urlAt((server.address() as AddressInfo).port),
    traffic: () => sent.map((chunks) => Buffer.concat(chunks).toString('latin1')).join('\n'),
  };
}
