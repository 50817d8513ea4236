import * as vscode from 'vscode';

/** Loads a page that is bundled from webview-ui. It may use its own script and style, and nothing else. */
export function loadPage(
  panel: vscode.WebviewPanel | vscode.WebviewView,
  extensionUri: vscode.Uri,
  name: string,
): void {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const asset = (type: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, `${name}.${type}`)).toString();
  if ('viewColumn' in panel) panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
    <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}">
      <link rel="stylesheet" href="${asset('css')}">
      <script defer src="${asset('js')}"></script>
    </html>`;
}
