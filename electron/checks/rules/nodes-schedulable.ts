import type { Level } from '../../../shared/health.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { skipped, type Check, type Outcome, type Symptom } from '../engine/check.ts';
import { oldest } from '../engine/grace-timer.ts';
import { CHURN_NEEDS, churnLevel } from '../facts/churn.ts';
import { nodeProblems, type NodeProblem } from '../facts/node-problems.ts';
import { CORDON_TAINT, nodeFacts, type NodeState } from '../facts/nodes.ts';
import { unlessScalingToZero, ZERO_NODES_NEEDS } from '../facts/zero-nodes.ts';
import { describe } from '../kubectl.ts';
import { share } from '../phrases.ts';

function symptomOf(state: NodeState, problems: NodeProblem[], startingLevel: Level): Symptom {
  const { name, node } = state;
  const worst = problems.find(({ startingUp }) => !startingUp) ?? problems[0];
  const cordonedAt = node.taints.find(({ key }) => key === CORDON_TAINT)?.addedAt;
  return {
    level: worst ? (worst.startingUp ? startingLevel : 'degraded') : 'notice',
    subject: { kind: 'Node', name },
    topic: 'scheduling',
    reason: worst?.reason ?? 'NodeCordoned',
    message: [
      ...problems.map(({ message }) => message),
      ...(node.cordoned ? ['Cordoned, so it takes no new pods'] : []),
    ].join('; '),
    headline: `${name}: ${worst?.what ?? 'Cordoned'}`,
    since: worst ? oldest(problems.map(({ since }) => since)) : cordonedAt,
    command: describe('node', state),
  };
}

function run(cluster: CheckContext): Outcome {
  const { all, ready } = nodeFacts(cluster);
  if (ready.length === 0) return skipped('There is no ready node');

  const marked: { state: NodeState; problems: NodeProblem[] }[] = [];
  for (const state of ready) {
    const problems = nodeProblems(state);
    if (problems.length > 0 || state.node.cordoned) marked.push({ state, problems });
  }
  const starting = marked.filter(({ problems }) => problems.some(({ startingUp }) => startingUp)).length;
  const startingLevel = churnLevel(cluster, starting);
  const symptoms = marked.map(({ state, problems }) => symptomOf(state, problems, startingLevel));

  const usable = ready.filter((state) => state.usable).length;
  const summary = `${share(usable, ready.length, 'ready node')} can take pods`;
  if (usable > 0 || all.some(({ young }) => young))
    return { summary, symptoms: unlessScalingToZero(cluster, symptoms) };
  const headline = 'No node can take new pods';
  return {
    summary,
    symptoms: unlessScalingToZero(
      cluster,
      symptoms.map((it) => ({ ...it, level: 'critical', headline, message: `${it.message}. ${headline}` })),
    ),
  };
}

export const nodesSchedulable: Check = {
  id: 'nodes.schedulable',
  title: 'Schedulable nodes',
  reasons: ['NodePressure', 'NodeFault', 'NodeTainted', 'NodeInitializing', 'NodeCordoned'],
  requires: [{ kind: NODES }],
  consults: [...CHURN_NEEDS, ...ZERO_NODES_NEEDS],
  run,
};
