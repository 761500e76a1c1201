import type { FleetState, PresentState, WarningEvent } from '../../shared/fleet.ts';
import type { NodeRow } from '../../shared/health.ts';
import type { Settings } from '../../shared/settings.ts';

/** What the tray, the window and the CLI see of the engine. The live fleet and the demo both provide it. */
export interface FleetSource {
  state(): FleetState;
  /** Calls back after changes, which are coalesced. Returns the way to unsubscribe. */
  subscribe(listener: (state: FleetState) => void): () => void;
  configure(settings: Settings): void;
  nodes(context: string): NodeRow[];
  presentState(context: string): PresentState;
  warningEvents(context: string, findingId: string): Promise<WarningEvent[]>;
  /** Polls every server now, and asks for nothing else. */
  pollAll(): void;
  /** Polls now, and asks again for whatever was refused or missing; without a context, for all of them. */
  recheck(context?: string): void;
  /** The user's click on "Connect" for every context in a sign-in group. */
  connect(group: string): void;
  /** Switches kubectl's current context, and gives the one it had. Rejects with an `InputError`. */
  use(context: string): Promise<string | undefined>;
  /** Before sleep: drops every socket and timer. */
  suspend(): void;
  /** On wake or a network change: drops sockets and polls at once. After `suspend`, clusters are `connecting`. */
  resume(): void;
  close(): void;
}
