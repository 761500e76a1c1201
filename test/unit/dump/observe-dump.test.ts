import path from 'node:path';
import fc from 'fast-check';
import { dump as yaml } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { judge } from '../../../electron/checks/engine/judge.ts';
import { observeDump } from '../../../electron/dump/observe-dump.ts';
import { NODES } from '../../../electron/objects/kinds/nodes.ts';
import { InputError } from '../../../shared/input-error.ts';
import { DEFAULT_CONTEXT_SETTINGS, type ContextSettings } from '../../../shared/settings.ts';
import { MINUTE } from '../../../shared/time.ts';
import { folderWith } from '../../support/files.ts';
import { storeOf, trimmed } from '../../support/judging.ts';
import {
  ago,
  apiService,
  CLUSTER_OPERATOR,
  is,
  lease,
  node,
  NOW,
  pod,
  running,
  saved,
  service,
  endpointSlice,
  webhook,
  workers,
  workload,
} from '../../support/saved-objects.ts';

const plain = <T>(value: T): T => JSON.parse(JSON.stringify(value));
const nodes = plain(workers(2));
const pods = plain([pod('a'), pod('b')]);
const all = [...nodes, ...pods];
const json = (value: unknown) => `${JSON.stringify(value, null, 4)}\n`;
const list = (items: object[]) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const kubectlYaml = (value: unknown) =>
  yaml(value, { seqNoIndent: true }).replace("resourceVersion: ''", 'resourceVersion: ""');
const typed = (kind: string, items: object[]) => ({
  kind: `${kind}List`,
  apiVersion: 'v1',
  items: plain(items.map((item) => ({ ...item, kind: undefined, apiVersion: undefined }))),
});
const LOG =
  '==== START logs for container main of pod kube-system/a ====\n{"kind": "Node\n---\n[no newline==== END logs for container main of pod kube-system/a ====\n';

function read(files: Parameters<typeof folderWith>[0], settings: Partial<ContextSettings> = {}) {
  return observeDump([folderWith(files)], { settings: { ...DEFAULT_CONTEXT_SETTINGS, ...settings } });
}

