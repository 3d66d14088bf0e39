import {
  CST,
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  Parser,
  visit,
} from 'yaml';
import { HawserError } from '../errors.js';
import { Given, type Path } from './given.js';

const MAX_DEPTH = 32;

// Replacements for the parser's messages, which quote the text and so could show a secret.
const faults: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: "a '*' refers to no anchor. Quote a value that starts with one",
  BAD_DQ_ESCAPE: 'a backslash starts no known escape. Double it',
  BAD_INDENT: 'the indentation is uneven, or a bracket is not closed',
  BAD_SCALAR_START: 'a value starts with a reserved character. Quote it',
  BLOCK_AS_IMPLICIT_KEY: "the indentation is uneven, or a value holds ': ' and needs quotes",
  BLOCK_IN_FLOW: 'a comma is missing',
  DUPLICATE_KEY: 'a key is given twice. Keep one',
  MISSING_CHAR: 'a comma, colon, space, quote or bracket is missing',
  MULTILINE_IMPLICIT_KEY: "a key lacks its colon and space, as in 'key: value'",
  MULTIPLE_DOCS: "a second document starts. Remove the '---'",
  TAB_AS_INDENT: 'a tab is used to indent. Use spaces',
  TAG_RESOLVE_FAILED: "a value starts with '!'. Quote it",
};

/** Parses JSON too, as the subset of YAML that it is, so that its values have lines as well. */
export function parseText(text: string, name: string): Given {
  const lineCounter = new LineCounter();
  const json = /\.json[c5]?$/i.test(name) || /^\s*(\{|\/[/*])/.test(text);
  const yaml = json ? blankComments(text) : text;
  checkDepth(yaml, name);
  const document = parseDocument(yaml, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
    stringKeys: true,
  });
  const at = (offset: number): string => `${name}:${lineCounter.linePos(offset).line}`;
  const refuse = (code: ErrorCode, offset: number): HawserError => {
    const fault =
      faults[code] ?? 'something is out of place. Check the quotes, commas and brackets';
    const message = `${at(offset)}: this is not valid ${json ? 'JSON' : 'YAML'}: ${fault}.`;
    return new HawserError('HAWSER_CONFIG', message);
  };

  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code in faults);
  if (fault !== undefined) throw refuse(fault.code, fault.pos[0]);
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document) === undefined) throw refuse('BAD_ALIAS', alias.range![0]);
    },
    // Keep the source text, since the setting's declaration decides the type. As a string, 007
    // keeps its zeros.
    Scalar(_, scalar) {
      if (['number', 'boolean'].includes(typeof scalar.value)) scalar.value = scalar.source;
    },
  });
  return new Given(toValue(document, name), {
    layer: 'file',
    locate: (path) => at(offsetOf(document.contents, path) ?? 0),
  });
}

/** Checks the nesting first, since building the document recurses and could overflow the stack. */
function checkDepth(yaml: string, name: string): void {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(yaml)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.filter(CST.isCollection).length <= MAX_DEPTH) continue;
    const message = `${name} nests more than ${MAX_DEPTH} deep. Check its brackets and indentation.`;
    throw new HawserError('HAWSER_CONFIG', message);
  }
}

function toValue(document: Document, name: string): unknown {
  try {
    return document.toJS();
  } catch (cause) {
    const message = `${name}: its aliases and merge keys cannot be expanded. Write their values out.`;
    throw new HawserError('HAWSER_CONFIG', message, { cause });
  }
}

function blankComments(json: string): string {
  const stringOrComment = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|\w:\/\/|(\/\/.*|\/\*[^]*?\*\/)/g;
  return json
    .replace(stringOrComment, (all, comment?: string) => comment?.replace(/./g, ' ') ?? all)
    .replaceAll('\t', ' ');
}

/** The offset in the text of the deepest step of the path that is written there. */
function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  if (step === undefined) return undefined;
  const pair = isMap(node)
    ? node.items.find(({ key }) => isScalar(key) && key.value === step)
    : undefined;
  const item: unknown = isSeq(node) ? node.items[Number(step)] : undefined;
  const start = pair?.key ?? item;
  return offsetOf(pair?.value ?? item, rest) ?? (isNode(start) ? start.range?.[0] : undefined);
}
