import { createHash } from 'node:crypto';
import path from 'node:path';
import * as z from 'zod/mini';
import { mastheadPaths } from '../../system/paths.ts';
import { StoredRecord } from '../../system/stored-record.ts';

const schema = z.object({ version: z.literal(1), servers: z.record(z.string(), z.array(z.string())) });

/** Identifies a kubeconfig entry in a key or a file, without the secrets that the entry may hold. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** The user's clicks on "Connect": for the digest of each plugin command or token file, the servers that it may be used for. */
export class Consents {
  readonly #record: StoredRecord<z.infer<typeof schema>>;

  constructor(report: (problem: string) => void) {
    this.#record = new StoredRecord(
      path.join(mastheadPaths().data, 'consents.json'),
      schema,
      { version: 1, servers: {} },
      report,
    );
  }

  has(key: string, server: string): boolean {
    return this.#record.value.servers[key]?.includes(server) ?? false;
  }

  give(key: string, server: string): void {
    if (this.has(key, server)) return;
    const { servers } = this.#record.reload();
    this.#record.save({ version: 1, servers: { ...servers, [key]: [...(servers[key] ?? []), server] } });
  }

  withdraw(key: string): void {
    const { [key]: given, ...servers } = this.#record.reload().servers;
    if (given) this.#record.save({ version: 1, servers });
  }
}
