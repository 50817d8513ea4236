/** The text of a script that runs in a container, with LF endings. */
declare module '*.sh' {
  const text: string;
  export default text;
}

/** A path to resolve against `__dirname`. */
declare module '*.wasm' {
  const path: string;
  export default path;
}
