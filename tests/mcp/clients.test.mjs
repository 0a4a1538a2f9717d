// Both official clients, in every revision they speak, on both transports.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { clients } from '../support/clients.mjs';
import { eventually, fixture, serveHttp } from './fixture.mjs';

const behaviours = {
  async 'gets the instructions and lists the tools'({ client, revision }) {
    assert.equal(client.getInstructions(), 'Call "echo" first.');
    assert.equal(client.getServerVersion().name, 'sample');
    const echo = (await client.listTools()).tools.find((tool) => tool.name === 'echo');
    assert.equal(echo.title, revision >= '2025-06-18' ? 'Sample' : undefined);
    assert.equal(echo.annotations?.readOnlyHint, revision >= '2025-03-26' ? true : undefined);
  },

  async 'gets back exactly what it sent'({ call }) {
    const sent = { text: 'naïve 数据 🙂 "quoted"\n\\ \u0000 \u2028', numbers: [0.1, -7, 1e21], nothing: null };
    assert.deepEqual(JSON.parse(await call('echo', sent)), sent);
  },

  async 'gets large replies, side by side'({ call }) {
    const sizes = [500_000, 1, 70_000, 2_000_000];
    const texts = await Promise.all(sizes.map((size) => call('echo', { size })));
    assert.deepEqual(
      texts.map((text) => text.length),
      sizes,
    );
  },

  async 'tells a failed tool from an unknown one'({ client, call }) {
    assert.equal((await client.callTool({ name: 'test_error_handling' })).isError, true);
    await assert.rejects(call('absent'), { code: -32602 });
  },

  async 'reads resources, prompts and completions'({ client }) {
    const uri = 'test://template/%C3%A9/data';
    assert.equal((await client.readResource({ uri })).contents[0].text, uri);
    await assert.rejects(client.readResource({ uri: 'test://absent' }), /not found/);
    assert.equal((await client.listResources({ cursor: '2' })).resources[0].name, 'binary');
    assert.equal((await client.listResourceTemplates()).resourceTemplates[0].name, 'data');
    const name = 'test_prompt_with_arguments';
    const prompt = await client.getPrompt({ name, arguments: { arg1: 'a', arg2: 'b' } });
    assert.equal(prompt.messages[0].content.text, 'Arguments: {"arg1":"a","arg2":"b"}');
    const ref = { type: 'ref/prompt', name };
    const { completion } = await client.complete({ ref, argument: { name: 'arg1', value: 'x' } });
    assert.deepEqual(completion.values, ['x0', 'x1']);
  },

  async 'hears from a long call, and cancels it'({ call }) {
    const abort = new AbortController();
    let progress;
    const onprogress = (report) => {
      progress = report.progress;
      abort.abort();
    };
    await assert.rejects(call('sleep', {}, { signal: abort.signal, onprogress }));
    assert.ok(progress >= 1);
    await eventually(async () => JSON.parse(await call('count_sleeps')).stopped === 1);
  },

  async 'cancels a call that has sent nothing yet'({ call }) {
    const counts = async () => JSON.parse(await call('count_sleeps'));
    const before = await counts();
    const abort = new AbortController();
    const sleeping = assert.rejects(call('sleep', {}, { signal: abort.signal }));
    await eventually(async () => (await counts()).begun === before.begun + 1);
    abort.abort();
    await sleeping;
    await eventually(async () => (await counts()).stopped === before.stopped + 1);
  },

  async 'hears that a list has changed'({ call, changed }) {
    const triggers = { tools: 'test_trigger_tool_change', resources: 'trigger_resource_change' };
    for (const [list, trigger] of Object.entries(triggers)) {
      await eventually(async () => (await call(trigger)) === 'watched');
      await eventually(() => changed.has(list));
    }
    assert.ok(!changed.has('prompts'));
    await eventually(async () => (await call('test_trigger_prompt_change')) === 'watched');
    await eventually(() => changed.has('prompts'));
  },

  async 'confirms a call, if its revision has forms'({ call, revision }) {
    if (revision < '2025-06-18') return assert.rejects(call('confirm'), /elicitation capability/);
    assert.equal(await call('confirm'), 'accepted {"ok":true} state-ok');
    assert.equal(await call('confirm_two'), '{"ok":true}{"ok":true}');
    assert.equal(await call('test_input_required_result_multi_round'), 'Both steps are done');
  },
};

async function check(t, { revision, callTool }, connect) {
  const changed = new Set();
  const client = await connect({
    onElicit: () => ({ action: 'accept', content: { ok: true } }),
    onListChanged: (list) => changed.add(list),
  });
  const call = async (name, args, options) =>
    (await callTool(client, { name, arguments: args }, options)).content[0].text;
  try {
    for (const [name, behaviour] of Object.entries(behaviours)) {
      await t.test(name, () => behaviour({ client, revision, call, changed }));
    }
  } finally {
    await client.close();
  }
}

test('the official clients', { concurrency: 6 }, (all) =>
  Promise.all(
    clients.flatMap((entry) => [
      all.test(`${entry.name} in ${entry.revision} over stdio`, { concurrency: 1 }, (t) =>
        check(t, entry, (options) => entry.connectStdio(fixture, ['stdio'], {}, options)),
      ),
      all.test(`${entry.name} in ${entry.revision} over HTTP`, { concurrency: 1 }, async (t) => {
        const server = await serveHttp();
        try {
          await check(t, entry, (options) => entry.connectHttp(server.url, options));
        } finally {
          await server.stop();
        }
      }),
    ]),
  ),
);
