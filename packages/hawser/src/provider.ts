export * from '@hawser/core/provider';
