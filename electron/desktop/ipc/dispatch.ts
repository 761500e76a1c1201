import { app, ipcMain } from 'electron';
import { CALL_CHANNEL, type CallResult, type Calls } from '../../../shared/ipc.ts';
import { messageOf } from '../../../shared/wording.ts';
import type { AppWindow } from '../window/app-window.ts';
import { CALL_SCHEMAS } from './call-schemas.ts';

type Result<Name extends keyof Calls> = Calls[Name]['result'] extends undefined ? unknown : Calls[Name]['result'];

export type Handlers = {
  [Name in keyof Calls]: (payload: Calls[Name]['payload']) => Result<Name> | Promise<Result<Name>>;
};

const isCall = (name: unknown): name is keyof Calls => typeof name === 'string' && Object.hasOwn(CALL_SCHEMAS, name);

/** The one way in, for the window and the menu alike. */
export async function dispatch(handlers: () => Handlers, name: unknown, payload: unknown): Promise<unknown> {
  if (!isCall(name)) throw new Error('There is no such call.');
  const parsed = CALL_SCHEMAS[name].safeParse(payload);
  if (!parsed.success) throw new Error(`The call "${name}" was given something that it does not take.`);
  return await handlers()[name](parsed.data as never);
}

export function answerCalls(window: AppWindow, handlers: () => Handlers): void {
  // The window saves what is being typed as it closes, and a quit would end the process before that is written.
  let lastEdit: Promise<unknown> | undefined;
  app.on('will-quit', (event) => {
    if (!lastEdit) return;
    event.preventDefault();
    void Promise.allSettled([lastEdit]).then(() => setImmediate(() => app.quit()));
    lastEdit = undefined;
  });
  ipcMain.handle(
    CALL_CHANNEL,
    async ({ senderFrame }, name: unknown, payload: unknown): Promise<CallResult<unknown>> => {
      if (!window.isOwnPage(senderFrame)) return { error: 'Only Masthead’s own window may call.' };
      try {
        const result = dispatch(handlers, name, payload);
        if (name === 'editSettings') lastEdit = result;
        return { result: await result };
      } catch (error) {
        return { error: messageOf(error) };
      }
    },
  );
}
