const BORROWED = new Map(), require = name => BORROWED.get(name);
"use strict";
(() => {
  var __defProp = Object.defineProperty;
  var __getOwnPropNames = Object.getOwnPropertyNames;
  var __require = /* @__PURE__ */ ((x) => typeof require !== "undefined" ? require : typeof Proxy !== "undefined" ? new Proxy(x, {
    get: (a, b) => (typeof require !== "undefined" ? require : a)[b]
  }) : x)(function(x) {
    if (typeof require !== "undefined") return require.apply(this, arguments);
    throw Error('Dynamic require of "' + x + '" is not supported');
  });
  var __esm = (fn, res, err) => function __init() {
    if (err) throw err[0];
    try {
      return fn && (res = (0, fn[__getOwnPropNames(fn)[0]])(fn = 0)), res;
    } catch (e) {
      throw err = [e], e;
    }
  };
  var __export = (target, all) => {
    for (var name2 in all)
      __defProp(target, name2, { get: all[name2], enumerable: true });
  };

  // src/borrow.ts
  function takeLoan(scope) {
    lent = scope;
  }
  async function borrow(...names) {
    await Promise.all(
      names.map(async (name2) => {
        const copies = Object.values(lent[name2] ?? {});
        const copy = copies.find((offered) => offered.loaded) ?? copies[0];
        if (!copy) {
          throw new Error(`this application does not share ${name2}`);
        }
        BORROWED.set(name2, (await copy.get())());
      })
    );
  }
  var lent;
  var init_borrow = __esm({
    "src/borrow.ts"() {
      "use strict";
      lent = {};
    }
  });

  // src/alt.ts
  function describing(renderer, mimeType) {
    const render = renderer.renderModel.bind(renderer);
    renderer.renderModel = async (model) => {
      await render(model);
      const { alt } = model.metadata[mimeType] ?? {};
      if (typeof alt === "string") {
        renderer.node.querySelector("img")?.setAttribute("alt", alt);
      }
    };
    return renderer;
  }
  function describePictures(renderers) {
    for (const factory of ["image/png", "image/svg+xml"].map((mimeType) => renderers.getFactory(mimeType))) {
      if (factory) {
        const create = factory.createRenderer.bind(factory);
        factory.createRenderer = (options) => describing(create(options), options.mimeType);
      }
    }
  }
  var init_alt = __esm({
    "src/alt.ts"() {
      "use strict";
    }
  });

  // src/completion.ts
  function completeByKernelAlone(manager, prepare) {
    const providers = manager.getProviders?.();
    const [fromCell, fromKernel] = [providers?.get(import_completer.CONTEXT_PROVIDER_ID), providers?.get(import_completer.KERNEL_PROVIDER_ID)];
    if (fromCell) {
      const isApplicable = fromCell.isApplicable.bind(fromCell);
      fromCell.isApplicable = async (context) => !isOurs(context) && isApplicable(context);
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
  var import_completer, isOurs;
  var init_completion = __esm({
    "src/completion.ts"() {
      "use strict";
      import_completer = __require("@jupyterlab/completer");
      isOurs = ({ editor, session }) => editor?.model.mimeType === "text/x-tabdat" && !!session?.kernel;
    }
  });

  // src/style.css
  var style_default;
  var init_style = __esm({
    "src/style.css"() {
      style_default = "/* An untrusted notebook's sanitizer removes these from the tables' own styles. */\n.tabdat .tabdat-head,\n.tabdat .tabdat-key {\n  position: sticky;\n  background-color: var(--jp-layout-color0);\n}\n\n.tabdat .tabdat-head {\n  top: -1px;\n  z-index: 1;\n  box-shadow: 0 1px;\n}\n\n.tabdat .tabdat-key {\n  left: 0;\n  background-image: inherit;\n}\n\n.tabdat .tabdat-span {\n  position: sticky;\n  left: 0;\n  right: 0;\n}\n\n.tabdat .tabdat-box {\n  isolation: isolate;\n}\n\n@media print {\n  .tabdat .tabdat-box {\n    max-height: none !important;\n  }\n}\n\n/* What is left of a progress bar. */\n.jp-OutputArea .jp-OutputArea-child:has(.tabdat-blank) {\n  display: none;\n}\n\n/* Stale cells. Black on amber is legible in every theme. */\n.jp-Notebook .jp-Cell.tabdat-stale .jp-InputPrompt {\n  opacity: 1;\n  position: relative;\n}\n\n/* The mark takes no room, so that cells do not move while one above is typed in. */\n.jp-Notebook .jp-Cell.tabdat-stale :is(.jp-Cell-inputWrapper, .jp-InputArea, .jp-InputPrompt) {\n  overflow: visible;\n}\n\n.jp-Notebook .jp-Cell.tabdat-stale .jp-InputPrompt::after {\n  content: 'stale';\n  position: absolute;\n  top: 21px;\n  right: 14px;\n  padding: 0 5px;\n  border-radius: 8px;\n  font: 600 11px/15px var(--jp-ui-font-family);\n  color: #000;\n  background: #ffc34d;\n}\n\n.jp-Notebook .jp-Cell.tabdat-stale .jp-OutputPrompt {\n  box-shadow: inset -9px 0 var(--jp-layout-color0), inset -12px 0 #e69f00;\n  opacity: 1;\n}\n\n.tabdat-run-stale:not([disabled]) {\n  background: #ffc34d;\n}\n\n.tabdat-run-stale:not([disabled]) .jp-ToolbarButtonComponent-label {\n  color: #000 !important;\n}\n\n/* The grid. */\n.tabdat-aside {\n  font-size: 12px;\n  opacity: 0.75;\n}\n\n.tabdat-browser {\n  padding: 3px 1px;\n  font: 13px var(--jp-ui-font-family);\n  color: var(--jp-ui-font-color1);\n}\n\n.tabdat-controls,\n.tabdat-footer {\n  display: flex;\n  align-items: center;\n  gap: 4px 8px;\n  padding: 3px 1px;\n}\n\n.tabdat-controls {\n  flex-wrap: wrap;\n}\n\n.tabdat-controls label:not([hidden]) {\n  display: flex;\n  align-items: center;\n  gap: 2px;\n}\n\n.tabdat-filter,\n.tabdat-go {\n  width: 12em;\n  padding: 3px 6px;\n  border: 1px solid var(--jp-border-color1);\n  border-radius: 2px;\n  font: inherit;\n  color: inherit;\n  background: var(--jp-layout-color0);\n}\n\n.tabdat-filter {\n  flex: 1;\n  font-family: var(--jp-code-font-family);\n}\n\n.tabdat-controls input::placeholder {\n  font-family: var(--jp-ui-font-family);\n  color: var(--jp-inverse-layout-color3);\n}\n\n.tabdat-message:not(:empty) {\n  flex-basis: 100%;\n  padding: 3px 8px;\n  background: var(--jp-rendermime-error-background);\n}\n\n.tabdat-message:empty {\n  display: none;\n}\n\n.tabdat-frame {\n  border: 1px solid var(--jp-border-color1);\n  resize: vertical;\n}\n\n.tabdat-frame .lm-DataGrid {\n  min-height: 0;\n}\n\n.tabdat-frame .lm-DataGrid-scrollCorner {\n  background: var(--jp-layout-color1);\n}\n\n.tabdat-footer {\n  align-items: start;\n  justify-content: space-between;\n  font-size: 12px;\n}\n\n.tabdat-details {\n  white-space: pre-wrap;\n  overflow-wrap: anywhere;\n}\n\n.tabdat-size {\n  white-space: nowrap;\n}\n";
    }
  });

  // src/export.ts
  function described(output) {
    const { alt, width } = output.metadata?.["image/png"] ?? {};
    const png = output.data?.["image/png"];
    if (typeof alt !== "string" || typeof png !== "string") {
      return output;
    }
    const image = Object.assign(new Image(typeof width === "number" ? width : void 0), { alt, src: `data:image/png;base64,${png}` });
    return { ...output, data: { "text/html": image.outerHTML } };
  }
  function contentOf(panel) {
    const notebook = panel.context.model.toJSON();
    const { kernelspec, language_info } = notebook.metadata;
    const cells = notebook.cells.map((cell) => ({ ...cell, outputs: cell.outputs?.map(described) }));
    return { ...notebook, cells, metadata: { kernelspec, language_info } };
  }
  async function convert(name2, content, server) {
    const request = { method: "POST", body: JSON.stringify({ name: name2, content }) };
    const response = await import_services.ServerConnection.makeRequest(`${server.baseUrl}nbconvert/html`, request, server);
    if (!response.ok) {
      throw new Error(`nbconvert answered ${String(response.status)} ${response.statusText}. Jupyter's log has the cause.`);
    }
    return response.text();
  }
  function sanitized(html, sanitizer) {
    const { head, body } = new DOMParser().parseFromString(html, "text/html");
    const content = sanitizer.sanitize(body.innerHTML).replace(/<(h\d) data-jupyter-id=/g, "<$1 id=");
    return `<!DOCTYPE html>
<html lang="en">
<head>${head.innerHTML}<style>${style_default}</style></head>
<body class="jp-Notebook" data-jp-theme-light="true"><main>${content}</main></body>
</html>
`;
  }
  async function exportPage(panel, sanitizer, server) {
    const name2 = panel.context.localPath.replace(/^.*\//, "");
    const page = sanitized(await convert(name2, contentOf(panel), server), sanitizer);
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: name2.replace(/(\.\w+)?$/, ".html") }).click();
    URL.revokeObjectURL(href);
  }
  var import_services;
  var init_export = __esm({
    "src/export.ts"() {
      "use strict";
      import_services = __require("@jupyterlab/services");
      init_style();
    }
  });

  // src/link.ts
  var import_services2, LANGUAGE, Refusal, newId, Link;
  var init_link = __esm({
    "src/link.ts"() {
      "use strict";
      import_services2 = __require("@jupyterlab/services");
      LANGUAGE = "tabdat";
      Refusal = class extends Error {
        constructor(failure) {
          super(failure.hint ? `${failure.message}; ${failure.hint}` : failure.message);
          this.failure = failure;
        }
      };
      newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
      Link = class {
        constructor(context) {
          this.context = context;
          this.comm = newId();
          this.opened = false;
          this.onNewKernel(() => {
            this.opened = false;
          });
        }
        /** The kernel, if it is TabDat's. */
        get kernel() {
          const kernel = this.context.session?.kernel;
          const language = kernel && this.context.specsManager.specs?.kernelspecs[kernel.name]?.language;
          return kernel && (language ?? kernel.name) === LANGUAGE ? kernel : void 0;
        }
        /** Calls back whenever the kernel that there was is gone, with all that it knew, until the owner is disposed of. */
        onNewKernel(callback, owner) {
          this.context.kernelChanged.connect(callback, owner);
          this.context.statusChanged.connect((_, status) => {
            if (status === "restarting" || status === "autorestarting" || status === "dead") {
              callback();
            }
          }, owner);
        }
        /** Sends the outline before it returns, so that it is ahead of any cell that is run next. */
        arrange(outline) {
          this.opened = false;
          return this.ask({ outline });
        }
        browse(window2) {
          return this.ask({ window: window2 });
        }
        async ask(question, tries = 2) {
          const kernel = this.kernel;
          if (!kernel) {
            throw new Error("there is no TabDat kernel");
          }
          const envelope = { channel: "shell", session: kernel.clientId, username: kernel.username };
          if (!this.opened) {
            const content2 = { comm_id: this.comm, target_name: LANGUAGE, data: {} };
            kernel.sendShellMessage(import_services2.KernelMessage.createMessage({ ...envelope, msgType: "comm_open", content: content2 }));
            this.opened = true;
          }
          const content = { comm_id: this.comm, data: { ...question } };
          const future = kernel.sendShellMessage(import_services2.KernelMessage.createMessage({ ...envelope, msgType: "comm_msg", content }));
          const answers = [];
          future.onIOPub = (message) => {
            if (import_services2.KernelMessage.isCommMsgMsg(message)) {
              answers.push(message.content.data);
            }
          };
          await future.done;
          const [answer] = answers;
          if (answer?.error) {
            throw new Refusal(answer.error);
          } else if (answer) {
            return answer;
          } else if (tries === 1) {
            throw new Error("the kernel gave no answer");
          }
          this.opened = false;
          return this.ask(question, tries - 1);
        }
      };
    }
  });

  // src/grid/model.ts
  function remember(recent, key, value2) {
    recent.delete(key);
    recent.set(key, value2);
    for (const oldest of [...recent.keys()].slice(0, -MOST_BLOCKS)) {
      recent.delete(oldest);
    }
  }
  var import_datagrid, BLOCK_ROWS, BLOCK_COLUMNS, MOST_BLOCKS, cornerOf, keyOf, ViewModel;
  var init_model = __esm({
    "src/grid/model.ts"() {
      "use strict";
      import_datagrid = __require("@lumino/datagrid");
      BLOCK_ROWS = 50;
      BLOCK_COLUMNS = 20;
      MOST_BLOCKS = 200;
      cornerOf = (row, column) => ({ row: row - row % BLOCK_ROWS, column: column - column % BLOCK_COLUMNS });
      keyOf = ({ row, column }) => [row, column].join();
      ViewModel = class _ViewModel extends import_datagrid.DataModel {
        constructor(link, view, description) {
          super();
          this.link = link;
          this.view = view;
          this.arrangement = { filter: "", sort: [] };
          this.onBlock = () => void 0;
          this.onFailure = () => void 0;
          /** In the order of their arrival. */
          this.blocks = /* @__PURE__ */ new Map();
          this.numbers = /* @__PURE__ */ new Map();
          this.fetching = false;
          this.arranging = 0;
          this.failed = false;
          [this.variables, this.allRows, this.rows] = [description.variables, description.totalRows, description.totalRows];
          this.hasLabels = this.variables.some((variable) => variable.label !== "");
        }
        static describe(link, view, arrangement) {
          return link.browse({ view, ...arrangement, firstRow: 0, rows: 0, firstColumn: 0, columns: 0 });
        }
        rowCount(region) {
          return region === "body" ? this.rows : this.hasLabels ? 2 : 1;
        }
        columnCount(region) {
          return region === "body" ? this.variables.length : 1;
        }
        /** Gives undefined for a cell that is yet to come. */
        data(region, row, column) {
          if (region === "corner-header") {
            return "";
          } else if (region === "column-header") {
            return row === 0 ? this.heading(column) : this.variables[column]?.label;
          }
          const corner = cornerOf(row, column);
          if (region === "row-header") {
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
        async arrange(arrangement) {
          this.arranging++;
          try {
            const { totalRows } = await _ViewModel.describe(this.link, this.view, arrangement);
            [this.arrangement, this.rows, this.failed] = [arrangement, totalRows, false];
            this.blocks.clear();
            this.numbers.clear();
            this.emitChanged({ type: "model-reset" });
          } finally {
            this.arranging--;
            this.repaint();
          }
        }
        /** Fetches all of a range, and reports false if it is too large to hold. */
        async hold({ r1, c1, r2, c2 }) {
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
        retry() {
          if (this.failed) {
            this.failed = false;
            this.repaint();
          }
        }
        repaint() {
          for (const region of ["body", "row-header"]) {
            this.emitChanged({ type: "cells-changed", region, row: 0, column: 0, rowSpan: this.rows, columnSpan: this.columnCount(region) });
          }
        }
        heading(column) {
          const { sort } = this.arrangement;
          const name2 = this.variables[column]?.name ?? "";
          const rank = sort.findIndex((key) => key.name === name2);
          return rank < 0 ? name2 : `${sort[rank]?.descending ? "\u25BC" : "\u25B2"}${sort.length > 1 ? String(rank + 1) : ""} ${name2}`;
        }
        async fetchWanted() {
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
          [this.fetching, this.wanted] = [false, void 0];
          this.repaint();
        }
        async fetch(corner) {
          const { arrangement, view } = this;
          const window2 = { view, ...arrangement, firstRow: corner.row, rows: BLOCK_ROWS, firstColumn: corner.column, columns: BLOCK_COLUMNS };
          const page = this.blocks.get(keyOf(corner)) ?? await this.link.browse(window2);
          if (arrangement !== this.arrangement) {
            return;
          }
          remember(this.blocks, keyOf(corner), page);
          remember(this.numbers, corner.row, page.numbers);
          this.onBlock(corner.column, page);
        }
      };
    }
  });

  // src/grid/sheet.ts
  function oneLine(text) {
    return text.replace(
      /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
      (mark) => "\n\r	".includes(mark) ? JSON.stringify(mark).slice(1, -1) : `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`
    );
  }
  var import_datagrid2, ROW_HEIGHT, USUAL_WIDTH, GREATEST_WIDTH, PADDING, HANDLE, SortingMouse, Keys, Sheet;
  var init_sheet = __esm({
    "src/grid/sheet.ts"() {
      "use strict";
      import_datagrid2 = __require("@lumino/datagrid");
      ROW_HEIGHT = 22;
      [USUAL_WIDTH, GREATEST_WIDTH, PADDING] = [96, 260, 18];
      HANDLE = 6;
      SortingMouse = class extends import_datagrid2.BasicMouseHandler {
        constructor(events) {
          super();
          this.events = events;
        }
        onMouseDown(grid, event) {
          const { region, column, x, width } = grid.hitTest(event.clientX, event.clientY);
          if (region === "column-header" && x > HANDLE && width - x > HANDLE) {
            this.events.sort(column, event.shiftKey);
          } else {
            super.onMouseDown(grid, event);
          }
        }
      };
      Keys = class extends import_datagrid2.BasicKeyHandler {
        onKeyDown(grid, event) {
          if (event.key !== "Tab") {
            super.onKeyDown(grid, event);
          }
        }
      };
      Sheet = class extends import_datagrid2.DataGrid {
        constructor(model, events) {
          super({ defaultSizes: { rowHeight: ROW_HEIGHT, columnWidth: USUAL_WIDTH, rowHeaderWidth: 48, columnHeaderHeight: ROW_HEIGHT } });
          this.model = model;
          this.events = events;
          /** False shows codes in place of their value labels. */
          this.showsLabels = true;
          this.font = "";
          this.fitted = /* @__PURE__ */ new Set();
          this.theme = new MutationObserver(() => {
            this.restyle();
          });
          this.dataModel = model;
          this.selectionModel = new import_datagrid2.BasicSelectionModel({ dataModel: model });
          this.mouseHandler = new SortingMouse(events);
          this.keyHandler = new Keys();
          this.copyConfig = { separator: "	", headers: "none", warningThreshold: Infinity, format: ({ value: value2 }) => value2 === null ? "" : this.textOf(value2) };
          this.restyle();
          this.theme.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
        }
        dispose() {
          this.theme.disconnect();
          super.dispose();
        }
        /** Fetches the selection first, since the cells that are not in view would be copied as blanks. */
        copyToClipboard() {
          const selected = this.selectionModel?.currentSelection();
          if (!selected) {
            return;
          }
          const [lastRow, lastColumn] = [this.model.rowCount("body") - 1, this.model.columnCount("body") - 1];
          const [r1, r2] = [Math.min(selected.r1, selected.r2), Math.min(lastRow, Math.max(selected.r1, selected.r2))];
          const [c1, c2] = [Math.min(selected.c1, selected.c2), Math.min(lastColumn, Math.max(selected.c1, selected.c2))];
          this.model.hold({ r1, c1, r2, c2 }).then(
            (held) => {
              if (held) {
                super.copyToClipboard();
              } else {
                this.events.say("That is too much to copy; export writes data of any size.");
              }
            },
            (error) => {
              this.model.onFailure(error);
            }
          );
        }
        /** Widens each column once, for the first of its values that arrive, and the row numbers whenever they need it. */
        fitTo(firstColumn, { rows, numbers }) {
          const ruler = document.createElement("canvas").getContext("2d");
          if (!ruler) {
            return;
          }
          ruler.font = `600 ${this.font}`;
          const widthOf = (texts) => Math.min(GREATEST_WIDTH, PADDING + Math.max(...texts.map((text) => Math.ceil(ruler.measureText(text).width))));
          this.resizeColumn("row-header", 0, Math.max(this.columnSize("row-header", 0), widthOf(numbers.map(String))));
          this.model.variables.slice(firstColumn, firstColumn + (rows[0]?.length ?? 0)).forEach(({ name: name2, label }, at) => {
            if (!this.fitted.has(firstColumn + at)) {
              this.fitted.add(firstColumn + at);
              const atEnd = this.scrollX > 0 && this.scrollX === this.maxScrollX;
              this.resizeColumn("body", firstColumn + at, Math.max(USUAL_WIDTH, widthOf([`\u25B2 ${name2}`, label.slice(0, 24), ...rows.map((row) => this.textOf(row[at]))])));
              this.scrollTo(atEnd ? this.maxScrollX : this.scrollX, this.scrollY);
            }
          });
        }
        textOf(datum) {
          return datum === null ? "." : oneLine((Array.isArray(datum) ? datum[this.showsLabels ? 0 : 1] : datum) ?? "");
        }
        restyle() {
          const theme = getComputedStyle(document.body);
          const of = (name2) => theme.getPropertyValue(`--jp-${name2}`).trim();
          const [ink, faintInk, link] = [of("ui-font-color0"), of("inverse-layout-color3"), of("content-link-color")];
          this.font = `13px ${of("ui-font-family")}`;
          this.style = {
            voidColor: of("layout-color0"),
            backgroundColor: of("layout-color0"),
            rowBackgroundColor: (row) => row % 2 === 1 ? "rgba(128, 128, 128, 0.09)" : "",
            gridLineColor: "rgba(128, 128, 128, 0.2)",
            headerBackgroundColor: of("cell-editor-background"),
            headerGridLineColor: "rgba(128, 128, 128, 0.4)",
            selectionFillColor: "rgba(33, 150, 243, 0.15)",
            selectionBorderColor: of("brand-color1"),
            cursorBorderColor: of("brand-color1"),
            headerSelectionFillColor: "rgba(128, 128, 128, 0.15)"
          };
          const isName = ({ region, row }) => region === "column-header" && row === 0;
          const renderer = new import_datagrid2.TextRenderer({
            font: (cell) => isName(cell) ? `600 ${this.font}` : this.font,
            // A label has a colour of its own, so that it is not taken for text.
            textColor: (cell) => Array.isArray(cell.value) && this.showsLabels ? link : isName(cell) || cell.region === "body" && cell.value !== null ? ink : faintInk,
            horizontalAlignment: ({ region, column }) => region === "row-header" || this.model.variables[column]?.numeric ? "right" : "left",
            format: ({ value: value2 }) => this.textOf(value2),
            elideDirection: "right"
          });
          this.cellRenderers.update({}, renderer);
        }
      };
    }
  });

  // src/grid/browser.ts
  var browser_exports = {};
  __export(browser_exports, {
    Browser: () => Browser
  });
  function element(parent, tag, properties) {
    return Object.assign(parent.appendChild(document.createElement(tag)), properties);
  }
  function nextOrder(order, name2, further) {
    const now = order.find((key) => key.name === name2);
    const next = now?.descending ? [] : [{ name: name2, descending: now !== void 0 }];
    if (!further) {
      return next;
    }
    return now ? order.flatMap((key) => key === now ? next : [key]) : [...order, ...next];
  }
  var import_widgets, MOST_ROWS_IN_VIEW, MARGIN, counted, Browser;
  var init_browser = __esm({
    "src/grid/browser.ts"() {
      "use strict";
      import_widgets = __require("@lumino/widgets");
      init_link();
      init_model();
      init_sheet();
      MOST_ROWS_IN_VIEW = 16;
      MARGIN = 20;
      counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
      Browser = class _Browser extends import_widgets.Panel {
        constructor(model) {
          super();
          this.model = model;
          /** Called when the kernel no longer has the view. */
          this.onGone = () => void 0;
          this.frame = new import_widgets.BoxPanel();
          this.resizes = new ResizeObserver(() => {
            this.frame.update();
          });
          this.addClass("tabdat-browser");
          const [controls, footer] = [new import_widgets.Widget(), new import_widgets.Widget()];
          controls.addClass("tabdat-controls");
          footer.addClass("tabdat-footer");
          this.labelSwitch = this.addControls(controls.node);
          this.message = element(controls.node, "div", { className: "tabdat-message", role: "alert" });
          this.details = element(footer.node, "span", { className: "tabdat-details", role: "status" });
          this.size = element(footer.node, "span", { className: "tabdat-size", role: "status" });
          this.sheet = new Sheet(model, {
            sort: (column, further) => {
              const { filter, sort } = model.arrangement;
              void this.arrange({ filter, sort: nextOrder(sort, model.variables[column]?.name ?? "", further) });
            },
            say: (text) => this.message.textContent = text
          });
          this.frame.addClass("tabdat-frame");
          this.frame.node.style.height = `${String((Math.min(MOST_ROWS_IN_VIEW, model.allRows) + model.rowCount("column-header")) * ROW_HEIGHT + MARGIN)}px`;
          this.frame.addWidget(this.sheet);
          this.resizes.observe(this.frame.node);
          for (const part of [controls, this.frame, footer]) {
            this.addWidget(part);
          }
          for (const focusable of [this.sheet.viewport.node, ...this.node.querySelectorAll("input")]) {
            focusable.dataset.lmSuppressShortcuts = "true";
          }
          this.follow();
        }
        static async open(link, view) {
          return new _Browser(new ViewModel(link, view, await ViewModel.describe(link, view, { filter: "", sort: [] })));
        }
        dispose() {
          this.resizes.disconnect();
          super.dispose();
        }
        follow() {
          const { model, sheet } = this;
          model.onBlock = (firstColumn, page) => {
            var _a;
            sheet.fitTo(firstColumn, page);
            (_a = this.labelSwitch).hidden && (_a.hidden = !page.rows.some((row) => row.some((datum) => Array.isArray(datum))));
            this.describeCursor();
          };
          model.onFailure = (error) => {
            this.report(error);
          };
          sheet.selectionModel?.changed.connect(() => {
            this.describeCursor();
          });
          for (const event of ["wheel", "mousedown", "keydown"]) {
            const retry = () => {
              model.retry();
            };
            sheet.node.addEventListener(event, retry, { capture: true, passive: true });
          }
          this.describeSize();
          this.describeCursor();
        }
        /** Gives the switch for value labels, which is hidden until one has come. */
        addControls(bar) {
          const field = (name2, placeholder, use) => {
            const input = element(bar, "input", { className: `tabdat-${name2.toLowerCase()}`, ariaLabel: name2, placeholder, spellcheck: false, autocomplete: "off" });
            input.addEventListener("keydown", ({ key }) => {
              if (key === "Enter") {
                use(input.value.trim());
              }
            });
            return input;
          };
          field("Filter", "Filter, as after if: press Enter", (filter) => void this.arrange({ ...this.model.arrangement, filter }));
          field("Go", "Go to row or variable", (place) => {
            this.goTo(place);
          });
          const label = element(bar, "label", { hidden: true });
          const box = element(label, "input", { type: "checkbox", checked: true });
          label.append("Value labels");
          box.addEventListener("change", () => {
            this.sheet.showsLabels = box.checked;
            this.model.repaint();
          });
          return label;
        }
        /** Takes a row's place in the grid, a variable's name, or the start of one. */
        goTo(place) {
          const { model, sheet } = this;
          const names = model.variables.map(({ name: name2 }) => name2);
          let [row, column] = [Math.max(0, sheet.selectionModel?.cursorRow ?? 0), Math.max(0, sheet.selectionModel?.cursorColumn ?? 0)];
          if (/^\d[\d,]*$/.test(place)) {
            row = Math.max(0, Math.min(Number(place.replace(/,/g, "")), model.rowCount("body")) - 1);
          } else {
            column = names.includes(place) ? names.indexOf(place) : names.findIndex((name2) => name2.toLowerCase().startsWith(place.toLowerCase()));
          }
          this.message.textContent = column < 0 ? `No variable's name starts with ${place}.` : "";
          if (column >= 0) {
            sheet.selectionModel?.select({ r1: row, r2: row, c1: column, c2: column, cursorRow: row, cursorColumn: column, clear: "all" });
            sheet.scrollToCursor();
            sheet.viewport.node.focus({ preventScroll: true });
          }
        }
        async arrange(arrangement) {
          const { model, sheet } = this;
          this.size.textContent = arrangement.filter === model.arrangement.filter ? "Sorting\u2026" : "Filtering\u2026";
          this.message.textContent = "";
          try {
            await model.arrange(arrangement);
            sheet.scrollTo(sheet.scrollX, 0);
          } catch (error) {
            this.report(error);
          }
          this.describeSize();
        }
        report(error) {
          if (error instanceof Refusal && error.failure.type !== "NoDataset") {
            this.message.textContent = error.message;
          } else if (!this.isDisposed) {
            this.onGone();
          }
        }
        describeSize() {
          const { allRows, arrangement, variables } = this.model;
          const passed = arrangement.filter ? `${this.model.rowCount("body").toLocaleString("en-US")} of ` : "";
          this.size.textContent = `${passed}${counted(allRows, "row")}, ${counted(variables.length, "variable")}`;
        }
        describeCursor() {
          const { cursorRow = -1, cursorColumn = -1 } = this.sheet.selectionModel ?? {};
          const variable = this.model.variables[cursorColumn];
          if (!variable || cursorRow < 0) {
            this.details.textContent = "Click a name to sort, and Shift-click to add another.";
            return;
          }
          const [datum, number] = [this.model.data("body", cursorRow, cursorColumn), this.model.data("row-header", cursorRow, 0)];
          const value2 = Array.isArray(datum) ? `${datum[1]} (${datum[0]})` : datum ?? "missing";
          const about = [variable.type, variable.label].filter(Boolean).join(", ");
          this.details.textContent = datum === void 0 ? "" : oneLine(`${variable.name}[${String(number)}] = ${value2}  \xB7  ${about}`);
        }
      };
    }
  });

  // src/grid/output.ts
  function gridRenderers(link, renderers) {
    return { safe: true, mimeTypes: [MIME_TYPE], defaultRank: 0, createRenderer: () => new BrowseOutput(link, renderers) };
  }
  var import_widgets2, MIME_TYPE, BrowseOutput;
  var init_output = __esm({
    "src/grid/output.ts"() {
      "use strict";
      import_widgets2 = __require("@lumino/widgets");
      init_borrow();
      MIME_TYPE = "application/vnd.tabdat.grid+json";
      BrowseOutput = class extends import_widgets2.Panel {
        constructor(link, renderers) {
          super();
          this.link = link;
          this.renderers = renderers;
          this.view = "";
        }
        async renderModel(model) {
          const { view } = model.data[MIME_TYPE];
          if (view === this.view) {
            return;
          }
          this.view = view;
          const preview = this.renderers.createRenderer("text/html");
          for (const old of [...this.widgets]) {
            old.dispose();
          }
          this.addWidget(preview);
          await preview.renderModel(model);
          void this.open(view, preview);
        }
        async open(view, preview) {
          let browser;
          const giveUp = () => {
            browser?.dispose();
            if (!preview.isDisposed && this.widgets.length === 1) {
              const note = new import_widgets2.Widget();
              note.addClass("tabdat-aside");
              note.node.textContent = "Run the cell again to scroll through all the data.";
              preview.show();
              this.addWidget(note);
            }
          };
          try {
            await Promise.all([borrow("@lumino/datagrid"), this.link.context.ready]);
            browser = await (await Promise.resolve().then(() => (init_browser(), browser_exports))).Browser.open(this.link, view);
          } catch {
            giveUp();
            return;
          }
          if (preview.isDisposed) {
            browser.dispose();
            return;
          }
          browser.onGone = giveUp;
          this.link.onNewKernel(giveUp, browser);
          preview.hide();
          this.addWidget(browser);
        }
      };
    }
  });

  // src/parser.ts
  function blockComment(stream, state) {
    while (state.comments > 0 && !stream.eol()) {
      if (opensComment(stream)) {
        state.comments++;
      } else if (stream.match("*/")) {
        state.comments--;
      } else {
        stream.next();
      }
    }
    return "comment";
  }
  function lineComment(stream, state) {
    const opener = state.place === "command" ? /^(\/\/|[#*])/ : /^(\/\/|#(\s|$))/;
    if (!/\s/.test(previous(stream)) || !stream.match(opener, false) || state.place !== "command" && stream.match(INTERACTION, false)) {
      return false;
    }
    state.continued = !!stream.match("///");
    stream.skipToEnd();
    return true;
  }
  function command(word, state, words) {
    state.prefixed = words.prefixes.has(word);
    if (!LEADING.has(word)) {
      state.place = word === "sql" ? "sql" : "argument";
    }
    return words.commands.has(word) || CONTROL.has(word) || LEADING.has(word) ? "keyword" : "variableName";
  }
  function name(stream, state, words) {
    const word = stream.current().toLowerCase();
    if (state.place === "command") {
      return command(word, state, words);
    }
    if (state.place === "option" && state.brackets === 0 && words.options.has(word)) {
      return "propertyName";
    }
    if (stream.peek() === "(" && words.functions.has(word)) {
      return "builtin";
    }
    return CLAUSES.has(word) ? "keyword" : LITERALS.has(word) ? "atom" : "variableName";
  }
  function punctuation(mark, state) {
    if (mark === "(" || mark === ")") {
      state.brackets += mark === "(" ? 1 : -1;
    } else if (mark === "," && state.brackets === 0) {
      state.place = "option";
    } else if (mark === ":" && state.prefixed) {
      state.place = "command";
    }
    return null;
  }
  function sql(stream, state) {
    if (stream.match('"""')) {
      state.place = state.place === "sql" ? "longSql" : "argument";
      return "string";
    }
    if (stream.match(/^--.*?(?="""|$)/)) {
      return "comment";
    }
    if (stream.match(NAME)) {
      const word = stream.current().toLowerCase();
      return SQL_KEYWORDS.has(word) ? "builtin" : LITERALS.has(word) ? "atom" : "variableName";
    }
    return value(stream) ?? (stream.next(), null);
  }
  function value(stream) {
    const apostrophe = stream.peek() === "'" && /[\p{L}\p{N}_]/u.test(previous(stream));
    if (!apostrophe && stream.match(STRING)) {
      return "string";
    }
    if (stream.match(MACRO) || stream.match("@")) {
      return "meta";
    }
    if (stream.match(BACKTICKED)) {
      return "variableName";
    }
    return stream.match(NUMBER) ? "number" : stream.match(OPERATOR) ? "operator" : null;
  }
  function startLine(state) {
    if (!state.continued && state.comments === 0 && state.place !== "longSql") {
      Object.assign(state, { place: "command", prefixed: false, brackets: 0 });
    }
    state.continued = false;
  }
  function token(stream, state, words) {
    if (stream.sol()) {
      startLine(state);
    }
    if (state.comments > 0) {
      return blockComment(stream, state);
    }
    if (stream.eatSpace()) {
      return null;
    }
    if (state.place === "sql" || state.place === "longSql") {
      return sql(stream, state);
    }
    if (lineComment(stream, state)) {
      return "comment";
    }
    if (opensComment(stream)) {
      state.comments++;
      return blockComment(stream, state);
    }
    if (stream.match(NAME)) {
      return name(stream, state, words);
    }
    return value(stream) ?? punctuation(stream.next() ?? void 0, state);
  }
  function parser(vocabulary) {
    const words = {
      commands: new Set(vocabulary.commands),
      prefixes: new Set(vocabulary.prefixes),
      options: new Set(vocabulary.options),
      functions: new Set(vocabulary.functions)
    };
    return {
      name: "tabdat",
      startState: () => ({ place: "command", prefixed: false, continued: false, brackets: 0, comments: 0 }),
      token: (stream, state) => token(stream, state, words),
      blankLine: startLine,
      languageData: {
        commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
        closeBrackets: { brackets: ["(", "[", "{", '"', "`"] }
      }
    };
  }
  var NAME, MACRO, NUMBER, STRING, BACKTICKED, INTERACTION, OPERATOR, wordsOf, CONTROL, LEADING, CLAUSES, LITERALS, SQL_KEYWORDS, previous, opensComment;
  var init_parser = __esm({
    "src/parser.ts"() {
      "use strict";
      NAME = /^[\p{L}_][\p{L}\p{N}\p{M}_]*/u;
      MACRO = /^\$(\{[\p{L}\p{N}\p{M}_]+\}|[\p{L}_][\p{L}\p{N}\p{M}_]*)/u;
      NUMBER = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/i;
      STRING = /^("[^"]*"?|'[^']*'?)/;
      BACKTICKED = /^`[^`]*`?/;
      INTERACTION = /^#[ \t]+(c|i|ib\d+)\.[\p{L}_]/u;
      OPERATOR = /^[-+*/^=!~<>&|]/;
      wordsOf = (text) => new Set(text.split(" "));
      CONTROL = wordsOf("if else end foreach forvalues forval");
      LEADING = wordsOf("quietly qui else capture capt cap noisily noi");
      CLAUSES = wordsOf("if in of on into");
      LITERALS = wordsOf("null true false");
      SQL_KEYWORDS = wordsOf(
        "all and as asc between by case cast cross desc distinct else end except exists from full group having in inner intersect into is join left like limit not offset on or order outer over partition pivot qualify right select then union unpivot using values when where with"
      );
      previous = (stream) => stream.string[stream.pos - 1] ?? " ";
      opensComment = (stream) => /[\s(),"]/.test(previous(stream)) && !!stream.match("/*");
    }
  });

  // src/progress.ts
  function isCode(cell) {
    return cell.type === "code";
  }
  function removeDeadBars(link, cells) {
    link.onNewKernel(() => {
      for (const { outputs } of [...cells()].filter(isCode)) {
        const last = outputs.length - 1;
        if (last >= 0 && outputs.get(last).metadata.tabdat === "progress") {
          outputs.fromJSON(outputs.toJSON().slice(0, last));
        }
      }
    });
  }
  var init_progress = __esm({
    "src/progress.ts"() {
      "use strict";
    }
  });

  // src/stale.ts
  function refit(toolbar) {
    for (const delay of REFITS) {
      window.setTimeout(() => {
        if (toolbar.isVisible) {
          toolbar.processMessage(new import_widgets3.Widget.ResizeMessage(toolbar.node.clientWidth, toolbar.node.clientHeight));
        }
      }, delay);
    }
  }
  function showsARun({ model }) {
    return isCode(model) && model.executionState !== "running" && (model.executionCount !== null || model.outputs.length > 0);
  }
  var import_notebook, import_ui_components, import_widgets3, RUN_STALE, MARK, PAUSE, MOST_ROUNDS, REFITS, StaleCells;
  var init_stale = __esm({
    "src/stale.ts"() {
      "use strict";
      import_notebook = __require("@jupyterlab/notebook");
      import_ui_components = __require("@jupyterlab/ui-components");
      import_widgets3 = __require("@lumino/widgets");
      init_progress();
      RUN_STALE = "Run stale cells";
      MARK = "tabdat-stale";
      PAUSE = 250;
      MOST_ROUNDS = 5;
      REFITS = [250, 1e3, 4e3];
      StaleCells = class {
        constructor(panel, link) {
          this.panel = panel;
          this.link = link;
          this.outdated = { stale: [], unrun: [] };
          /** The cells that were marked before this kernel could know, and have not run since. */
          this.inherited = /* @__PURE__ */ new Set();
          /** The outline that the kernel's latest answer is about, or '' once a cell has run since. */
          this.told = "";
          /** True for the rest of a task in which the outline was sent, as when Run All sends many cells. */
          this.justTold = false;
          this.timer = 0;
          this.beforeRun = (_, { notebook, cell }) => {
            if (notebook !== this.panel.content || !this.applies) {
              return;
            }
            this.inherited.delete(cell.model.id);
            this.outdated.stale = this.outdated.stale.filter((id) => id !== cell.model.id);
            if (!this.justTold) {
              this.justTold = true;
              queueMicrotask(() => {
                this.justTold = false;
                this.mark();
              });
              this.link.arrange(this.outline()).catch(() => void 0);
            }
            this.told = "";
            this.askSoon();
          };
          this.askSoon = () => {
            clearTimeout(this.timer);
            this.timer = window.setTimeout(() => {
              if (JSON.stringify(this.outline()) === this.told) {
                this.mark();
              } else {
                void this.ask();
              }
            }, PAUSE);
          };
          const { content, sessionContext } = panel;
          link.onNewKernel(() => {
            this.startOver();
          });
          void Promise.all([panel.context.ready, sessionContext.ready]).then(() => {
            this.startOver();
          });
          content.modelContentChanged.connect(this.askSoon);
          sessionContext.iopubMessage.connect((_, { header, parent_header }) => {
            if (header.msg_type === "status" && "msg_type" in parent_header && parent_header.msg_type === "execute_request") {
              this.told = "";
              this.askSoon();
            }
          });
          import_notebook.NotebookActions.executionScheduled.connect(this.beforeRun);
          panel.disposed.connect(() => {
            import_notebook.NotebookActions.executionScheduled.disconnect(this.beforeRun);
            clearTimeout(this.timer);
          });
        }
        get applies() {
          return this.link.kernel !== void 0;
        }
        get any() {
          return this.cells.some((cell) => this.isStale(cell));
        }
        /** Runs the stale cells in order, with those above them that they need and that show no run. */
        async run() {
          const { content, sessionContext } = this.panel;
          for (let round = 0; round < MOST_ROUNDS; round++) {
            await this.ask();
            const stale = this.cells.map((cell) => this.isStale(cell));
            const due = this.cells.filter((cell, at) => stale[at] || this.outdated.unrun.includes(cell.model.id) && stale.includes(true, at));
            if (due.length === 0 || !await import_notebook.NotebookActions.runCells(content, due, sessionContext)) {
              return;
            }
          }
        }
        get cells() {
          return this.panel.content.widgets.filter((cell) => isCode(cell.model));
        }
        isStale(cell) {
          return showsARun(cell) && (this.inherited.has(cell.model.id) || this.outdated.stale.includes(cell.model.id));
        }
        outline() {
          return {
            notebook: this.link.context.session?.id ?? "",
            cells: this.cells.map(({ model }) => ({ id: model.id, text: model.sharedModel.getSource() }))
          };
        }
        startOver() {
          this.inherited = new Set(this.cells.filter(({ model }) => model.getMetadata(MARK) === true).map(({ model }) => model.id));
          [this.outdated, this.told] = [{ stale: [], unrun: [] }, ""];
          this.placeButton();
          this.mark();
          this.askSoon();
        }
        placeButton() {
          if (!this.applies) {
            this.button?.dispose();
            this.button = void 0;
          } else if (!this.button) {
            const [name2, tooltip] = ["tabdat-run-stale", "Run the cells whose output a fresh run might change"];
            this.button = new import_ui_components.ToolbarButton({ label: RUN_STALE, tooltip, className: name2, enabled: false, onClick: () => void this.run() });
            if (!this.panel.toolbar.insertAfter("cellType", name2, this.button)) {
              this.panel.toolbar.addItem(name2, this.button);
            }
            refit(this.panel.toolbar);
          }
        }
        /** Sends the outline at once. */
        async ask() {
          if (!this.applies || !this.panel.context.isReady) {
            return;
          }
          const outline = this.outline();
          this.told = JSON.stringify(outline);
          try {
            this.outdated = await this.link.arrange(outline);
          } catch {
            this.told = "";
          }
          this.mark();
        }
        mark() {
          if (this.panel.isDisposed || !this.applies) {
            return;
          }
          for (const cell of this.cells) {
            const stale = this.isStale(cell);
            cell.toggleClass(MARK, stale);
            if (stale && cell.model.getMetadata(MARK) !== true) {
              cell.model.setMetadata(MARK, true);
            } else if (!stale && cell.model.getMetadata(MARK) !== void 0) {
              cell.model.deleteMetadata(MARK);
            }
          }
          if (this.button) {
            this.button.enabled = this.any;
          }
        }
      };
    }
  });

  // src/plugins.ts
  var plugins_exports = {};
  __export(plugins_exports, {
    plugins: () => plugins
  });
  var import_language, import_apputils, import_codemirror, import_completer2, import_console, import_mainmenu, import_notebook2, import_rendermime, watched, highlighting, altText, styling, completion, notebooks, consoles, exporting, plugins;
  var init_plugins = __esm({
    "src/plugins.ts"() {
      "use strict";
      import_language = __require("@codemirror/language");
      import_apputils = __require("@jupyterlab/apputils");
      import_codemirror = __require("@jupyterlab/codemirror");
      import_completer2 = __require("@jupyterlab/completer");
      import_console = __require("@jupyterlab/console");
      import_mainmenu = __require("@jupyterlab/mainmenu");
      import_notebook2 = __require("@jupyterlab/notebook");
      import_rendermime = __require("@jupyterlab/rendermime");
      init_alt();
      init_completion();
      init_export();
      init_output();
      init_link();
      init_parser();
      init_progress();
      init_stale();
      init_style();
      watched = /* @__PURE__ */ new WeakMap();
      highlighting = {
        id: "jupyterlab-tabdat:highlighting",
        description: "Highlights TabDat in notebooks, consoles and .td files.",
        autoStart: true,
        requires: [import_codemirror.IEditorLanguageRegistry],
        activate(_app, languages) {
          languages.addLanguage({
            name: LANGUAGE,
            displayName: "TabDat",
            mime: "text/x-tabdat",
            extensions: ["td"],
            support: new import_language.LanguageSupport(import_language.StreamLanguage.define(parser(VOCABULARY)))
          });
        }
      };
      altText = {
        id: "jupyterlab-tabdat:alt-text",
        description: "Gives pictures the alt text in their metadata.",
        autoStart: true,
        requires: [import_rendermime.IRenderMimeRegistry],
        activate(_app, renderers) {
          describePictures(renderers);
        }
      };
      styling = {
        id: "jupyterlab-tabdat:styles",
        description: "Styles the grid and the marks, and keeps tables' headers in view.",
        autoStart: true,
        activate() {
          document.head.appendChild(document.createElement("style")).textContent = style_default;
        }
      };
      completion = {
        id: "jupyterlab-tabdat:completion",
        description: "Leaves the completion of TabDat to its kernel.",
        autoStart: true,
        requires: [import_completer2.ICompletionProviderManager],
        activate(_app, manager) {
          completeByKernelAlone(manager, ({ widget }) => void watched.get(widget)?.ask());
        }
      };
      notebooks = {
        id: "jupyterlab-tabdat:notebooks",
        description: "Tells the kernel the cells' order, marks the stale ones, and shows browse as a grid.",
        autoStart: true,
        requires: [import_notebook2.INotebookTracker],
        optional: [import_apputils.ICommandPalette, import_mainmenu.IMainMenu],
        activate(app, tracker, palette, menu) {
          const watch = (panel) => {
            const link = new Link(panel.sessionContext);
            watched.set(panel, new StaleCells(panel, link));
            panel.content.rendermime.addFactory(gridRenderers(link, panel.content.rendermime));
            removeDeadBars(link, () => panel.model?.cells ?? []);
          };
          tracker.forEach(watch);
          tracker.widgetAdded.connect((_, panel) => {
            watch(panel);
          });
          const current = () => tracker.currentWidget ? watched.get(tracker.currentWidget) : void 0;
          const command2 = "tabdat:run-stale-cells";
          app.commands.addCommand(command2, {
            label: RUN_STALE,
            isVisible: () => current()?.applies ?? false,
            execute: () => current()?.run()
          });
          palette?.addItem({ command: command2, category: "Notebook Operations" });
          menu?.runMenu.addGroup([{ command: command2 }]);
        }
      };
      consoles = {
        id: "jupyterlab-tabdat:consoles",
        description: "Shows browse as a grid in consoles.",
        autoStart: true,
        requires: [import_console.IConsoleTracker],
        activate(_app, tracker) {
          tracker.widgetAdded.connect((_, { console, sessionContext }) => {
            const link = new Link(sessionContext);
            console.rendermime.addFactory(gridRenderers(link, console.rendermime));
            removeDeadBars(link, () => Array.from(console.cells, (cell) => cell.model));
          });
        }
      };
      exporting = {
        id: "jupyterlab-tabdat:export",
        description: "Exports a notebook as a sanitized page that keeps its tables.",
        autoStart: true,
        // eslint-disable-next-line @typescript-eslint/no-deprecated -- Only the type of this name is deprecated, and this is the token.
        requires: [import_notebook2.INotebookTracker, import_apputils.ISanitizer],
        optional: [import_apputils.ICommandPalette, import_mainmenu.IMainMenu],
        activate(app, tracker, sanitizer, palette, menu) {
          const command2 = "tabdat:export-html";
          app.commands.addCommand(command2, {
            label: ({ isPalette }) => `${isPalette ? "Export Notebook: " : ""}HTML with Tables`,
            isEnabled: () => tracker.currentWidget !== null && tracker.currentWidget === app.shell.currentWidget,
            async execute() {
              try {
                if (tracker.currentWidget) {
                  await exportPage(tracker.currentWidget, sanitizer, app.serviceManager.serverSettings);
                }
              } catch (error) {
                await (0, import_apputils.showErrorMessage)("The notebook was not exported", error);
              }
            }
          });
          palette?.addItem({ command: command2, category: "Notebook Operations", args: { isPalette: true } });
          menu?.fileMenu.items.find((item) => item.submenu?.id === "jp-mainmenu-file-notebookexport")?.submenu?.insertItem(0, { command: command2 });
        }
      };
      plugins = [highlighting, altText, styling, completion, notebooks, consoles, exporting];
    }
  });

  // src/container.ts
  init_borrow();
  window._JUPYTERLAB ?? (window._JUPYTERLAB = {});
  window._JUPYTERLAB["jupyterlab-tabdat"] = {
    init: takeLoan,
    async get() {
      await borrow(
        "@codemirror/language",
        "@jupyterlab/apputils",
        "@jupyterlab/codemirror",
        "@jupyterlab/completer",
        "@jupyterlab/console",
        "@jupyterlab/mainmenu",
        "@jupyterlab/notebook",
        "@jupyterlab/rendermime",
        "@jupyterlab/services",
        "@jupyterlab/ui-components",
        "@lumino/widgets"
      );
      const module = { __esModule: true, default: (await Promise.resolve().then(() => (init_plugins(), plugins_exports))).plugins };
      return () => module;
    }
  };
})();
