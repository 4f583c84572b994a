// nbconvert's sanitizer shows the tags of tables, headings and pictures as text. So nbconvert is asked for
// its plain page, and that is passed through the application's own sanitizer, as an untrusted notebook is.

import type { NotebookPanel } from '@jupyterlab/notebook';
import type { IRenderMime } from '@jupyterlab/rendermime';
import { ServerConnection } from '@jupyterlab/services';

import styles from './style.css';

interface Output {
  data?: Record<string, unknown>;
  metadata?: Record<string, { alt?: unknown; width?: unknown } | undefined>;
}

interface Notebook {
  cells: { outputs?: Output[] }[];
  metadata: Record<string, unknown>;
}

/** nbconvert's templates have no place for a picture's alt text, but prefer HTML to the picture. */
function described(output: Output): Output {
  const { alt, width } = output.metadata?.['image/png'] ?? {};
  const png = output.data?.['image/png'];
  if (typeof alt !== 'string' || typeof png !== 'string') {
    return output;
  }
  const image = Object.assign(new Image(typeof width === 'number' ? width : undefined), { alt, src: `data:image/png;base64,${png}` });
  return { ...output, data: { 'text/html': image.outerHTML } };
}

/** The notebook as it is on the screen, saved or not. Metadata that nbconvert would write into the page's head stay behind. */
function contentOf(panel: NotebookPanel): Notebook {
  const notebook = panel.context.model.toJSON() as unknown as Notebook;
  const { kernelspec, language_info } = notebook.metadata;
  const cells = notebook.cells.map(cell => ({ ...cell, outputs: cell.outputs?.map(described) }));
  return { ...notebook, cells, metadata: { kernelspec, language_info } };
}

async function convert(name: string, content: Notebook, server: ServerConnection.ISettings): Promise<string> {
  const request = { method: 'POST', body: JSON.stringify({ name, content }) };
  const response = await ServerConnection.makeRequest(`${server.baseUrl}nbconvert/html`, request, server);
  if (!response.ok) {
    throw new Error(`nbconvert answered ${String(response.status)} ${response.statusText}. Jupyter's log has the cause.`);
  }
  return response.text();
}

/** Only the head and the body's content are taken, since a cell can add attributes to the html and body tags. */
function sanitized(html: string, sanitizer: IRenderMime.ISanitizer): string {
  // A parsed document runs no script and loads nothing.
  const { head, body } = new DOMParser().parseFromString(html, 'text/html');
  // The sanitizer renames ids, which could clash with the application's. Here links to headings need them.
  const content = sanitizer.sanitize(body.innerHTML).replace(/<(h\d) data-jupyter-id=/g, '<$1 id=');
  return `<!DOCTYPE html>
<html lang="en">
<head>${head.innerHTML}<style>${styles}</style></head>
<body class="jp-Notebook" data-jp-theme-light="true"><main>${content}</main></body>
</html>
`;
}

export async function exportPage(panel: NotebookPanel, sanitizer: IRenderMime.ISanitizer, server: ServerConnection.ISettings): Promise<void> {
  const name = panel.context.localPath.replace(/^.*\//, '');
  const page = sanitized(await convert(name, contentOf(panel), server), sanitizer);
  const href = URL.createObjectURL(new Blob([page], { type: 'text/html' }));
  Object.assign(document.createElement('a'), { href, download: name.replace(/(\.\w+)?$/, '.html') }).click();
  URL.revokeObjectURL(href);
}
