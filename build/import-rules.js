/**
 * What each folder of electron/ may import, besides shared/. Data flows one way, and so do imports.
 * @type {Record<string, string[]>}
 */
const MAY_IMPORT = {
  system: [],
  objects: [],
  notify: [],
  history: ['system'],
  kubeconfig: ['system'],
  checks: ['objects'],
  settings: ['system', 'checks'],
  dump: ['system', 'objects', 'checks'],
  kube: ['system', 'objects', 'kubeconfig'],
  evidence: ['system', 'objects', 'kube'],
  fleet: ['system', 'objects', 'kubeconfig', 'kube', 'checks', 'evidence'],
  alerts: ['system', 'fleet'],
  views: ['checks', 'fleet'],
  app: ['system', 'settings', 'history', 'fleet', 'alerts', 'views'],
  demo: ['system', 'objects', 'settings', 'history', 'checks', 'fleet', 'alerts', 'app'],
  cli: ['system', 'objects', 'kubeconfig', 'settings', 'checks', 'dump', 'fleet', 'alerts', 'notify', 'views'],
  desktop: ['system', 'checks', 'fleet', 'alerts', 'notify', 'views', 'app', 'demo'],
};

/** The layers of kube/, lowest first. Each imports only those before it. */
const KUBE_LAYERS = ['transport', 'auth', 'api', 'sync'];

/** @type {(name: string, from: object, to: object) => object} */
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('shared-stands-alone', { path: '^shared/' }, { path: '^(electron|renderer)/' }),
    forbid('renderer-imports-only-shared', { path: '^renderer/' }, { path: '^electron/' }),
    forbid('main-ignores-renderer', { path: '^electron/' }, { path: '^renderer/' }),
    forbid('source-ignores-tooling', { path: '^(electron|renderer|shared)/' }, { path: '^(build|test)/' }),
    forbid('no-node-in-the-window', { path: '^(renderer|shared)/' }, { dependencyTypes: ['core'] }),
    forbid(
      'checks-do-no-io',
      { path: '^electron/(checks|objects)/' },
      { dependencyTypes: ['core'], pathNot: '^(node:)?util$' },
    ),
    forbid(
      'only-desktop-imports-electron',
      { pathNot: '^electron/(desktop/|main\\.ts|preload\\.ts)' },
      { path: '^(node_modules/electron/|electron$)' },
    ),
    ...KUBE_LAYERS.slice(0, -1).map((layer, index) =>
      forbid(
        `kube-${layer}-imports`,
        { path: `^electron/kube/${layer}/` },
        { path: `^electron/kube/(${KUBE_LAYERS.slice(index + 1).join('|')})/` },
      ),
    ),
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      forbid(
        `${folder}-imports`,
        { path: `^electron/${folder}/` },
        { path: '^electron/', pathNot: `^electron/(${[folder, ...allowed].join('|')})/` },
      ),
    ),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