describe('formats', () => {
  test.each<[string, Parameters<typeof folderWith>[0]]>([
    ['a JSON List', { 'a.json': json(list(all)) }],
    ['a YAML List', { 'a.yaml': kubectlYaml(list(all)) }],
    ['YAML documents, some empty', { 'a.yml': `# saved\n---\n${all.map((it) => yaml(it)).join('---\n')}---\n` }],
    ['a YAML directive', { 'a.yml': `%YAML 1.2\n---\n${yaml(list(all))}...\n` }],
    ['YAML Lists appended to one file', { 'a.yaml': kubectlYaml(list(nodes)) + kubectlYaml(list(pods)) }],
    ['JSON documents between separators', { 'a.yaml': all.map(json).join('---\n') }],
    ["jq's array of items", { 'a.json': all }],
    [
      'typed lists',
      {
        'a.json': typed('Node', nodes),
        'b.json': typed('Pod', pods),
        'c.json': { ...typed('Event', []), items: null },
      },
    ],
    [
      "PowerShell's UTF-16",
      { 'a.yaml': Buffer.from(`\ufeff${kubectlYaml(list(all)).replaceAll('\n', '\r\n')}`, 'utf16le') },
    ],
    [
      'a cluster-info stream',
      {
        'a.json': `${json(typed('Node', nodes))}${LOG}${LOG}${json(typed('Pod', pods))}Cluster info dumped to standard output\n`,
      },
    ],
    [
      'a cluster-info stream in YAML',
      { 'a.yaml': `${yaml(typed('Node', nodes))}${LOG}---\n${yaml(typed('Pod', pods))}${LOG}` },
    ],
    [
      'a cluster-info folder',
      {
        'nodes.json': typed('Node', nodes),
        'kube-system/pods.json': typed('Pod', pods),
        'kube-system/a/logs.txt': LOG,
        '._nodes.json': '\0',
      },
    ],
    [
      'the lists of an old cluster-info dump, which have no kind',
      {
        'nodes.json': {
          metadata: { selfLink: '/api/v1/nodes' },
          items: nodes.map(({ kind, apiVersion, ...rest }) => rest),
        },
        'kube-system/pods.json': {
          metadata: { selfLink: '/api/v1/namespaces/kube-system/pods' },
          items: pods.map(({ kind, apiVersion, ...rest }) => rest),
        },
        'kube-system/replicasets.json': {
          metadata: { selfLink: '/apis/apps/v1/namespaces/kube-system/replicasets' },
          items: [{ metadata: { name: 'e' } }],
        },
        'kube-system/daemonsets.json': {
          metadata: { selfLink: '/apis/apps/v1/namespaces/kube-system/daemonsets' },
          items: null,
        },
      },
    ],
    ['the same objects twice', { 'a.json': list(all), 'b.json': list(nodes) }],
  ])('%s', async (_, files) => {
    const { objects } = await read(files);
    for (const { kind, objects: expected } of trimmed(all)) expect(objects.list(kind)).toEqual(expected);
  });

  test('a long YAML list is the same read in pieces, and a mistake in it has the right line', async () => {
    const many = plain(workers(1500));
    const text = kubectlYaml(typed('Node', many));
    expect((await read({ 'a.yaml': text })).objects.list(NODES)).toEqual(storeOf(trimmed(many)).list(NODES));
    const line = text.split('\n').indexOf('    name: w1400') + 1;
    await expect(read({ 'a.yaml': text.replace('name: w1400', 'name: a: b') })).rejects.toThrow(`line ${line}: `);
  });

  test('anchors and merge keys work across a long list', async () => {
    const more = Array.from({ length: 3000 }, (_, index) => `- <<: *first\n  metadata: { name: n${index} }\n`);
    const text = `apiVersion: v1\nkind: List\nitems:\n- &first ${JSON.stringify(nodes[0])}\n${more.join('')}`;
    expect((await read({ 'a.yaml': text })).objects.list(NODES)).toHaveLength(3001);
  });

  test('of two versions of an object, the newer counts', async () => {
    const version = (resourceVersion: string, down?: number) => node('x', { down, metadata: { resourceVersion } });
    const { objects } = await read({ 'a.json': version('10', 5), 'b.json': version('9') });
    expect(objects.list(NODES).map(({ conditions }) => conditions[0]?.status)).toEqual(['Unknown']);
  });

  test('a kind is known by its group, and groups by what serves them', async () => {
    const { objects } = await read({
      'a.json': [saved('longhorn.io/v1 Node', 'x'), apiService('v1.auto.gke.io', is('Available', 'True'))],
    });
    expect(objects.list(NODES)).toEqual([]);
    expect(objects.serves('auto.gke.io')).toBe(true);
  });
});

describe('a support bundle', () => {
  const FOREIGN = {
    'version.yaml': 'apiVersion: troubleshoot.sh/v1beta2\nkind: SupportBundle\nspec: {}\n',
    'errors.json': ['pods is forbidden'],
    'analysis.json': { items: [{ name: 'disk' }] },
    'empty.json': '',
    'output.json': '{"level": "info", "msg": "cut',
    'notes.yaml': 'a: b: c',
  };

  test('opens as it is, and one note counts the files that hold no Kubernetes objects', async () => {
    const notes: string[] = [];
    const folder = folderWith({ ...FOREIGN, 'cluster-resources/nodes.json': typed('Node', nodes) });
    const { objects } = await observeDump([folder], {
      settings: DEFAULT_CONTEXT_SETTINGS,
      note: (it) => notes.push(it),
    });
    expect(objects.list(NODES)).toHaveLength(2);
    expect(notes).toEqual(['Passed over 6 files that hold no Kubernetes objects.']);
  });

  test.each([json(list(pods)).slice(0, 300), kubectlYaml(list(pods)).replace(/kind: List[^]*/, '')])(
    'a file in it that is cut short is an error (%#)',
    async (text) => {
      await expect(read({ 'nodes.json': nodes, 'pods.yaml': text })).rejects.toThrow(/pods\.yaml: .*cut short/);
    },
  );

  test('so is a folder with nothing else', async () => {
    await expect(read(FOREIGN)).rejects.toThrow('no file in this folder holds Kubernetes objects');
  });
});

