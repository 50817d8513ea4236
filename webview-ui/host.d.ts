declare function acquireVsCodeApi<Message, State>(): {
  postMessage(message: Message): void;
  getState(): State | undefined;
  setState(state: State): void;
};

declare module '*.css';
