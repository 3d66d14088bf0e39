import { type Context, openContext } from '@hawser/core';
import { builtIns } from './built-ins.js';
import type { OpenOptions } from './options.js';

export type {
  Access,
  Comparison,
  ConnectOptions,
  Context,
  Data,
  ErrorCode,
  Explanation,
  ForeignMemory,
  Listener,
  Locality,
  MeetingPlace,
  Message,
  Notify,
  OperationName,
  Pages,
  Peer,
  PeerStats,
  Pending,
  Pool,
  Protocol,
  Ranges,
  ReceiveOptions,
  Region,
  RemoteOptions,
  RemoteRegion,
  RouteExplanation,
  Rule,
  Secret,
  SendOptions,
  Stats,
  TransferOptions,
  TransportStats,
  ViewType,
  WaitOptions,
  Widened,
  Word,
} from '@hawser/core';
export type { OpenOptions };
export { HawserError } from '@hawser/core';

/** Opens a context, with the built-in providers and any that the configuration adds. */
export function open(options?: OpenOptions): Promise<Context> {
  return openContext(builtIns, options);
}
