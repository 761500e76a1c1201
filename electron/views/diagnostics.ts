import os from 'node:os';
import { withoutSecrets } from '../../shared/redact.ts';
import { plainLine } from '../../shared/wording.ts';
import type { FleetView } from './fleet-view.ts';

/** For a bug report. It holds context names and states, but no server address, plugin output or object. */
export function diagnostics(version: string, view: FleetView, log: string[]): string {
  const { summary, warnings, kubeconfig, clusters, settings, notificationsPaused } = view;
  const { enabled, confirmSeconds, recoverSeconds } = settings.notifications;
  const notifications = enabled ? (notificationsPaused ? 'paused' : 'on') : 'off';
  const lines = [
    `Masthead ${version}, Electron ${process.versions.electron}, ${os.type()} ${os.release()} ${process.arch}`,
    ...(process.platform === 'linux' ? [`Desktop: ${process.env.XDG_CURRENT_DESKTOP ?? 'unknown'}`] : []),
    `Poll interval: ${settings.intervalSeconds} s`,
    `Notifications: ${notifications}, after ${confirmSeconds} s for a problem and ${recoverSeconds} s for a recovery`,
    `Kubeconfig: ${kubeconfig.searched.join(', ')}`,
    ...[...warnings, ...kubeconfig.problems].map((warning) => `Warning: ${warning}`),
    '',
    summary,
    ...clusters.map(({ cluster: { context, connection, status, version: kubernetes, settings: own, checks } }) => {
      const notHealthy = checks.filter(
        (check) => connection.state === 'connected' && check.status !== 'healthy' && check.status !== 'skipped',
      );
      const facts = [status, connection.state, connection.reason, kubernetes, `monitor ${own.monitor}`];
      return `${context}: ${[...facts, ...notHealthy.map((check) => `${check.id} ${check.status}`)].filter(Boolean).join(', ')}`;
    }),
    '',
    ...log,
  ];
  return `${lines.map((line) => plainLine(withoutSecrets(line))).join('\n')}\n`.replaceAll(
    os.homedir() + (process.platform === 'win32' ? '\\' : '/'),
    '~/',
  );
}
