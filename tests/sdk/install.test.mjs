// A stranger builds the example against an installation that has been moved, and gives it to a running gateway.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { eventually, required, run, scratchFile, scratchFolder } from '../e2e/support/scratch.mjs';

const cmake = required('CMAKE');
const home = scratchFolder();
const [prefix, example] = ['moved here', 'my driver'].map((name) => path.join(home, name));
run([cmake, '--install', required('BUILD'), '--prefix', path.join(home, 'first')]);
fs.renameSync(path.join(home, 'first'), prefix);
fs.cpSync(path.join(prefix, 'share/sluice/example'), example, { recursive: true });

process.env.SLUICE = path.join(prefix, 'bin/sluice');
const { sluice, settingsFile, withGateway } = await import('../e2e/support/gateway.mjs');

const planets = `tsv:${path.join(example, 'planets.tsv')}`;
const sql = 'SELECT * FROM data';
const csv = 'planet,place,found_by\nEarth,3,\nMars,4,\nUranus,7,Herschel\nNeptune,8,"Galle, Le Verrier"\n';

function built(project, ...options) {
  const folder = scratchFolder();
  run([cmake, '-G', 'Ninja', '-S', project, '-B', folder, `-DCMAKE_PREFIX_PATH=${prefix}`, ...options]);
  run([cmake, '--build', folder]);
  return folder;
}

const ways = {
  CMake: () => path.join(built(example), 'tsv.so'),
  'pkg-config': () => {
    const file = path.join(scratchFolder(), 'tsv.so');
    const flags = run(['pkg-config', '--cflags', '--libs', 'sluice'], { env: { PKG_CONFIG_PATH: path.join(prefix, 'lib/pkgconfig') } });
    run(['xargs', required('CC'), '-shared', '-o', file, path.join(example, 'tsv.c')], { input: flags });
    return file;
  },
  'the frozen header of version 1': () => required('FROZEN'),
};

for (const [way, build] of Object.entries(ways)) {
  it(`serves the example, built with ${way}, as soon as it is dropped in`, async () => {
    const file = build();
    assert.equal(run(['nm', '--dynamic', '--defined-only', '--format=just-symbols', file]), 'sluice_driver_entry\n');
    const folder = scratchFolder();
    const dropped = path.join(folder, 'tsv.so');
    await withGateway({ server: { driver_dirs: [folder] }, sources: { planets: { url: planets } } }, async (gateway) => {
      const answers = async () => !(await gateway.call('run_query', { sql })).isError;
      assert.match(await gateway.failure('DATASOURCE_UNREACHABLE', 'run_query', { sql }), /'tsv'/);

      fs.writeFileSync(dropped, fs.readFileSync(file).subarray(0, 5000));
      await eventually(async () => !(await answers()) && /tsv\.so: it is cut short/.test(gateway.log()), 'the half is skipped');
      fs.copyFileSync(file, dropped);
      await eventually(answers, 'the driver is loaded');
      assert.equal(await gateway.csv(sql), csv);
      assert.deepEqual((await gateway.rows('get_columns', { table: 'data' })).map((row) => row.Column), ['planet', 'place', 'found_by']);

      fs.writeFileSync(dropped, 'written over in place');
      assert.equal(await gateway.csv(sql), csv);
    });
  });
}

it('reads in the example a file as Windows saves it, and reports a ragged row', () => {
  const query = (content) => {
    const sources = { file: { url: `tsv://${scratchFile('a.tsv', content)}` } };
    const settings = settingsFile({ server: { driver_dirs: [path.dirname(required('FROZEN'))] }, sources });
    const { stdout, stderr } = sluice(['call', settings, 'run_query', JSON.stringify({ sql })]);
    return stdout + stderr;
  };
  assert.match(query('\ufeffa\tb\r\n\r\n1\t2\r\n'), /^a,b\n1,2\n/);
  assert.match(query('a\tb\n1\t2\n3\n'), /row 2 has 1 fields, not 2/);
});

it("builds a driver in C++ too, and runs the installed kit from a stranger's CTest", () => {
  const project = path.dirname(scratchFile('CMakeLists.txt', `
    cmake_minimum_required(VERSION 3.17)
    project(Mine LANGUAGES C CXX)
    find_package(Sluice 0.1 REQUIRED)
    sluice_add_driver(tsv SOURCES "${example}/tsv.c" more.cpp)
    enable_testing()
    sluice_add_driver_test(kit DRIVER tsv URL "${planets}" OPTIONS --only=catalog,read-only EXCEPT create-table drop-table)`));
  fs.writeFileSync(path.join(project, 'more.cpp'), '#include <sluice/url.hpp>\n');
  assert.match(run([path.join(path.dirname(cmake), 'ctest'), '--test-dir', built(project), '--verbose']), /passed +catalog[^]*passed +read-only/);
});

it('reports bad files and folders when it starts', async () => {
  const folder = path.dirname(scratchFile('notes.so', 'notes'));
  const server = { driver_dirs: [folder, path.join(folder, 'missing')] };
  await withGateway({ server, sources: { shop: { url: `sqlite:${prefix}/share/sluice/shop.db` } } }, (gateway) => {
    assert.match(gateway.log(), /notes\.so: it is not a shared library[^]*missing: No such file[^]*listening/);
  });
});
