// The steps of grading that read a whole log, or go through every test.
import { offloaded } from '../threads/offload';
import { grade as featureBench } from './featurebench/grade';
import { readResults } from './featurebench/results';
import { verdictOf } from './harbor/verdict';
import { grade as lolBench } from './lolbench/verdict';
import { gradeLog } from './swebench/grade';

export const readFeatureBench = offloaded('featurebench-results', readResults);
export const gradeFeatureBench = offloaded('featurebench-grade', featureBench);
export const gradeHarbor = offloaded('harbor-grade', verdictOf);
export const gradeLolBench = offloaded('lolbench-grade', lolBench);
export const gradeSweBench = offloaded('swebench-grade', gradeLog);
