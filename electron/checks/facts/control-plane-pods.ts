import type { Labels } from '../../objects/codec.ts';
import type { Pod } from '../../objects/kinds/pods.ts';
import { SYSTEM_NAMESPACE } from '../../objects/metadata.ts';
import { sharedFact } from '../engine/check-context.ts';
import { inSystemNamespace, type Need } from '../engine/check.ts';
import { ownerNeeds, ownersIn, presentPods } from './owners.ts';
import { OPENSHIFT_POD_NEEDS, openShiftStaticPods } from './platform.ts';
import { isApp } from './pod-state.ts';

/** OpenShift names its components in `app`, some with a prefix. */
export function isComponent(labels: Labels, component: string): boolean {
  return isApp(labels, component) || labels.app === component || labels.app === `openshift-${component}`;
}

/** The pods among which the control plane's are, where it shows any. */
export const controlPlanePods = sharedFact((cluster): Pod[] =>
  [...ownersIn(cluster, SYSTEM_NAMESPACE), ...openShiftStaticPods(cluster)].flatMap(presentPods),
);

export const CONTROL_PLANE_POD_NEEDS: Need[] = [...ownerNeeds(inSystemNamespace), ...OPENSHIFT_POD_NEEDS];
