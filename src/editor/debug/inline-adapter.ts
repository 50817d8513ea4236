import * as vscode from 'vscode';
import type { Adapter } from '../../debug/adapter';
import { objectOf } from '../../debug/protocol';

export function inlineAdapter(adapter: Adapter): vscode.DebugAdapterDescriptor {
  const messages = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
  adapter.onMessage = (message) => messages.fire(message);
  return new vscode.DebugAdapterInlineImplementation({
    onDidSendMessage: messages.event,
    handleMessage: (message) => adapter.receive(objectOf(message)),
    dispose() {
      adapter.stop();
      messages.dispose();
    },
  });
}
