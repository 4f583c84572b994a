// JupyterLab loads a prebuilt extension as a module-federation container: it lends its own
// packages through init, then asks for the plugins through get. This one only borrows a few
// packages, so those two functions are written out here in place of a bundler's runtime.

import { borrow, takeLoan, type ShareScope } from './borrow';

interface Container {
  init(scope: ShareScope): void;
  get(): Promise<() => unknown>;
}

declare global {
  interface Window {
    _JUPYTERLAB?: Record<string, Container>;
  }
}

window._JUPYTERLAB ??= {};
window._JUPYTERLAB['jupyterlab-tabdat'] = {
  init: takeLoan,
  async get() {
    await borrow(
      '@codemirror/language',
      '@jupyterlab/apputils',
      '@jupyterlab/codemirror',
      '@jupyterlab/completer',
      '@jupyterlab/console',
      '@jupyterlab/mainmenu',
      '@jupyterlab/notebook',
      '@jupyterlab/rendermime',
      '@jupyterlab/services',
      '@jupyterlab/ui-components',
      '@lumino/widgets',
    );
    const module = { __esModule: true, default: (await import('./plugins')).plugins };
    return () => module;
  },
};
