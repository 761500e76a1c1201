import { readFileSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { AlertRunner, unsavedMemory } from '../../../electron/alerts/alert-runner.ts';
import { startLiveFleet } from '../../../electron/fleet/live-fleet.ts';
import { systemResolver } from '../../../electron/kube/transport/resolver.ts';
import { socketTransport } from '../../../electron/kube/transport/socket-transport.ts';
import type { Alert } from '../../../shared/alerts.ts';
import type { ClusterState } from '../../../shared/fleet.ts';
import { severity, type Finding } from '../../../shared/health.ts';
import { DEFAULT_SETTINGS } from '../../../shared/settings.ts';
import { EMPTY_ALERT_MEMORY } from '../../../shared/alerts.ts';
import { MINUTE } from '../../../shared/time.ts';
import { masthead } from '../../support/cli.ts';
import { WELL } from '../../support/fleet.ts';
import { writeKubeconfig } from '../../support/kubeconfig.ts';
import { PATIENCE, type Cluster } from './cluster.ts';
import { expectSameVerdict, verdictOnDump } from './dump.ts';
import { ShiftedClock, shiftedTransport } from './time-shift.ts';

const CONTEXT = 'drills';

/** Gives the kubeconfig of a user who is bound to the output of `masthead cluster-role`. */
export async function addMastheadUser({ kubectl, file }: Cluster) {
  await kubectl('apply -f -', [], (await masthead(['cluster-role'], { reject: true })).stdout as string);
  await kubectl('create serviceaccount masthead');
  await kubectl('create clusterrolebinding masthead --clusterrole=masthead --serviceaccount=default:masthead');
  const token = await kubectl('create token masthead --duration=24h');
  const [{ cluster }] = parse(readFileSync(file('kubeconfig'), 'utf8')).clusters;
  return writeKubeconfig({ [CONTEXT]: { cluster, user: { token } } });
}

/** Those that colour the cluster, which notices do not. */
export const findingsOf = ({ checks }: ClusterState) =>
  checks.flatMap(({ findings }) => findings).filter(({ level }) => level !== 'notice');

const passesProgressing = ({ status }: ClusterState) => severity(status) > severity('progressing');

export type Monitor = Awaited<ReturnType<typeof monitor>>;

/** The engine and the alert rules with default settings, from when the cluster is green until the test ends. */
export async function monitor(cluster: Cluster, kubeconfig: string) {
  const clock = new ShiftedClock();
  const [requests, reported]: string[][] = [[], []];
  const alerts: Alert[] = [];
  /** Every state that has been published. */
  const states: ClusterState[] = [];
  const environment = { ...process.env, KUBECONFIG: kubeconfig };
  const dialling = { clock, environment, resolver: systemResolver, timeoutMs: MINUTE };
  const fleet = startLiveFleet({
    settings: DEFAULT_SETTINGS,
    environment: Promise.resolve(environment),
    report: (problem) => reported.push(problem),
    clock,
    scope: {
      transportTo: (server, entry) => shiftedTransport(socketTransport(server, entry, dialling), clock, requests),
    },
  });
  onTestFinished(() => {
    fleet.close();
    expect(reported).toEqual([]);
  });
  const state = () => fleet.state().clusters[0];

  /** Waits until `assertion` holds. A failure tells what the findings were. */
  const until = (assertion: () => unknown) =>
    vi.waitFor(assertion, PATIENCE).catch((cause) => {
      const { status, summary, checks } = state();
      const open = checks.filter((check) => check.status === 'unknown' || check.findings.length > 0);
      const last = JSON.stringify({ status, summary, open });
      throw new Error(`The drill gave up waiting, at ${last}`, { cause });
    });
  const green = () => until(() => expect(state()).toMatchObject(WELL));

  await green();
  states.push(state());
  fleet.subscribe(() => states.push(state()));
  const runner = new AlertRunner({
    clock,
    fleet,
    settings: () => DEFAULT_SETTINGS,
    memory: unsavedMemory(EMPTY_ALERT_MEMORY),
    send: (alert) => alerts.push(alert),
  });
  onTestFinished(() => runner.close());
  runner.look();

  /** A minute at a time, since the alert rules take a longer gap for sleep. */
  function skipMinutes(minutes: number) {
    for (let minute = 0; minute < minutes; minute++) {
      clock.skip(MINUTE);
      runner.look();
    }
    fleet.pollAll();
  }

  /** Gives the state that agreed. The cluster moves while it is saved, so it can take more than one dump. */
  async function agreesWithDump() {
    return vi.waitFor(async () => {
      const live = state();
      expectSameVerdict(await verdictOnDump(cluster, clock, CONTEXT), live);
      return live;
    }, PATIENCE);
  }

  /** Waits for the cluster's only finding to be this one. */
  const shows = (finding: Partial<Finding>) =>
    until(() => expect([state().status, findingsOf(state())]).toMatchObject([finding.level, [finding]]));

  return {
    requests,
    alerts,
    states,
    state,
    until,
    green,
    shows,
    skipMinutes,
    agreesWithDump,

    /** The cause is named in one finding, in one notification that has `words` in it, and in a dump. */
    async names(finding: Partial<Finding>, words: string) {
      await shows(finding);
      expect(findingsOf(await agreesWithDump())).toMatchObject([finding]);
      await until(() => expect(alerts).not.toEqual([]));
      expect(alerts).toMatchObject([{ icon: finding.level, body: expect.stringContaining(words) }]);
    },

    /** `fix` returns when the cluster works again. It is then green, and the only further notification says so. */
    async clearsAfter(fix: () => unknown) {
      const skipped = clock.aheadMs / MINUTE;
      // With the clock ahead, the pods that the fix starts would be past their grace at once.
      clock.returnToRealTime();
      fleet.pollAll();
      await fix();
      await green();
      // Back in time, a problem that remains would be inside its grace again.
      skipMinutes(Math.max(1, skipped));
      expect(await agreesWithDump()).toMatchObject(WELL);
      await until(() => expect(alerts.length).toBeGreaterThan(1));
      expect(alerts.slice(1)).toMatchObject([{ icon: 'healthy' }]);
    },

    /** From the first state for which `begins` holds, none has passed progressing. */
    expectCalmFrom(begins: (state: ClusterState, index: number) => boolean) {
      const first = states.findIndex(begins);
      expect(first).not.toBe(-1);
      const alarming = states.slice(first).filter(passesProgressing);
      expect(alarming.map((it) => [it.status, it.summary, findingsOf(it)])).toEqual([]);
    },
  };
}
