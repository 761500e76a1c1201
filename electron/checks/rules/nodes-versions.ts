import { MINUTE } from '../../../shared/time.ts';
import { counted, listed } from '../../../shared/wording.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { CORDON_NEEDS, cordonNotes } from '../facts/cordons.ts';
import { groupBy } from '../facts/group-by.ts';
import { nodeFacts, type NodeState } from '../facts/nodes.ts';
import { observedOnset } from '../facts/onset.ts';
import { LIST_NODES } from '../kubectl.ts';
import { shareIs } from '../phrases.ts';

/** The server's version is asked for every 10 minutes, so just after an upgrade a kubelet can seem newer than it. */
const VERSION_LAG = 15 * MINUTE;
const ABOUT = { subject: { kind: 'Cluster', name: 'kubelet-versions' }, command: LIST_NODES };

function minorOf(version: string | undefined): number | undefined {
  const minor = /^v?1\.(\d+)/.exec(version ?? '')?.[1];
  return minor === undefined ? undefined : Number(minor);
}

function isVirtual({ node: { labels, taints, version } }: NodeState): boolean {
  const tainted = taints.some(({ key }) => key === 'virtual-kubelet.io/provider');
  return tainted || labels.type === 'virtual-kubelet' || labels.type === 'kwok' || /-vk-|virtual/.test(version);
}

function run(cluster: CheckContext): Outcome {
  const kubelets = nodeFacts(cluster).all.filter((state) => !state.deallocated && !isVirtual(state));
  const minors = [...groupBy(kubelets, ({ node }) => minorOf(node.version))]
    .flatMap(([minor, some]) => (minor === undefined ? [] : [[minor, some.map(({ name }) => name)] as const]))
    .sort(([a], [b]) => b - a);
  if (!minors[0]) return skipped('No kubelet reports its version');
  const [latest] = minors[0];
  // A dump has no server to ask, but that is at least as new as its newest kubelet.
  const server = minorOf(cluster.api?.serverVersion) ?? latest;
  if (minors.length === 1 && latest === server) return { summary: `Every kubelet is at 1.${latest}` };

  const summary = listed(
    minors.map(([minor, { length }]) => `${counted(length, 'kubelet')} at 1.${minor}`),
    4,
  );
  const symptoms: Symptom[] = [];
  const isTooNew = (minor: number): boolean =>
    minor > server && !cluster.timer.within(observedOnset(cluster, `kubelet 1.${minor}`), VERSION_LAG);
  const unsupported = minors.filter(([minor]) => isTooNew(minor) || server - minor > (minor < 25 ? 2 : 3));
  if (unsupported.length > 0) {
    const names = unsupported.flatMap(([, some]) => some).sort();
    const versions = listed(unsupported.map(([minor]) => `1.${minor}`));
    symptoms.push({
      ...ABOUT,
      level: 'degraded',
      reason: 'KubeletVersionUnsupported',
      message: `Kubernetes 1.${server} does not support kubelets at ${versions}: ${listed(names, 5)}`,
      headline: `${counted(names.length, 'kubelet is', 'kubelets are')} at an unsupported version`,
      evidence: names.map((name) => ({ kind: 'Node', name })),
    });
  }
  if (minors.length > 1) {
    const total = minors.reduce((sum, [, { length }]) => sum + length, 0);
    const headline = `${shareIs(minors[0][1].length, total, 'node')} upgraded to 1.${latest}`;
    const message = [`${headline}: ${summary}`, ...cordonNotes(cluster)].join('. ');
    symptoms.push({ ...ABOUT, level: 'notice', reason: 'KubeletVersionsDiffer', message, headline, evidence: [] });
  }
  return { summary, symptoms };
}

export const nodesVersions: Check = {
  id: 'nodes.versions',
  title: 'Kubelet versions',
  reasons: ['KubeletVersionsDiffer', 'KubeletVersionUnsupported'],
  requires: [{ kind: NODES }],
  consults: CORDON_NEEDS,
  run,
};
