import { inside, makeTwoHosts, obstacle } from '../../../../test/namespaces.js';
import { conform } from './declare.js';

/** Like `conform`, with each side in a network namespace. The interface between them is `wire`. */
export async function conformBetweenNamespaces(subjects) {
  if (obstacle && process.env.REQUIRE_LIBFABRIC) throw new Error('No namespace could be made.');
  const [origin, target] = obstacle ? [] : makeTwoHosts();
  const apart = (subject) => ({
    ...subject,
    unavailable: subject.unavailable || obstacle,
    listen: { host: '10.9.0.2', port: 0 },
    origin: { ...subject.origin, prefix: inside(origin) },
    target: { ...subject.target, prefix: inside(target) },
  });
  await conform(
    Object.fromEntries(Object.entries(subjects).map(([title, subject]) => [title, apart(subject)])),
  );
}
