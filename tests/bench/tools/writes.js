// How many audited, committed records a second go in, from one writer and from fifty.

import { engines, withWriter, writable } from '../../writes/support.mjs';

const seconds = 2;

for (const engine of engines) {
  const database = engine.create(`CREATE TABLE note (id ${engine.serial}, body VARCHAR(40));`);
  await withWriter(writable(database), async (/** @type {any} */ gateway) => {
    for (const writers of [1, 50]) {
      const start = performance.now();
      let count = 0;
      const write = async () => {
        for (; performance.now() - start < seconds * 1000; ++count) await gateway.answer('add_record', { table: 'note', values: { body: 'a note' } });
      };
      await Promise.all(Array.from({ length: writers }, write));
      const rate = Math.round((count * 1000) / (performance.now() - start));
      console.log(`| add_record on ${engine.flavour()}, ${writers} at a time | ${rate} a second | none |`);
    }
  });
}
