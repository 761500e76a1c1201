/** What the drills' cluster is made of: a container runtime, and images packed from local programs so that none is pulled. */
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { KUBERNETES_VERSION, kubernetesFolder } from './kubernetes.ts';
import { condaPrograms, ensureDebianPackages, MissingTool, onPath, toolFolder } from './packages.ts';

const CONTAINER_PACKAGES = ['containerd', 'runc', 'containernetworking-plugins', 'busybox-static'];
/** kube-proxy runs nft, and the drills' webhook serves TLS with socat. */
const IN_EVERY_IMAGE = ['/usr/sbin/nft', '/usr/bin/socat'];

export interface LiveClusterTools {
  /** Holds `images.tar`, and the unpacked Debian packages in `root`. */
  folder: string;
  /** To go first in `PATH`. */
  programFolders: string[];
}

interface Image {
  tag: string;
  entrypoint: string[];
  programs: string[];
}

/** Under the names that kubeadm asks for. */
function images(): Image[] {
  const kubernetes = (name: string): string => path.join(kubernetesFolder(), name);
  const coredns = path.join(condaPrograms('coredns', ['coredns']), 'coredns');
  return [
    ...['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kube-proxy'].map((name) => ({
      tag: `registry.k8s.io/${name}:v${KUBERNETES_VERSION}`,
      entrypoint: [name],
      programs: [kubernetes(name)],
    })),
    { tag: 'registry.k8s.io/etcd:3.4.16-0', entrypoint: ['etcd'], programs: ['etcd', 'etcdctl'].map(kubernetes) },
    { tag: 'registry.k8s.io/coredns/coredns:v1.12.1', entrypoint: ['coredns'], programs: [coredns] },
    { tag: 'registry.k8s.io/pause:3.10.1', entrypoint: ['sleep', '2147483647'], programs: [] },
    { tag: 'local.test/busybox:1', entrypoint: ['httpd', '-f', '-p', '8080'], programs: [] },
  ];
}

/** Unpacked and not installed, so that no service starts on the machine itself. */
function unpackContainerPackages(root: string, scratch: string): void {
  console.log(`Unpacking ${CONTAINER_PACKAGES.join(', ')}…`);
  mkdirSync(scratch, { recursive: true });
  execaSync('apt-get', ['update']);
  execaSync('apt-get', ['download', ...CONTAINER_PACKAGES], { cwd: scratch });
  for (const deb of readdirSync(scratch)) execaSync('dpkg-deb', ['-x', path.join(scratch, deb), root]);
  rmSync(scratch, { recursive: true });
}

function copy(source: string, target: string): void {
  cpSync(source, target, { dereference: true });
}

/** A shell, and the C library that the Kubernetes programs need too. */
function fillBaseLayer(layer: string, root: string): void {
  // Debian 13 moved it.
  const busybox = path.join(root, existsSync(path.join(root, 'bin/busybox')) ? 'bin' : 'usr/bin', 'busybox');
  copy(busybox, path.join(layer, 'bin/busybox'));
  for (const name of execaSync(busybox, ['--list'], { lines: true }).stdout) {
    if (name !== 'busybox') symlinkSync('busybox', path.join(layer, 'bin', name));
  }
  const libraries = execaSync('ldd', IN_EVERY_IMAGE).stdout.match(/\/\S+(?= \()/g) ?? [];
  for (const file of new Set([...IN_EVERY_IMAGE, ...libraries, '/etc/protocols'])) copy(file, path.join(layer, file));
}

/** In the format of `docker save`. */
function packImages(archive: string, root: string, scratch: string): void {
  const [blobs, layer] = [path.join(scratch, 'blobs'), path.join(scratch, 'layer')];
  mkdirSync(blobs, { recursive: true });
  const addBlob = (content: string | Buffer): string => {
    const digest = createHash('sha256').update(content).digest('hex');
    writeFileSync(path.join(blobs, digest), content);
    return digest;
  };
  const addLayer = (): string => {
    execaSync('tar', ['-cf', `${layer}.tar`, '-C', layer, '.']);
    rmSync(layer, { recursive: true });
    return addBlob(readFileSync(`${layer}.tar`));
  };

  fillBaseLayer(layer, root);
  const base = addLayer();
  const manifest = images().map(({ tag, entrypoint, programs }) => {
    for (const program of programs) copy(program, path.join(layer, 'usr/local/bin', path.basename(program)));
    const layers = programs.length > 0 ? [base, addLayer()] : [base];
    const config = {
      architecture: process.arch === 'x64' ? 'amd64' : process.arch,
      os: 'linux',
      config: { Entrypoint: entrypoint, Env: ['PATH=/usr/local/bin:/usr/sbin:/usr/bin:/bin'] },
      rootfs: { type: 'layers', diff_ids: layers.map((digest) => `sha256:${digest}`) },
    };
    return { Config: addBlob(JSON.stringify(config)), RepoTags: [tag], Layers: layers };
  });
  writeFileSync(path.join(blobs, 'manifest.json'), JSON.stringify(manifest));
  execaSync('tar', ['-cf', archive, '-C', blobs, ...readdirSync(blobs)]);
  rmSync(scratch, { recursive: true });
}

function ensureNamespaces(): void {
  if (process.platform !== 'linux' || !onPath('apt-get')) {
    throw new MissingTool('use Debian Linux, whose container runtime it runs, in a virtual machine if need be');
  }
  if (process.getuid?.() !== 0) {
    throw new MissingTool('be root, as kubelets must: sudo env "PATH=$PATH" npm test -- drills');
  }
  if (execaSync('unshare', ['--net', '--mount', '--pid', '--fork', '--mount-proc', 'true'], { reject: false }).failed) {
    throw new MissingTool('allow root to make namespaces. A container needs: --privileged --volume /tmp');
  }
}

export function liveClusterTools(): LiveClusterTools {
  ensureNamespaces();
  ensureDebianPackages(['iproute2', 'netbase', 'nftables', 'openssl', 'socat']);
  const kubernetes = kubernetesFolder();
  const folder = toolFolder(`live-cluster-${KUBERNETES_VERSION}`, (target) => {
    const [root, scratch] = [path.join(target, 'root'), path.join(target, 'scratch')];
    unpackContainerPackages(root, scratch);
    packImages(path.join(target, 'images.tar'), root, scratch);
  });
  return {
    folder,
    programFolders: [kubernetes, path.join(folder, 'root/usr/bin'), path.join(folder, 'root/usr/sbin')],
  };
}
