import { cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { cached, condaPackage, findProgram, micromamba, run } from '../rig/tools';
import { tempFolder } from '../support/folders';

export const JAVA_PROJECT = join(__dirname, 'java');
export const SUREFIRE_VERSIONS = ['3.2.5', '2.22.2'];

/** A conda environment records its path, so it gets the same one in the image. */
async function withEnvironment(context: string, prefix: string, unused: string[]): Promise<string> {
  const excluded = ['./conda-meta', './include', './share/doc', './share/man', './man', ...unused].map(
    (path) => `--exclude=${path}`,
  );
  await run('tar', ['-C', prefix, '-cf', join(context, 'tools.tar'), ...excluded, '.']);
  return `FROM ${BASE_IMAGE}\nADD tools.tar ${prefix}\nENV PATH=${prefix}/bin:$PATH\n`;
}

async function image(name: string, assemble: (context: string) => Promise<string>): Promise<string> {
  await ensureBaseImage();
  await ensureImage(`benchside-test/${name}`, assemble);
  return `benchside-test/${name}`;
}

const javaTools = () =>
  cached('openjdk-17+maven-3.9+gradle-8', (path) =>
    micromamba(['create', '-y', '-p', path, 'openjdk=17', 'maven=3.9', 'gradle=8']),
  );

async function maven(args: string[], cwd: string): Promise<void> {
  const prefix = await javaTools();
  // The machine's own Java knows its certificates.
  const env = findProgram('javac') ? process.env : { ...process.env, JAVA_HOME: join(prefix, 'lib/jvm') };
  await run(join(prefix, 'bin/mvn'), args, { cwd, env });
}

/** Maven, Gradle, and a local repository with all that the Java project needs. */
export const javaImage = () =>
  image('java', async (context) => {
    const prefix = await javaTools();
    const home = join(prefix, 'lib/jvm');
    const repository = await cached('maven-repository', async (path) => {
      const cwd = tempFolder();
      await cp(JAVA_PROJECT, cwd, { recursive: true });
      for (const version of SUREFIRE_VERSIONS) {
        const options = [
          `-Dmaven.repo.local=${path}`,
          `-Dsurefire.version=${version}`,
          '-Dmaven.test.failure.ignore',
        ];
        await maven(['-B', ...options, 'test'], cwd);
      }
    });
    await cp(repository, join(context, 'repository'), { recursive: true });
    const tools = await withEnvironment(context, prefix, ['jmods', 'src.zip', '*.a']);
    return `${tools}ENV JAVA_HOME=${home}\nCOPY repository /root/.m2/repository\n`;
  });

export const rustImage = () =>
  image('rust', async (context) => {
    const unused = [
      'cc1*',
      'lto1',
      '*lto-dump',
      'locale',
      '*san.*',
      'rust-analyzer*',
      '*clippy*',
      'wasm-*',
      'libstdc++.a',
      './lib/rustlib/*/lib/libLLVM*',
    ];
    const tools = await withEnvironment(context, dirname(await condaPackage('rust=1.95')), unused);
    return `${tools}RUN ln -s "$(ls $(dirname $(command -v cargo))/*-conda-linux-gnu-cc)" /usr/bin/cc\n`;
  });

export const goImage = () =>
  image('go', async (context) => {
    const unused = ['./go/test', './go/api', './go/src/cmd', 'testdata'];
    const tools = await withEnvironment(context, dirname(await condaPackage('go-nocgo=1.26')), unused);
    // Otherwise every container compiles the standard library again.
    return `${tools}ENV CGO_ENABLED=0\nRUN go build testing testing/internal/testdeps\n`;
  });

export const nodeImage = () =>
  image('node', async (context) => {
    const packages = await cached('jest-29+mocha-10', async (cwd) => {
      await mkdir(cwd);
      await writeFile(join(cwd, 'package.json'), '{}');
      await run('npm', ['install', '--ignore-scripts', 'jest@29.7.0', 'mocha@10.8.2'], { cwd });
    });
    await run('cp', ['-a', join(packages, 'node_modules'), context]);
    const tools = await withEnvironment(context, dirname(await condaPackage('nodejs=20')), []);
    return `${tools}COPY node_modules /testbed/node_modules\n`;
  });

export const JACOCO = 'org.jacoco:jacoco-maven-plugin:0.8.12';

/** The Java image, with JaCoCo in its local repository. */
export const jacocoImage = async () => {
  const java = await javaImage();
  return image('jacoco', async (context) => {
    const repository = await cached('jacoco-repository', async (path) => {
      const cwd = tempFolder();
      await cp(JAVA_PROJECT, cwd, { recursive: true });
      const goals = [`${JACOCO}:prepare-agent`, 'test', `${JACOCO}:report`];
      await maven(['-B', `-Dmaven.repo.local=${path}`, '-Dmaven.test.failure.ignore', ...goals], cwd);
    });
    await cp(repository, join(context, 'repository'), { recursive: true });
    return `FROM ${java}\nCOPY repository /root/.m2/repository\n`;
  });
};

/** A Python of this version, with these packages from conda-forge. */
export const condaPythonImage = (version: string, packages: string[]) =>
  image(`python-${[version, ...packages].join('-')}`, async (context) => {
    const prefix = await cached(`python-${[version, ...packages].join('+')}`, (path) =>
      micromamba(['create', '-y', '-p', path, `python=${version}`, ...packages]),
    );
    return withEnvironment(context, prefix, ['*.a']);
  });
