import {
  CHECK_IDS,
  type CheckId,
  type CheckResult,
  type Connection,
  type Finding,
  type Verdict,
} from '../../../shared/health.ts';
import { listed, messageOf } from '../../../shared/wording.ts';
import type { Observation } from '../../objects/observation.ts';
import { causesOf, findingWriter, type Cause } from './findings.ts';
import { CHECKS } from '../check-list.ts';
import { REACHABILITY_ONLY, skipped, unknown, type Outcome } from './check.ts';
import { clusterStatus } from './cluster-status.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { checkContext, type CheckContext } from './check-context.ts';

export interface Judgement {
  verdict: Verdict;
  /** Absent where nodes are not read. */
  nodes?: { ready: number; total: number };
  /** The earliest time, on the server's clock, at which a grace period ends. */
  nextChangeAt?: number;
}

export const CHECK_CRASHED = 'This check failed on what it was given';

function whyNotConnected({ state, message }: Connection): string {
  return (
    message || (state === 'paused' ? 'Monitoring is off' : state === 'connecting' ? 'Connecting' : 'Not connected')
  );
}

function run(id: CheckId, cluster: CheckContext): Outcome {
  const { settings, connection, api } = cluster;
  if (settings.ignore.includes(id)) return skipped('Ignored in the settings');
  // The placeholder address is the reason why there is no connection.
  if (connection.state !== 'connected' && !(id === 'api.dns' && api?.lookup.result === 'placeholder')) {
    return unknown(whyNotConnected(connection));
  }
  if (settings.monitor === 'reachability' && !id.startsWith('api.')) return REACHABILITY_ONLY;
  try {
    return CHECKS[id](cluster);
  } catch (error) {
    return unknown(`${CHECK_CRASHED}: ${messageOf(error)}`);
  }
}

function resultOf(id: CheckId, outcome: Outcome, causes: Cause[], write: (cause: Cause) => Finding): CheckResult {
  const { summary, unseen } = outcome;
  const findings = causes.filter(({ check }) => check === id).map(write);
  const level = findings[0]?.level ?? 'notice';
  if (level !== 'notice') {
    return { id, status: level, summary: unseen === undefined ? summary : `${summary}. ${unseen}`, findings };
  }
  if (unseen !== undefined) return { id, status: 'unknown', summary: unseen, findings };
  if (outcome.skipped) return { id, status: 'skipped', summary, findings };
  const shared = causes.filter(({ check, sightings }) => check !== id && sightings.some((it) => it.check === id));
  const see = listed([...new Set(shared.map(({ check }) => check))]);
  return { id, status: 'healthy', summary: see ? `${summary}; see ${see}` : summary, findings };
}

/** Pure: the same observation always gives the same verdict, whatever the order of its objects. */
export function judge(observation: Observation): Judgement {
  const cluster = checkContext(observation);
  const outcomes = CHECK_IDS.map((id) => ({ id, outcome: run(id, cluster) }));
  const causes = causesOf(new Map(outcomes.map(({ id, outcome }) => [id, outcome.symptoms ?? []])));
  const write = findingWriter(cluster.kubectl);
  const checks = outcomes.map(({ id, outcome }) => resultOf(id, outcome, causes, write));
  const partial = outcomes.some(({ outcome }) => outcome.unseen !== undefined);

  if (cluster.connection.state !== 'connected') {
    const status = causes.length > 0 ? 'critical' : 'unknown';
    return { verdict: { status, partial, summary: whyNotConnected(cluster.connection), checks } };
  }
  const { status, summary } = clusterStatus(cluster, checks, causes);
  const { all, ready, unseen } = nodeFacts(cluster);
  const nodesRead = unseen === undefined && cluster.settings.monitor !== 'reachability';
  return {
    verdict: { status, partial, summary, checks },
    nodes: nodesRead ? { ready: ready.length, total: all.length } : undefined,
    nextChangeAt: cluster.clock.nextChangeAt(),
  };
}
