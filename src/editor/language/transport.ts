import {
  type DataCallback,
  type Disposable,
  type Message,
  type MessageTransports,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageclient/node';
import { screen } from '../../language/gate';
import type { Launched } from '../../language/launch';

/** A server's streams, with the gate between them and the client. */
export function screenedTransports({ child, settings }: Launched): MessageTransports {
  const writer = new StreamMessageWriter(child.stdin);
  class ScreenedReader extends StreamMessageReader {
    override listen(deliver: DataCallback): Disposable {
      return super.listen((message) => {
        const { toEditor, toServer } = screen(message, settings);
        if (toEditor) deliver(toEditor as unknown as Message);
        if (toServer) writer.write(toServer as unknown as Message).catch(() => undefined);
      });
    }
  }
  return { reader: new ScreenedReader(child.stdout), writer };
}
