// The grid of browse, with its filter above it and the chosen cell's details beneath.

import { BoxPanel, Panel, Widget } from '@lumino/widgets';

import { Refusal, type Arrangement, type Link, type SortKey } from '../link';
import { ViewModel } from './model';
import { oneLine, ROW_HEIGHT, Sheet } from './sheet';

const MOST_ROWS_IN_VIEW = 16;
/** Room for the scroll bar and the borders, in pixels. */
const MARGIN = 20;

function element<Tag extends keyof HTMLElementTagNameMap>(parent: HTMLElement, tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>): HTMLElementTagNameMap[Tag] {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

const counted = (count: number, noun: string): string => `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

/** A click sorts upwards, a second downwards, and a third not at all. */
function nextOrder(order: SortKey[], name: string, further: boolean): SortKey[] {
  const now = order.find(key => key.name === name);
  const next = now?.descending ? [] : [{ name, descending: now !== undefined }];
  if (!further) {
    return next;
  }
  return now ? order.flatMap(key => (key === now ? next : [key])) : [...order, ...next];
}

export class Browser extends Panel {
  /** Called when the kernel no longer has the view. */
  onGone: () => void = () => undefined;

  private readonly sheet: Sheet;
  private readonly frame = new BoxPanel();
  private readonly size: HTMLElement;
  private readonly message: HTMLElement;
  private readonly details: HTMLElement;
  private readonly labelSwitch: HTMLElement;
  private readonly resizes = new ResizeObserver(() => {
    this.frame.update();
  });

  static async open(link: Link, view: string): Promise<Browser> {
    return new Browser(new ViewModel(link, view, await ViewModel.describe(link, view, { filter: '', sort: [] })));
  }

  private constructor(private readonly model: ViewModel) {
    super();
    this.addClass('tabdat-browser');
    const [controls, footer] = [new Widget(), new Widget()];
    controls.addClass('tabdat-controls');
    footer.addClass('tabdat-footer');
    this.labelSwitch = this.addControls(controls.node);
    this.message = element(controls.node, 'div', { className: 'tabdat-message', role: 'alert' });
    this.details = element(footer.node, 'span', { className: 'tabdat-details', role: 'status' });
    this.size = element(footer.node, 'span', { className: 'tabdat-size', role: 'status' });

    this.sheet = new Sheet(model, {
      sort: (column, further) => {
        const { filter, sort } = model.arrangement;
        void this.arrange({ filter, sort: nextOrder(sort, model.variables[column]?.name ?? '', further) });
      },
      say: text => (this.message.textContent = text),
    });
    this.frame.addClass('tabdat-frame');
    this.frame.node.style.height = `${String((Math.min(MOST_ROWS_IN_VIEW, model.allRows) + model.rowCount('column-header')) * ROW_HEIGHT + MARGIN)}px`;
    this.frame.addWidget(this.sheet);
    this.resizes.observe(this.frame.node);
    for (const part of [controls, this.frame, footer]) {
      this.addWidget(part);
    }
    // Arrows and letters would else move and change the notebook's cells. Its shortcuts go by the very element that has the focus.
    for (const focusable of [this.sheet.viewport.node, ...this.node.querySelectorAll('input')]) {
      focusable.dataset.lmSuppressShortcuts = 'true';
    }
    this.follow();
  }

  override dispose(): void {
    this.resizes.disconnect();
    super.dispose();
  }

  private follow(): void {
    const { model, sheet } = this;
    model.onBlock = (firstColumn, page) => {
      sheet.fitTo(firstColumn, page);
      this.labelSwitch.hidden &&= !page.rows.some(row => row.some(datum => Array.isArray(datum)));
      this.describeCursor();
    };
    model.onFailure = error => {
      this.report(error);
    };
    sheet.selectionModel?.changed.connect(() => {
      this.describeCursor();
    });
    for (const event of ['wheel', 'mousedown', 'keydown']) {
      const retry = (): void => {
        model.retry();
      };
      sheet.node.addEventListener(event, retry, { capture: true, passive: true });
    }
    this.describeSize();
    this.describeCursor();
  }

  /** Gives the switch for value labels, which is hidden until one has come. */
  private addControls(bar: HTMLElement): HTMLElement {
    const field = (name: string, placeholder: string, use: (text: string) => void): HTMLInputElement => {
      const input = element(bar, 'input', { className: `tabdat-${name.toLowerCase()}`, ariaLabel: name, placeholder, spellcheck: false, autocomplete: 'off' });
      input.addEventListener('keydown', ({ key }) => {
        if (key === 'Enter') {
          use(input.value.trim());
        }
      });
      return input;
    };
    field('Filter', 'Filter, as after if: press Enter', filter => void this.arrange({ ...this.model.arrangement, filter }));
    field('Go', 'Go to row or variable', place => {
      this.goTo(place);
    });
    const label = element(bar, 'label', { hidden: true });
    const box = element(label, 'input', { type: 'checkbox', checked: true });
    label.append('Value labels');
    box.addEventListener('change', () => {
      this.sheet.showsLabels = box.checked;
      this.model.repaint();
    });
    return label;
  }

  /** Takes a row's place in the grid, a variable's name, or the start of one. */
  private goTo(place: string): void {
    const { model, sheet } = this;
    const names = model.variables.map(({ name }) => name);
    let [row, column] = [Math.max(0, sheet.selectionModel?.cursorRow ?? 0), Math.max(0, sheet.selectionModel?.cursorColumn ?? 0)];
    if (/^\d[\d,]*$/.test(place)) {
      row = Math.max(0, Math.min(Number(place.replace(/,/g, '')), model.rowCount('body')) - 1);
    } else {
      column = names.includes(place) ? names.indexOf(place) : names.findIndex(name => name.toLowerCase().startsWith(place.toLowerCase()));
    }
    this.message.textContent = column < 0 ? `No variable's name starts with ${place}.` : '';
    if (column >= 0) {
      sheet.selectionModel?.select({ r1: row, r2: row, c1: column, c2: column, cursorRow: row, cursorColumn: column, clear: 'all' });
      sheet.scrollToCursor();
      sheet.viewport.node.focus({ preventScroll: true });
    }
  }

  private async arrange(arrangement: Arrangement): Promise<void> {
    const { model, sheet } = this;
    this.size.textContent = arrangement.filter === model.arrangement.filter ? 'Sorting…' : 'Filtering…';
    this.message.textContent = '';
    try {
      await model.arrange(arrangement);
      sheet.scrollTo(sheet.scrollX, 0);
    } catch (error) {
      this.report(error);
    }
    this.describeSize();
  }

  private report(error: unknown): void {
    if (error instanceof Refusal && error.failure.type !== 'NoDataset') {
      this.message.textContent = error.message;
    } else if (!this.isDisposed) {
      this.onGone();
    }
  }

  private describeSize(): void {
    const { allRows, arrangement, variables } = this.model;
    const passed = arrangement.filter ? `${this.model.rowCount('body').toLocaleString('en-US')} of ` : '';
    this.size.textContent = `${passed}${counted(allRows, 'row')}, ${counted(variables.length, 'variable')}`;
  }

  private describeCursor(): void {
    const { cursorRow = -1, cursorColumn = -1 } = this.sheet.selectionModel ?? {};
    const variable = this.model.variables[cursorColumn];
    if (!variable || cursorRow < 0) {
      this.details.textContent = 'Click a name to sort, and Shift-click to add another.';
      return;
    }
    const [datum, number] = [this.model.data('body', cursorRow, cursorColumn), this.model.data('row-header', cursorRow, 0)];
    const value = Array.isArray(datum) ? `${datum[1]} (${datum[0]})` : (datum ?? 'missing');
    const about = [variable.type, variable.label].filter(Boolean).join(', ');
    this.details.textContent = datum === undefined ? '' : oneLine(`${variable.name}[${String(number)}] = ${value}  ·  ${about}`);
  }
}
