import os from 'node:os';
import { withoutSecrets } from '../../shared/redact.ts';
import type { Settings } from '../../shared/settings.ts';
import { plainLine } from '../../shared/wording.ts';
import type { Situation } from './overview.ts';

/** For a bug report. It holds context names and states, but no server address, plugin output or object. */
export function diagnostics(version: string, situation: Situation, settings: Settings, log: string[]): string {
  const { summary, warnings, kubeconfig, rankedClusters, notificationsPaused } = situation;
  const lines = [
    `Masthead ${version}, Electron ${process.versions.electron}, ${os.type()} ${os.release()} ${process.arch}`,
    ...(process.platform === 'linux' ? [`Desktop: ${process.env.XDG_CURRENT_DESKTOP ?? 'unknown'}`] : []),
    `Polling every ${settings.intervalSeconds} s; notifications ${JSON.stringify({ ...settings.notifications, paused: notificationsPaused })}`,
    `Kubeconfig: ${kubeconfig.searched.join(', ')}`,
    ...[...warnings, ...kubeconfig.problems].map((warning) => `Warning: ${warning}`),
    '',
    summary,
    ...rankedClusters.map(
      ({ cluster: { context, connection, status, version: kubernetes, settings: own, checks } }) => {
        const unwell = checks.filter(
          (check) => connection.state === 'connected' && check.status !== 'healthy' && check.status !== 'skipped',
        );
        const facts = [status, connection.state, connection.reason, kubernetes, `monitor ${own.monitor}`];
        return `${context}: ${[...facts, ...unwell.map((check) => `${check.id} ${check.status}`)].filter(Boolean).join(', ')}`;
      },
    ),
    '',
    ...log,
  ];
  return `${lines.map((line) => plainLine(withoutSecrets(line))).join('\n')}\n`.replaceAll(
    os.homedir() + (process.platform === 'win32' ? '\\' : '/'),
    '~/',
  );
}
