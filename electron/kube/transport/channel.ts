import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import type { Validity } from '../../objects/observation.ts';

/** Takes the response to one request. */
export interface Receiver {
  /** The response stays open for minutes, and nobody is waiting for its next piece. */
  isWatch: boolean;
  head(status: number, headers: IncomingHttpHeaders): void;
  data(chunk: Buffer): void;
  end(): void;
  /** May also be called after `end`, and then means nothing. */
  fail(error: Error): void;
}

/** Sends GETs to one server in one version of HTTP. It opens as many sockets as it needs, so no request queues. */
export interface Channel {
  /** From the first socket's handshake. */
  serverCertificate?: Validity;
  /** HTTP/2: polls and watches share sockets, so a poll notices when a watch's socket is dead. */
  multiplexed: boolean;
  /** Returns a function that cancels the request. */
  get(path: string, headers: OutgoingHttpHeaders, receiver: Receiver): () => void;
  /** Whether responses are waiting behind others that are still arriving over a slow network. */
  isCongested?(): Promise<boolean>;
  /** Called at each poll, to close dead or idle sockets that the poll itself does not use. */
  checkSockets?(): void;
  close(): void;
}

const CUT_OFF = new Error('the response was cut off');

export function deliver(body: Readable, receiver: Receiver, isWhole: () => boolean): void {
  body.on('data', (chunk: Buffer) => receiver.data(chunk));
  body.on('end', () => (isWhole() ? receiver.end() : receiver.fail(CUT_OFF)));
  body.on('error', (error) => receiver.fail(error));
  body.on('close', () => receiver.fail(CUT_OFF));
}
