import { expect } from 'vitest';
import { CHECKS } from '../../electron/checks/check-list.ts';
import { judge } from '../../electron/checks/engine/judge.ts';
import { kindsOf } from '../../electron/checks/engine/plan.ts';
import { CHECK_FAILED } from '../../electron/checks/engine/run-check.ts';
import { addDocument, listingsOf, noContents } from '../../electron/dump/contents.ts';
import type { Gap } from '../../electron/objects/gap.ts';
import type { Kind, Selection } from '../../electron/objects/kind.ts';
import type { Observation } from '../../electron/objects/observation.ts';
import { completeStore, type Listing } from '../../electron/objects/store.ts';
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

export function trimmed(items: object[], settings = DEFAULT_CONTEXT_SETTINGS) {
  const contents = noContents(kindsOf(CHECKS, settings));
  addDocument(contents, { value: JSON.parse(JSON.stringify(items)), range: { file: '', start: 0, end: 0 } });
  return listingsOf(contents);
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
  const objects = storeOf(trimmed(items, { ...DEFAULT_CONTEXT_SETTINGS, ...settings }), gaps, groups);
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
