import { DAY, MINUTE } from '../../../shared/time.ts';
import { ConnectionFailure } from '../transport/failure.ts';
import type { ServerConnection } from '../transport/server-connection.ts';
import type { SyncOptions } from './collection.ts';

/** A handshake costs several kilobytes, so it is made often only while a renewal is to be expected. */
const EVERY_INTERVALS = { nearExpiry: 2, otherwise: 60 };
const LONGEST_WAIT_MS = 30 * MINUTE;
/** A little earlier than `api.certificates` warns, so that it never warns of a certificate that has been renewed. */
const NEAR_EXPIRY = { mostMs: 15 * DAY, shareOfLifetime: 1 / 8 };

function isDue({ serverCertificate, certificateReadAt }: ServerConnection, { client, pace }: SyncOptions): boolean {
  if (!serverCertificate) return false;
  const { from, to } = serverCertificate;
  const nearExpiry = to - client.now() < Math.min(NEAR_EXPIRY.mostMs, (to - from) * NEAR_EXPIRY.shareOfLifetime);
  const intervals = nearExpiry ? EVERY_INTERVALS.nearExpiry : EVERY_INTERVALS.otherwise;
  return client.clock.now() - certificateReadAt >= Math.min(intervals * pace().intervalMs, LONGEST_WAIT_MS);
}

/** A server replaces its certificate without closing connections, so it is read again now and then. Never rejects. */
export async function refreshCertificate(connection: ServerConnection, options: SyncOptions): Promise<void> {
  if (!isDue(connection, options)) return;
  try {
    await connection.rereadCertificate();
    options.changed();
  } catch (error) {
    // Any other failure says nothing about the certificate, and the poll tells whether the server still answers.
    if (!(error instanceof ConnectionFailure && error.connection.reason?.startsWith('Server'))) return;
    // kubectl can no longer connect, so the old connection must not keep the cluster green.
    connection.retire();
    options.failed(error);
  }
}
