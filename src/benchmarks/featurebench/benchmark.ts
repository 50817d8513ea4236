import type { Benchmark } from '../benchmark';
import { goldOf } from './gold';
import { prepare } from './prepare';
import { type FeatureSpec, NAME, readFolder, readRow } from './task';
import { verify } from './verify';

export const featureBench: Benchmark<FeatureSpec> = {
  name: NAME,
  readRow,
  readFolder,
  prepare,
  verify,
  gold: (task) => Promise.resolve(task).then(goldOf),
};
