// Lumino's grid, drawn in the theme's colours, with headers that sort.

import { BasicKeyHandler, BasicMouseHandler, BasicSelectionModel, DataGrid, TextRenderer } from '@lumino/datagrid';
import type { CellRenderer } from '@lumino/datagrid';

import type { Datum, Page } from '../link';
import type { ViewModel } from './model';

export const ROW_HEIGHT = 22;
const [USUAL_WIDTH, GREATEST_WIDTH, PADDING] = [96, 260, 18];
/** How near to a header's edge a press resizes the column, in pixels. */
const HANDLE = 6;

/** Spells out what would break a line or reverse the text around it, as TabDat's tables do. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, mark =>
    '\n\r\t'.includes(mark) ? JSON.stringify(mark).slice(1, -1) : `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export interface SheetEvents {
  /** With further, the variable is to follow the keys that there are. */
  sort(column: number, further: boolean): void;
  say(message: string): void;
}

class SortingMouse extends BasicMouseHandler {
  constructor(private readonly events: SheetEvents) {
    super();
  }

  override onMouseDown(grid: DataGrid, event: MouseEvent): void {
    const { region, column, x, width } = grid.hitTest(event.clientX, event.clientY);
    if (region === 'column-header' && x > HANDLE && width - x > HANDLE) {
      this.events.sort(column, event.shiftKey);
    } else {
      super.onMouseDown(grid, event);
    }
  }
}

class Keys extends BasicKeyHandler {
  override onKeyDown(grid: DataGrid, event: KeyboardEvent): void {
    // Tab must be able to leave the grid.
    if (event.key !== 'Tab') {
      super.onKeyDown(grid, event);
    }
  }
}

export class Sheet extends DataGrid {
  /** False shows codes in place of their value labels. */
  showsLabels = true;

  private font = '';
  private readonly fitted = new Set<number>();
  private readonly theme = new MutationObserver(() => {
    this.restyle();
  });

  constructor(
    private readonly model: ViewModel,
    private readonly events: SheetEvents,
  ) {
    super({ defaultSizes: { rowHeight: ROW_HEIGHT, columnWidth: USUAL_WIDTH, rowHeaderWidth: 48, columnHeaderHeight: ROW_HEIGHT } });
    this.dataModel = model;
    this.selectionModel = new BasicSelectionModel({ dataModel: model });
    this.mouseHandler = new SortingMouse(events);
    this.keyHandler = new Keys();
    this.copyConfig = { separator: '\t', headers: 'none', warningThreshold: Infinity, format: ({ value }) => (value === null ? '' : this.textOf(value as Datum)) };
    this.restyle();
    this.theme.observe(document.body, { attributeFilter: ['data-jp-theme-name'] });
  }

  override dispose(): void {
    this.theme.disconnect();
    super.dispose();
  }

  /** Fetches the selection first, since the cells that are not in view would be copied as blanks. */
  override copyToClipboard(): void {
    const selected = this.selectionModel?.currentSelection();
    if (!selected) {
      return;
    }
    const [lastRow, lastColumn] = [this.model.rowCount('body') - 1, this.model.columnCount('body') - 1];
    const [r1, r2] = [Math.min(selected.r1, selected.r2), Math.min(lastRow, Math.max(selected.r1, selected.r2))];
    const [c1, c2] = [Math.min(selected.c1, selected.c2), Math.min(lastColumn, Math.max(selected.c1, selected.c2))];
    this.model.hold({ r1, c1, r2, c2 }).then(
      held => {
        if (held) {
          super.copyToClipboard();
        } else {
          this.events.say('That is too much to copy; export writes data of any size.');
        }
      },
      (error: unknown) => {
        this.model.onFailure(error);
      },
    );
  }

  /** Widens each column once, for the first of its values that arrive, and the row numbers whenever they need it. */
  fitTo(firstColumn: number, { rows, numbers }: Page): void {
    const ruler = document.createElement('canvas').getContext('2d');
    if (!ruler) {
      return;
    }
    ruler.font = `600 ${this.font}`;
    const widthOf = (texts: string[]): number => Math.min(GREATEST_WIDTH, PADDING + Math.max(...texts.map(text => Math.ceil(ruler.measureText(text).width))));
    this.resizeColumn('row-header', 0, Math.max(this.columnSize('row-header', 0), widthOf(numbers.map(String))));
    this.model.variables.slice(firstColumn, firstColumn + (rows[0]?.length ?? 0)).forEach(({ name, label }, at) => {
      if (!this.fitted.has(firstColumn + at)) {
        this.fitted.add(firstColumn + at);
        const atEnd = this.scrollX > 0 && this.scrollX === this.maxScrollX;
        this.resizeColumn('body', firstColumn + at, Math.max(USUAL_WIDTH, widthOf([`▲ ${name}`, label.slice(0, 24), ...rows.map(row => this.textOf(row[at]))])));
        this.scrollTo(atEnd ? this.maxScrollX : this.scrollX, this.scrollY);
      }
    });
  }

  private textOf(datum: Datum | undefined): string {
    return datum === null ? '.' : oneLine((Array.isArray(datum) ? datum[this.showsLabels ? 0 : 1] : datum) ?? '');
  }

  private restyle(): void {
    const theme = getComputedStyle(document.body);
    const of = (name: string): string => theme.getPropertyValue(`--jp-${name}`).trim();
    const [ink, faintInk, link] = [of('ui-font-color0'), of('inverse-layout-color3'), of('content-link-color')];
    this.font = `13px ${of('ui-font-family')}`;
    this.style = {
      voidColor: of('layout-color0'),
      backgroundColor: of('layout-color0'),
      rowBackgroundColor: row => (row % 2 === 1 ? 'rgba(128, 128, 128, 0.09)' : ''),
      gridLineColor: 'rgba(128, 128, 128, 0.2)',
      headerBackgroundColor: of('cell-editor-background'),
      headerGridLineColor: 'rgba(128, 128, 128, 0.4)',
      selectionFillColor: 'rgba(33, 150, 243, 0.15)',
      selectionBorderColor: of('brand-color1'),
      cursorBorderColor: of('brand-color1'),
      headerSelectionFillColor: 'rgba(128, 128, 128, 0.15)',
    };
    const isName = ({ region, row }: CellRenderer.CellConfig): boolean => region === 'column-header' && row === 0;
    const renderer = new TextRenderer({
      font: cell => (isName(cell) ? `600 ${this.font}` : this.font),
      // A label has a colour of its own, so that it is not taken for text.
      textColor: cell => (Array.isArray(cell.value) && this.showsLabels ? link : isName(cell) || (cell.region === 'body' && cell.value !== null) ? ink : faintInk),
      horizontalAlignment: ({ region, column }) => (region === 'row-header' || this.model.variables[column]?.numeric ? 'right' : 'left'),
      format: ({ value }) => this.textOf(value as Datum | undefined),
      elideDirection: 'right',
    });
    this.cellRenderers.update({}, renderer);
  }
}
