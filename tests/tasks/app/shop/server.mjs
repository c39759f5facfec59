// A small shop for the tests. It keeps its prices in ROUTEBENCH_DATA and its sessions in memory, and appends what it does to LOG.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const { PORT, HOST, ROUTEBENCH_DATA, LOG, OPEN_SHOP, WITH_CHILD, OPENAI_API_KEY, COPY_OF_KEY } = process.env;
const PASSWORD = 'Blue#Kettle42';
const file = `${ROUTEBENCH_DATA}/db.json`;
const db = JSON.parse(readFileSync(file, 'utf8'));
const log = (entry) => LOG && appendFileSync(LOG, `${JSON.stringify(entry)}\n`);

const signInPage = `<form method="post" action="/login">
  <label>Password <input type="password" name="password"></label> <button>Sign in</button>
</form>`;
const shopPage = (host) => `<h1>Prices</h1>
  <p>Share ${host} or <a href="http://127.0.0.1:${PORT}/account">http://127.0.0.1:${PORT}/account</a></p>
  <p>Kettle costs ${db.prices[0].price}</p>
  <form method="post" action="/price"><label>Price <input name="price"></label> <button>Save</button></form>
  <label>Price list <input type="file" onchange="upload(this.files[0])"></label>
  <a href="/logout">Sign out</a> <a href="/crash">Crash</a>
  <script>
    const upload = (body) => fetch('/import', { method: 'POST', body }).then(() => location.reload());
  </script>`;

async function respond(request, response) {
  const body = await text(request);
  const form = new URLSearchParams(body);
  const session = request.headers.cookie?.split('=')[1];
  const html = (page) => response.setHeader('content-type', 'text/html').end(page);
  const goTo = (path) => {
    response.writeHead(303, { location: `http://localhost:${PORT}${path}` }).end();
  };
  const setPrice = (price) => {
    db.prices[0].price = Number(price);
    writeFileSync(file, JSON.stringify(db));
  };

  if (request.url === '/health') return response.end();
  if (request.url === '/reset') return response.end(setPrice(40));
  if (request.url === '/login' && form.get('password') !== PASSWORD) return html(signInPage);
  if (request.url === '/login') {
    log({ event: 'login' });
    db.sessions.push(randomUUID());
    response.setHeader('set-cookie', `session=${db.sessions.at(-1)}; HttpOnly`);
    return goTo('/');
  }
  if (!OPEN_SHOP && !db.sessions.includes(session)) return goTo('/login');
  if (request.method === 'POST' && request.headers.origin !== `http://localhost:${PORT}`)
    return response.writeHead(403).end();
  if (request.url === '/') return html(shopPage(request.headers.host));
  if (request.url === '/account') return html(`<p>Your password is ${PASSWORD}</p>`);
  if (request.url === '/api/prices') return response.end(JSON.stringify(db.prices));
  if (request.url === '/api/broken') return response.writeHead(500).end();
  if (request.url === '/api/by-token')
    return response.writeHead(request.headers.authorization ? 200 : 401).end();
  if (request.url === '/crash') throw new Error('The shelf fell.');
  if (request.url === '/logout') db.sessions = [];
  else if (request.url === '/price') setPrice(form.get('price'));
  else if (request.url === '/import') setPrice(body.trim().split(',').at(-1));
  else return response.writeHead(404).end();
  goTo('/');
}

// It is in a process group of its own and ignores SIGTERM, so it is as hard to stop as a child can be.
const stubborn = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 120_000)';
const child = WITH_CHILD && spawn(process.execPath, ['-e', stubborn], { detached: true, stdio: 'ignore' });
const pids = [process.pid, child?.pid].filter(Boolean);
log({ event: 'start', port: PORT, data: ROUTEBENCH_DATA, pids, keys: [OPENAI_API_KEY, COPY_OF_KEY] });
createServer(respond).listen(PORT, HOST);
