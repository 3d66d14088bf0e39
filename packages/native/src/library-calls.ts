import { type ErrorCode, HawserError } from '@hawser/core/provider';

/** What a library's error means to a user. With no code, the caller's fallback serves. */
export type Meaning = readonly [code: ErrorCode | undefined, remedy: string];

/** `doing` completes "Could not". `fallback` is the code for errors that have no better one. */
export interface LibraryCalls<Native> {
  readonly call: <T>(doing: string, call: (native: Native) => T, fallback?: ErrorCode) => T;
  readonly explain: (cause: unknown, doing: string, fallback?: ErrorCode) => HawserError;
}

/** Calls into a device's library, whose errors become `HawserError`s that give a remedy. */
export function libraryCalls<Native>(
  load: () => Native,
  meaningOf: (error: NodeJS.ErrnoException) => Meaning | undefined,
): LibraryCalls<Native> {
  const explain: LibraryCalls<Native>['explain'] = (
    cause,
    doing,
    fallback = 'HAWSER_NO_DEVICE',
  ) => {
    if (cause instanceof HawserError) return cause;
    const error = cause as NodeJS.ErrnoException;
    const [code = fallback, remedy] = meaningOf(error) ?? [fallback, ''];
    return new HawserError(code, `Could not ${doing} (${error.message}). ${remedy}`.trim(), {
      cause,
    });
  };
  return {
    explain,
    call(doing, call, fallback) {
      try {
        return call(load());
      } catch (error) {
        throw explain(error, doing, fallback);
      }
    },
  };
}
