import type { IconState, Route } from './window.ts';

/** Plain text: one line in the title, a few in the body. */
export interface Alert {
  title: string;
  body: string;
  icon: IconState;
  /** What a click opens. */
  route: Route;
}
