import { InvalidArgumentError, Option } from 'commander';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/time.ts';

export interface Flags {
  kubeconfig?: string;
  context?: string[];
  all?: boolean;
  config?: string;
  timeout?: number;
  output: 'text' | 'json';
  wait?: number;
  from?: string[];
  at?: number;
  notify?: boolean;
}

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
const LONGEST_DURATION = 7 * DAY;

function parseDuration(text: string): number {
  const ms = [...text.matchAll(DURATION_PART)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0),
    0,
  );
  if (text.replace(DURATION_PART, '') === '' && ms >= 1 && ms <= LONGEST_DURATION) return ms;
  throw new InvalidArgumentError('Give a time of up to a week, such as 30s, 10m or 1h30m.');
}

/** Without a zone, the same command would judge differently on two machines. */
function parseTime(text: string): number {
  const ms = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*(Z|[+-]\d\d:?\d\d)$/i.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(ms)) throw new InvalidArgumentError('Give a time with its zone, such as 2027-01-02T09:41:00Z.');
  return ms;
}

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const OPTIONS = {
  kubeconfig: new Option('--kubeconfig <file>', 'read this kubeconfig and no other'),
  context: new Option('--context <name>', 'the context to use; repeatable (default: the current one)').argParser(
    repeatable,
  ),
  all: new Option('--all', 'every context').conflicts('context'),
  config: new Option('--config <file>', 'read the settings from this file'),
  timeout: new Option(
    '--timeout <time>',
    'how long to wait for an API server or a background credential plugin (default: 10s)',
  ).argParser(parseDuration),
  output: new Option('-o, --output <format>', 'the output format').choices(['text', 'json']).default('text'),
  wait: new Option('--wait <time>', 'repeat until healthy, for at most this long').argParser(parseDuration),
  from: new Option('--from <path>', 'read a dump from a file, a folder or - (stdin); repeatable')
    .argParser(repeatable)
    .conflicts(['wait', 'all']),
  at: new Option('--at <time>', 'with --from: when the dump was taken (default: its newest timestamp)').argParser(
    parseTime,
  ),
  notify: new Option('--notify', 'show desktop notifications'),
};
