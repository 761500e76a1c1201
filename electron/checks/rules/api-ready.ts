import { listed } from '../../../shared/wording.ts';
import { explained } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { NO_SERVER, unknown, type Check, type Outcome } from '../engine/check.ts';

function run({ api }: CheckContext): Outcome {
  if (!api) return NO_SERVER;
  const { readiness } = api;
  if (readiness.result === 'unknown') return unknown(readiness.why);
  if (readiness.result === 'ready') {
    return { summary: readiness.through === 'readyz' ? 'Ready' : 'It answers requests, but /readyz is blocked' };
  }
  const { failing, detail } = readiness;
  const stopping = failing.length === 1 && failing[0] === 'shutdown';
  const state = stopping ? 'The API server is shutting down' : 'The API server is not ready';
  const headline = stopping || failing.length === 0 ? state : `${state}: ${listed(failing)}`;
  return {
    summary: headline,
    symptoms: [
      {
        level: stopping ? 'progressing' : 'critical',
        subject: { kind: 'APIServer', name: 'kube-apiserver' },
        reason: stopping ? 'APIServerShuttingDown' : 'APIServerNotReady',
        message: explained(state, { message: failing.length > 0 ? `/readyz fails on ${listed(failing, 20)}` : detail }),
        headline,
        evidence: [],
        command: ['get', '--raw', '/readyz?verbose'],
      },
    ],
  };
}

export const apiReady: Check = {
  id: 'api.ready',
  title: 'API server',
  reasons: ['APIServerNotReady', 'APIServerShuttingDown'],
  reachability: true,
  run,
};
