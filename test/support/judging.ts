import { expect } from 'vitest';
import { CHECKS } from '../../electron/checks/check-list.ts';
import { judge } from '../../electron/checks/engine/judge.ts';
import { kindsOf, planChecks, readName, readsToMake } from '../../electron/checks/engine/plan.ts';
import { CHECK_FAILED } from '../../electron/checks/engine/run-check.ts';
import { addDocument, listingsOf, noContents } from '../../electron/dump/contents.ts';
import { loading, type Gap } from '../../electron/objects/gap.ts';
import type { Kind, Selection } from '../../electron/objects/kind.ts';
import type { Observation } from '../../electron/objects/observation.ts';
import { completeStore, ObjectStore, type Listing } from '../../electron/objects/store.ts';
import type { CheckId } from '../../shared/health.ts';
import { DEFAULT_CONTEXT_SETTINGS, type ContextSettings } from '../../shared/settings.ts';
import { NOW } from './saved-objects.ts';

/** A gap in a namespace or, without one, in all but those in `except`. */
export type Hidden = Selection & Gap & { except?: string[] };

export type Given = Partial<ContextSettings> & {
  gaps?: Hidden[];
  groups?: string[];
  observation?: Partial<Observation>;
};

function contentsOf(items: object[], settings: ContextSettings) {
  const contents = noContents(kindsOf(CHECKS, settings));
  addDocument(contents, { value: JSON.parse(JSON.stringify(items)), range: { file: '', start: 0, end: 0 } });
  return contents;
}

export function trimmed(items: object[], settings = DEFAULT_CONTEXT_SETTINGS) {
  return listingsOf(contentsOf(items, settings));
}

export function storeOf(listings: Listing[], gaps: Hidden[] = [], groups: string[] = []) {
  const whole = completeStore(listings);
  const hidden = gaps.flatMap(({ kind, namespace, except = [], cause, message }) => [
    { kind, namespace, objects: [], gap: { cause, message } },
    ...except.map((name) => ({ kind, namespace: name, objects: whole.list(kind, name) })),
  ]);
  return completeStore([...listings, ...hidden], groups);
}

export function observationOf(items: object[], given: Given = {}): Observation {
  const { gaps = [], groups = [], observation, ...settings } = given;
  const contents = contentsOf(items, { ...DEFAULT_CONTEXT_SETTINGS, ...settings });
  const objects = storeOf(listingsOf(contents), gaps, [...contents.groups, 'discovery.k8s.io', ...groups]);
  const kubectl = { context: 'prod' };
  return {
    now: NOW,
    connection: { state: 'connected', message: '' },
    settings: { ...DEFAULT_CONTEXT_SETTINGS, ...settings },
    paired: settings.machines && { objects, kubectl },
    objects,
    kubectl,
    ...observation,
  };
}

/** Also fails if a check threw, or went beyond what it declares. */
export function judged(items: object[], given?: Given) {
  const { verdict, findings: tracked, ...rest } = judge(observationOf(items, given));
  const findings = verdict.checks.flatMap((check) => check.findings.map((it) => ({ ...it, check: check.id })));
  expect(JSON.stringify(verdict)).not.toContain(CHECK_FAILED);
  return {
    ...verdict,
    ...rest,
    tracked,
    findings,
    brief: findings.map(({ check, level, name, reason }) => `${check} ${level} ${name} ${reason}`),
    messages: findings.map(({ message }) => message),
    check: (id: CheckId) => verdict.checks.find((check) => check.id === id)!,
  };
}

export function gap(kind: Kind, more: Partial<Hidden> = {}): Hidden {
  return { kind, cause: 'forbidden', message: `May not list ${kind.resource}`, ...more };
}

/** Reads only what the plan asks for, until it asks for no more, as the monitor of a live cluster does. */
export function readByPlan(items: object[], given: Given = {}) {
  const whole = observationOf(items, given);
  const listings = new Map<string, Listing>();
  for (;;) {
    const objects = Object.assign(new ObjectStore(listings.values(), [], loading), {
      serves: (group: string) => whole.objects.serves(group),
    });
    const observation = { ...whole, objects };
    const reads = readsToMake(planChecks(observation)).filter((it) => !it.paired && !listings.has(readName(it)));
    if (reads.length === 0) return { observation, listings: [...listings.values()] };
    for (const read of reads) {
      const { kind, namespace, filter } = read;
      listings.set(readName(read), { ...read, objects: whole.objects.list(kind, namespace, filter) });
    }
  }
}
