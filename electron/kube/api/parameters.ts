/** Adds query parameters to a path that may have some already. Selectors are joined, so that both must match. */
export function withParameters(path: string, parameters: Record<string, string | number | undefined>): string {
  const [base = '', existing] = path.split(/\?(.*)/s);
  const search = new URLSearchParams(existing);
  for (const [name, value] of Object.entries(parameters)) {
    if (value === undefined) continue;
    const selector = name.endsWith('Selector') && search.get(name);
    search.set(name, selector ? `${selector},${value}` : String(value));
  }
  return search.size > 0 ? `${base}?${search.toString()}` : base;
}
