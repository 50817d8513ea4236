import type { Tool } from '../../tools/pins';

/** For each Python up to 3.9, the last release that runs on it. The SHA-256 of each wheel, by its name. */
const WHEELS: Readonly<Record<string, string>> = {
  'coverage-5.5-cp35-cp35m-manylinux1_x86_64.whl':
    'f11642dddbb0253cc8853254301b51390ba0081750a8ac03f20ea8103f0c56b6',
  'coverage-6.2-cp36-cp36m-manylinux_2_5_x86_64.manylinux1_x86_64.manylinux_2_12_x86_64.manylinux2010_x86_64.whl':
    '9a2b5b52be0a8626fcbffd7e689781bf8c2ac01613e77feda93d96184949a98e',
  'coverage-6.2-cp36-cp36m-manylinux_2_17_aarch64.manylinux2014_aarch64.whl':
    '2641f803ee9f95b1f387f3e8f3bf28d83d9b69a39e9911e5bfee832bea75240d',
  'coverage-7.2.7-cp37-cp37m-manylinux_2_5_x86_64.manylinux1_x86_64.manylinux_2_17_x86_64.manylinux2014_x86_64.whl':
    'e84606b74eb7de6ff581a7915e2dab7a28a0517fbe1c9239eb227e1354064dcd',
  'coverage-7.2.7-cp37-cp37m-manylinux_2_17_aarch64.manylinux2014_aarch64.whl':
    'd22656368f0e6189e24722214ed8d66b8022db19d182927b9a248a2a8a2f67eb',
  'coverage-7.6.1-cp38-cp38-manylinux_2_5_x86_64.manylinux1_x86_64.manylinux_2_17_x86_64.manylinux2014_x86_64.whl':
    '8929543a7192c13d177b770008bc4e8119f2e1f881d563fc6b6305d2d0ebe9de',
  'coverage-7.6.1-cp38-cp38-manylinux_2_17_aarch64.manylinux2014_aarch64.whl':
    'a95324a9de9650a729239daea117df21f4b9868ce32e63f8b650ebe6cef5595b',
  'coverage-7.10.7-cp39-cp39-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl':
    '2af88deffcc8a4d5974cf2d502251bc3b2db8461f0b66d80a449c33757aa9f40',
  'coverage-7.10.7-cp39-cp39-manylinux2014_aarch64.manylinux_2_17_aarch64.manylinux_2_28_aarch64.whl':
    'c7315339eae3b24c2d2fa1ed7d7a38654cba34a13ef19fbcb9425da46d3dc594',
  'coverage-7.10.7-cp310-cp310-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl':
    '8421e088bc051361b01c4b3a50fd39a4b9133079a2229978d9d30511fd05231b',
  'coverage-7.10.7-cp310-cp310-manylinux2014_aarch64.manylinux_2_17_aarch64.manylinux_2_28_aarch64.whl':
    '6be8ed3039ae7f7ac5ce058c308484787c86e8437e72b30bf5e88b8ea10f3c87',
  'coverage-7.10.7-cp311-cp311-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl':
    '35f5e3f9e455bb17831876048355dca0f758b6df22f49258cb5a91da23ef437d',
  'coverage-7.10.7-cp311-cp311-manylinux2014_aarch64.manylinux_2_17_aarch64.manylinux_2_28_aarch64.whl':
    '4da86b6d62a496e908ac2898243920c7992499c1712ff7c2b6d837cc69d9467e',
  'coverage-7.10.7-cp312-cp312-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl':
    '314f2c326ded3f4b09be11bc282eb2fc861184bc95748ae67b360ac962770be7',
  'coverage-7.10.7-cp312-cp312-manylinux2014_aarch64.manylinux_2_17_aarch64.manylinux_2_28_aarch64.whl':
    'c41e71c9cfb854789dee6fc51e46743a6d138b1803fab6cb860af43265b42ea6',
  'coverage-7.10.7-cp313-cp313-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl':
    '10b6ba00ab1132a0ce4428ff68cf50a25efd6840a42cdf4239c9b99aad83be8b',
  'coverage-7.10.7-cp313-cp313-manylinux2014_aarch64.manylinux_2_17_aarch64.manylinux_2_28_aarch64.whl':
    'c79124f70465a150e89340de5963f936ee97097d2ef76c869708c4248c63ca49',
  'coverage-7.10.7-cp314-cp314-manylinux1_x86_64.manylinux_2_28_x86_64.manylinux_2_5_x86_64.whl':
    'bb45474711ba385c46a0bfe696c695a929ae69ac636cda8f532be9e8c93d720a',
  'coverage-7.10.7-cp314-cp314-manylinux2014_aarch64.manylinux_2_17_aarch64.manylinux_2_28_aarch64.whl':
    '813922f35bd800dca9994c5971883cbc0d291128a5de6b167c7aa697fcf59360',
  'coverage-7.10.7-py3-none-any.whl': 'f7941f6f2fe6dd6807a1208737b8a0cbcf1cc6d7b07d24998ad2d63590868260',
};

const FILES = Object.keys(WHEELS);

/** Where no wheel's compiled tracer fits, any wheel for that Python will do: it falls back on a slower tracer. */
export const COVERAGE_PY: Tool = {
  name: 'coverage',
  wheelFor({ machine, python }) {
    if (python?.major !== 3 || python.minor < 5) return undefined;
    const builds = FILES.filter((file) => file.includes(`-cp3${python.minor}-`));
    const file = builds.find((name) => name.endsWith(`_${machine}.whl`)) ?? builds[0] ?? FILES.at(-1)!;
    return { file, sha256: WHEELS[file]! };
  },
};
