// The output of browse: its preview, until the kernel has answered for the data, and again if it no longer has them.

import type { IRenderMime, IRenderMimeRegistry } from '@jupyterlab/rendermime';
import { Panel, Widget } from '@lumino/widgets';

import { borrow } from '../borrow';
import type { Link } from '../link';
import type { Browser } from './browser';

const MIME_TYPE = 'application/vnd.tabdat.grid+json';

class BrowseOutput extends Panel implements IRenderMime.IRenderer {
  private view = '';

  constructor(
    private readonly link: Link,
    private readonly renderers: IRenderMimeRegistry,
  ) {
    super();
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const { view } = model.data[MIME_TYPE] as { view: string };
    if (view === this.view) {
      return;
    }
    this.view = view;
    const preview = this.renderers.createRenderer('text/html');
    for (const old of [...this.widgets]) {
      old.dispose();
    }
    this.addWidget(preview);
    await preview.renderModel(model);
    void this.open(view, preview);
  }

  private async open(view: string, preview: Widget): Promise<void> {
    let browser: Browser | undefined;
    const giveUp = (): void => {
      browser?.dispose();
      if (!preview.isDisposed && this.widgets.length === 1) {
        const note = new Widget();
        note.addClass('tabdat-aside');
        note.node.textContent = 'Run the cell again to scroll through all the data.';
        preview.show();
        this.addWidget(note);
      }
    };
    try {
      await Promise.all([borrow('@lumino/datagrid'), this.link.context.ready]);
      browser = await (await import('./browser')).Browser.open(this.link, view);
    } catch {
      giveUp();
      return;
    }
    if (preview.isDisposed) {
      browser.dispose();
      return;
    }
    browser.onGone = giveUp;
    this.link.onNewKernel(giveUp, browser);
    preview.hide();
    this.addWidget(browser);
  }
}

/** It is safe for untrusted notebooks: the preview is sanitized as any HTML is, and a view's data are only drawn. */
export function gridRenderers(link: Link, renderers: IRenderMimeRegistry): IRenderMime.IRendererFactory {
  return { safe: true, mimeTypes: [MIME_TYPE], defaultRank: 0, createRenderer: () => new BrowseOutput(link, renderers) };
}
