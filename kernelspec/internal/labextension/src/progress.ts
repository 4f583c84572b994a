// A kernel that is restarted cannot replace the progress bar that it was showing.

import type { ICellModel, ICodeCellModel } from '@jupyterlab/cells';

import type { Link } from './link';

export function isCode(cell: ICellModel): cell is ICodeCellModel {
  return cell.type === 'code';
}

/** Removes the bars from some cells whenever the kernel changes. That includes opening a notebook that was saved with one. */
export function removeDeadBars(link: Link, cells: () => Iterable<ICellModel>): void {
  link.onNewKernel(() => {
    for (const { outputs } of [...cells()].filter(isCode)) {
      const last = outputs.length - 1;
      if (last >= 0 && outputs.get(last).metadata.tabdat === 'progress') {
        outputs.fromJSON(outputs.toJSON().slice(0, last));
      }
    }
  });
}
