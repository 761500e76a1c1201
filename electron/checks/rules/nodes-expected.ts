import { NODES } from '../../objects/kinds/nodes.ts';
import type { CheckContext } from '../engine/check-context.ts';
import type { Check, Outcome, Symptom } from '../engine/check.ts';
import { matchNodes, nameAndAddresses } from '../facts/node-matching.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { describe, LIST_NODES } from '../kubectl.ts';
import { share } from '../phrases.ts';

function run(cluster: CheckContext): Outcome {
  const { matched, missing, extra } = matchNodes(cluster.settings.expect.nodes ?? [], nodeFacts(cluster).all);
  const symptoms = [
    ...missing.map((name): Symptom => ({
      level: 'degraded',
      subject: { kind: 'Node', name },
      topic: 'expected',
      reason: 'NodeMissing',
      message: `No node has the name or address ${name}, which expect.nodes lists`,
      headline: `The node ${name} is missing`,
      command: LIST_NODES,
    })),
    ...extra.map((state): Symptom => ({
      level: 'degraded',
      subject: { kind: 'Node', name: state.name },
      topic: 'expected',
      reason: 'NodeUnexpected',
      message: `${nameAndAddresses(state)} is registered, but expect.nodes does not list it`,
      headline: `The node ${state.name} is not expected`,
      since: state.node.createdAt,
      command: describe('node', state),
    })),
  ];
  const present = `${share(matched.size, matched.size + missing.length, 'expected node')} present`;
  return { summary: extra.length > 0 ? `${present}, and ${extra.length} more` : present, symptoms };
}

export const nodesExpected: Check = {
  id: 'nodes.expected',
  title: 'Expected nodes',
  reasons: ['NodeMissing', 'NodeUnexpected'],
  skip: ({ expect }) => (expect.nodes ? undefined : 'Set expect.nodes to be told when a node disappears'),
  requires: [{ kind: NODES }],
  run,
};
