import { describe, LIST_NODES, skipped, unknown, type Outcome, type Symptom } from '../engine/check.ts';
import { matchNodes, nameAndAddresses } from '../facts/node-matching.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { share } from '../phrases.ts';
import type { CheckContext } from '../engine/check-context.ts';

export function nodesExpected(cluster: CheckContext): Outcome {
  const expected = cluster.settings.expect.nodes;
  if (!expected) return skipped('Set expect.nodes to notice a node that vanishes');
  const { all, unseen } = nodeFacts(cluster);
  if (unseen !== undefined) return unknown(unseen);

  const { matched, missing, extra } = matchNodes(expected, all);
  const symptoms = [
    ...missing.map((name): Symptom => ({
      level: 'degraded',
      subject: { kind: 'Node', name },
      reason: 'NodeMissing',
      message: `No node has the name or address ${name}, which expect.nodes lists`,
      headline: `The node ${name} is missing`,
      look: LIST_NODES,
    })),
    ...extra.map((state): Symptom => ({
      level: 'degraded',
      subject: { kind: 'Node', name: state.name },
      reason: 'NodeUnexpected',
      message: `${nameAndAddresses(state)} is registered, but expect.nodes does not list it`,
      headline: `The node ${state.name} is not expected`,
      since: state.node.createdAt,
      look: describe('node', state),
    })),
  ];
  const present = `${share(matched.size, matched.size + missing.length, 'expected node')} present`;
  return { summary: extra.length > 0 ? `${present}, and ${extra.length} more` : present, symptoms };
}