describe('now', () => {
  test.each<[string, object, number]>([
    ['a transition', node('x', { down: 7 }), 7],
    ['a heartbeat', node('x', { conditions: [{ ...is('DiskPressure', 'False'), lastHeartbeatTime: ago(3) }] }), 3],
    ['any Lease', lease('other', 120), 2],
  ])('is the newest time, here %s', async (_, object, minutes) => {
    expect((await read({ 'a.json': [...all, object, pod('c', { deleted: -1 })] })).now).toBe(NOW - minutes * MINUTE);
  });

  test('can be given, as can the context', async () => {
    const options = { settings: DEFAULT_CONTEXT_SETTINGS, at: 5, context: 'prod' };
    expect(await observeDump([folderWith({ 'a.json': all })], options)).toMatchObject({
      now: 5,
      kubectl: { context: 'prod' },
    });
  });
});

describe('a partial dump', () => {
  const NODE_CHECKS = [
    'control-plane.nodes',
    'control-plane.components',
    'nodes.ready',
    'nodes.schedulable',
    'nodes.groups',
    'nodes.certificates',
    'nodes.versions',
  ];
  const POD_CHECKS = ['system.pods', 'system.apps'];
  const shop = running('Deployment', 'a', [{}], { namespace: 'shop' });
  const unscheduled = is('PodScheduled', 'False', 9, 'Unschedulable', 'no nodes available to schedule pods');
  const NO_NODES = { on: '', status: { phase: 'Pending', conditions: [unscheduled] } };

  test.each<[string, object[], Partial<ContextSettings>, string, string[]]>([
    ['no nodes', pods, {}, 'healthy', NODE_CHECKS],
    ['an empty NodeList', [typed('Node', []), ...pods], {}, 'critical', []],
    ['only pods that wait for a first node', [pod('a', NO_NODES)], {}, 'critical', []],
    ['OpenShift, with nothing in kube-system', [...nodes, ...shop, saved(CLUSTER_OPERATOR, 'dns')], {}, 'healthy', []],
    ['no pods', nodes, {}, 'healthy', POD_CHECKS],
    ['an empty PodList', [...nodes, typed('Pod', [])], {}, 'healthy', []],
    ['neither', [list([])], {}, 'unknown', [...NODE_CHECKS, ...POD_CHECKS]],
    ['only another namespace', [...nodes, ...shop], {}, 'healthy', POD_CHECKS],
    ['a webhook, and no Service or EndpointSlice', [...all, webhook('hook', 'a/b')], {}, 'healthy', ['api.webhooks']],
    ['a webhook and its Service', [...all, webhook('hook', 'a/b'), service('a/b')], {}, 'healthy', ['api.webhooks']],
    [
      'a webhook and its EndpointSlice',
      [...all, webhook('hook', 'a/b'), endpointSlice('a/b', true)],
      {},
      'healthy',
      [],
    ],
    [
      'a webhook and only other Services',
      [...all, webhook('hook', 'a/b'), service('a/c'), lease('now', 0)],
      {},
      'critical',
      [],
    ],
    ['a webhook with a URL', [...all, webhook('hook')], {}, 'healthy', []],
    [
      'Namespaces, but not the watched one',
      [...all, saved('v1 Namespace', 'a')],
      { namespaces: ['shop'] },
      'degraded',
      [],
    ],
    ['nothing of a watched namespace', all, { namespaces: ['shop'] }, 'healthy', ['workloads']],
    [
      'nothing of a selected namespace',
      all,
      { expect: { pods: [{ namespace: 'shop', selector: 'a' }] } },
      'healthy',
      ['pods.selected'],
    ],
    [
      'a workload without the pods that it reports',
      [...all, shop[0]!],
      { namespaces: ['shop'] },
      'healthy',
      ['workloads'],
    ],
    [
      'a workload that reports no pods',
      [...all, workload('Deployment', 'a', 1, { namespace: 'shop', status: { replicas: 0, readyReplicas: 0 } })],
      { namespaces: ['shop'] },
      'progressing',
      [],
    ],
  ])('with %s', async (_, objects, settings, status, unknown) => {
    const { verdict } = judge(await read({ 'a.json': objects }, settings));
    expect(verdict.status).toBe(status);
    expect(verdict.checks.filter((check) => check.status === 'unknown').map(({ id }) => id)).toEqual(unknown);
  });
});

