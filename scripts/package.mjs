// Packs dist/ as a VSIX, at the path given or under the extension's name and version.
import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: process.argv[2],
  // Everything is bundled.
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
  rewriteRelativeLinks: false,
});
