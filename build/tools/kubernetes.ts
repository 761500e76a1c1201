import { existsSync } from 'node:fs';
import path from 'node:path';
import { condaPrograms, onPath } from './packages.ts';

export const KUBERNETES_VERSION = '1.34.3';
const OLD_VERSION = '1.18.8';

export const KUBERNETES_PROGRAMS = [
  'etcd',
  'kube-apiserver',
  'kube-scheduler',
  'kube-controller-manager',
  'kubectl',
] as const;
export type KubernetesProgram = (typeof KUBERNETES_PROGRAMS)[number];

/** Holds etcd and all the programs of the tested version, kubeadm and the kubelet among them. */
export function kubernetesFolder(): string {
  const packages = [`kubernetes-server=${KUBERNETES_VERSION}`, `kubernetes-client=${KUBERNETES_VERSION}`, 'etcd'];
  return condaPrograms(`kubernetes-${KUBERNETES_VERSION}`, packages);
}

/** From `KUBEBUILDER_ASSETS`, else conda-forge at the tested version, else `PATH`. */
export function kubernetesProgram(name: KubernetesProgram): string {
  const assets = process.env.KUBEBUILDER_ASSETS;
  if (assets && existsSync(path.join(assets, name))) return path.join(assets, name);
  const installed = onPath(name);
  if (installed && !onPath('micromamba')) return installed;
  return path.join(kubernetesFolder(), name);
}

export function oldApiServer(): string {
  return path.join(condaPrograms(`kubernetes-${OLD_VERSION}`, [`kubernetes-server=${OLD_VERSION}`]), 'kube-apiserver');
}
