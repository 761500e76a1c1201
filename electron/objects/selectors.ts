import type { V1LabelSelector, V1LabelSelectorRequirement } from '@kubernetes/client-node';
import { at, labels, list, shapeOf, word, type Decoded, type Labels } from './codec.ts';

const requirement = shapeOf<V1LabelSelectorRequirement>()({
  key: at('key', word),
  operator: at('operator', word),
  values: at('values', list(word)),
});
export type Requirement = Decoded<typeof requirement>;
export const requirements = list(requirement);

export const labelSelector = shapeOf<V1LabelSelector>()({
  labels: at('matchLabels', labels()),
  expressions: at('matchExpressions', requirements),
});
export type LabelSelector = Decoded<typeof labelSelector>;

export function meets(value: string | undefined, { operator, values }: Requirement): boolean {
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  if (operator === 'Gt') return Number(value) > Number(values[0]);
  if (operator === 'Lt') return Number(value) < Number(values[0]);
  return (value !== undefined && values.includes(value)) === (operator === 'In');
}

export function hasLabels(labels: Labels, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => labels[key] === value);
}
