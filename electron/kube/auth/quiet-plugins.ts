/** The plugins that are known never to prompt, and so may run unasked. */
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import ini from 'ini';
import which from 'which';
import { fields, text, type Plugin } from '../../kubeconfig/entries.ts';

const HARMLESS_VARIABLE = /^AWS_((DEFAULT_)?(PROFILE|REGION)|STS_REGIONAL_ENDPOINTS)$/;
const QUIET_AZURE_LOGINS = ['azurecli', 'spn', 'msi', 'workloadidentity'];
/** Flags of these programs that take a value, which is then no part of the subcommand. */
const FLAG_WITH_VALUE = /^--(region|profile|output)$/;

interface Family {
  provider: string;
  /** The same programs can do much else, such as log in. */
  subcommand: string[];
}

const FAMILIES = new Map<string, Family>([
  ['aws', { provider: 'AWS', subcommand: ['eks', 'get-token'] }],
  ['aws-iam-authenticator', { provider: 'AWS', subcommand: ['token'] }],
  ['gke-gcloud-auth-plugin', { provider: 'Google Cloud', subcommand: [] }],
  ['doctl', { provider: 'DigitalOcean', subcommand: ['kubernetes', 'cluster', 'kubeconfig', 'exec-credential'] }],
  ['kubelogin', { provider: 'Azure', subcommand: ['get-token'] }],
]);

export interface QuietPlugin {
  provider: string;
  /** Plugins that one login mends. */
  account: string;
}

export function programName(command: string): string {
  return path.basename(command).replace(/\.(exe|cmd|bat)$/i, '');
}

export async function findProgram(command: string, environment: NodeJS.ProcessEnv): Promise<string | undefined> {
  return (await which(command, { path: environment.PATH ?? environment.Path, nothrow: true })) ?? undefined;
}

/** As the programs themselves do, the last one counts. */
function flagValue(args: string[], ...names: string[]): string | undefined {
  const words = args.flatMap((word) => (word.startsWith('-') ? word.split(/=(.*)/s, 2) : word));
  const index = words.findLastIndex((word) => names.includes(word));
  return index < 0 ? undefined : words[index + 1];
}

async function readIni(file: string): Promise<Partial<Record<string, unknown>>> {
  const source = await readFile(file, 'utf8').catch(() => '');
  // ini would read a dot in a profile's name as nesting.
  return ini.parse(
    source.replace(/^\s*\[\s*(?:profile\s+)?["']?(.*?)["']?\s*\].*$/gm, (_, name: string) => `[${sectionKey(name)}]`),
  );
}

function sectionKey(profile: string): string {
  return Buffer.from(profile).toString('hex');
}

async function awsProfilePrompts(profile: string, environment: NodeJS.ProcessEnv): Promise<boolean> {
  const folder = path.join(environment.HOME ?? homedir(), '.aws');
  const files = await Promise.all([
    readIni(environment.AWS_CONFIG_FILE ?? path.join(folder, 'config')),
    readIni(environment.AWS_SHARED_CREDENTIALS_FILE ?? path.join(folder, 'credentials')),
  ]);
  // A Set's iterator reaches what is added on the way, and a loop of profiles ends by itself.
  const chain = new Set([profile]);
  for (const name of chain) {
    for (const settings of files.map((file) => fields(file[sectionKey(name)]))) {
      if (settings.credential_process || settings.mfa_serial) return true;
      if (settings.source_profile) chain.add(text(settings.source_profile));
    }
  }
  return false;
}

export async function asQuiet(plugin: Plugin, login: NodeJS.ProcessEnv): Promise<QuietPlugin | undefined> {
  const name = programName(plugin.command);
  const { provider, subcommand } = FAMILIES.get(name) ?? {};
  if (!provider || !subcommand) return undefined;
  const { args } = plugin;
  const words = args.filter((word, index) => !word.startsWith('-') && !FLAG_WITH_VALUE.test(args[index - 1] ?? ''));
  if (subcommand.some((word, index) => words[index] !== word)) return undefined;
  if (!Object.keys(plugin.env).every((variable) => HARMLESS_VARIABLE.test(variable))) return undefined;
  if ((await findProgram(plugin.command, login)) !== (await findProgram(name, login))) return undefined;

  const environment = { ...login, ...plugin.env };
  if (provider === 'Azure') {
    // kubelogin lets this variable overrule its flag.
    const method = environment.AAD_LOGIN_METHOD ?? flagValue(args, '--login', '-l') ?? '';
    return QUIET_AZURE_LOGINS.includes(method) ? { provider, account: method } : undefined;
  }
  if (provider !== 'AWS') return { provider, account: '' };
  const profile =
    flagValue(args, '--profile') ?? environment.AWS_PROFILE ?? environment.AWS_DEFAULT_PROFILE ?? 'default';
  return (await awsProfilePrompts(profile, environment)) ? undefined : { provider, account: profile };
}
