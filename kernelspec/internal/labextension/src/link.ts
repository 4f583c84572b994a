// Questions to the kernel, over a comm. kernel/internal/interpreter/comm.go has the same shapes.

import type { ISessionContext } from '@jupyterlab/apputils';
import { KernelMessage, type Kernel } from '@jupyterlab/services';

/** The kernel's language, and the target of its comm. */
export const LANGUAGE = 'tabdat';

export interface Outline {
  /** Tells apart the notebooks that share a kernel. */
  notebook: string;
  cells: { id: string; text: string }[];
}

export interface Outdated {
  stale: string[];
  unrun: string[];
}

export interface SortKey {
  name: string;
  descending: boolean;
}

export interface Arrangement {
  filter: string;
  sort: SortKey[];
}

export interface GridWindow extends Arrangement {
  view: string;
  firstRow: number;
  rows: number;
  firstColumn: number;
  columns: number;
}

export interface Variable {
  name: string;
  label: string;
  type: string;
  numeric: boolean;
}

/** A missing value, a value's text, or a label and its code. */
export type Datum = null | string | [string, string];

export interface Page {
  totalRows: number;
  /** All of the view's, in the answer to a window of no rows. */
  variables: Variable[];
  numbers: number[];
  rows: Datum[][];
}

interface Failure {
  type: string;
  message: string;
  hint: string;
}

/** The kernel's reason for giving no answer. */
export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.hint ? `${failure.message}; ${failure.hint}` : failure.message);
  }
}

const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/**
 * A notebook's or a console's way to its kernel. It sends the comm's messages itself, because JupyterLab lets only
 * the first connection to a kernel have comms, and an outline must travel on the same one as the cells that follow it.
 */
export class Link {
  private readonly comm = newId();
  private opened = false;

  constructor(readonly context: ISessionContext) {
    this.onNewKernel(() => {
      this.opened = false;
    });
  }

  /** The kernel, if it is TabDat's. */
  get kernel(): Kernel.IKernelConnection | undefined {
    const kernel = this.context.session?.kernel;
    const language = kernel && this.context.specsManager.specs?.kernelspecs[kernel.name]?.language;
    return kernel && (language ?? kernel.name) === LANGUAGE ? kernel : undefined;
  }

  /** Calls back whenever the kernel that there was is gone, with all that it knew, until the owner is disposed of. */
  onNewKernel(callback: () => void, owner?: object): void {
    this.context.kernelChanged.connect(callback, owner);
    this.context.statusChanged.connect((_, status) => {
      if (status === 'restarting' || status === 'autorestarting' || status === 'dead') {
        callback();
      }
    }, owner);
  }

  /** Sends the outline before it returns, so that it is ahead of any cell that is run next. */
  arrange(outline: Outline): Promise<Outdated> {
    // Another client may have restarted the kernel unseen, and a second try would come after the cell.
    this.opened = false;
    return this.ask({ outline });
  }

  browse(window: GridWindow): Promise<Page> {
    return this.ask({ window });
  }

  private async ask<Answer>(question: object, tries = 2): Promise<Answer> {
    const kernel = this.kernel;
    if (!kernel) {
      throw new Error('there is no TabDat kernel');
    }
    const envelope = { channel: 'shell' as const, session: kernel.clientId, username: kernel.username };
    if (!this.opened) {
      const content = { comm_id: this.comm, target_name: LANGUAGE, data: {} };
      kernel.sendShellMessage(KernelMessage.createMessage<KernelMessage.ICommOpenMsg<'shell'>>({ ...envelope, msgType: 'comm_open', content }));
      this.opened = true;
    }
    const content = { comm_id: this.comm, data: { ...question } };
    const future = kernel.sendShellMessage(KernelMessage.createMessage<KernelMessage.ICommMsgMsg<'shell'>>({ ...envelope, msgType: 'comm_msg', content }));
    const answers: { error?: Failure }[] = [];
    future.onIOPub = message => {
      if (KernelMessage.isCommMsgMsg(message)) {
        answers.push(message.content.data);
      }
    };
    await future.done;
    const [answer] = answers;
    if (answer?.error) {
      throw new Refusal(answer.error);
    } else if (answer) {
      return answer as Answer;
    } else if (tries === 1) {
      throw new Error('the kernel gave no answer');
    }
    this.opened = false;
    return this.ask(question, tries - 1);
  }
}
