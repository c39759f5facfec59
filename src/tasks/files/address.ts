import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { isFolder } from '../../base/files.js';
import { isInside, publicFile } from '../public-files.js';
import type { AppPool } from '../app/pool.js';
import { FieldError, type FieldPath, suggest } from '../../base/field-errors.js';

/** Where a task starts: on a live site, at a path of its app, or on a page of its own folder (`rest` is the query and # part). */
export type Start = { live: string } | { app: AppPool; path: string } | { page: string; rest: string };

const wrong = (message: string): FieldError => new FieldError(['url'], message);

function whyMissing(file: string, typed: string): string {
  if (/^[a-z]:[\\/]/i.test(typed) && sep === '/')
    return 'that is a path on another machine; give it from the task file, such as ./shop/index.html.';
  let lost = file;
  while (!isFolder(dirname(lost))) lost = dirname(lost);
  const others = readdirSync(dirname(lost)).filter((name) => !name.startsWith('.'));
  const hint = others.length > 0 ? suggest(basename(lost), others) : 'it is empty.';
  return `there is no "${basename(lost)}" in ${dirname(lost)}; ${hint}`;
}

/** The file or folder that a field names, from the task file's folder. */
export function pathFrom(folder: string, typed: string, field: FieldPath): string {
  const path = resolve(folder, typed.trim().replaceAll('\\', '/'));
  if (existsSync(path)) return path;
  throw new FieldError(field, whyMissing(path, typed));
}

/** With an app, a `url` is a path on it, unless it starts with ./ or names another site. */
export function startOf(url: string, folder: string, app?: AppPool): Start {
  if (app && /^(https?:\/\/)?(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/i.test(url))
    throw wrong('each copy of the app has a port of its own, so give only the path, such as /orders.');
  if (app && !/^(\.[\\/]|[a-z]+:)/i.test(url)) return { app, path: url.replace(/^\/*/, '/') };
  if (/^https?:\/\//i.test(url)) {
    if (URL.canParse(url)) return { live: url };
    throw wrong('that is not a web address; write it like https://example.com/orders.');
  }
  if (/^(?!file:|localhost:)[a-z][a-z-]+:/i.test(url))
    throw wrong('give an http(s) address, or a file in the folder of the task file.');
  const [, typed = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(url) ?? [];
  const path = /^file:\/\/\//i.test(typed) ? fileURLToPath(typed) : typed.replaceAll('\\', '/');
  const places = [resolve(folder, path), resolve(folder, unescape(path)), resolve(folder, `./${path}`)];
  const file = places.find((place) => existsSync(place) && (isInside(folder, place) || place !== sep));
  if (!file && /^(localhost|www\.|[\w.-]+(:\d+|\.(com|org|net|io|dev|app|cn)\b))/.test(typed))
    throw wrong('start a web address with http:// or https://.');
  if (!file) throw wrong(whyMissing(resolve(folder, path), typed));
  if (!isInside(folder, file))
    throw wrong("only the task file's own folder is served; move the task file to a folder above the page.");
  const page = relative(folder, file).split(sep).join('/');
  if (publicFile(folder, page)) return { page, rest };
  throw wrong('that is not served: name a web page in this folder, not a hidden file or a link out of it.');
}

/** The origin of a site in `allow`, where a bare host means https. */
export function allowedOrigin(site: string): string {
  const scheme = /^(localhost|127\.0\.0\.1)\b/.test(site) ? 'http' : 'https';
  const url = URL.parse(site.includes('://') ? site : `${scheme}://${site}`);
  if (url && /^https?:$/.test(url.protocol) && url.pathname === '/' && !/[*]|%2a/i.test(url.host))
    return url.origin;
  throw new FieldError(
    ['allow'],
    `name each site in full and with no path, such as https://pay.example.com.`,
  );
}
