import { join } from 'node:path';
import { CHECKOUT } from '../rig/tools';
import type { Project } from './project-task';
import { goImage, JAVA_PROJECT, javaImage, nodeImage, rustImage } from './toolchains';

type Tests = Pick<Project, 'command' | 'ids'>;

const fixture = (language: string) => join(CHECKOUT, 'test/reports/fixtures', language, 'project');

const project =
  (image: () => Promise<string>, folder: string, hidden: RegExp) =>
  async (tests: Tests): Promise<Project> => ({
    image: await image(),
    folder,
    hidden,
    ...tests,
  });

export const javaShop = project(javaImage, JAVA_PROJECT, /Test\.java$/);
export const rustShop = project(rustImage, fixture('rust'), /\/tests\/.*\.rs$/);
export const goShop = project(goImage, fixture('go'), /_test\.go$/);
export const jestShop = project(nodeImage, fixture('javascript'), /\.test\.js$/);
export const mochaShop = project(nodeImage, fixture('javascript'), /\.spec\.js$/);
