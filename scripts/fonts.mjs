// Builds dist/fonts, which gives Chromium on Linux a font for Chinese when the machine has none. Without one it draws
// boxes, and the image routes lose. The package's WOFF2 files are unpacked because Chromium reads that format only
// from the web.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import decompress from 'woff2-encoder/decompress';
import { readJson, root } from './sources.mjs';

const source = join(root, 'node_modules', '@fontsource-variable', 'noto-sans-sc');
const target = join(root, 'dist', 'fonts');
const configFile = 'fallback.conf';

const config = (version) => `<?xml version="1.0"?>
<!-- The machine's own fonts, then Noto Sans SC ${version} for characters that none of them has. -->
<fontconfig>
  <include ignore_missing="yes">fonts.conf</include>
  <dir prefix="relative">.</dir>
  <!-- No page asks for this family, and a decorative font ranks below ordinary ones, so other text stays as it was. -->
  <match target="scan">
    <test name="file" compare="contains"><string>routebench-fallback-</string></test>
    <edit name="family" mode="assign_replace"><string>routebench fallback</string></edit>
    <edit name="decorative" mode="assign_replace"><bool>true</bool></edit>
  </match>
</fontconfig>
`;

export async function buildFallbackFont() {
  const wanted = config(readJson(join(source, 'package.json')).version);
  const isBuilt = () =>
    existsSync(join(target, configFile)) && readFileSync(join(target, configFile), 'utf8') === wanted;
  if (isBuilt()) return;

  const draft = `${target}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  for (const file of readdirSync(join(source, 'files'))) {
    // The numbered subsets hold the Chinese characters. The named ones, such as Latin, are left out.
    const [, subset] = /-(\d+)-wght-normal\.woff2$/.exec(file) ?? [];
    if (subset === undefined) continue;
    const font = await decompress(readFileSync(join(source, 'files', file)));
    writeFileSync(join(draft, `routebench-fallback-${subset}.ttf`), font);
  }
  writeFileSync(join(draft, 'LICENSE'), readFileSync(join(source, 'LICENSE')));
  writeFileSync(join(draft, configFile), wanted);
  // Another build may have got there meanwhile.
  if (isBuilt()) return rmSync(draft, { recursive: true });
  rmSync(target, { recursive: true, force: true });
  renameSync(draft, target);
}
