// The context that the timed programs connect to. It reports its address by IPC.
import { open } from 'hawser';

process.on('disconnect', () => process.exit());
process.send?.((await open()).address);
