// What the extension adds to the application.

import { LanguageSupport, StreamLanguage } from '@codemirror/language';
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette, ISanitizer, showErrorMessage } from '@jupyterlab/apputils';
import type { ICellModel } from '@jupyterlab/cells';
import { IEditorLanguageRegistry } from '@jupyterlab/codemirror';
import { ICompletionProviderManager } from '@jupyterlab/completer';
import { IConsoleTracker } from '@jupyterlab/console';
import { IMainMenu } from '@jupyterlab/mainmenu';
import { INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';
import { IRenderMimeRegistry, type IRenderMime } from '@jupyterlab/rendermime';
import type { Widget } from '@lumino/widgets';

import { describePictures } from './alt';
import { completeByKernelAlone } from './completion';
import { exportPage } from './export';
import { gridRenderers } from './grid/output';
import { LANGUAGE, Link } from './link';
import { parser, type Vocabulary } from './parser';
import { removeDeadBars } from './progress';
import { RUN_STALE, StaleCells } from './stale';
import styles from './style.css';

/** Written ahead of this bundle by `tabdat install`. */
declare const VOCABULARY: Vocabulary;

type Plugin = JupyterFrontEndPlugin<void>;

const watched = new WeakMap<Widget, StaleCells>();

const highlighting: Plugin = {
  id: 'jupyterlab-tabdat:highlighting',
  description: 'Highlights TabDat in notebooks, consoles and .td files.',
  autoStart: true,
  requires: [IEditorLanguageRegistry],
  activate(_app, languages: IEditorLanguageRegistry): void {
    languages.addLanguage({
      name: LANGUAGE,
      displayName: 'TabDat',
      mime: 'text/x-tabdat',
      extensions: ['td'],
      support: new LanguageSupport(StreamLanguage.define(parser(VOCABULARY))),
    });
  },
};

const altText: Plugin = {
  id: 'jupyterlab-tabdat:alt-text',
  description: 'Gives pictures the alt text in their metadata.',
  autoStart: true,
  requires: [IRenderMimeRegistry],
  activate(_app, renderers: IRenderMimeRegistry): void {
    describePictures(renderers);
  },
};

const styling: Plugin = {
  id: 'jupyterlab-tabdat:styles',
  description: "Styles the grid and the marks, and keeps tables' headers in view.",
  autoStart: true,
  activate(): void {
    document.head.appendChild(document.createElement('style')).textContent = styles;
  },
};

const completion: Plugin = {
  id: 'jupyterlab-tabdat:completion',
  description: 'Leaves the completion of TabDat to its kernel.',
  autoStart: true,
  requires: [ICompletionProviderManager],
  activate(_app, manager: ICompletionProviderManager): void {
    // The kernel finds the cell's place by its text.
    completeByKernelAlone(manager, ({ widget }) => void watched.get(widget)?.ask());
  },
};

const notebooks: Plugin = {
  id: 'jupyterlab-tabdat:notebooks',
  description: "Tells the kernel the cells' order, marks the stale ones, and shows browse as a grid.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ICommandPalette, IMainMenu],
  activate(app, tracker: INotebookTracker, palette: ICommandPalette | null, menu: IMainMenu | null): void {
    const watch = (panel: NotebookPanel): void => {
      const link = new Link(panel.sessionContext);
      watched.set(panel, new StaleCells(panel, link));
      panel.content.rendermime.addFactory(gridRenderers(link, panel.content.rendermime));
      removeDeadBars(link, (): Iterable<ICellModel> => panel.model?.cells ?? []);
    };
    tracker.forEach(watch);
    tracker.widgetAdded.connect((_, panel) => {
      watch(panel);
    });

    const current = (): StaleCells | undefined => (tracker.currentWidget ? watched.get(tracker.currentWidget) : undefined);
    const command = 'tabdat:run-stale-cells';
    app.commands.addCommand(command, {
      label: RUN_STALE,
      isVisible: () => current()?.applies ?? false,
      execute: () => current()?.run(),
    });
    palette?.addItem({ command, category: 'Notebook Operations' });
    menu?.runMenu.addGroup([{ command }]);
  },
};

const consoles: Plugin = {
  id: 'jupyterlab-tabdat:consoles',
  description: 'Shows browse as a grid in consoles.',
  autoStart: true,
  requires: [IConsoleTracker],
  activate(_app, tracker: IConsoleTracker): void {
    tracker.widgetAdded.connect((_, { console, sessionContext }) => {
      const link = new Link(sessionContext);
      console.rendermime.addFactory(gridRenderers(link, console.rendermime));
      removeDeadBars(link, () => Array.from(console.cells, cell => cell.model));
    });
  },
};

const exporting: Plugin = {
  id: 'jupyterlab-tabdat:export',
  description: 'Exports a notebook as a sanitized page that keeps its tables.',
  autoStart: true,
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Only the type of this name is deprecated, and this is the token.
  requires: [INotebookTracker, ISanitizer],
  optional: [ICommandPalette, IMainMenu],
  activate(app, tracker: INotebookTracker, sanitizer: IRenderMime.ISanitizer, palette: ICommandPalette | null, menu: IMainMenu | null): void {
    const command = 'tabdat:export-html';
    app.commands.addCommand(command, {
      label: ({ isPalette }) => `${isPalette ? 'Export Notebook: ' : ''}HTML with Tables`,
      isEnabled: () => tracker.currentWidget !== null && tracker.currentWidget === app.shell.currentWidget,
      async execute() {
        try {
          if (tracker.currentWidget) {
            await exportPage(tracker.currentWidget, sanitizer, app.serviceManager.serverSettings);
          }
        } catch (error) {
          await showErrorMessage('The notebook was not exported', error as Error);
        }
      },
    });
    palette?.addItem({ command, category: 'Notebook Operations', args: { isPalette: true } });
    menu?.fileMenu.items.find(item => item.submenu?.id === 'jp-mainmenu-file-notebookexport')?.submenu?.insertItem(0, { command });
  },
};

export const plugins = [highlighting, altText, styling, completion, notebooks, consoles, exporting];
