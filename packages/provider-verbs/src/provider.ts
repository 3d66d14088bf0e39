import { HawserError, type Iface } from '@hawser/core/provider';
import { FabricProvider, warnOnce } from '@hawser/fabric';
import { NoPort } from './ports.js';

export class VerbsProvider extends FabricProvider {
  readonly bypassesTls = true;

  /**
   * Many a plain Ethernet card is an RDMA device too. So a port that is not set up earns a warning, and
   * fails a strict `open` only where `transports` names this one.
   */
  override open(): Iface {
    try {
      return super.open();
    } catch (cause) {
      if (cause instanceof NoPort) throw cause;
      const { code, message } = cause as HawserError;
      warnOnce(code, `This host has an active RDMA port, but verbs cannot use it. ${message}`);
      throw new HawserError('HAWSER_NO_DEVICE', message, { cause });
    }
  }
}
