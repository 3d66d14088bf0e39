import { type Context, openContext, type OpenOptions } from '@hawser/core';
import { builtIns } from './built-ins.js';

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
  OpenOptions,
  OperationName,
  Pages,
  Peer,
  PeerStats,
  Pending,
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
export { HawserError } from '@hawser/core';

/** Opens a context, with the built-in providers and any that the configuration adds. */
export function open(options?: OpenOptions): Promise<Context> {
  return openContext(builtIns, options);
}
