import type { Tool } from '../tools/pins';

/** Newest first, each with the oldest Python 3 that it runs on. These builds need no native code, so any image will do. */
const RELEASES: readonly (readonly [minor: number, version: string, sha256: string])[] = [
  [10, '1.8.23', '3de923cdca73124a59f380cef34fbfd7c04d1b9640128247551959f85a9c9813'],
  [8, '1.8.20', '5be9bed9ae3be00665a06acaa48f8329d2b9632f15fd09f6a9a8c8d9907e54d7'],
  [7, '1.7.0', 'f6de2e6f24f62969e0f0ef682d78c98161c4dca29e9fb05df4d2989005005502'],
  [5, '1.5.1', '194f95dd3e84568b5489aab5689a3a2c044e8fdc06f1890b8b4f70b6b89f2778'],
];

export const DEBUGPY: Tool = {
  name: 'debugpy',
  pythons: 'Python 3.5 or later',
  unused: /\.(?:c|cpp|dll|dylib|exe|pdb|pyd)$/,
  wheelFor({ python }) {
    const release = python?.major === 3 ? RELEASES.find(([minor]) => python.minor >= minor) : undefined;
    return release && { file: `debugpy-${release[1]}-py2.py3-none-any.whl`, sha256: release[2] };
  },
};
