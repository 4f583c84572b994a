// JupyterLab shows a picture without the alt text in its metadata, so screen readers would skip charts.

import type { IRenderMime, IRenderMimeRegistry } from '@jupyterlab/rendermime';

function describing(renderer: IRenderMime.IRenderer, mimeType: string): IRenderMime.IRenderer {
  const render = renderer.renderModel.bind(renderer);
  renderer.renderModel = async model => {
    await render(model);
    const { alt } = (model.metadata[mimeType] ?? {}) as { alt?: unknown };
    if (typeof alt === 'string') {
      renderer.node.querySelector('img')?.setAttribute('alt', alt);
    }
  };
  return renderer;
}

export function describePictures(renderers: IRenderMimeRegistry): void {
  for (const factory of ['image/png', 'image/svg+xml'].map(mimeType => renderers.getFactory(mimeType))) {
    if (factory) {
      const create = factory.createRenderer.bind(factory);
      factory.createRenderer = options => describing(create(options), options.mimeType);
    }
  }
}
