import { vi } from 'vitest';
import { systemClock } from '../../electron/system/clock.ts';
import { newSnooze } from '../../electron/fleet/snoozes.ts';
import { AlertRunner, unsavedMemory } from '../../electron/alerts/alert-runner.ts';
import type { ClusterState } from '../../shared/fleet.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';
import { SECOND } from '../../shared/time.ts';
import { EMPTY_ALERT_MEMORY } from '../../shared/snooze.ts';
import { unseen } from './cluster-states.ts';

const TIMEOUT_MS = 10 * SECOND;

/**
 * The alert rules on a fake clock, behind a fleet that learns of changes as the engine does: objects at once, and
 * connections at each context's own next poll, which takes a time-out to fail.
 */
export function simulatedDay(clusters: ClusterState[], { heedsRecheck = true } = {}) {
  vi.useFakeTimers({ now: new Date(2027, 0, 4, 12) });
  const started = Date.now();
  const truth = new Map(clusters.map((state) => [state.context, state]));
  const connecting = ({ context, settings, server, remote, current }) =>
    unseen(context, 'connecting', { settings, server, remote, current });
  const shown = new Map(clusters.map((state) => [state.context, connecting(state)]));
  const timers = new Map();
  const alerts = [];
  const memory = unsavedMemory(EMPTY_ALERT_MEMORY);
  let publish = () => undefined;

  const pollIn = (context, ms) => {
    clearTimeout(timers.get(context));
    timers.set(
      context,
      setTimeout(() => poll(context), ms),
    );
  };
  const learn = (context) => {
    shown.set(context, { ...truth.get(context), seenAt: Date.now() });
    publish();
  };
  function poll(context) {
    const answer = () => {
      const changed = shown.get(context).status !== truth.get(context).status;
      learn(context);
      pollIn(context, (changed ? 3 : 30) * SECOND);
    };
    timers.set(context, setTimeout(answer, truth.get(context).connection.state === 'unreachable' ? TIMEOUT_MS : 100));
  }
  const pollAll = (spreadMs) =>
    clusters.forEach(({ context }, index) => pollIn(context, (index * spreadMs) / clusters.length));

  const runner = new AlertRunner({
    clock: systemClock,
    memory,
    settings: () => DEFAULT_SETTINGS,
    send: (alert) => alerts.push({ ...alert, second: Math.round((Date.now() - started) / SECOND) }),
    fleet: {
      state: () => ({
        loaded: true,
        demo: false,
        clusters: [...shown.values()],
        kubeconfig: { searched: [], problems: [] },
      }),
      subscribe: (listener) => ((publish = listener), () => undefined),
      pollAll: () => heedsRecheck && pollAll(0),
    },
  });
  runner.look();
  pollAll(5 * SECOND);

  const remember = (change) => {
    memory.save({ ...memory.value, ...change });
    runner.look();
  };
  const day = {
    alerts,
    memory,
    remember,
    titles: () => alerts.map(({ title }) => title),
    pass(ms: number) {
      vi.advanceTimersByTime(ms);
      return day;
    },
    /** Runs past the start, and spreads the polls over the interval, as they drift in a long run. */
    settle() {
      day.pass(90 * SECOND);
      pollAll(30 * SECOND);
      return day.pass(30 * SECOND);
    },
    become(...states: ClusterState[]) {
      for (const state of states) {
        truth.set(state.context, state);
        if ([state, shown.get(state.context)].every(({ connection }) => connection.state === 'connected'))
          learn(state.context);
      }
      return day;
    },
    snooze(context, length, finding?) {
      remember({ snoozes: [newSnooze({ context, finding }, length, shown.get(context), Date.now())] });
      return day;
    },
    /** `announced` is false for a machine that sleeps without telling its programs. */
    sleep(ms: number, announced = true) {
      if (announced) runner.sleep();
      vi.setSystemTime(Date.now() + ms);
      if (announced) {
        for (const state of clusters) shown.set(state.context, connecting(state));
        runner.wake();
      }
      pollAll(5 * SECOND);
      return day;
    },
  };
  return day;
}
