/**
 * Judges a timeline's notifications by what was really the case, and by docs/alerts.md. It uses no code of the
 * product. Where the engine may not have caught up yet, either answer is allowed.
 */
import { CLUSTERS, FAULTS, type ClusterName, type ContextFacts, type Facts, type Fault } from './timeline.ts';

const MINUTE = 60;
/** Long enough for a poll, its time-outs and a watch's back-off. */
const LAG = 90;
const ALL_FAULTS = Object.keys(FAULTS) as Fault[];

interface Notice {
  second: number;
  kind: 'problem' | 'flapping' | 'recovered' | 'unknown' | 'known';
  context: string;
  named: Fault[];
}

const KINDS: [RegExp, Notice['kind']][] = [
  [/ is (degraded|critical)/, 'problem'],
  [/ flapping/, 'flapping'],
  [/ recovered/, 'recovered'],
  [/ is unknown/, 'unknown'],
  [/ is known again/, 'known'],
];

/** What the notifications say about one cluster, as a user reads them. */
export function noticesAbout(cluster: ClusterName, alerts): Notice[] {
  return alerts.flatMap(({ title, body, second }) => {
    const statements = /attention|has changed/.test(title) ? body.split('\n') : [`${title} ${body}`];
    return statements.flatMap((text: string) => {
      const context = CLUSTERS[cluster].find((name) => text.includes(name));
      const named = ALL_FAULTS.filter((fault) => text.includes(fault));
      return context ? [{ second, context, named, kind: KINDS.find(([words]) => words.test(text))![1] }] : [];
    });
  });
}

function checks({ monitor, ignore, namespaces }: ContextFacts, fault: Fault): boolean {
  const { check, namespace } = FAULTS[fault] as { check: string; namespace?: string };
  if (monitor !== 'full') return monitor === 'reachability' && fault === 'etcd';
  return !ignore.includes(check) && (!namespace || namespaces.includes(namespace));
}

