import type { IconState } from './window.ts';

/** SVG paths on a 16 by 16 grid. Every state has its own outline, so none is told by colour alone. */
export interface Glyph {
  /** Filled with the even-odd rule. */
  body: string;
  /** Stroked over the body with round ends, `MARK_WIDTH` wide: in `ink`, or cut out of a one-colour icon. */
  mark: string;
  /** Both keep their contrast on a white and on a black panel. */
  colour: string;
  ink: string;
}

export const MARK_WIDTH = 1.8;

const DISC = 'M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1Z';

export const GLYPHS: Record<IconState, Glyph> = {
  healthy: { body: DISC, mark: 'm5 8.2 2.1 2.1L11 5.9', colour: '#1f9d55', ink: '#fff' },
  progressing: {
    body: `${DISC}M8 2.7a5.3 5.3 0 0 0 0 10.6Z`,
    mark: '',
    colour: '#3584f0',
    ink: '#fff',
  },
  degraded: {
    body: 'M6.6 1.7a1.6 1.6 0 0 1 2.8 0l6.2 10.9a1.6 1.6 0 0 1-1.4 2.4H1.8a1.6 1.6 0 0 1-1.4-2.4Z',
    mark: 'M8 5.4v3.7M8 12.1v.1',
    colour: '#e08c00',
    ink: '#201400',
  },
  critical: {
    body: 'M3 1h10a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H3a2 2 0 0 1-2-2V3a2 2 0 0 1 2-2Z',
    mark: 'm5.2 5.2 5.6 5.6m0-5.6-5.6 5.6',
    colour: '#e5393f',
    ink: '#fff',
  },
  unknown: {
    body: 'M6.7.6a1.8 1.8 0 0 1 2.6 0l6.1 6.1a1.8 1.8 0 0 1 0 2.6l-6.1 6.1a1.8 1.8 0 0 1-2.6 0L.6 9.3a1.8 1.8 0 0 1 0-2.6Z',
    mark: 'M6.1 6.2a1.9 1.9 0 1 1 3 1.5C8.4 8.2 8 8.4 8 8.9M8 11.7v.1',
    colour: '#7c8190',
    ink: '#fff',
  },
  none: { body: `${DISC}M8 2.7a5.3 5.3 0 1 1 0 10.6A5.3 5.3 0 0 1 8 2.7Z`, mark: '', colour: '#868b98', ink: '#fff' },
};
