export {
  type Check,
  type Launch,
  prepareSuite,
  type Subject,
  type Suite,
} from '@hawser/conformance';
