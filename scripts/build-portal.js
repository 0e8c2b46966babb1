// Bundles the portal with its libraries and fonts, so that it loads nothing from other hosts.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const OUT = 'dist/portal';

export async function buildPortal() {
  const { metafile } = await build({
    entryPoints: { portal: 'portal/main.tsx', styles: 'portal/styles/index.css' },
    outdir: OUT,
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox128', 'safari17.5'],
    loader: { '.woff2': 'file' },
    external: ['/portal/*'],
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  cpSync('portal/public', OUT, { recursive: true });
  writeFileSync(join(OUT, 'licenses.txt'), licencesOf(Object.keys(metafile.inputs)));
}

/** The licence of each bundled package, which has to travel with its code. */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  return sections.join(`\n${'-'.repeat(80)}\n`);
}
