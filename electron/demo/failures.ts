/** The failures of the demo's clusters. Each changes objects, and leaves it to the checks to find out. */
import type { WarningEvent } from '../../shared/fleet.ts';
import { API_SERVICES } from '../objects/kinds/api-services.ts';
import { LEADER_LEASES } from '../objects/kinds/leases.ts';
import { NODES, type Node } from '../objects/kinds/nodes.ts';
import type { Pod } from '../objects/kinds/pods.ts';
import { condition, type SampleObjects } from './sample-objects.ts';

export interface DemoFailure {
  strike(objects: SampleObjects, since: number): SampleObjects;
  /** The warning events of an object that it struck, by the name of the node or the workload. */
  events?(objects: SampleObjects, name: string): Omit<WarningEvent, 'lastSeen'>[];
}

type Warning = [reason: string, message: string, count: number];

function asEvents(warnings: Warning[]): Omit<WarningEvent, 'lastSeen'>[] {
  return warnings.map(([reason, message, count]) => ({ reason, message, count }));
}

/** `places` count back from the last node, which is 1. */
function toNodes(places: number[], change: (since: number) => Partial<Node>, ...warnings: Warning[]): DemoFailure {
  const struck = ({ nodes }: SampleObjects): (Node | undefined)[] => places.map((place) => nodes.at(-place));
  return {
    strike(objects, since) {
      const targets = struck(objects);
      return {
        ...objects,
        nodes: objects.nodes.map((it) => (targets.includes(it) ? { ...it, ...change(since) } : it)),
      };
    },
    events: (objects, name) => (struck(objects).some((it) => it?.name === name) ? asEvents(warnings) : []),
  };
}

function toPods(
  workload: string,
  count: number,
  change: (since: number) => Partial<Pod>,
  ...warnings: Warning[]
): DemoFailure {
  return {
    strike(objects, since) {
      const targets = objects.pods.filter(({ name }) => name.startsWith(`${workload}-`)).slice(0, count);
      return { ...objects, pods: objects.pods.map((it) => (targets.includes(it) ? { ...it, ...change(since) } : it)) };
    },
    events: (_, name) => (name === workload ? asEvents(warnings) : []),
  };
}

export function nodesDie(...places: number[]): DemoFailure {
  const message = 'Kubelet stopped posting node status.';
  return toNodes(
    places,
    (since) => ({ conditions: [condition('Ready', 'Unknown', since, 'NodeStatusUnknown', message)] }),
    ['NodeNotReady', 'Node status is now: NodeNotReady', 1],
  );
}

export function nodesJoin(...places: number[]): DemoFailure {
  const message = 'container runtime network not ready: cni plugin not initialized';
  return toNodes(places, (since) => ({
    createdAt: since,
    conditions: [condition('Ready', 'False', since, 'KubeletNotReady', message)],
  }));
}

export function nodesAreCordoned(...places: number[]): DemoFailure {
  return toNodes(places, (addedAt) => ({
    cordoned: true,
    taints: [{ key: 'node.kubernetes.io/unschedulable', value: '', effect: 'NoSchedule', addedAt }],
  }));
}

export function diskFills(place: number): DemoFailure {
  return toNodes(
    [place],
    (since) => ({
      conditions: [
        condition('Ready', 'True', since, 'KubeletReady'),
        condition('DiskPressure', 'True', since, 'KubeletHasDiskPressure', 'kubelet has disk pressure'),
      ],
      taints: [{ key: 'node.kubernetes.io/disk-pressure', value: '', effect: 'NoSchedule', addedAt: since }],
    }),
    ['EvictionThresholdMet', 'Attempting to reclaim ephemeral-storage', 14],
    ['FreeDiskSpaceFailed', 'Failed to garbage collect required amount of images', 6],
  );
}

export function podsRunOutOfMemory(workload: string, count: number): DemoFailure {
  const container = {
    name: workload,
    waiting: { reason: 'CrashLoopBackOff', message: '' },
    lastExit: { code: 137, reason: 'OOMKilled', startedAt: undefined, finishedAt: undefined },
    runningSince: undefined,
    terminated: undefined,
    ready: false,
    restarts: 4,
    image: '',
  };
  return toPods(
    workload,
    count,
    (since) => ({ conditions: [condition('Ready', 'False', since, 'ContainersNotReady')], containers: [container] }),
    ['BackOff', `Back-off restarting failed container ${workload}`, 9],
    ['Unhealthy', 'Readiness probe failed: connection refused', 4],
  );
}

export function podsFindNoRoom(workload: string, count: number): DemoFailure {
  const message = 'no node has room: Insufficient cpu.';
  return toPods(
    workload,
    count,
    (since) => ({
      phase: 'Pending',
      nodeName: '',
      conditions: [condition('PodScheduled', 'False', since, 'Unschedulable', message)],
    }),
    ['FailedScheduling', message, 21],
  );
}

export const schedulerDies: DemoFailure = {
  strike: (objects, renewedAt) => ({
    ...objects,
    leases: objects.leases.map((lease) => (lease.name === 'kube-scheduler' ? { ...lease, renewedAt } : lease)),
  }),
};

/** The rights of the built-in `view` role. */
export const mayOnlyView: DemoFailure = {
  strike: (objects) => ({
    ...objects,
    forbidden: [NODES, LEADER_LEASES, API_SERVICES],
  }),
};
