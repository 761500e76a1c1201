import { isCollection, isMap, isNode, isScalar, LineCounter, parseAllDocuments, Document } from 'yaml';
import { InputError } from '../../shared/input-error.ts';
import type { Settings, SettingsEdit } from '../../shared/settings.ts';
import { messageOf } from '../../shared/wording.ts';
import { applyEdit } from './edit.ts';
import { settingsSchema } from './schema.ts';

const READING = { schema: 'failsafe', customTags: ['null' as const], merge: true, prettyErrors: false };

/** The offset of the key at `path`, or of its nearest ancestor that is in the file. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  const parent: unknown = document.getIn(path.slice(0, -1), true);
  const node: unknown = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  if (isNode(node) && node.range) return node.range[0];
  return path.length > 0 ? offsetOf(document, path.slice(0, -1)) : 0;
}

/** Throws an `InputError` that names the file, the line and the setting. */
export function parseSettings(text: string, file: string): Settings {
  const lineCounter = new LineCounter();
  const mistake = (offset: number, what: string): InputError =>
    new InputError(`${file}, line ${Math.max(1, lineCounter.linePos(offset).line)}: ${what}`);

  const [document = new Document(), ...more] = parseAllDocuments(text, { ...READING, lineCounter });
  const [syntax] = document.errors;
  if (syntax) throw mistake(syntax.pos[0], syntax.message);
  const second = more.find(({ contents }) => isCollection(contents));
  if (second) throw mistake(second.range[0], 'settings must be one YAML document; remove this "---"');

  let plain: unknown;
  try {
    plain = document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}`);
  }
  const { data, error } = settingsSchema.safeParse(plain);
  if (data) return data;
  const [issue] = error.issues;
  const path = [...(issue?.path ?? []), ...(issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  throw mistake(offsetOf(document, path), `${path.map(String).join('.') || 'the file'} ${issue?.message ?? ''}`);
}

/** Changes values and keeps the comments. */
export function editSettings(text: string, edits: SettingsEdit[]): string {
  const parse = (source: string): Document | undefined => parseAllDocuments(source, READING)[0];
  const written = parse(text);
  const document =
    written && isMap(written.contents)
      ? written
      : parse(`${text.replace(/^(---|\{\}|~|null)\s*$/gm, '')}\nversion: 1\n`.trimStart());
  if (!document) throw new InputError('The settings file cannot be edited.');
  for (const edit of edits) applyEdit(document, edit);
  const edited = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}
