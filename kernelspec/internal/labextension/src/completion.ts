// JupyterLab merges the kernel's completions with words from the cell, and then replaces only the text that both
// agree on. The words' idea of that text is a token, which is wrong for a name in backticks, i.region or a path.

import { CONTEXT_PROVIDER_ID, KERNEL_PROVIDER_ID } from '@jupyterlab/completer';
import type { ICompletionContext, ICompletionProvider, ICompletionProviderManager } from '@jupyterlab/completer';

type Manager = ICompletionProviderManager & { getProviders?(): Map<string, ICompletionProvider> };

const isOurs = ({ editor, session }: ICompletionContext): boolean => editor?.model.mimeType === 'text/x-tabdat' && !!session?.kernel;

/** Gives TabDat's editors just what the kernel offers, and calls prepare before it is asked. Other languages are left as they are. */
export function completeByKernelAlone(manager: Manager, prepare: (context: ICompletionContext) => void): void {
  const providers = manager.getProviders?.();
  const [fromCell, fromKernel] = [providers?.get(CONTEXT_PROVIDER_ID), providers?.get(KERNEL_PROVIDER_ID)];
  if (fromCell) {
    const isApplicable = fromCell.isApplicable.bind(fromCell);
    fromCell.isApplicable = async context => !isOurs(context) && isApplicable(context);
  }
  if (fromKernel) {
    const fetch = fromKernel.fetch.bind(fromKernel);
    fromKernel.fetch = (request, context, trigger) => {
      if (isOurs(context)) {
        prepare(context);
      }
      return fetch(request, context, trigger);
    };
  }
}
