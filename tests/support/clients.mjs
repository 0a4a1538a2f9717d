// The two official TypeScript clients, in every revision of MCP that each can speak.

import * as v2 from '@modelcontextprotocol/client';
import * as v2Stdio from '@modelcontextprotocol/client/stdio';
import * as v1 from '@modelcontextprotocol/sdk/client/index.js';
import * as v1Stdio from '@modelcontextprotocol/sdk/client/stdio.js';
import * as v1Http from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as v1Types from '@modelcontextprotocol/sdk/types.js';

/**
 * @typedef {object} ConnectOptions
 * @property {(params: any) => any} [onElicit] Answers forms. Without it the client declares no elicitation.
 * @property {(list: 'tools' | 'resources' | 'prompts') => void} [onListChanged] Watches the three lists.
 * @property {Record<string, string>} [headers] Sent with every HTTP request.
 * @property {'inherit' | 'ignore' | 'pipe'} [stderr] Where a stdio server's log goes; 'inherit' by default.
 */

// The v2 client uses this method, which Debian's Node.js 18 lacks.
if (!Array.prototype.toReversed) {
  Object.defineProperty(Array.prototype, 'toReversed', {
    value() {
      return [...this].reverse();
    },
  });
}

const handshakeRevisions = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];
const statelessRevision = '2026-07-28';
const identity = { name: 'sluice-tests', version: '1' };

/** What differs between the two packages. */
const packages = [
  {
    name: 'sdk v1',
    revisions: handshakeRevisions,
    Client: v1.Client,
    Http: v1Http.StreamableHTTPClientTransport,
    Stdio: v1Stdio.StdioClientTransport,
    elicitation: v1Types.ElicitRequestSchema,
    // This client has no option for the revision, so its handshake is rewritten on the way out.
    choose(revision, transport) {
      const send = transport.send.bind(transport);
      transport.send = (message, ...rest) => {
        if (message.method === 'initialize') message.params.protocolVersion = revision;
        return send(message, ...rest);
      };
      return {};
    },
    callTool: (client, params, options) => client.callTool(params, undefined, options),
  },
  {
    name: 'client v2',
    revisions: [...handshakeRevisions, statelessRevision],
    Client: v2.Client,
    Http: v2.StreamableHTTPClientTransport,
    Stdio: v2Stdio.StdioClientTransport,
    elicitation: 'elicitation/create',
    choose: (revision) =>
      revision === statelessRevision
        ? { versionNegotiation: { mode: { pin: revision } } }
        : { supportedProtocolVersions: [revision] },
    callTool: (client, params, options) => client.callTool(params, options),
  },
];

/** @param {ConnectOptions} options */
async function connect(sdk, revision, transport, { onElicit, onListChanged }) {
  const watch = (list) => [list, { autoRefresh: false, debounceMs: 0, onChanged: () => onListChanged(list) }];
  const client = new sdk.Client(identity, {
    ...sdk.choose(revision, transport),
    capabilities: onElicit ? { elicitation: {} } : {},
    ...(onListChanged && { listChanged: Object.fromEntries(['tools', 'resources', 'prompts'].map(watch)) }),
  });
  if (onElicit) client.setRequestHandler(sdk.elicitation, (request) => onElicit(request.params));
  await client.connect(transport);
  return client;
}

/**
 * One entry for each client and revision. Each connect resolves to that package's connected Client.
 * `callTool(client, params, {signal, onprogress})` hides that the two take request options in different places.
 */
export const clients = packages.flatMap((sdk) =>
  sdk.revisions.map((revision) => ({
    name: sdk.name,
    revision,
    callTool: sdk.callTool,
    /** @type {(url: string | URL, options?: ConnectOptions) => Promise<any>} */
    connectHttp: (url, options = {}) =>
      connect(sdk, revision, new sdk.Http(new URL(url), { requestInit: { headers: options.headers } }), options),
    /** @type {(command: string, args: string[], env?: object, options?: ConnectOptions) => Promise<any>} */
    connectStdio: (command, args, env = {}, options = {}) =>
      connect(sdk, revision, new sdk.Stdio({ command, args, env: { ...process.env, ...env }, stderr: options.stderr }), options),
  })),
);
