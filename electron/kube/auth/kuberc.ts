/** Reads the credential plugin policy from kubectl's preferences file. */
import { homedir } from 'node:os';
import path from 'node:path';
import { InputError } from '../../../shared/input-error.ts';
import { fields } from '../../kubeconfig/entries.ts';
import { errorCode, fileErrorText, MEGABYTE, readText } from '../../system/text-file.ts';
import { ConnectionFailure } from '../transport/failure.ts';

export type PluginPolicy =
  { type: 'AllowAll' } | { type: 'DenyAll'; file: string } | { type: 'Allowlist'; file: string; commands: string[] };

const ALLOW_ALL: PluginPolicy = { type: 'AllowAll' };
const ALPHA = 'kubectl.config.k8s.io/v1alpha1';
const BETA = 'kubectl.config.k8s.io/v1beta1';
const POLICY_FIELDS = ['credentialPluginPolicy', 'credentialPluginAllowlist'];
const MENTIONS_POLICY = /credential|plugin[-_]?(policy|allowlist)/i;

/** The first Preference of a known version, as in kubectl. Undefined for an empty file. */
async function findPreference(source: string): Promise<Partial<Record<string, unknown>> | undefined> {
  const { parseAllDocuments } = await import('yaml');
  let empty = true;
  for (const document of parseAllDocuments(source, { merge: true, uniqueKeys: false, logLevel: 'error' })) {
    const [error] = document.errors;
    if (error) throw new InputError(`it is not valid YAML at line ${error.linePos?.[0].line ?? 1}`);
    const content: unknown = document.toJS();
    const preference = fields(content);
    const knownVersion = preference.apiVersion === ALPHA || preference.apiVersion === BETA;
    if (knownVersion && preference.kind === 'Preference') return preference;
    empty &&= content === null;
  }
  if (empty) return undefined;
  throw new InputError(`it has no document with "apiVersion: ${BETA}" and "kind: Preference"`);
}

/** kubectl 1.35 calls the field `name`, and 1.36 added `command` to replace it. */
function allowedCommand(entry: unknown, index: number): string {
  const { name, command } = fields(entry);
  const values = new Set([name, command].filter((value) => (value ?? '') !== ''));
  const [value] = values;
  const subject = `entry ${index + 1} of credentialPluginAllowlist`;
  if (values.size > 1) throw new InputError(`${subject} has a name and a command that differ`);
  if (typeof value !== 'string') throw new InputError(`${subject} has no command`);
  const clean = path.join(path.dirname(value), path.basename(value));
  if (clean !== value) throw new InputError(`${subject} must be written as ${clean}`);
  return value;
}

function policyOf(preference: Partial<Record<string, unknown>>, file: string): PluginPolicy {
  // kubectl only warns of a field that it does not know, and would run the plugins that the user meant to deny.
  for (const field of Object.keys(preference).filter((key) => MENTIONS_POLICY.test(key))) {
    if (!POLICY_FIELDS.includes(field)) throw new InputError(`it has the unknown field ${field}`);
    if (preference.apiVersion !== BETA) throw new InputError(`${field} needs "apiVersion: ${BETA}"`);
  }
  const type = preference.credentialPluginPolicy ?? '';
  const entries = preference.credentialPluginAllowlist ?? undefined;
  if (type === 'Allowlist') {
    if (!Array.isArray(entries) || entries.length === 0)
      throw new InputError('the Allowlist policy needs a credentialPluginAllowlist with at least one entry');
    return { type, file, commands: entries.map(allowedCommand) };
  }
  if (type !== '' && type !== 'AllowAll' && type !== 'DenyAll')
    throw new InputError('credentialPluginPolicy must be AllowAll, DenyAll or Allowlist');
  if (entries !== undefined)
    throw new InputError('credentialPluginAllowlist needs "credentialPluginPolicy: Allowlist"');
  return type === 'DenyAll' ? { type, file } : ALLOW_ALL;
}

/** Rejects with a `ConnectionFailure` if the file may hold a policy and that policy cannot be told. */
export async function readPluginPolicy(environment: NodeJS.ProcessEnv): Promise<PluginPolicy> {
  const { KUBERC: named, KUBECTL_KUBERC: featureGate } = environment;
  if (named === 'off' || featureGate?.toLowerCase() === 'false') return ALLOW_ALL;
  const file = named ? path.resolve(named) : path.join(homedir(), '.kube', 'kuberc');
  try {
    const source = await readText(file, MEGABYTE);
    // kubectl works on with a broken default file, so a typo in an alias must not lock Masthead out.
    if (!named && !MENTIONS_POLICY.test(source)) return ALLOW_ALL;
    const preference = await findPreference(source);
    return preference ? policyOf(preference, file) : ALLOW_ALL;
  } catch (error) {
    if (!named && ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return ALLOW_ALL;
    const message = `The credential plugin policy in ${file} cannot be read: ${fileErrorText(error)}. No plugin runs until you fix the file.`;
    throw new ConnectionFailure('misconfigured', 'BadPluginPolicy', message);
  }
}
