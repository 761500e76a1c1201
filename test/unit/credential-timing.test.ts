import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Keyring } from '../../electron/kube/auth/keyring.ts';
import type { ConnectionFailure } from '../../electron/kube/transport/failure.ts';
import { readCluster, readUser } from '../../electron/kubeconfig/entries.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { HOUR, MINUTE, SECOND } from '../../shared/time.ts';
import { fakeClock } from '../support/fake-clock.ts';
import { folderWith } from '../support/files.ts';

const POLL_MS = DEFAULT_SETTINGS.intervalSeconds * SECOND;
const TIMEOUT_MS = 10 * SECOND;
const AWS = { command: 'aws', args: ['eks', 'get-token'] };
const PROMPTING = { command: 'login' };
const SCRIPT = '#!/bin/sh\ncd "${0%/*}"; echo >> runs; . ./behaviour\n';

beforeEach(() => void (process.env.MASTHEAD_HOME = folderWith()));

/** The credentials of one user, with real plugin processes and a fake clock. */
function setUp(user: Record<string, unknown>) {
  const folder = folderWith({ aws: SCRIPT, login: SCRIPT, kubelogin: SCRIPT, runs: '' });
  const clock = fakeClock();
  const closed = new AbortController();
  onTestFinished(() => closed.abort());
  const keyring = new Keyring({
    clock,
    environment: { PATH: folder + path.delimiter + process.env.PATH },
    pluginTimeoutMs: TIMEOUT_MS,
    signal: closed.signal,
    terminal: false,
    rememberConsent: true,
    patient: false,
    report: (problem) => expect.unreachable(problem),
  });
  const url = 'https://127.0.0.1:1';
  const access = {
    url,
    cluster: readCluster({ server: url }, folder),
    user: readUser(user, folder),
    standalone: false,
  };
  const credentials = keyring.credentialsFor(access, () => undefined);
  const write = (name: string, text: string) => writeFileSync(path.join(folder, name), text);
  const get = () => credentials.get(() => Promise.resolve());
  return {
    clock,
    credentials,
    get,
    write,
    runs: () => readFileSync(path.join(folder, 'runs'), 'utf8').length,
    grant(token: string, expiresAt?: number) {
      const status = { token, expirationTimestamp: expiresAt && new Date(expiresAt).toISOString() };
      write('behaviour', `echo '${JSON.stringify({ status })}'`);
    },
    /** The token that a request would be sent with, or the reason why there is none. */
    poll: () =>
      get().then(
        ({ authorization }) => authorization?.replace('Bearer ', ''),
        ({ connection }: ConnectionFailure) => connection.reason,
      ),
  };
}

type Setup = ReturnType<typeof setUp>;

/** Polls at the default interval, and returns the times between the plugin's runs. */
async function gapsBetweenRuns({ clock, runs, poll }: Setup, totalMs: number, each: () => Promise<unknown> = poll) {
  const times: number[] = [];
  for (let elapsed = 0; elapsed < totalMs; elapsed += POLL_MS) {
    const before = runs();
    await each();
    if (runs() > before) times.push(elapsed);
    await clock.advance(POLL_MS);
  }
  return times.slice(1).map((time, index) => time - times[index]!);
}

function useLongestJitter() {
  const random = vi.spyOn(Math, 'random').mockReturnValue(0.9999);
  onTestFinished(() => random.mockRestore());
}

/** Has the token `first`, which lasts 15 min. The next run gives `second`. */
async function signedIn() {
  const setup = setUp({ exec: AWS });
  setup.grant('first', setup.clock.wallTime() + 15 * MINUTE);
  expect(await setup.poll()).toBe('first');
  setup.grant('second');
  return setup;
}

test.each([
  ['runs true', 0],
  ['is set back an hour', -HOUR],
])('a credential is renewed 1 min before it expires, when the wall clock %s', async (_, jump) => {
  const { clock, poll } = await signedIn();
  clock.setWallTime(clock.wallTime() + jump);
  await clock.advance(14 * MINUTE - SECOND);
  expect(await poll()).toBe('first');
  await clock.advance(SECOND);
  expect(await poll()).toBe('second');
});

test('a credential that expired during sleep is not sent, and one with no expiry is kept', async () => {
  const { clock, poll, runs } = await signedIn();
  clock.setWallTime(clock.wallTime() + 8 * HOUR);
  expect(await poll()).toBe('second');
  await clock.advance(24 * HOUR);
  expect([await poll(), runs()]).toEqual(['second', 2]);
});

test('a wall clock that is a day ahead does not run the plugin at every poll', async () => {
  const setup = setUp({ exec: AWS });
  setup.grant('token', setup.clock.wallTime() + HOUR);
  setup.clock.setWallTime(setup.clock.wallTime() + 24 * HOUR);
  expect(await gapsBetweenRuns(setup, 11 * MINUTE)).toEqual([5 * MINUTE, 5 * MINUTE]);
});

