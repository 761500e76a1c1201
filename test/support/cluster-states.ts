/** Snapshots as the engine publishes them, for tests of what is made of them. */
import { CHECKS } from '../../electron/checks/check-list.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { severity, type CheckId, type ConnectionState, type Level } from '../../shared/health.ts';
import { DEFAULT_CONTEXT_SETTINGS } from '../../shared/settings.ts';

export const HOSTILE = `<img src=x onerror=alert(1)><b>b</b> a&b &amp; $(id) \`id\` "q" 'q' a_b \\074\nnext\x1b[31m`;
/** The same, as every output should show it. */
export const HOSTILE_SHOWN = `<img src=x onerror=alert(1)><b>b</b> a&b &amp; $(id) \`id\` "q" 'q' a_b \\074 next\\u001b[31m`;

export function found(
  name: string,
  level: Level = 'degraded',
  check: CheckId = 'nodes.ready',
  message = `${name} is not ready`,
) {
  return {
    check,
    id: `Node//${name}`,
    evidence: [{ kind: 'Node', name }],
    level,
    kind: 'Node',
    name,
    reason: 'NodeNotReady',
    message,
    command: `kubectl describe node ${name}`,
  };
}

type More = Omit<Partial<ClusterState>, 'settings'> & { settings?: object };

const worst = (levels) =>
  levels.filter((level) => level !== 'notice').sort((a, b) => severity(b) - severity(a))[0] ?? 'healthy';

export function cluster(context: string, findings: ReturnType<typeof found>[] = [], more: More = {}): ClusterState {
  const checks = CHECKS.map(({ id, title }) => {
    const own = findings.filter(({ check }) => check === id).map(({ check, ...finding }) => finding);
    return {
      id,
      title,
      status: worst(own.map(({ level }) => level)),
      summary: own[0]?.message ?? 'Fine',
      findings: own,
    };
  });
  return {
    context,
    name: context,
    current: false,
    server: `https://${context}.test`,
    remote: true,
    status: worst(checks.map(({ status }) => status)),
    partial: false,
    summary: findings[0]?.message ?? 'All checks pass',
    connection: { state: 'connected', message: '' },
    checks,
    ...more,
    settings: { ...DEFAULT_CONTEXT_SETTINGS, ...more.settings },
  };
}

export function unseen(context: string, state: ConnectionState = 'unreachable', more: More = {}) {
  const message = state === 'connecting' ? '' : 'The server did not answer';
  const checks = CHECKS.map(({ id, title }) => ({
    id,
    title,
    status: 'unknown' as const,
    summary: 'Not connected',
    findings: [],
  }));
  return cluster(context, [], { status: 'unknown', summary: message, connection: { state, message }, checks, ...more });
}
