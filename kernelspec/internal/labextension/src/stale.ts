// Tells the kernel a notebook's cells, marks those that it calls stale, and runs them on request.

import type { Cell } from '@jupyterlab/cells';
import { NotebookActions, type NotebookPanel } from '@jupyterlab/notebook';
import { ToolbarButton } from '@jupyterlab/ui-components';
import { Widget } from '@lumino/widgets';

import type { Link, Outdated, Outline } from './link';
import { isCode } from './progress';

export const RUN_STALE = 'Run stale cells';

/** The class of a marked cell, and the key in its metadata by which the mark outlasts the kernel and the page. */
const MARK = 'tabdat-stale';
/** How long typing must pause, in milliseconds, before the kernel is asked. */
const PAUSE = 250;
/** Running a cell can show that it does more than its text foretold, which makes others stale. */
const MOST_ROUNDS = 5;
/** When a toolbar is asked again to fit its items, in milliseconds after one was added. */
const REFITS = [250, 1000, 4000];

/** A toolbar overlooks an item that comes while it is fitting the others, and a narrow one then spills over the first cell. */
function refit(toolbar: Widget): void {
  for (const delay of REFITS) {
    window.setTimeout(() => {
      if (toolbar.isVisible) {
        toolbar.processMessage(new Widget.ResizeMessage(toolbar.node.clientWidth, toolbar.node.clientHeight));
      }
    }, delay);
  }
}

function showsARun({ model }: Cell): boolean {
  return isCode(model) && model.executionState !== 'running' && (model.executionCount !== null || model.outputs.length > 0);
}

export class StaleCells {
  /** It is there only while the kernel is TabDat's. */
  private button?: ToolbarButton;
  private outdated: Outdated = { stale: [], unrun: [] };
  /** The cells that were marked before this kernel could know, and have not run since. */
  private inherited = new Set<string>();
  /** The outline that the kernel's latest answer is about, or '' once a cell has run since. */
  private told = '';
  /** True for the rest of a task in which the outline was sent, as when Run All sends many cells. */
  private justTold = false;
  private timer = 0;

  constructor(
    private readonly panel: NotebookPanel,
    private readonly link: Link,
  ) {
    const { content, sessionContext } = panel;
    link.onNewKernel(() => {
      this.startOver();
    });
    void Promise.all([panel.context.ready, sessionContext.ready]).then(() => {
      this.startOver();
    });
    content.modelContentChanged.connect(this.askSoon);
    sessionContext.iopubMessage.connect((_, { header, parent_header }) => {
      if (header.msg_type === 'status' && 'msg_type' in parent_header && parent_header.msg_type === 'execute_request') {
        this.told = '';
        this.askSoon();
      }
    });
    NotebookActions.executionScheduled.connect(this.beforeRun);
    panel.disposed.connect(() => {
      NotebookActions.executionScheduled.disconnect(this.beforeRun);
      clearTimeout(this.timer);
    });
  }

  get applies(): boolean {
    return this.link.kernel !== undefined;
  }

  private get any(): boolean {
    return this.cells.some(cell => this.isStale(cell));
  }

  /** Runs the stale cells in order, with those above them that they need and that show no run. */
  async run(): Promise<void> {
    const { content, sessionContext } = this.panel;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      await this.ask();
      const stale = this.cells.map(cell => this.isStale(cell));
      const due = this.cells.filter((cell, at) => stale[at] || (this.outdated.unrun.includes(cell.model.id) && stale.includes(true, at)));
      if (due.length === 0 || !(await NotebookActions.runCells(content, due, sessionContext))) {
        return;
      }
    }
  }

  private get cells(): Cell[] {
    return this.panel.content.widgets.filter(cell => isCode(cell.model));
  }

  private isStale(cell: Cell): boolean {
    return showsARun(cell) && (this.inherited.has(cell.model.id) || this.outdated.stale.includes(cell.model.id));
  }

  private outline(): Outline {
    return {
      notebook: this.link.context.session?.id ?? '',
      cells: this.cells.map(({ model }) => ({ id: model.id, text: model.sharedModel.getSource() })),
    };
  }

  private startOver(): void {
    this.inherited = new Set(this.cells.filter(({ model }) => model.getMetadata(MARK) === true).map(({ model }) => model.id));
    [this.outdated, this.told] = [{ stale: [], unrun: [] }, ''];
    this.placeButton();
    this.mark();
    this.askSoon();
  }

  private placeButton(): void {
    if (!this.applies) {
      this.button?.dispose();
      this.button = undefined;
    } else if (!this.button) {
      const [name, tooltip] = ['tabdat-run-stale', 'Run the cells whose output a fresh run might change'];
      this.button = new ToolbarButton({ label: RUN_STALE, tooltip, className: name, enabled: false, onClick: () => void this.run() });
      if (!this.panel.toolbar.insertAfter('cellType', name, this.button)) {
        this.panel.toolbar.addItem(name, this.button);
      }
      refit(this.panel.toolbar);
    }
  }

  private readonly beforeRun = (_: unknown, { notebook, cell }: { notebook: unknown; cell: Cell }): void => {
    if (notebook !== this.panel.content || !this.applies) {
      return;
    }
    this.inherited.delete(cell.model.id);
    this.outdated.stale = this.outdated.stale.filter(id => id !== cell.model.id);
    if (!this.justTold) {
      this.justTold = true;
      queueMicrotask(() => {
        this.justTold = false;
        this.mark();
      });
      // The answer would be about the notebook before these cells ran.
      this.link.arrange(this.outline()).catch(() => undefined);
    }
    this.told = '';
    this.askSoon();
  };

  private readonly askSoon = (): void => {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      if (JSON.stringify(this.outline()) === this.told) {
        this.mark();
      } else {
        void this.ask();
      }
    }, PAUSE);
  };

  /** Sends the outline at once. */
  async ask(): Promise<void> {
    if (!this.applies || !this.panel.context.isReady) {
      return;
    }
    const outline = this.outline();
    this.told = JSON.stringify(outline);
    try {
      this.outdated = await this.link.arrange(outline);
    } catch {
      // The kernel has gone, and the next one is asked when it comes.
      this.told = '';
    }
    this.mark();
  }

  private mark(): void {
    if (this.panel.isDisposed || !this.applies) {
      return;
    }
    for (const cell of this.cells) {
      const stale = this.isStale(cell);
      cell.toggleClass(MARK, stale);
      if (stale && cell.model.getMetadata(MARK) !== true) {
        cell.model.setMetadata(MARK, true);
      } else if (!stale && cell.model.getMetadata(MARK) !== undefined) {
        cell.model.deleteMetadata(MARK);
      }
    }
    if (this.button) {
      this.button.enabled = this.any;
    }
  }
}
