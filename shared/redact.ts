const MASK = '***';
const SHORTEST_SECRET = 6;
const SECRET_NAME = /secret|passw|token|credential|(api|access|private)[-_]?key/i;
/** Keys in PEM or its base64, logins in addresses, and JSON web, EKS and Google tokens. */
const SECRET_SHAPES =
  /-----BEGIN [^]*?(-----END [A-Z ]+-----|$)|(?<=:\/\/)[^\s/]*(?=@)|\b(eyJ|LS0tLS1CRUdJTi|k8s-aws-v1\.|ya29\.)[\w.+/=-]{10,}/g;
const LABELLED_SECRET = /(\b(?:Bearer|Basic) +|(?:token|password|secret|key-data)["']?[:=] ?["']?)[^\s"',]+/gi;

/** For text from a server or a plugin, either of which may echo what it was given. */
export function redact(text: string, secrets: readonly (string | undefined)[] = []): string {
  let clean = text.replace(SECRET_SHAPES, MASK);
  for (const secret of secrets) if (secret && secret.length >= SHORTEST_SECRET) clean = clean.replaceAll(secret, MASK);
  return clean;
}

/** For scripts and unexpected errors. It also masks whatever follows a label such as `token:`, secret or not. */
export function withoutSecrets(text: string): string {
  return redact(text).replace(LABELLED_SECRET, `$1${MASK}`);
}

/** The values of flags and variables whose names say that they are secret. */
export function secretsIn(args: readonly string[], env: Record<string, string>): string[] {
  const flags = args.map((word, index): [string, string] => {
    const [name = '', ...value] = word.split('=');
    const next = args[index + 1] ?? '';
    return [
      word.startsWith('-') || value.length > 0 ? name : '',
      value.length > 0 ? value.join('=') : next.startsWith('-') ? '' : next,
    ];
  });
  return [...flags, ...Object.entries(env)]
    .filter(([name]) => SECRET_NAME.test(name) && !/[-_](dir|file|path|storage)$/i.test(name))
    .map(([, value]) => value);
}
