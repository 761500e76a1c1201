/** Gathers the objects of a dump, trimmed as they come, with what else the dump gives away. */
import { InputError } from '../../shared/input-error.ts';
import { clipped } from '../../shared/wording.ts';
import { at, isRecord, list, shape, text, time } from '../objects/codec.ts';
import type { Kind, Named } from '../objects/kind.ts';
import type { Listing } from '../objects/store.ts';
import { CUT_SHORT, errorIn, type Document } from './text-range.ts';

/** The document is whole, and is something else. */
export class NotAnObject extends InputError {}

interface Versioned {
  object: Named;
  version: number;
}

export interface Contents {
  /** How many objects of any kind have been added. */
  count: number;
  /** By kind, then by namespace and name. */
  objects: Map<Kind, Map<string, Versioned>>;
  /** The kinds of which there is a typed list with no items, which says that the cluster has none. */
  emptyLists: Set<Kind>;
  groups: Set<string>;
  /** Those with an object of any kind. */
  namespaces: Set<string>;
  /** The newest condition or Lease time, and the newest creation; 0 for none. */
  changedAt: number;
  createdAt: number;
}

interface TypeName {
  apiVersion: string;
  kind: string;
}

const conditionTimes = list(
  shape({
    transition: at('lastTransitionTime', time),
    heartbeat: at('lastHeartbeatTime', time),
    update: at('lastUpdateTime', time),
    probe: at('lastProbeTime', time),
  }),
);

const anyObject = shape({
  name: at('metadata.name', text),
  namespace: at('metadata.namespace', text),
  version: at('metadata.resourceVersion', text),
  createdAt: at('metadata.creationTimestamp', time),
  renewedAt: at('spec.renewTime', time),
  conditions: at('status.conditions', conditionTimes),
});

const selfLink = shape({ link: at('metadata.selfLink', text) });
const SELF_LINK = /^\/apis?\/((?:[^/]+\/)?v\d\w*)\/(?:namespaces\/[^/]+\/)?([a-z]+)$/;

const discovery = shape({ groups: at('groups', list(shape({ name: at('name', text) }))) });

export function noContents(kinds: Kind[]): Contents {
  return {
    count: 0,
    objects: new Map(kinds.map((kind) => [kind, new Map<string, Versioned>()])),
    emptyLists: new Set(),
    groups: new Set(),
    namespaces: new Set(),
    changedAt: 0,
    createdAt: 0,
  };
}

function groupOf({ apiVersion }: TypeName): string {
  const group = apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
  // Where Deployments and DaemonSets lived until 1.16.
  return group === 'extensions' ? 'apps' : group;
}

/** The settings name a kind by its resource, which is its plural in lower case. */
function isOfKind({ kind, resource }: Kind, name: string): boolean {
  if (kind) return kind === name;
  const singular = name.toLowerCase();
  return [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')].includes(resource);
}

function kindsOfType({ objects }: Contents, type: TypeName): Kind[] {
  const group = groupOf(type);
  return [...objects.keys()].filter((kind) => kind.group === group && isOfKind(kind, type.kind));
}

/** Before 1.14, `kubectl cluster-info dump` wrote lists with no `kind`. Their `selfLink` tells what they hold. */
function typeBySelfLink({ objects }: Contents, value: Record<string, unknown>): TypeName | undefined {
  const [, apiVersion, resource] = SELF_LINK.exec(selfLink.fromJson(value).link) ?? [];
  if (!apiVersion || !resource || !('items' in value)) return undefined;
  const known = [...objects.keys()].find((kind) => kind.resource === resource);
  return { apiVersion, kind: `${known?.kind ?? resource}List` };
}

/** Gives what is wrong with `value`, if anything. */
function addObject(contents: Contents, value: Record<string, unknown>, type: TypeName): string | undefined {
  const { name, namespace, version, createdAt = 0, renewedAt = 0, conditions } = anyObject.fromJson(value);
  if (!name) return `is a ${clipped(type.kind, 60)} with no metadata.name, so it is no object from a cluster`;

  contents.count += 1;
  contents.namespaces.add(namespace);
  if (type.kind === 'CustomResourceDefinition') contents.groups.add(name);
  // Both are named for the group that they serve: `v1.auto.gke.io`, `nodepools.karpenter.sh`.
  if (['APIService', 'CustomResourceDefinition'].includes(type.kind))
    contents.groups.add(name.replace(/^[^.]*\.?/, ''));
  contents.createdAt = Math.max(contents.createdAt, createdAt);
  if (type.kind === 'Lease') contents.changedAt = Math.max(contents.changedAt, renewedAt);
  for (const { transition = 0, heartbeat = 0, update = 0, probe = 0 } of conditions) {
    contents.changedAt = Math.max(contents.changedAt, transition, heartbeat, update, probe);
  }

  for (const kind of kindsOfType(contents, type)) {
    if (kind.names && !kind.names.includes(name)) continue;
    const known = contents.objects.get(kind);
    const key = `${namespace}/${name}`;
    const entry = { object: kind.codec.fromJson(value), version: Number(version) || 0 };
    if (entry.version >= (known?.get(key)?.version ?? 0)) known?.set(key, entry);
  }
  return undefined;
}

function addItems(contents: Contents, items: unknown[], itemType?: TypeName): string | undefined {
  for (const [index, item] of items.entries()) {
    const problem = addValue(contents, item, itemType);
    if (problem) return `has an item, number ${index + 1} from here, that ${problem}`;
  }
  return undefined;
}

/** The items of a typed list, as the API server sends it, take their type from the list. */
function addValue(contents: Contents, value: unknown, given?: TypeName): string | undefined {
  if (Array.isArray(value)) return addItems(contents, value);
  if (!isRecord(value)) return 'is not a Kubernetes object; save objects with kubectl get -o yaml or -o json';
  const implied = given ?? (value.kind === undefined ? typeBySelfLink(contents, value) : undefined);
  const type = {
    apiVersion: text.fromJson(value.apiVersion) || (implied?.apiVersion ?? ''),
    kind: text.fromJson(value.kind) || (implied?.kind ?? ''),
  };
  const isList = type.kind.endsWith('List') && 'items' in value;
  // kubectl prints a list's apiVersion before its items, and its kind after them.
  if ('items' in value && type.apiVersion && !type.kind.endsWith('List') && !isRecord(value.metadata)) {
    return `has items but is no kind of List, ${CUT_SHORT}`;
  }
  if (!type.kind || !type.apiVersion)
    return `is not a Kubernetes object: it has no ${type.kind ? 'apiVersion' : 'kind'}`;
  contents.groups.add(groupOf(type));
  if (type.kind === 'APIGroupList') {
    for (const { name } of discovery.fromJson(value).groups) contents.groups.add(name);
    return undefined;
  }
  if (!isList) return addObject(contents, value, type);

  const items = value.items ?? [];
  if (!Array.isArray(items)) return 'has items that are not a list';
  const itemType = type.kind === 'List' ? undefined : { ...type, kind: type.kind.slice(0, -'List'.length) };
  if (itemType && items.length === 0) for (const kind of kindsOfType(contents, itemType)) contents.emptyLists.add(kind);
  return addItems(contents, items, itemType);
}

export function addDocument(contents: Contents, { value, range }: Document): void {
  const problem = addValue(contents, value);
  if (!problem) return;
  const error = errorIn(range, `the document ${problem}`);
  throw problem.endsWith(CUT_SHORT) ? error : new NotAnObject(error.message);
}

export function listingsOf({ objects }: Contents): Listing[] {
  return [...objects].map(([kind, known]) => ({ kind, objects: [...known.values()].map(({ object }) => object) }));
}
