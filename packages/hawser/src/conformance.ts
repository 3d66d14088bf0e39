export * from '@hawser/conformance';
