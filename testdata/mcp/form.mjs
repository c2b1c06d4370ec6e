// Fills in a form with the official MCP client. Arguments: the form's address, then the server's command.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [url, command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'form', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
console.log((await client.listTools()).tools.map(tool => tool.name).join(' '));

let seen = '';
async function call(name, given) {
  const result = await client.callTool({ name, arguments: given });
  if (result.isError) throw new Error(result.content[0].text);
  seen += result.content[0].text;
}
const ref = name => [...seen.matchAll(new RegExp(`\\[(e\\d+)\\] \\w+ "${name}"`, 'g'))].at(-1)[1];

try {
  await call('navigate', { url });
  await call('type', { ref: ref('Name'), text: 'Kim' });
  await call('type', { ref: ref('Code'), text: '${secret.CODE}' });
  await call('select', { ref: ref('Size'), option: 'Large' });
  await call('click', { ref: ref('I agree') });
  await call('click', { ref: ref('Send') });
  console.log(seen);
} finally {
  await client.close();
}
