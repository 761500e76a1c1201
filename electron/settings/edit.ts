/** One change to the settings document that alters nothing else: no comment, and no value that shares an anchor. */
import { isAlias, isCollection, isMap, isNode, isScalar, visit, type Document, type Node, type Pair } from 'yaml';
import type { SettingsEdit } from '../../shared/settings.ts';

const isMerge = ({ key }: Pair): boolean => isScalar(key) && typeof key.value === 'symbol';

function commentsOf(...nodes: unknown[]): string | undefined {
  const comments = nodes.filter(isNode).flatMap(({ commentBefore, comment }) => [commentBefore, comment]);
  return comments.filter(Boolean).join('\n') || undefined;
}

/** Writes out the aliases and merge keys through which `path` shares a value with other settings. */
function unshare(document: Document, path: string[]): void {
  const copy = (value: unknown): Node => document.createNode(value, { aliasDuplicateObjects: false });
  const writtenOut = (node: Node): Node => Object.assign(copy(node.toJS(document)), { comment: commentsOf(node) });
  const changing = new Set<unknown>();
  for (let depth = 1; depth <= path.length; depth++) {
    const node: unknown = document.getIn(path.slice(0, depth), true);
    changing.add(node);
    if (isAlias(node)) document.setIn(path.slice(0, depth), writtenOut(node));
    if (isMap(node) && node.items.some(isMerge)) {
      const merged = Object.entries(node.toJS(document) as object);
      node.items = node.items.filter((pair) => !isMerge(pair));
      for (const [name, value] of merged) if (!node.has(name)) node.set(name, copy(value));
    }
    if (depth === path.length && isNode(node)) visit(node, (_, inner) => void changing.add(inner));
  }
  visit(document, { Alias: (_, alias) => (changing.has(alias.resolve(document)) ? writtenOut(alias) : undefined) });
}

function remove(document: Document, path: string[]): void {
  const parent: unknown = document.getIn(path.slice(0, -1), true);
  if (!isMap(parent)) return;
  const pair = parent.items.find(({ key }) => (isScalar(key) ? key.value : key) === path.at(-1));
  if (!pair) return;
  parent.delete(path.at(-1));
  const orphaned = commentsOf(pair.key, pair.value);
  if (orphaned) parent.commentBefore = [parent.commentBefore, orphaned].filter(Boolean).join('\n');
  if (path.length > 1 && parent.items.length === 0 && !commentsOf(parent)) remove(document, path.slice(0, -1));
}

function write(document: Document, path: string[], value: unknown): void {
  for (let depth = 1; depth < path.length; depth++) {
    const node: unknown = document.getIn(path.slice(0, depth), true);
    // An empty section is written as `{}`, and should not stay on one line once it is filled.
    if (isMap(node) && node.items.length === 0) node.flow = false;
    if (isCollection(node)) continue;
    document.setIn(path.slice(0, depth), Object.assign(document.createNode({}), { commentBefore: commentsOf(node) }));
  }
  const old: unknown = document.getIn(path, true);
  const flow = Array.isArray(value) && value.every((item) => typeof item === 'string');
  // The document's schema knows only text.
  const asText = (_: unknown, inner: unknown): unknown =>
    typeof inner === 'number' || typeof inner === 'boolean' ? String(inner) : inner;
  const fresh: Node = document.createNode(value, asText, { flow });
  if (isNode(old)) Object.assign(fresh, { comment: old.comment, commentBefore: old.commentBefore });
  document.setIn(path, fresh);
}

export function applyEdit(document: Document, { path, value }: SettingsEdit): void {
  unshare(document, path);
  if (value === undefined) remove(document, path);
  else write(document, path, value);
}
