import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { PacedSocket } from '../../electron/kube/transport/paced-socket.ts';
import { fakeClock } from '../support/fake-clock.ts';

function watched() {
  const [clock, socket, received] = [fakeClock(), new PassThrough(), [] as number[]];
  const paced = new PacedSocket(socket as unknown as Socket, clock);
  paced.on('data', ({ length }: Buffer) => (received.push(length), paced.watchReceived(length)));
  async function send(bytes: number) {
    socket.write(Buffer.alloc(bytes));
    await clock.advance(0);
    await clock.advance(0);
  }
  return { clock, socket, paced, received, send };
}

test('a lone event is read at once, and those that follow it after 250 ms', async () => {
  const { clock, received, send } = watched();
  await send(1);
  await send(2);
  await clock.advance(249);
  expect(received).toEqual([1]);
  await clock.advance(1);
  expect(received).toEqual([1, 2]);
});

test('a backlog is read without a pause', async () => {
  const { received, send } = watched();
  await send(200_000);
  await send(1);
  expect(received).toEqual([200_000, 1]);
});

test('nothing is paused while a response is awaited', async () => {
  const { paced, received, send } = watched();
  await send(1);
  const answered = paced.awaitResponse();
  await send(2);
  await send(3);
  answered();
  await send(4);
  await send(5);
  expect(received).toEqual([1, 2, 3, 4]);
});

test("the socket's error is passed on during a pause, and no timer is left", async () => {
  const { clock, socket, paced, send } = watched();
  await send(1);
  const failed = new Promise((resolve) => paced.on('error', resolve));
  socket.on('error', () => undefined).destroy(new Error('reset'));
  expect([await failed, clock.pendingTimers()]).toEqual([new Error('reset'), 0]);
});
