"use strict";
(() => {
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

  // src/parser.ts
  var NAME = /^[\p{L}_][\p{L}\p{N}\p{M}_]*/u;
  var MACRO = /^\$(\{[\p{L}\p{N}\p{M}_]+\}|[\p{L}_][\p{L}\p{N}\p{M}_]*)/u;
  var NUMBER = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/i;
  var STRING = /^("[^"]*"?|'[^']*'?)/;
  var BACKTICKED = /^`[^`]*`?/;
  var OPERATOR = /^[-+*/^=!~<>&|]/;
  var wordsOf = (text) => new Set(text.split(" "));
  var CONTROL = wordsOf("if else end foreach forvalues forval");
  var LEADING = wordsOf("quietly qui else");
  var CLAUSES = wordsOf("if in of on into");
  var LITERALS = wordsOf("null true false");
  var SQL_KEYWORDS = wordsOf(
    "all and as asc between by case cast cross desc distinct else end except exists from full group having in inner intersect into is join left like limit not offset on or order outer over partition pivot qualify right select then union unpivot using values when where with"
  );
  var previous = (stream) => stream.string[stream.pos - 1] ?? " ";
  var opensComment = (stream) => /[\s(),"]/.test(previous(stream)) && !!stream.match("/*");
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
    if (!/\s/.test(previous(stream)) || !stream.match(opener, false)) {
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
    return words.commands.has(word) || CONTROL.has(word) || LEADING.has(word) ? "keyword" : null;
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
    return CLAUSES.has(word) ? "keyword" : LITERALS.has(word) ? "atom" : null;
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
      return SQL_KEYWORDS.has(word) ? "builtin" : LITERALS.has(word) ? "atom" : null;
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

  // src/container.ts
  var lent = {};
  async function borrow(name2) {
    const copies = Object.values(lent[name2] ?? {});
    const copy = copies.find((offered) => offered.loaded) ?? copies[0];
    if (!copy) {
      throw new Error(`this application does not share ${name2}`);
    }
    return (await copy.get())();
  }
  async function altText() {
    const { IRenderMimeRegistry } = await borrow("@jupyterlab/rendermime");
    return {
      id: "jupyterlab-tabdat:alt-text",
      description: "Gives pictures the alt text in their metadata.",
      autoStart: true,
      requires: [IRenderMimeRegistry],
      activate(_app, renderers) {
        describePictures(renderers);
      }
    };
  }
  async function highlighting() {
    const editor = await borrow("@jupyterlab/codemirror");
    const codeMirror = await borrow("@codemirror/language");
    return {
      id: "jupyterlab-tabdat:highlighting",
      description: "Highlights TabDat in notebooks, consoles and .td files.",
      autoStart: true,
      requires: [editor.IEditorLanguageRegistry],
      activate(_app, languages) {
        languages.addLanguage({
          name: "tabdat",
          displayName: "TabDat",
          mime: "text/x-tabdat",
          extensions: ["td"],
          support: new codeMirror.LanguageSupport(codeMirror.StreamLanguage.define(parser(VOCABULARY)))
        });
      }
    };
  }
  window._JUPYTERLAB ?? (window._JUPYTERLAB = {});
  window._JUPYTERLAB["jupyterlab-tabdat"] = {
    init(scope) {
      lent = scope;
    },
    async get() {
      const module = { __esModule: true, default: await Promise.all([highlighting(), altText()]) };
      return () => module;
    }
  };
})();
