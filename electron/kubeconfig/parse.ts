import path from 'node:path';
import { LineCounter, parseAllDocuments, type Document } from 'yaml';
import { InputError } from '../../shared/input-error.ts';
import { MEGABYTE } from '../system/text-file.ts';
import { fields, items, readCluster, readContext, readUser, text } from './entries.ts';
import type { Cluster, Context, User } from './entries.ts';

/** A thousand contexts with their own certificates take 6 MB. */
export const LARGEST_KUBECONFIG = 32 * MEGABYTE;
const MOST_ALIASES = 100_000;

/** `repeated` stands for a name that the file defines twice, which kubectl refuses to choose between. */
export type Section<T> = Map<string, T | 'repeated'>;

export interface KubeconfigFile {
  currentContext: string;
  clusters: Section<Cluster>;
  users: Section<User>;
  contexts: Section<Context>;
}

/** The first document, as kubectl reads it. The parser's own messages can quote a token, so only the code is told. */
export function parseDocument(source: string): { document?: Document.Parsed; content: unknown } {
  const lineCounter = new LineCounter();
  const options = { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error', lineCounter } as const;
  const [document] = parseAllDocuments(source.replace(/\r(?!\n)/g, '\n'), options);
  // kubectl takes a comment straight after a closing quote.
  const error = document?.errors.find(({ code, pos }) => code !== 'MISSING_CHAR' || source[pos[0]] !== '#');
  if (error) {
    const { line, col } = lineCounter.linePos(error.pos[0]);
    const what = error.code.toLowerCase().replaceAll('_', ' ');
    throw new InputError(`it is not valid YAML at line ${line}, column ${col} (${what})`);
  }
  try {
    return { document, content: document?.toJS({ maxAliasCount: MOST_ALIASES }) ?? {} };
  } catch {
    throw new InputError('a YAML alias or merge in it has no anchor, or expands too far');
  }
}

function section<T>(list: unknown, key: string, read: (entry: Record<string, unknown>) => T): Section<T> {
  if (list && !Array.isArray(list)) throw new InputError(`its "${key}s" is not a list`);
  const entries: Section<T> = new Map();
  for (const item of items(list).map(fields)) {
    const name = text(item.name);
    if (name) entries.set(name, entries.has(name) ? 'repeated' : read(fields(item[key])));
  }
  return entries;
}

export function parseKubeconfig(source: string, file: string): KubeconfigFile {
  const { content } = parseDocument(source);
  const config = fields(content);
  if (config !== content || Array.isArray(content) || (config.kind && config.kind !== 'Config')) {
    throw new InputError('it is not a kubeconfig, which is a mapping with "kind: Config"');
  }
  const folder = path.dirname(file);
  return {
    currentContext: text(config['current-context']),
    clusters: section(config.clusters, 'cluster', (entry) => readCluster(entry, folder)),
    users: section(config.users, 'user', (entry) => readUser(entry, folder)),
    contexts: section(config.contexts, 'context', readContext),
  };
}