export function violations(cluster: ClusterName, notices: Notice[], seconds: Facts[]): string[] {
  const contexts = CLUSTERS[cluster];
  const found: string[] = [];
  const state = (t: number) => seconds[t].clusters[cluster];
  const sometime = (from: number, to: number, holds: (t: number) => boolean) => {
    for (let t = Math.max(0, from); t <= Math.min(to, seconds.length - 1); t++) if (holds(t)) return true;
    return false;
  };
  const always = (from: number, to: number, holds: (t: number) => boolean) => !sometime(from, to, (t) => !holds(t));
  /** For each second, how long `holds` has been true. */
  const runs = (holds: (t: number) => boolean) => {
    let run = 0;
    return seconds.map((_, t) => (run = holds(t) ? run + 1 : 0));
  };
  const byFault = <T>(make: (fault: Fault) => T) =>
    Object.fromEntries(ALL_FAULTS.map((fault) => [fault, make(fault)])) as Record<Fault, T>;

  const exists = (fault: Fault, t: number) => state(t).faults.includes(fault);
  const connected = (context: string, t: number) =>
    seconds[t].app === 'running' && state(t).network === 'up' && !seconds[t].contexts[context].hidden;
  const reads = (context: string, fault: Fault, t: number) => {
    const own = seconds[t].contexts[context];
    return (
      connected(context, t) &&
      checks(own, fault) &&
      (fault === 'etcd' || own.refused?.resource !== FAULTS[fault].resource)
    );
  };
  const sees = (context: string, fault: Fault, t: number) => exists(fault, t) && reads(context, fault, t);

  /** How long every context has been able to tell that it is gone. Until then, one may still keep the finding. */
  const goneFor = byFault((fault) =>
    runs((t) => !exists(fault, t) && contexts.every((it) => connected(it, t) && !seconds[t].contexts[it].refused)),
  );
  const believed = byFault((fault) => {
    let held = false;
    return seconds.map((_, t) => (held = exists(fault, t) || (held && goneFor[fault][t] < LAG)));
  });

  const snoozesOn = (fault: Fault | undefined, t: number) =>
    state(t).snoozes.filter((it) => (it.fault === undefined || it.fault === fault) && t < (it.until ?? Infinity) + 2);
  const maybeSnoozed = (fault: Fault, t: number) =>
    snoozesOn(fault, t).some((it) => it.until !== undefined || believed[fault][it.at - 1]);
  const audible = (context: string, fault: Fault, t: number) =>
    !seconds[t].paused && !seconds[t].contexts[context].quiet && !maybeSnoozed(fault, t);
  const surelySnoozed = (fault: Fault, t: number) =>
    snoozesOn(fault, t).some(({ at, until, context, fault: only }) => {
      if (until !== undefined) return at < t && t < until;
      // "Until it changes" lasts at least while the level has not risen, nor been lower for five minutes.
      const steady = (which: Fault, s: number) => exists(which, s) && checks(seconds[s].contexts[context], which);
      const lapses = runs((s) => s >= at && !steady(fault, s));
      return (
        at < t &&
        always(at - LAG, at - 1, (s) => sees(context, fault, s)) &&
        always(at, t, (s) => lapses[s] < 2 * MINUTE && !seconds[s].contexts[context].hidden) &&
        always(at, t, (s) => seconds[s].contexts[context].monitor !== 'off' && (!lapses[s] || connected(context, s))) &&
        (only !== undefined || always(at - 1, t, (s) => !believed.etcd[s]))
      );
    });

  const bad = notices.filter(({ kind }) => kind === 'problem' || kind === 'flapping');
  const problems = notices.filter(({ kind }) => kind === 'problem');
  const recoveries = notices.filter(({ kind }) => kind === 'recovered');
  const steadyFor = byFault((fault) => contexts.map((it) => runs((t) => sees(it, fault, t) && audible(it, fault, t))));

  // Nothing that is snoozed, silenced or untrue is announced.
  for (const { second: t, kind, context, named } of notices) {
    // A context that was removed or not monitored must answer again before it is known to reach this cluster.
    const forgotten = seconds.findLastIndex(
      ({ contexts: all }, s) => s <= t && (all[context].hidden || all[context].monitor === 'off'),
    );
    const connectedFor = runs((s) => s > forgotten && connected(context, s));
    const identified = sometime(0, t, (s) => connectedFor[s] > LAG);
    const silenced = (s: number) =>
      seconds[s].paused ||
      seconds[s].contexts[context].quiet ||
      state(s).snoozes.some(({ fault, until = 0 }) => identified && fault === undefined && s < until);
    if (always(t - 1, t, silenced)) found.push(`${t}: ${kind} of ${context} was announced while silenced`);
    for (const fault of kind === 'unknown' ? [] : named) {
      if (surelySnoozed(fault, t)) found.push(`${t}: ${fault} was announced while snoozed`);
      if (!believed[fault][t]) found.push(`${t}: ${fault} was announced, but was not broken`);
    }
  }

  // Every confirmed problem is announced.
  const longestWait = (t: number) => {
    const earlier = bad.filter(({ second }) => second <= t);
    const mayBeRelapse = recoveries.some(({ second }) => t - 40 * MINUTE < second && second <= t);
    const calm = !mayBeRelapse && earlier.every(({ second, kind }) => kind === 'problem' && second < t - 30 * MINUTE);
    return (calm ? 0 : Math.min(30, Math.max(8, 2 ** (earlier.length - 1))) * MINUTE) + 2 * LAG;
  };
  for (const fault of ALL_FAULTS) {
    const stillStands = ({ second }: Notice, t: number) =>
      second <= t &&
      believed[fault][second] &&
      !recoveries.some((it) => second < it.second && it.second <= t) &&
      always(second, t, (s) => goneFor[fault][s] < 35 * MINUTE && seconds[s].app !== 'away');
    const missed = seconds.findIndex(
      (_, t) =>
        t % 30 === 0 &&
        steadyFor[fault].some((run) => run[t] > longestWait(t)) &&
        !bad.some((notice) => stillStands(notice, t)),
    );
    if (missed >= 0) found.push(`${missed}: ${fault} has not been announced`);
  }
  for (const context of contexts) {
    const cutOff = runs((t) => {
      const { app, paused, contexts: all } = seconds[t];
      const { hidden, quiet, monitor } = all[context];
      const heard = app === 'running' && !paused && !hidden && !quiet && monitor !== 'off';
      return heard && state(t).network !== 'up' && snoozesOn(undefined, t).length === 0;
    });
    const t = cutOff.indexOf(8 * MINUTE + 2 * LAG);
    const last = notices.findLast(({ second, kind }) => second <= t && (kind === 'unknown' || kind === 'flapping'));
    if (t >= 0 && !last) found.push(`${t}: the unknown status of ${context} has not been announced`);
  }

  // It is announced once.
  for (const [index, { second: t }] of problems.entries()) {
    const told = (fault: Fault) =>
      problems.slice(0, index).some(({ second, context: namedContext, named }) =>
        contexts.some((context, which) => {
          const hiddenFor = runs((s) => seconds[s].contexts[context].hidden);
          const unchanged = (s: number) =>
            exists(fault, s) &&
            checks(seconds[s].contexts[context], fault) &&
            audible(context, fault, s) &&
            seconds[s].app !== 'away' &&
            hiddenFor[s] < 55 * MINUTE;
          const reported = context === namedContext && named[0] === fault && sees(context, fault, second);
          return (reported || steadyFor[fault][which][second] > LAG) && always(second, t, unchanged);
        }),
      );
    if (ALL_FAULTS.every((fault) => !believed[fault][t] || surelySnoozed(fault, t) || told(fault)))
      found.push(`${t}: a problem was announced, but none was new`);
  }

  // No recovery is announced that was not seen.
  for (const [index, { second: t, context }] of recoveries.entries()) {
    const from = recoveries[index - 1]?.second ?? 0;
    const announced = problems.findLast(({ second }) => from <= second && second <= t);
    const goesOn = (fault: Fault, s: number) =>
      steadyFor[fault].some((run) => run[s] > LAG) && always(s, t, (later) => exists(fault, later));
    const lastBroken = seconds.findLastIndex(
      (_, s) => s <= t && s % 10 === 0 && ALL_FAULTS.some((it) => goesOn(it, s)),
    );
    const since = Math.max(announced?.second ?? Infinity, lastBroken);
    const seenToEnd = (fault: Fault) =>
      sometime(since, t, (s) => believed[fault][s] && !exists(fault, s) && contexts.some((it) => reads(it, fault, s)));
    if (!ALL_FAULTS.some(seenToEnd)) found.push(`${t}: nothing was seen to recover`);
    if (ALL_FAULTS.some((fault) => contexts.some((it) => always(t - LAG, t, (s) => sees(it, fault, s)))))
      found.push(`${t}: it recovered while it was seen to be broken`);
    if (
      !ALL_FAULTS.some((fault) =>
        sometime(from, t, (s) => believed[fault][s] && checks(seconds[s].contexts[context], fault)),
      )
    )
      found.push(`${t}: ${context} recovered, but never broke`);
  }
  for (const { second: t } of notices.filter(({ kind }) => kind === 'known'))
    if (always(t - LAG, t, (s) => state(s).network !== 'up')) found.push(`${t}: it is known again, but cut off`);

  // And a recovery that was seen is announced.
  const last = problems.at(-1)?.second ?? Infinity;
  const undisturbed = (t: number) =>
    !seconds[t].paused &&
    seconds[t].app !== 'away' &&
    state(t).snoozes.length === 0 &&
    contexts.every((it) => JSON.stringify(seconds[t].contexts[it]) === JSON.stringify(seconds[0].contexts[it]));
  if (last < Infinity && !recoveries.some(({ second }) => second > last) && always(0, Infinity, undisturbed))
    found.push(`${last}: its recovery was never announced`);
  return found;
}
