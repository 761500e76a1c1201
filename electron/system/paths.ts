import path from 'node:path';
import envPaths from 'env-paths';

export interface Paths {
  settings: string;
  /** A copy of the settings file from when it was last valid. */
  lastValidSettings: string;
  /** History, snoozes, consents and Electron's own files, the single-instance lock among them. */
  data: string;
  logs: string;
}

export function mastheadPaths(): Paths {
  const home = process.env.MASTHEAD_HOME;
  const { config, data, log } = home
    ? { config: path.resolve(home), data: path.resolve(home), log: path.resolve(home, 'logs') }
    : envPaths('masthead', { suffix: '' });
  return {
    settings: path.join(config, 'config.yaml'),
    lastValidSettings: path.join(data, 'last-valid-config.yaml'),
    data,
    logs: log,
  };
}
