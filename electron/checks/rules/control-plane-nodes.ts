import { counted, listed } from '../../../shared/wording.ts';
import { NODES, ROLE_PREFIX } from '../../objects/kinds/nodes.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { newest } from '../engine/grace-timer.ts';
import { matchNodes, nameAndAddresses } from '../facts/node-matching.ts';
import { nodeFacts, type NodeState } from '../facts/nodes.ts';
import { LIST_NODES } from '../kubectl.ts';
import { byName, isOrAre, share, shareIs } from '../phrases.ts';

const NOUN = 'control-plane node';
const ETCD_ROLE = `${ROLE_PREFIX}etcd`;
const MOST_LISTED = 9;
const ABOUT = { subject: { kind: 'Cluster', name: 'control-plane' }, command: LIST_NODES, evidence: [] };

function roster(nodes: readonly NodeState[]): string {
  return listed(nodes.toSorted(byName).map(nameAndAddresses), MOST_LISTED);
}

/** The nodes that count towards a majority, how many of them there should be, and how that differs. */
function compare(
  nodes: NodeState[],
  expected: number | string[] | undefined,
): { members: NodeState[]; size: number; difference?: string } {
  if (expected === undefined) {
    const members = nodes.filter(({ joining, leaving }) => !joining && !leaving);
    return { members, size: members.length };
  }
  if (typeof expected === 'number') {
    const found =
      nodes.length > 0 ? `${nodes.length} ${isOrAre(nodes.length)} listed: ${roster(nodes)}` : 'none is listed';
    const difference = `${counted(expected, NOUN)} ${isOrAre(expected)} expected, but ${found}`;
    return { members: nodes, size: expected, difference: nodes.length === expected ? undefined : difference };
  }
  const { matched, missing, extra } = matchNodes(expected, nodes);
  const differences = [
    missing.length > 0 && `Missing from the control plane: ${listed(missing, MOST_LISTED)}`,
    extra.length > 0 && `Not expected in the control plane: ${roster(extra)}`,
  ].filter(Boolean);
  return { members: [...matched], size: matched.size + missing.length, difference: differences.join('; ') };
}

function run(cluster: CheckContext): Outcome {
  const { all, controlPlane } = nodeFacts(cluster);
  const expected = cluster.settings.expect.controlPlane;
  const etcd = all.filter(({ node }) => ETCD_ROLE in node.labels);
  if (controlPlane.length + etcd.length === 0 && expected === undefined) {
    return skipped('No control-plane node is visible, as is normal on a managed cluster');
  }

  const { difference, ...compared } = compare(controlPlane, expected);
  // Where nodes have the etcd role, the majority is theirs.
  const { members, size } = etcd.length > 0 ? compare(etcd, undefined) : compared;
  const down = members.filter(({ ready }) => !ready);
  const up = members.length - down.length;
  const symptoms: Symptom[] = [];
  if (size > 0 && up * 2 <= size) {
    const headline = `${shareIs(up, size, etcd.length > 0 ? 'etcd node' : NOUN)} ready`;
    const message = `${headline}, which is no majority${down.length > 0 ? `; not ready: ${roster(down)}` : ''}`;
    const evidence = down.toSorted(byName).map(({ name }) => ({ kind: 'Node', name }));
    const since = newest(down.map((state) => state.since));
    symptoms.push({
      ...ABOUT,
      level: 'critical',
      reason: 'ControlPlaneMajorityLost',
      message,
      headline,
      since,
      evidence,
    });
  }
  // A member that is being drained is still a member.
  if (size === 2 && up === 2 && (etcd.length || controlPlane.length) === 2) {
    const headline = 'etcd has two members';
    const opening =
      etcd.length > 0
        ? `${headline}, ${roster(members)}, so`
        : 'There are two control-plane nodes. If etcd runs on them,';
    const message = `${opening} the loss of either stops the cluster. With three, it would survive the loss of one`;
    symptoms.push({ ...ABOUT, level: 'notice', reason: 'TwoEtcdMembers', message, headline });
  }
  if (difference) {
    const headline = 'The control plane differs from what is expected';
    symptoms.push({ ...ABOUT, level: 'degraded', reason: 'ControlPlaneDiffers', message: difference, headline });
  }
  const nodes = [...new Set([...controlPlane, ...etcd])];
  const ready = share(nodes.filter((state) => state.ready).length, nodes.length, 'node');
  return { summary: nodes.length > 0 ? `${ready} ready: ${roster(nodes)}` : 'None is listed', symptoms };
}

export const controlPlaneNodes: Check = {
  id: 'control-plane.nodes',
  title: 'Control-plane nodes',
  reasons: ['ControlPlaneMajorityLost', 'ControlPlaneDiffers', 'TwoEtcdMembers'],
  requires: [{ kind: NODES }],
  run,
};
