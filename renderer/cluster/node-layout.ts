/** The order, grouping and geometry of the node map and table. */
import type { NodeRow } from '../../shared/health.ts';

export type NodeMark = NodeRow['state'];
export type Grouping = 'group' | 'zone';
export type NodeColumn = 'state' | 'name' | 'role' | 'group' | 'zone' | 'addresses' | 'version';

/** Worst first. `shape` draws a cell of side `s` from its top left corner; no two states share one. */
export const NODE_STATES: Record<NodeMark, { word: string; tone: string; shape: (s: number) => string }> = {
  'not-ready': {
    word: 'Not ready',
    tone: 'critical',
    shape: (s) => {
      const [arm, end] = [s / 4, s / 4];
      return `m${end} 0l${arm} ${arm} ${arm} ${-arm} ${end} ${end} ${-arm} ${arm} ${arm} ${arm} ${-end} ${end} ${-arm} ${-arm} ${-arm} ${arm} ${-end} ${-end} ${arm} ${-arm} ${-arm} ${-arm}z`;
    },
  },
  impaired: { word: 'Impaired', tone: 'degraded', shape: (s) => `m${s / 2} 0l${s / 2} ${s}h${-s}z` },
  joining: {
    word: 'Joining',
    tone: 'progressing',
    shape: (s) => `m0 ${s / 2}a${s / 2} ${s / 2} 0 1 0 ${s} 0a${s / 2} ${s / 2} 0 1 0 ${-s} 0z`,
  },
  leaving: { word: 'Leaving', tone: 'progressing', shape: (s) => `h${s}l${-s / 2} ${s}z` },
  cordoned: { word: 'Cordoned', tone: 'unknown', shape: (s) => `m0 ${s / 3}h${s}v${s / 3}h${-s}z` },
  ready: {
    word: 'Ready',
    tone: 'healthy',
    shape: (s) => {
      const [r, side] = [s / 5, s * 0.6];
      return `m${r} 0h${side}q${r} 0 ${r} ${r}v${side}q0 ${r} ${-r} ${r}h${-side}q${-r} 0 ${-r} ${-r}v${-side}q0 ${-r} ${r} ${-r}z`;
    },
  },
};

export const WORST_FIRST = Object.keys(NODE_STATES) as NodeMark[];

let collator: Intl.Collator | undefined;

/** Making a collator loads locale data, which the window's first paint should not wait for. */
function naturally(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

export function sortedNodes(nodes: readonly NodeRow[], column: NodeColumn, descending = false): NodeRow[] {
  const compare = (a: NodeRow, b: NodeRow): number =>
    column === 'state'
      ? WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state)
      : naturally(String(a[column]), String(b[column]));
  return nodes.toSorted((a, b) => (descending ? -1 : 1) * compare(a, b) || naturally(a.name, b.name));
}

export interface NodeGroup {
  name: string;
  nodes: NodeRow[];
  ready: number;
}

/** Groups with a broken node come first, so that they are shown however many groups there are. */
export function nodeGroups(nodes: readonly NodeRow[], by: Grouping): NodeGroup[] {
  const groups = new Map<string, NodeGroup>();
  for (const node of sortedNodes(nodes, 'state')) {
    const name = node[by] || (by === 'zone' ? 'No zone' : node.role === 'worker' ? 'Workers' : 'Control plane');
    const group = groups.get(name) ?? { name, nodes: [], ready: 0 };
    groups.set(name, group);
    group.nodes.push(node);
    group.ready += Number(node.ready);
  }
  const hasProblem = ({ nodes: [worst] }: NodeGroup): number =>
    Number(worst?.state === 'not-ready' || worst?.state === 'impaired');
  return [...groups.values()].sort((a, b) => hasProblem(b) - hasProblem(a) || naturally(a.name, b.name));
}

export interface Grid {
  pitch: number;
  side: number;
  columns: number;
}

/** Cells shrink as the cluster grows, so that the whole map stays in view. */
export function gridFor(total: number, width: number): Grid {
  const [pitch, side] = total > 1500 ? [7, 6] : total > 300 ? [11, 9] : [18, 14];
  return { pitch, side, columns: Math.max(1, Math.floor(width / pitch)) };
}

/** One SVG path for all the nodes in a state: 5,000 nodes make six elements. */
export function cellsPath(nodes: readonly NodeRow[], state: NodeMark, { pitch, side, columns }: Grid): string {
  const shape = NODE_STATES[state].shape(side);
  const corner = (index: number): string => `M${(index % columns) * pitch} ${Math.floor(index / columns) * pitch}`;
  return nodes.map((node, index) => (node.state === state ? corner(index) + shape : '')).join('');
}

export function nodeAt(nodes: readonly NodeRow[], x: number, y: number, { pitch, columns }: Grid): NodeRow | undefined {
  const column = Math.floor(x / pitch);
  return column >= 0 && column < columns ? nodes[Math.floor(y / pitch) * columns + column] : undefined;
}
