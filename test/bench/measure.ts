import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

const TICKS_A_SECOND = 100;

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const median = (values: number[]) => quantile(values, 0.5);

export const ms = (value: number) => `${Math.round(value)} ms`;
export const megabytes = (value: number) => `${value.toFixed(value < 10 ? 2 : 0)} MB`;
export const ratio = (value: number) => `${value.toFixed(2)}x`;

export function report(measure: string, figures: string, target?: { is: string; met: boolean }) {
  console.log(`${measure.padEnd(46)} ${figures}${target ? `  [${target.met ? 'met' : 'MISSED'}: ${target.is}]` : ''}`);
}

/** Runs commands one after another, as a person would. Memory is the highest peak among them. */
async function run(commands: string[][], env: object) {
  const started = performance.now();
  let peak = 0;
  for (const command of commands) {
    const { stderr } = await execa('/usr/bin/time', ['-f', '%M', ...command], { env, stdout: 'ignore' });
    peak = Math.max(peak, Number(stderr.split('\n').at(-1)) / 1024);
  }
  return { ms: performance.now() - started, megabytes: peak };
}

/** Medians. The rivals take turns, after one round that warms every cache, so that drift favours none. */
export async function race<Name extends string>(rivals: Record<Name, string[][]>, env: object, rounds = 5) {
  const entries = Object.entries<string[][]>(rivals).map(([name, commands]) => ({
    name,
    commands,
    runs: [] as { ms: number; megabytes: number }[],
  }));
  for (let round = 0; round <= rounds; round++)
    for (const { commands, runs } of entries) runs.push(await run(commands, env));
  const medians = entries.map(({ name, runs: [, ...runs] }) => [
    name,
    { ms: median(runs.map((it) => it.ms)), megabytes: median(runs.map((it) => it.megabytes)) },
  ]);
  return Object.fromEntries(medians) as Record<Name, { ms: number; megabytes: number }>;
}

function read(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const statusFields = (pid: number) =>
  read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function processTree(root: number) {
  const all = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, parent: Number(statusFields(pid)[1]) }));
  const tree = new Set([root]);
  for (const member of tree) for (const { pid, parent } of all) if (parent === member) tree.add(pid);
  return [...tree];
}

/** Proportional set size of a process and all its descendants. */
const memoryOf = (root: number) =>
  sum(processTree(root).map((pid) => Number(/^Pss: +(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1] ?? 0))) / 1024;

/** Percent of one core, and the median memory, over a stretch of time. */
export async function atRest(root: number, seconds: number) {
  const ticks = () => sum(processTree(root).flatMap((pid) => statusFields(pid).slice(11, 13).map(Number)));
  const [before, started, memory] = [ticks(), performance.now(), [] as number[]];
  for (let sample = 0; sample < 10; sample++) {
    await sleep(seconds * 100);
    memory.push(memoryOf(root));
  }
  return {
    cpu: (100 * (ticks() - before)) / TICKS_A_SECOND / ((performance.now() - started) / 1000),
    megabytes: median(memory),
  };
}
