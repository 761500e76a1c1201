/** The arguments of the kubectl commands that findings offer. */
import type { ObjectRef } from '../../shared/health.ts';

export function inNamespace(namespace: string | undefined, ...words: string[]): string[] {
  return namespace ? ['-n', namespace, ...words] : words;
}

export function describe(resource: string, { namespace, name }: Omit<ObjectRef, 'kind'>): string[] {
  return inNamespace(namespace, 'describe', resource, ...(name.startsWith('-') ? ['--', name] : [name]));
}

export const LIST_NODES = ['get', 'nodes', '-o', 'wide'];
