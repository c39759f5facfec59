import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { codeOf, fingerprintOf } from '../../base/fingerprint.js';
import { publicFile, WEB_TYPES } from '../public-files.js';

const MENTION = new RegExp(
  String.raw`["'\`(=]([^"'\`()<>=?#:*\n]{1,200}(?:\.(?:${WEB_TYPES.join('|')})|\w/))(?=["'\`)?#\s>])`,
  'gi',
);

/**
 * Fingerprints of pages and scripts, each read once for a suite. A page counts with the files that it names,
 * and that those name. The rest of its folder, where results and notes come and go, does not count.
 */
export class FileFingerprints {
  private readonly known = new Map<string, string>();

  ofCode(file: string): string {
    return this.once(`code\0${file}`, () => fingerprintOf([], codeOf(file)));
  }

  ofPage(folder: string, page: string): string {
    return this.once(`${folder}\0${page}`, () => {
      const paths = new Set([posix.join('/', page)]);
      const files = new Set<string>();
      for (const path of paths) {
        const file = publicFile(folder, path);
        if (!file || files.has(file)) continue;
        files.add(file);
        if (!/\.(x?html?|css|[mc]?jsx?|svg)$/i.test(file)) continue;
        // A script's addresses may be relative to itself or to the page.
        const bases = [path, page].map((each) => posix.join('/', each.replace(/[^/]*\.\w+$/, '')));
        for (const [, name = ''] of readFileSync(file, 'utf8').matchAll(MENTION))
          for (const base of bases) paths.add(posix.resolve(base, unescape(name)));
      }
      return fingerprintOf(
        [],
        [...files].map((file) => this.once(file, () => fingerprintOf([file], null))),
      );
    });
  }

  private once(key: string, make: () => string): string {
    if (!this.known.has(key)) this.known.set(key, make());
    return this.known.get(key)!;
  }
}