test('a dump without Namespaces does not call a watched one empty', async () => {
  const { verdict } = judge(await read({ 'a.json': all }, { namespaces: ['shop'] }));
  expect(verdict.checks.flatMap(({ findings }) => findings)).toEqual([]);
});

describe('bad input', () => {
  const laughs = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at}, `.repeat(9)}]`).join('\n');

  test.each([
    ['', 'it holds no Kubernetes objects'],
    ['error: You must be logged in', 'line 1: the document is not a Kubernetes object: it has no kind'],
    ['NAME   STATUS\nw1     Ready\n', 'line 1: the document is not a Kubernetes object'],
    ['apiVersion: v1\nkind: Config\nclusters: []\n', 'line 1: the document is a Config with no metadata.name'],
    [`${JSON.stringify(nodes[0])}\n\n{"name": "x"}`, 'line 3: the document is not a Kubernetes object'],
    [JSON.stringify(list([...nodes, {}])), 'line 1: the document has an item, number 3'],
    ['{\n"kind": "List",\n"items": [', 'line 3: the JSON stops before its last bracket'],
    ['{\n"a": 1\n"b": 2}', 'line 3: not valid JSON or YAML'],
    [json(nodes[0]) + LOG.slice(0, 70), 'this log never ends'],
    ['['.repeat(101) + ']'.repeat(101), 'deeper than the limit of 100'],
    [`a: ${'['.repeat(101)}${']'.repeat(101)}`, 'line 1: not valid JSON or YAML'],
    [`a0: &a0 [1]\n${laughs}`, 'aliases expand past the limit'],
    ['&loop [*loop]', 'line 1: '],
  ])('case %# names the file and the place', async (text, problem) => {
    const file = path.join(folderWith({ 'bad.yaml': text }), 'bad.yaml');
    const error = await observeDump([file], { settings: DEFAULT_CONTEXT_SETTINGS }).catch((it) => it);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain('bad.yaml: ');
    expect(error.message).toContain(problem);
  });

  test('a mistake never quotes the lines around it', async () => {
    await expect(read({ 'a.yaml': 'token: hunter2\n  b: [' })).rejects.toThrow(/^(?!.*hunter2)/s);
  });

  test('a missing file and an empty folder are named', async () => {
    const options = { settings: DEFAULT_CONTEXT_SETTINGS };
    await expect(observeDump([path.join(folderWith(), 'gone.json')], options)).rejects.toThrow(
      'gone.json: there is no such file',
    );
    await expect(read({ 'notes.txt': '' })).rejects.toThrow('this folder has no .json, .yaml or .yml file');
  });

  test.each([json(list(all)).trim(), kubectlYaml(list(all)).replace(/t\nmetadata:[^]*$/, 't')])(
    "kubectl's output cut anywhere is refused (%#)",
    async (text) => {
      await fc.assert(
        fc.asyncProperty(fc.nat(text.length - 1), async (length) => {
          await expect(read({ 'a.yaml': text.slice(0, length) })).rejects.toBeInstanceOf(InputError);
        }),
      );
    },
  );
});
