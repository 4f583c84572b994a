// A view's cells, fetched a block at a time as the grid comes to paint them.

import { DataModel } from '@lumino/datagrid';

import type { Arrangement, Datum, Link, Page, Variable } from '../link';

const BLOCK_ROWS = 50;
const BLOCK_COLUMNS = 20;
const MOST_BLOCKS = 200;

/** The first row and column of a block. */
interface Corner {
  row: number;
  column: number;
}

export interface Range {
  r1: number;
  c1: number;
  r2: number;
  c2: number;
}

const cornerOf = (row: number, column: number): Corner => ({ row: row - (row % BLOCK_ROWS), column: column - (column % BLOCK_COLUMNS) });
const keyOf = ({ row, column }: Corner): string => [row, column].join();

export class ViewModel extends DataModel {
  arrangement: Arrangement = { filter: '', sort: [] };
  readonly variables: Variable[];
  /** How many rows there are without a filter. */
  readonly allRows: number;
  onBlock: (firstColumn: number, page: Page) => void = () => undefined;
  onFailure: (error: unknown) => void = () => undefined;

  private rows: number;
  private readonly hasLabels: boolean;
  /** In the order of their arrival. */
  private readonly blocks = new Map<string, Page>();
  private readonly numbers = new Map<number, number[]>();
  /** The block that was last painted without its data. Only one is asked for at a time, so fast scrolling leaves no queue. */
  private wanted?: Corner;
  private fetching = false;
  private arranging = 0;
  private failed = false;

  constructor(
    private readonly link: Link,
    private readonly view: string,
    description: Page,
  ) {
    super();
    [this.variables, this.allRows, this.rows] = [description.variables, description.totalRows, description.totalRows];
    this.hasLabels = this.variables.some(variable => variable.label !== '');
  }

  static describe(link: Link, view: string, arrangement: Arrangement): Promise<Page> {
    return link.browse({ view, ...arrangement, firstRow: 0, rows: 0, firstColumn: 0, columns: 0 });
  }

  rowCount(region: DataModel.RowRegion): number {
    return region === 'body' ? this.rows : this.hasLabels ? 2 : 1;
  }

  columnCount(region: DataModel.ColumnRegion): number {
    return region === 'body' ? this.variables.length : 1;
  }

  /** Gives undefined for a cell that is yet to come. */
  data(region: DataModel.CellRegion, row: number, column: number): Datum | undefined {
    if (region === 'corner-header') {
      return '';
    } else if (region === 'column-header') {
      return row === 0 ? this.heading(column) : this.variables[column]?.label;
    }
    const corner = cornerOf(row, column);
    if (region === 'row-header') {
      return this.numbers.get(corner.row)?.[row - corner.row]?.toString();
    }
    const block = this.blocks.get(keyOf(corner));
    if (!block) {
      this.wanted = corner;
      queueMicrotask(() => void this.fetchWanted());
    }
    return block?.rows[row - corner.row]?.[column - corner.column];
  }

  /** Filters and sorts. If the kernel refuses, the rows stay as they are. */
  async arrange(arrangement: Arrangement): Promise<void> {
    this.arranging++;
    try {
      const { totalRows } = await ViewModel.describe(this.link, this.view, arrangement);
      [this.arrangement, this.rows, this.failed] = [arrangement, totalRows, false];
      this.blocks.clear();
      this.numbers.clear();
      this.emitChanged({ type: 'model-reset' });
    } finally {
      this.arranging--;
      this.repaint();
    }
  }

  /** Fetches all of a range, and reports false if it is too large to hold. */
  async hold({ r1, c1, r2, c2 }: Range): Promise<boolean> {
    const [first, last] = [cornerOf(r1, c1), cornerOf(r2, c2)];
    if (((last.row - first.row) / BLOCK_ROWS + 1) * ((last.column - first.column) / BLOCK_COLUMNS + 1) > MOST_BLOCKS / 2) {
      return false;
    }
    for (let row = first.row; row <= last.row; row += BLOCK_ROWS) {
      for (let column = first.column; column <= last.column; column += BLOCK_COLUMNS) {
        await this.fetch({ row, column });
      }
    }
    return true;
  }

  /** After a failure nothing is fetched until this is called, so that one is not repeated without end. */
  retry(): void {
    if (this.failed) {
      this.failed = false;
      this.repaint();
    }
  }

  repaint(): void {
    for (const region of ['body', 'row-header'] as const) {
      this.emitChanged({ type: 'cells-changed', region, row: 0, column: 0, rowSpan: this.rows, columnSpan: this.columnCount(region) });
    }
  }

  private heading(column: number): string {
    const { sort } = this.arrangement;
    const name = this.variables[column]?.name ?? '';
    const rank = sort.findIndex(key => key.name === name);
    return rank < 0 ? name : `${sort[rank]?.descending ? '▼' : '▲'}${sort.length > 1 ? String(rank + 1) : ''} ${name}`;
  }

  private async fetchWanted(): Promise<void> {
    if (!this.wanted || this.fetching || this.arranging > 0 || this.failed) {
      return;
    }
    this.fetching = true;
    try {
      await this.fetch(this.wanted);
    } catch (error) {
      this.failed = true;
      this.onFailure(error);
    }
    // Painting asks again for what is still in view.
    [this.fetching, this.wanted] = [false, undefined];
    this.repaint();
  }

  private async fetch(corner: Corner): Promise<void> {
    const { arrangement, view } = this;
    const window = { view, ...arrangement, firstRow: corner.row, rows: BLOCK_ROWS, firstColumn: corner.column, columns: BLOCK_COLUMNS };
    const page = this.blocks.get(keyOf(corner)) ?? (await this.link.browse(window));
    if (arrangement !== this.arrangement) {
      return;
    }
    remember(this.blocks, keyOf(corner), page);
    remember(this.numbers, corner.row, page.numbers);
    this.onBlock(corner.column, page);
  }
}

function remember<Key, Value>(recent: Map<Key, Value>, key: Key, value: Value): void {
  recent.delete(key);
  recent.set(key, value);
  for (const oldest of [...recent.keys()].slice(0, -MOST_BLOCKS)) {
    recent.delete(oldest);
  }
}
