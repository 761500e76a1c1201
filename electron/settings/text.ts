import { isCollection, isMap, isNode, isScalar, LineCounter, parseAllDocuments, Document, visit } from 'yaml';
import { InputError } from '../../shared/input-error.ts';
import type { Settings, SettingsEdit } from '../../shared/settings.ts';
import { messageOf } from '../../shared/wording.ts';
import { lineEndOf, MEGABYTE, withoutLoneReturns } from '../system/text-file.ts';
import { commentLinesOf, withLostComments } from './comments.ts';
import { applyEdit } from './edit.ts';
import { settingsSchema } from './schema.ts';

export const LARGEST_SETTINGS_FILE = 4 * MEGABYTE;

const READING = { schema: 'failsafe', customTags: ['null' as const], merge: true, prettyErrors: false };

function documentsOf(source: string, lineCounter?: LineCounter): Document.Parsed[] {
  const documents = parseAllDocuments(source, { ...READING, lineCounter });
  for (const document of documents) {
    // A context may be called `null`.
    visit(document, {
      Scalar(place, scalar) {
        if (place === 'key') scalar.value ??= scalar.source;
      },
    });
  }
  return documents;
}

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
  const mistake = (offset: number, what: string): InputError => {
    const line = Math.max(1, lineCounter.linePos(offset).line);
    // Text copied from a web page has them, and no editor shows them.
    const invisible = text.slice(lineCounter.lineStarts[line - 1], lineCounter.lineStarts[line]).includes('\u00a0');
    return new InputError(`${file}, line ${line}: ${what}${invisible ? ' (the line has a non-breaking space)' : ''}`);
  };

  const [document = new Document(), ...more] = documentsOf(withoutLoneReturns(text), lineCounter);
  const [syntax] = document.errors;
  if (syntax?.code === 'MULTILINE_IMPLICIT_KEY')
    throw mistake(syntax.pos[0], 'expected "name: value", with a space after the colon');
  if (syntax) throw mistake(syntax.pos[0], syntax.message);
  const second = more.find(({ contents }) => isCollection(contents));
  if (second) throw mistake(second.range[0], 'the settings must be one YAML document. Remove this "---"');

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

/** Changes values in a valid settings text, and keeps its comments and line endings. */
export function editSettings(text: string, edits: SettingsEdit[]): string {
  const source = withoutLoneReturns(text).replaceAll('\r\n', '\n');
  const [document, next] = documentsOf(source);
  const write = (edited: string): string => withLostComments(source, edited).replaceAll('\n', lineEndOf(text));
  if (!document || !isMap(document.contents))
    return write(editSettings(`${commentLinesOf(source)}version: 1\n`, edits));
  for (const edit of edits) applyEdit(document, document.contents, edit);
  const afterDocument = next ? source.slice(document.range[2]) : '';
  return write(document.toString({ lineWidth: 0, flowCollectionPadding: false }) + afterDocument);
}
