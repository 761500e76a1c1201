import path from 'node:path';
import { parseAllDocuments, type Document, type YAMLError } from 'yaml';
import { InputError } from '../../shared/input-error.ts';
import { MEGABYTE, withoutLoneReturns } from '../system/text-file.ts';
import { fields, items, readCluster, readContext, readUser, text } from './entries.ts';
import type { Cluster, Context, User } from './entries.ts';
import { indentContinuationLines, type Indented } from './indentation.ts';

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

export interface ParsedYaml {
  document?: Document.Parsed;
  /** Turns an offset in one of the document's ranges into an offset in the source. */
  originalOffset: Indented['originalOffset'];
  content: unknown;
}

function firstDocument({ text, originalOffset }: Indented): Omit<ParsedYaml, 'content'> & { error?: YAMLError } {
  const [document] = parseAllDocuments(text, {
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  // kubectl takes a comment straight after a closing quote.
  const error = document?.errors.find(({ code, pos }) => code !== 'MISSING_CHAR' || text[pos[0]] !== '#');
  return { document, originalOffset, error };
}

/** The first document, as kubectl reads it. The parser's own messages can quote a token, so only the code is told. */
export function parseDocument(source: string): ParsedYaml {
  const text = withoutLoneReturns(source);
  const strict = firstDocument({ text, originalOffset: (offset) => offset });
  const { document, originalOffset, error } = strict.error ? firstDocument(indentContinuationLines(text)) : strict;
  if (error) {
    const lines = text.slice(0, originalOffset(error.pos[0])).split('\n');
    const column = (lines.at(-1)?.length ?? 0) + 1;
    const what = error.code.toLowerCase().replaceAll('_', ' ');
    throw new InputError(`it is not valid YAML at line ${lines.length}, column ${column} (${what})`);
  }
  try {
    return { document, originalOffset, content: document?.toJS({ maxAliasCount: MOST_ALIASES }) ?? {} };
  } catch {
    throw new InputError('a YAML alias or merge key in it has no anchor, or expands to too much data');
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
    throw new InputError('it is not a kubeconfig (a YAML mapping with "kind: Config")');
  }
  const folder = path.dirname(file);
  return {
    currentContext: text(config['current-context']),
    clusters: section(config.clusters, 'cluster', (entry) => readCluster(entry, folder)),
    users: section(config.users, 'user', (entry) => readUser(entry, folder)),
    contexts: section(config.contexts, 'context', readContext),
  };
}
