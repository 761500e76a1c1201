/** Keeps the user's comments when the values that they were written beside change or go. */
import { isNode, isPair, Lexer, CST, type Node, type YAMLMap, type YAMLSeq } from 'yaml';

function joinComments(...comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}

/** Every comment on a node or a pair, and inside it, in the order of the file. */
export function commentsIn(item: unknown): string | undefined {
  if (isPair(item)) return joinComments(commentsIn(item.key), commentsIn(item.value));
  if (!isNode(item)) return undefined;
  const inner = 'items' in item ? item.items.map(commentsIn) : [];
  return joinComments(item.commentBefore, ...inner, item.comment);
}

/** Takes an item out of a list or a mapping, and leaves its comments where it was. */
export function removeItem(collection: YAMLMap | YAMLSeq, item: unknown): void {
  const items: unknown[] = collection.items;
  const index = items.indexOf(item);
  items.splice(index, 1);
  const next: unknown = isPair(items[index]) ? items[index].key : items[index];
  const comments = commentsIn(item);
  if (isNode(next)) next.commentBefore = joinComments(comments, next.commentBefore);
  else if (items.length > 0) collection.comment = joinComments(comments, collection.comment);
  else collection.commentBefore = joinComments(collection.commentBefore, comments);
}

/** Gives `fresh` the comments of the node that it replaces. */
export function withCommentsOf(old: unknown, fresh: Node): Node {
  if (!isNode(old)) return fresh;
  const onOneLine = (node: Node): boolean => !('items' in node) || node.flow === true;
  const inner = 'items' in old ? old.items.map(commentsIn) : [];
  const staysBeside = onOneLine(old) && onOneLine(fresh);
  fresh.commentBefore = joinComments(old.commentBefore, ...inner, staysBeside ? undefined : old.comment);
  fresh.comment = staysBeside ? old.comment : undefined;
  return fresh;
}

function commentsAndLineEnds(text: string): string[] {
  const lexemes = [...new Lexer().lex(text)];
  // The text of a block scalar follows a marker, and may begin with "#".
  return lexemes.filter((lexeme, index) => /^[#\n]/.test(lexeme) && lexemes[index - 1] !== CST.SCALAR);
}

/** The text with nothing left but its comments and blank lines. */
export function commentLinesOf(text: string): string {
  return `${commentsAndLineEnds(text).join('').trim()}\n`.trimStart();
}

/** The yaml package drops comments in a few odd places, such as on a `...` line. They go to the end of the file. */
export function withLostComments(before: string, after: string): string {
  const commentsOf = (text: string): string[] => commentsAndLineEnds(text).flatMap((lexeme) => lexeme.trim() || []);
  const lost = commentsOf(before).filter((comment) => comment !== '#');
  for (const comment of commentsOf(after)) if (lost.includes(comment)) lost.splice(lost.indexOf(comment), 1);
  return lost.length > 0 ? `${after.trimEnd()}\n${lost.join('\n')}\n` : after;
}
