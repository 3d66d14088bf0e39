import type { HawserError, PeerLink } from '@hawser/core/provider';
import type { Address } from './address.js';
import type { Channel } from './channel.js';
import type { Destination } from './destination.js';
import type { Keys } from './keys.js';
import type { Lanes } from './lanes.js';
import type { Notices } from './notices.js';
import type { Requests } from './requests.js';
import type { Sequencer } from './sequencer.js';
import type { Station } from './station.js';

/** What an endpoint has from the start, and how it is told of events. */
export interface EndpointParts {
  readonly station: Station;
  readonly link: PeerLink;
  readonly requests: Requests;
  readonly sequencer: Sequencer;
  readonly notices: Notices;
  /** Reports that there are fewer NICs. Under `strict` it throws. */
  readonly report: (error: HawserError) => void;
  /** Also called when the packets have a new route. */
  readonly onRoom: () => void;
  readonly fail: (error: HawserError) => void;
  /** A transfer has failed, and cannot start again. If it `wrote`, its bytes may yet land. */
  readonly giveUp: (error: HawserError, wrote: boolean) => void;
}

/** Those, and the parts that need the peer's address. */
export interface ConnectionParts extends EndpointParts {
  readonly peer: Address;
  readonly lanes: Lanes;
  readonly destination: Destination;
  readonly channel: Channel;
  readonly keys: Keys;
}
