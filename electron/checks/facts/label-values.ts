/** Whether it can stand in a label selector. One that cannot would make the whole read fail. */
export function isLabelValue(value: string): boolean {
  return /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i.test(value);
}
