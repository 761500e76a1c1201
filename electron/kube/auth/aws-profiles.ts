import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import ini from 'ini';
import { fields, text } from '../../kubeconfig/entries.ts';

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

/** Whether the profile, or one that it takes its credentials from, asks for a code or runs another program. */
export async function awsProfileMayPrompt(profile: string, environment: NodeJS.ProcessEnv): Promise<boolean> {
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
