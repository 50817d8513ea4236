/** The text of a script that runs in a container. Import it `with { type: 'text' }`. */
declare module '*.py' {
  const text: string;
  export default text;
}
