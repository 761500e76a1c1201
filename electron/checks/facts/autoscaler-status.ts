/** The cluster autoscaler's report on itself: YAML from 1.30, indented text before. */
import { load } from 'js-yaml';
import { at, integer, isRecord, list, shape, text, type Decoded } from '../../objects/codec.ts';

const group = shape({
  name: at('name', text),
  health: at('health.status', text),
  registered: at('health.nodeCounts.registered.total', integer),
  neverJoined: at('health.nodeCounts.longUnregistered', integer),
  target: at('health.cloudProviderTarget', integer),
  scaleUp: at('scaleUp.status', text),
  scaleUpSince: at('scaleUp.lastTransitionTime', text),
  errorCode: at('scaleUp.backoffInfo.errorCode', text),
  errorMessage: at('scaleUp.backoffInfo.errorMessage', text),
});
export type AutoscalerGroup = Decoded<typeof group>;

const report = shape({
  writtenAt: at('time', text),
  state: at('autoscalerStatus', text),
  health: at('clusterWide.health.status', text),
  neverJoined: at('clusterWide.health.nodeCounts.longUnregistered', integer),
  groups: at('nodeGroups', list(group)),
});
export type AutoscalerReport = Decoded<typeof report>;

const TEXT_HEADING = /^\s*Cluster-autoscaler status at (.*)/;
const GO_TIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d)/;

/** Reads Go's `2027-01-02 11:59:54.25 +0000 UTC`, and RFC 3339. */
export function autoscalerTime(written: string): number | undefined {
  const [, day, hour, zoneHours, zoneMinutes] = GO_TIME.exec(written) ?? [];
  const rfc3339 = day ? `${day}T${hour ?? ''}${zoneHours ?? ''}:${zoneMinutes ?? ''}` : written;
  return (/^\d{4}-\d\d-\d\dT/.test(rfc3339) && Date.parse(rfc3339)) || undefined;
}

function countIn(section: string, name: string): number {
  return Number(new RegExp(`\\b${name}=(\\d{1,9})`).exec(section)?.[1] ?? 0);
}

function healthIn(section: string): string {
  return /Health:\s*(\w+)/.exec(section)?.[1] ?? '';
}

function textGroup(section: string): AutoscalerGroup {
  const [, afterScaleUp = ''] = section.split('ScaleUp:');
  return {
    ...group.empty,
    name: text.fromJson(section.split('\n', 1)[0]?.trim()),
    health: healthIn(section),
    registered: countIn(section, 'registered'),
    neverJoined: countIn(section, 'longUnregistered'),
    target: countIn(section, 'cloudProviderTarget'),
    scaleUp: /\w+/.exec(afterScaleUp)?.[0] ?? '',
    scaleUpSince: /LastTransitionTime:(.*)/.exec(afterScaleUp)?.[1]?.trim() ?? '',
  };
}

/** Gives nothing for what is in neither format. */
export function parseAutoscalerStatus(status: string): AutoscalerReport | undefined {
  const writtenAt = TEXT_HEADING.exec(status)?.[1];
  if (writtenAt !== undefined) {
    const [clusterWide = '', ...groups] = status.split(/^[ \t]*Name:/m);
    return {
      writtenAt,
      state: /^\s*Initializing\s*$/m.test(clusterWide) ? 'Initializing' : 'Running',
      health: healthIn(clusterWide),
      neverJoined: countIn(clusterWide, 'longUnregistered'),
      groups: groups.map(textGroup),
    };
  }
  try {
    const document: unknown = load(status, { maxAliases: 0 });
    const isStatus =
      isRecord(document) && ['autoscalerStatus', 'clusterWide', 'nodeGroups'].some((key) => key in document);
    return isStatus ? report.fromJson(document) : undefined;
  } catch {
    return undefined;
  }
}
