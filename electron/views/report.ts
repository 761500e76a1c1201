import type { ClusterState } from '../../shared/fleet.ts';
import type { Finding } from '../../shared/health.ts';
import { duration, timestamp } from '../../shared/time.ts';
import { counted, grouped, plainLine } from '../../shared/wording.ts';
import { failingChecks } from './overview.ts';

const MOST_FINDINGS = 10;

/** Foreign text goes in a code span: the one place where neither Markdown nor a chat acts on links, HTML or @names. */
function code(text: string): string {
  const line = plainLine(text);
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const padding = fence.length > 1 || line === '' ? ' ' : '';
  return fence + padding + line + padding + fence;
}

/** Ordinary words read better as they are. */
function prose(text: string): string {
  return /^[\p{L}\d][\p{L}\d ,;'%()/-]*(?:[.:](?: [\p{L}\d ,;'%()/-]*|$))*$/u.test(text) ? text : code(text);
}

const timeAndAge = (at: number, now: number): string => `${timestamp(at)} (${duration(now - at)} ago)`;

function findingLines(
  { level, kind, namespace, name, message, since, command, lastSeen }: Finding,
  now: number,
): string[] {
  const subject = `${prose(kind)} ${code(namespace ? `${namespace}/${name}` : name)}`;
  return [
    `- ${subject} (${level}${since ? ` since ${code(since)}` : ''}): ${prose(message)}`,
    ...(lastSeen ? [`  - Last seen at ${timeAndAge(Date.parse(lastSeen), now)}. It may have changed since.`] : []),
    `  - ${code(command)}`,
  ];
}

/** One cluster as Markdown, for an incident channel. */
export function markdownReport(cluster: ClusterState, label: string, demo: boolean, now: number): string {
  const { context, status, partial, summary, connection, lastSeen, nodes, version } = cluster;
  const facts = [
    `Context ${code(context)}`,
    version && `Kubernetes ${code(version)}`,
    nodes && `${grouped(nodes.ready)} of ${counted(nodes.total, 'node')} ready`,
    `${demo ? 'sample data from the Masthead demo' : 'reported by Masthead'} at ${timestamp(now)}`,
  ];
  const unchecked = status === 'unknown' ? [] : cluster.checks.filter((check) => check.status === 'unknown');
  const headline =
    status === 'unknown'
      ? `The status of ${prose(label)} is unknown`
      : `${prose(label)} is ${status}${partial ? ' (partial: some checks could not read their objects)' : ''}`;
  const blocks = [
    `**${headline}**: ${prose(summary)}`,
    facts.filter(Boolean).join(' · '),
    connection.message !== summary && connection.message && `Connection: ${prose(connection.message)}`,
    lastSeen &&
      `Last seen at ${timeAndAge(lastSeen.at, now)}, when it was ${lastSeen.status}: ${prose(lastSeen.summary)}`,
    ...failingChecks(cluster).flatMap(({ id, title, status: level, summary: numbers, findings }) => [
      `**${title}** (${code(id)}) ${
        findings.every((finding) => finding.lastSeen) ? `was ${level}, and cannot be checked now` : `is ${level}`
      }: ${prose(numbers)}`,
      [
        ...findings.slice(0, MOST_FINDINGS).flatMap((finding) => findingLines(finding, now)),
        ...(findings.length > MOST_FINDINGS ? [`- and ${grouped(findings.length - MOST_FINDINGS)} more`] : []),
      ].join('\n'),
    ]),
    ...unchecked.map(({ id, title, summary: why }) => `**${title}** (${code(id)}) could not be checked: ${prose(why)}`),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
