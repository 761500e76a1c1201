/** One change to the settings document that alters nothing else: no comment, and no value that shares an anchor. */
import { isDeepStrictEqual } from 'node:util';
import { isAlias, isMap, isNode, isScalar, isSeq, Pair, Scalar, visit } from 'yaml';
import type { Document, Node, YAMLMap, YAMLSeq } from 'yaml';
import type { SettingsEdit } from '../../shared/settings.ts';
import { commentsIn, removeItem, withCommentsOf } from './comments.ts';

type Mapping = Record<string, unknown>;

const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isMergeKey = ({ key }: Pair): boolean => isScalar(key) && typeof key.value === 'symbol';
const valueOf = (document: Document, node: unknown): unknown => (isNode(node) ? node.toJS(document) : node);

function valueAt(value: unknown, path: string[]): unknown {
  return path.reduce((inner, key) => (isMapping(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), value);
}

/** The document's schema knows only text. */
function asText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asText);
  if (isMapping(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, asText(inner)]));
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
}

function nodeFor(document: Document, value: unknown): Node {
  const flow = Array.isArray(value) && value.every((item) => typeof item === 'string');
  return document.createNode(value, { flow, aliasDuplicateObjects: false });
}

function writtenOut(document: Document, alias: Node): Node {
  return withCommentsOf(alias, nodeFor(document, valueOf(document, alias)));
}

/** Gives each alias of these nodes a copy of its own, so that it keeps its value when they change. */
function detachAliases(document: Document, nodes: Node[]): void {
  const anchored = new Set<unknown>(nodes.filter(({ anchor }) => anchor));
  if (anchored.size === 0) return;
  visit(document, {
    Alias: (_, alias) => (anchored.has(alias.resolve(document)) ? writtenOut(document, alias) : undefined),
  });
}

function nodesIn(root: unknown): Node[] {
  const nodes: Node[] = [];
  if (isNode(root)) visit(root, { Node: (_, node) => void nodes.push(node) });
  return nodes;
}

function pairNamed(document: Document, map: YAMLMap, name: string): Pair | undefined {
  return map.items.find(({ key }) => valueOf(document, key) === name);
}

function addPair(document: Document, map: YAMLMap, name: string, value: unknown): Pair {
  // An empty section is written as `{}`, and should not stay on one line once it is filled.
  if (map.items.length === 0) map.flow = false;
  const pair = new Pair(new Scalar(name), nodeFor(document, value));
  map.items.push(pair);
  return pair;
}

function removePair(document: Document, map: YAMLMap, pair: Pair): void {
  detachAliases(document, [...nodesIn(pair.key), ...nodesIn(pair.value)]);
  removeItem(map, pair);
}

function removeKey(document: Document, map: YAMLMap, name: string): void {
  const own = pairNamed(document, map, name);
  if (own) removePair(document, map, own);
  const values = valueOf(document, map) as Mapping;
  if (!Object.hasOwn(values, name)) return;
  // It comes from a merge key, which brings all of its values or none.
  for (const pair of map.items.filter(isMergeKey)) removePair(document, map, pair);
  for (const [other, value] of Object.entries(values))
    if (other !== name && !pairNamed(document, map, other)) addPair(document, map, other, value);
}

/** An item that stays in the list keeps its node, and so its comments. */
function updateList(document: Document, list: YAMLSeq, values: unknown[]): void {
  const unused = new Map(list.items.map((item) => [item, valueOf(document, item)]));
  const items = values.map((value) => {
    const [kept] = [...unused].find(([, old]) => isDeepStrictEqual(old, value)) ?? [];
    unused.delete(kept);
    return kept ?? nodeFor(document, value);
  });
  for (const item of unused.keys()) removeItem(list, item);
  list.items = items;
}

function updateValue(document: Document, pair: Pair, value: unknown): void {
  const old = pair.value;
  if (isMap(old) && isMapping(value)) {
    const names = new Set([...Object.keys(value), ...Object.keys(valueOf(document, old) as Mapping)]);
    for (const name of names) applyEdit(document, old, { path: [name], value: valueAt(value, [name]) });
    return;
  }
  detachAliases(document, nodesIn(old));
  if (isSeq(old) && Array.isArray(value)) updateList(document, old, value);
  else pair.value = withCommentsOf(old, nodeFor(document, value));
}

/** The edit's path starts at `map`, which is a part of `document`. */
export function applyEdit(document: Document, map: YAMLMap, { path, value: given }: SettingsEdit): void {
  const [name, ...rest] = path;
  const [before, value] = [valueOf(document, map), asText(given)];
  if (name === undefined || isDeepStrictEqual(valueAt(before, path), value)) return;
  detachAliases(document, [map]);
  if (rest.length === 0 && value === undefined) {
    removeKey(document, map, name);
    return;
  }
  // A key of the mapping's own overrides a merged one, so the merge key can stay.
  const pair = pairNamed(document, map, name) ?? addPair(document, map, name, valueAt(before, [name]) ?? null);
  if (isAlias(pair.value)) pair.value = writtenOut(document, pair.value);
  if (rest.length === 0) {
    updateValue(document, pair, value);
    return;
  }
  if (!isMap(pair.value)) updateValue(document, pair, {});
  const section = pair.value as YAMLMap;
  applyEdit(document, section, { path: rest, value });
  if (section.items.length === 0 && !commentsIn(pair)) removeKey(document, map, name);
}
