import { contextBridge, ipcRenderer } from 'electron';
import { CALL_CHANNEL, EVENT_CHANNEL, type Bridge, type Calls, type CallResult } from '../shared/ipc.ts';

const bridge: Bridge = {
  async call(name, payload) {
    const reply = (await ipcRenderer.invoke(CALL_CHANNEL, name, payload)) as CallResult<Calls[typeof name]['result']>;
    if ('error' in reply) throw new Error(reply.error);
    return reply.result;
  },
  on(name, listener) {
    // The event itself stays here: its `sender` is the whole of ipcRenderer.
    const relay = (_: unknown, sent: string, payload: unknown): void => {
      if (sent === name) listener(payload as never);
    };
    ipcRenderer.on(EVENT_CHANNEL, relay);
    return () => void ipcRenderer.off(EVENT_CHANNEL, relay);
  },
};

contextBridge.exposeInMainWorld('masthead', bridge);
