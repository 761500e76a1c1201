import type { Level } from '../../../shared/health.ts';
import { MINUTE } from '../../../shared/time.ts';
import { counted } from '../../../shared/wording.ts';
import type { Machine } from '../../objects/kinds/machines.ts';
import { NODES } from '../../objects/kinds/nodes.ts';
import { explained } from '../conditions.ts';
import type { CheckContext } from '../engine/check-context.ts';
import { unknown, type Check, type Need, type Outcome, type Symptom } from '../engine/check.ts';
import { MACHINE_FLEET_KINDS, machineFleet, machineNamespace, type MachineFleet } from '../facts/machine-fleet.ts';
import { nodeFacts } from '../facts/nodes.ts';
import { describe, inNamespace } from '../kubectl.ts';
import { isOrAre, shareIs } from '../phrases.ts';

const FAILED_PHASES = ['Failed', 'Unknown', 'CrashLoopBackOff'];
const STARTING_PHASES = ['', 'Pending', 'Provisioning', 'Provisioned'];
const START_GRACE = 20 * MINUTE;
const DRAIN_GRACE = 15 * MINUTE;

interface Comparison extends MachineFleet {
  cluster: CheckContext;
  namespace: string;
}

function ofFleet({ namespace, resource }: Comparison, level: Level, reason: string, message: string): Symptom {
  const command = inNamespace(namespace, 'get', resource, '-o', 'wide');
  const subject = { kind: 'Machines', name: namespace };
  return { level, subject, reason, message, headline: message, command, evidence: [], paired: true };
}

function aboutMachine({ resource }: Comparison, machine: Machine): Pick<Symptom, 'subject' | 'command' | 'paired'> {
  const subject = { kind: 'Machine', namespace: machine.namespace, name: machine.name };
  return { subject, command: describe(resource, machine), paired: true };
}

function tooFew(fleet: Comparison, headline: string): Symptom[] {
  const { machines, desired, cluster } = fleet;
  if (machines.length < desired) {
    const message = `${headline}, and there ${isOrAre(machines.length)} only ${counted(machines.length, 'Machine')}`;
    return [ofFleet(fleet, 'degraded', 'TooFewMachines', message)];
  }
  const told = (machine: Machine): Pick<Symptom, 'subject' | 'command' | 'message' | 'headline'> => ({
    ...aboutMachine(fleet, machine),
    message: explained(`${headline}; this Machine is ${machine.phase || 'being created'}`, {
      message: machine.description,
    }),
    headline,
  });
  const failed = machines.filter(({ phase }) => FAILED_PHASES.includes(phase));
  if (failed.length > 0) return failed.map((it) => ({ ...told(it), level: 'degraded', reason: 'MachineFailed' }));
  const starting = machines.filter(({ phase }) => STARTING_PHASES.includes(phase));
  if (starting.length === 0)
    return [ofFleet(fleet, 'degraded', 'TooFewNodes', `${headline}, and no Machine is starting`)];
  return starting.map((machine) => ({
    ...told(machine),
    level: cluster.timer.grace(machine.createdAt, START_GRACE),
    reason: 'MachineStarting',
    since: machine.createdAt,
  }));
}

function tooMany(fleet: Comparison): Symptom[] {
  const { machines, nodes, desired, rolling, cluster } = fleet;
  const headline = `${counted(nodes.length, 'node')} ${isOrAre(nodes.length)} registered for ${desired} desired`;
  const deleted = new Map(machines.filter((it) => it.deletedAt !== undefined).map((it) => [it.nodeName, it]));
  const cordoned = nodes.filter(({ node }) => node.cordoned);

  const kept = cordoned.filter(({ name }) => !deleted.has(name));
  if (kept.length > 0) {
    const backed = new Set(machines.map(({ nodeName }) => nodeName));
    return kept.map((state) => ({
      level: 'degraded',
      subject: { kind: 'Node', name: state.name },
      topic: 'surplus',
      reason: 'CordonedNodeStays',
      message: `${headline}; this one is cordoned, but ${backed.has(state.name) ? 'its Machine is not being deleted' : 'has no Machine'}`,
      headline,
      command: describe('node', state),
    }));
  }
  if (nodes.length - cordoned.length > desired) {
    return rolling
      ? [ofFleet(fleet, 'progressing', 'MachinesRolling', `${headline} during a rolling update`)]
      : [ofFleet(fleet, 'degraded', 'TooManyNodes', `${headline}, and too few are being drained`)];
  }
  return cordoned
    .flatMap(({ name }) => deleted.get(name) ?? [])
    .map((machine) => ({
      ...aboutMachine(fleet, machine),
      level: cluster.timer.grace(machine.deletedAt, DRAIN_GRACE),
      reason: 'NodeDraining',
      message: `${headline}; ${machine.nodeName} is draining. A pod disruption budget or a finalizer can hold that up`,
      headline: `${machine.nodeName} is draining`,
      since: machine.deletedAt,
    }));
}

function run(cluster: CheckContext): Outcome {
  const { settings, paired } = cluster;
  if (!paired || !settings.machines) return unknown('The cluster that holds the Machines has not been read');
  const { namespace } = settings.machines;
  const found = machineFleet(paired.objects, namespace, nodeFacts(cluster).all);
  if (!found) {
    const absent = `There is no MachineDeployment in the namespace ${namespace}`;
    return { summary: absent, absent };
  }

  const fleet = { ...found, cluster, namespace };
  const ready = fleet.nodes.filter((state) => state.ready).length;
  const summary = `${shareIs(ready, fleet.desired, 'desired node')} ready`;
  const symptoms = [
    ...(ready < fleet.desired ? tooFew(fleet, summary) : []),
    ...(fleet.nodes.length > fleet.desired ? tooMany(fleet) : []),
  ];
  return { summary, symptoms };
}

export const machinesScaling: Check = {
  id: 'machines.scaling',
  title: 'Machine scaling',
  reasons: [
    'TooFewMachines',
    'MachineFailed',
    'MachineStarting',
    'TooFewNodes',
    'CordonedNodeStays',
    'TooManyNodes',
    'MachinesRolling',
    'NodeDraining',
  ],
  skip: ({ machines }) =>
    machines ? undefined : "Use the machines setting to compare this cluster's nodes with their Machines",
  requires: [
    { kind: NODES },
    ...MACHINE_FLEET_KINDS.map((kind): Need => ({ kind, namespaces: machineNamespace, paired: true })),
  ],
  run,
};