test('a credential that is about to expire is still reused for 10 s', async () => {
  const { clock, grant, poll, runs } = setUp({ exec: AWS });
  grant('token', clock.wallTime() + 30 * SECOND);
  await poll();
  await clock.advance(9 * SECOND);
  expect([await poll(), runs()]).toEqual(['token', 1]);
  await clock.advance(SECOND);
  expect([await poll(), runs()]).toEqual(['token', 2]);
});

test('a known plugin that fails is retried with back-off, and a login elsewhere is noticed within 5 min', async () => {
  const setup = setUp({ exec: AWS });
  useLongestJitter();
  setup.write('behaviour', 'exit 255');
  const gaps = await gapsBetweenRuns(setup, 20 * MINUTE);
  expect(gaps.slice(0, 4)).toEqual([30, 60, 90, 180].map((seconds) => seconds * SECOND));
  // The back-off can end just after a poll, and the run takes time too.
  expect(Math.max(...gaps) + POLL_MS + TIMEOUT_MS).toBeLessThanOrEqual(5 * MINUTE);
  setup.grant('token');
  await setup.clock.advance(Math.max(...gaps));
  expect(await setup.poll()).toBe('token');
});

test('setting the wall clock neither shortens nor lengthens the back-off', async () => {
  const { clock, write, grant, poll } = setUp({ exec: AWS });
  write('behaviour', 'exit 255');
  await poll();
  grant('token');
  clock.setWallTime(clock.wallTime() + HOUR);
  expect(await poll()).toBe('PluginFailed');
  clock.setWallTime(clock.wallTime() - 2 * HOUR);
  await clock.advance(20 * SECOND);
  expect(await poll()).toBe('token');
});

test('a plugin that may prompt runs once for a click, however long it has been failing', async () => {
  const { clock, credentials, write, poll, runs } = setUp({ exec: PROMPTING });
  write('behaviour', 'exit 1');
  await clock.advance(8 * HOUR);
  expect([await poll(), runs()]).toEqual(['ConsentNeeded', 0]);
  credentials.allow();
  await poll();
  await clock.advance(8 * HOUR);
  expect([await poll(), runs()]).toEqual(['PluginFailed', 1]);
});

test('a known plugin with an untrusted path needs one click, and no other after a failure', async () => {
  const env = [{ name: 'AZURE_CONFIG_DIR', value: '/srv/azure' }];
  const exec = { command: 'kubelogin', args: ['get-token', '--login', 'azurecli'], env };
  const { clock, credentials, write, grant, poll, runs } = setUp({ exec });
  write('behaviour', 'exit 1');
  expect([await poll(), runs()]).toEqual(['ConsentNeeded', 0]);
  credentials.allow();
  expect(await poll()).toBe('PluginFailed');
  grant('token');
  await clock.advance(POLL_MS);
  expect(await poll()).toBe('token');

  const restarted = setUp({ exec });
  restarted.grant('token');
  expect(await restarted.poll()).toBe('token');
});

test.each([
  ['a known plugin is retried with back-off', AWS, [60, 120, 240, 240]],
  ['a plugin that may prompt is run once more', PROMPTING, []],
])('while the server answers 401, %s', async (_, exec, gapsInSeconds) => {
  const setup = setUp({ exec });
  useLongestJitter();
  const { credentials, get } = setup;
  setup.grant('revoked');
  credentials.allow();
  const gaps = await gapsBetweenRuns(setup, 12 * MINUTE, async () => credentials.renew(await get()) && get());
  expect(gaps).toEqual(gapsInSeconds.map((seconds) => seconds * SECOND));
  expect(setup.runs()).toBe(gaps.length + 2);
});

test.each([
  ['a background run', false, TIMEOUT_MS, '10 s'],
  ['a run that the user asked for', true, 5 * MINUTE, '5 min'],
])('%s times out', async (_, asked, timeoutMs, words) => {
  const { clock, credentials, write, get, runs } = setUp({ exec: AWS });
  write('behaviour', 'sleep 600');
  if (asked) credentials.allow();
  const timedOut = expect(get()).rejects.toThrow(`did not finish in ${words}`);
  await expect.poll(runs, { timeout: 20 * SECOND }).toBe(1);
  await clock.advance(timeoutMs);
  await timedOut;
});

test('a token file is read again after 1 min, even if the wall clock is set back, and after sleep', async () => {
  const { clock, write, poll } = setUp({ tokenFile: 'token' });
  write('token', 'first');
  await poll();
  write('token', 'second');
  clock.setWallTime(clock.wallTime() - HOUR);
  await clock.advance(59 * SECOND);
  expect(await poll()).toBe('first');
  await clock.advance(SECOND);
  expect(await poll()).toBe('second');
  write('token', 'third');
  clock.setWallTime(clock.wallTime() + 8 * HOUR);
  expect(await poll()).toBe('third');
});

test('an OIDC token expires by the wall clock', async () => {
  const exp = fakeClock().wallTime() / SECOND + 3600;
  const token = `header.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.signature`;
  const { clock, poll } = setUp({ 'auth-provider': { name: 'oidc', config: { 'id-token': token } } });
  expect(await poll()).toBe(token);
  clock.setWallTime(clock.wallTime() + 2 * HOUR);
  expect(await poll()).toBe('TokenExpired');
});
