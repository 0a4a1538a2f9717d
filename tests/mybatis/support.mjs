// @ts-nocheck
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { scratchFolder } from '../e2e/support/scratch.mjs';

export const mapperXml = 'src/main/resources/mapper/CustomerMapper.xml';
export const mapperJava = 'src/main/java/com/shop/mapper/CustomerMapper.java';

/** A copy of the sample project, which a test may change. */
export function workspace() {
  const root = path.join(scratchFolder(), 'shop');
  fs.cpSync(fileURLToPath(new URL('workspace', import.meta.url)), root, { recursive: true });
  const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
  return {
    root,
    read,
    write(file, content) {
      fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      fs.writeFileSync(path.join(root, file), content);
      return file;
    },
    /** The arguments that name the first line with that text. */
    at: (filePath, text) => ({ filePath, line: read(filePath).split('\n').findIndex((line) => line.includes(text)) + 1 }),
  };
}

/** Settings whose only source cannot be reached: its socket would be in an empty folder. */
export const withoutDatabase = (root, more) => ({
  sources: { shop: { url: `postgresql:///shop?host=${encodeURIComponent(scratchFolder())}` } },
  workspace: { root, ...more },
});

export const oneLine = (text) => text.replaceAll('\n', ' ');

/** The statements of a script with `-- Name:` headers, as [name, sql]. */
export const statementsOf = (script) => [...script.matchAll(/^-- Name: (.*)\n([^]*?);\n(?=\n-- Name|$(?![^]))/gm)].map((found) => found.slice(1));
