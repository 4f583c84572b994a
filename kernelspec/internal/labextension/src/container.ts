// JupyterLab loads a prebuilt extension as a module-federation container: it lends its own
// packages through init, then asks for the plugins through get. This one only borrows a few
// packages, so those two functions are written out here in place of a bundler's runtime.

import type * as CodeMirror from '@codemirror/language';
import type * as Editor from '@jupyterlab/codemirror';

import { describePictures, type Renderers } from './alt';
import { parser, type Vocabulary } from './parser';

/** The packages that the application lends, by name and then by version. */
type ShareScope = Record<string, Record<string, { get(): Promise<() => unknown>; loaded?: unknown }> | undefined>;

interface Container {
  init(scope: ShareScope): void;
  get(): Promise<() => unknown>;
}

declare global {
  interface Window {
    _JUPYTERLAB?: Record<string, Container>;
  }
}

/** Written ahead of this bundle by `tabdat install`. */
declare const VOCABULARY: Vocabulary;

let lent: ShareScope = {};

async function borrow(name: string): Promise<unknown> {
  // Other extensions may offer copies. The application's is the first, or the one already in use.
  const copies = Object.values(lent[name] ?? {});
  const copy = copies.find(offered => offered.loaded) ?? copies[0];
  if (!copy) {
    throw new Error(`this application does not share ${name}`);
  }
  return (await copy.get())();
}

async function altText(): Promise<object> {
  const { IRenderMimeRegistry } = (await borrow('@jupyterlab/rendermime')) as { IRenderMimeRegistry: unknown };
  return {
    id: 'jupyterlab-tabdat:alt-text',
    description: 'Gives pictures the alt text in their metadata.',
    autoStart: true,
    requires: [IRenderMimeRegistry],
    activate(_app: unknown, renderers: Renderers): void {
      describePictures(renderers);
    },
  };
}

async function highlighting(): Promise<object> {
  const editor = (await borrow('@jupyterlab/codemirror')) as typeof Editor;
  const codeMirror = (await borrow('@codemirror/language')) as typeof CodeMirror;
  return {
    id: 'jupyterlab-tabdat:highlighting',
    description: 'Highlights TabDat in notebooks, consoles and .td files.',
    autoStart: true,
    requires: [editor.IEditorLanguageRegistry],
    activate(_app: unknown, languages: Editor.IEditorLanguageRegistry): void {
      languages.addLanguage({
        name: 'tabdat',
        displayName: 'TabDat',
        mime: 'text/x-tabdat',
        extensions: ['td'],
        support: new codeMirror.LanguageSupport(codeMirror.StreamLanguage.define(parser(VOCABULARY))),
      });
    },
  };
}

window._JUPYTERLAB ??= {};
window._JUPYTERLAB['jupyterlab-tabdat'] = {
  init(scope) {
    lent = scope;
  },
  async get() {
    const module = { __esModule: true, default: await Promise.all([highlighting(), altText()]) };
    return () => module;
  },
};
