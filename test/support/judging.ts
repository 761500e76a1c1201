import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { CHECK_CRASHED, judge } from '../../electron/checks/engine/judge.ts';
import { addDocument, noContents, objectsIn } from '../../electron/dump/contents.ts';
import type { Gap } from '../../electron/objects/cluster-objects.ts';
import type { Observation } from '../../electron/objects/observation.ts';
import type { CheckId } from '../../shared/health.ts';
import { DEFAULT_CONTEXT_SETTINGS, type ContextSettings } from '../../shared/settings.ts';
import { NOW } from './saved-objects.ts';

const page = readFileSync(new URL('../../docs/checks.md', import.meta.url), 'utf8');
export const DOCUMENTED_REASONS = [...page.matchAll(/^\| `([A-Z]\w+)` /gm)].map(([, reason]) => reason!);

export type Given = Partial<ContextSettings> & { gaps?: Gap[]; groups?: string[]; observation?: Partial<Observation> };

export function trimmed(items: object[]) {
  const contents = noContents();
  addDocument(contents, { value: JSON.parse(JSON.stringify(items)), range: { file: '', start: 0, end: 0 } });
  return objectsIn(contents);
}

export function observationOf(items: object[], given: Given = {}): Observation {
  const { gaps = [], groups = [], observation, ...settings } = given;
  const objects = { ...trimmed(items), gaps, groups };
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

/** Also fails if a check threw, or gave a reason that the user cannot look up. */
export function judged(items: object[], given?: Given) {
  const { verdict, ...rest } = judge(observationOf(items, given));
  const findings = verdict.checks.flatMap((check) => check.findings.map((it) => ({ ...it, check: check.id })));
  expect(JSON.stringify(verdict)).not.toContain(CHECK_CRASHED);
  expect(DOCUMENTED_REASONS).toEqual(expect.arrayContaining(findings.map(({ reason }) => reason)));
  return {
    ...verdict,
    ...rest,
    findings,

    brief: findings.map(({ check, level, name, reason }) => `${check} ${level} ${name} ${reason}`),
    messages: findings.map(({ message }) => message),
    check: (id: CheckId) => verdict.checks.find((check) => check.id === id)!,
  };
}

export function gap(kind: Gap['kind'], more: Partial<Gap> = {}): Gap {
  return { kind, cause: 'forbidden', message: `May not list ${kind}`, ...more };
}
