import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEMO_CONTEXTS, startDemoFleet } from '../../electron/demo/demo-fleet.ts';
import type { FleetSource } from '../../electron/fleet/fleet-source.ts';
import { parseSettings } from '../../electron/settings/text.ts';
import { InputError } from '../../shared/input-error.ts';
import { DEFAULT_CONTEXT_SETTINGS, DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { DAY, MINUTE, SECOND } from '../../shared/time.ts';

let fleet: FleetSource;
const cluster = (ending: string) => fleet.state().clusters.find(({ context }) => context.endsWith(ending))!;
const statuses = () => fleet.state().clusters.map(({ status }) => status);

beforeEach(() => {
  vi.useFakeTimers();
  fleet = startDemoFleet(parseSettings(JSON.stringify({ contexts: DEMO_CONTEXTS }), 'demo'));
});
afterEach(() => {
  fleet.close();
  vi.useRealTimers();
});

test('shows every status from the start, and a partial view', () => {
  expect(new Set(statuses())).toEqual(new Set(['healthy', 'progressing', 'degraded', 'critical', 'unknown']));
  expect(cluster('partner-shared')).toMatchObject({ status: 'healthy', partial: true });
  expect(cluster('edge-osl').lastSeen?.status).toBe('healthy');
  expect(cluster('old-prototype').seenAt).toBeUndefined();
  expect(new Set(fleet.nodes(cluster('analytics').context).map(({ name }) => name)).size).toBe(600);
});

test('production breaks within the first minute, with warning events, and recovers', async () => {
  const told = vi.fn();
  fleet.subscribe(told);
  const dead = cluster('old-prototype');
  vi.advanceTimersByTime(15 * SECOND);
  const { context, summary, checks } = cluster('shop-prod');
  expect(summary).toBe('Cluster DNS is down');
  expect(told).toHaveBeenCalledWith(fleet.state());
  expect(cluster('old-prototype')).toBe(dead);
  const [finding] = checks.flatMap(({ findings }) => findings);
  expect(await fleet.warningEvents(context, finding!.id)).toMatchObject([
    { reason: 'BackOff' },
    { reason: 'Unhealthy' },
  ]);
  vi.advanceTimersByTime(MINUTE);
  expect(cluster('shop-prod').status).toBe('healthy');
});

test('tells the same story a day later', () => {
  const atFirst = statuses();
  fleet.suspend();
  vi.advanceTimersByTime(DAY);
  fleet.resume();
  expect(statuses()).toEqual(atFirst);
});

test('one click signs in to every cluster of a group', () => {
  const waiting = fleet.state().clusters.filter(({ connection }) => connection.signIn);
  fleet.connect(waiting[0]!.connection.signIn!.group);
  expect(waiting.map(({ context }) => cluster(context).status)).toEqual(['healthy', 'healthy', 'healthy']);
});

test('switches context in memory', async () => {
  expect(await fleet.use('kind-dev')).toBe('staging');
  expect(fleet.state().clusters.filter(({ current }) => current)).toEqual([cluster('kind-dev')]);
  await expect(fleet.use('absent')).rejects.toBeInstanceOf(InputError);
});

test('follows the settings, and leaves no timer when closed', () => {
  fleet.configure({ ...DEFAULT_SETTINGS, contexts: { staging: { ...DEFAULT_CONTEXT_SETTINGS, monitor: 'off' } } });
  expect(cluster('staging').connection.state).toBe('paused');
  fleet.close();
  expect(vi.getTimerCount()).toBe(0);
});

test('shows a finding of each check that looks beyond nodes and kube-system', () => {
  const reasons = (ending: string) => cluster(ending).checks.flatMap(({ findings }) => findings.map((it) => it.reason));
  expect(reasons('metal-fra')).toEqual(expect.arrayContaining(['PodsStuckCreating', 'CertificateNotRenewed']));
  expect(reasons('staging')).toEqual(expect.arrayContaining(['ApplicationDown', 'LoadBalancerPending']));
  expect(reasons('analytics')).toContain('KubeletVersionsDiffer');
  expect(reasons('chaos-lab')).toContain('KubeletCertificatePending');
  vi.advanceTimersByTime(150 * SECOND);
  expect(cluster('shop-prod').status).toBe('critical');
  expect(reasons('shop-prod')).toEqual(['WebhookDown']);
});
